//! Embedded skills, with their generated parts rendered afresh from the running commands.

use agent_cli_codegen::render::File;
use agent_cli_codegen::render::skill::{self, has_markers, is_generated, splice, valid_name};

use crate::base::{Error, Result};
use crate::call::app::App;
use crate::manifest::Manifest;

pub(crate) const MAIN_FILE: &str = "SKILL.md";

/// The files of some skills; see [`skills!`](crate::skills!).
#[derive(Clone, Copy, Debug, Default)]
pub struct Bundle(&'static [(&'static str, &'static [u8], bool)]);

pub(crate) struct Skill {
    pub(crate) name: String,
    /// `SKILL.md` comes first.
    pub(crate) files: Vec<File>,
}

impl Bundle {
    #[doc(hidden)]
    pub const fn embedded(files: &'static [(&'static str, &'static [u8], bool)]) -> Self {
        Self(files)
    }

    /// The one that `Cli::skills` set, or else an empty one.
    pub(crate) fn of(app: &App) -> Self {
        app.extensions.get().copied().unwrap_or_default()
    }

    /// The name of the skill that is called like `cli`, or else of the first.
    pub(super) fn main_name(self, cli: &str) -> String {
        let own = valid_name(cli);
        let mut names = self.0.iter().filter_map(|(path, ..)| Some(path.split_once('/')?.0));
        if names.clone().any(|name| name == own) {
            return own;
        }
        names.next().map_or(own, str::to_owned)
    }

    /// Every skill, or the default one if none is embedded.
    pub(crate) fn render(self, manifest: &Manifest) -> Result<Vec<Skill>> {
        let mut skills: Vec<Skill> = Vec::new();
        for &(path, content, executable) in self.0 {
            let Some((name, path)) = path.split_once('/') else { continue };
            let file = File { path: path.to_owned(), content: content.into(), executable };
            match skills.last_mut().filter(|skill| skill.name == name) {
                Some(skill) => skill.files.push(file),
                None => skills.push(Skill { name: name.to_owned(), files: vec![file] }),
            }
        }
        if skills.is_empty() {
            let name = valid_name(&manifest.name);
            let starter = skill::starter(manifest, &name).map_err(Error::contract)?;
            skills.push(Skill { name, files: vec![File::new(MAIN_FILE, starter)] });
        }
        skills.into_iter().map(|skill| skill.refreshed(manifest)).collect()
    }

    /// For `Cli::check`.
    pub(crate) fn mistakes(self, manifest: &Manifest) -> Vec<String> {
        let skills = match self.render(manifest) {
            Ok(skills) => skills,
            Err(error) => return vec![error.to_string()],
        };
        let is_valid = |skill: &Skill| {
            let description = skill.frontmatter("description").unwrap_or_default();
            skill.name == valid_name(&skill.name)
                && skill.frontmatter("name").as_ref() == Some(&skill.name)
                && (1..=1024).contains(&description.chars().count())
        };
        let complaint = "needs a folder named like `my-skill`, that same `name`, and a `description` \
                         of up to 1,024 characters";
        skills
            .iter()
            .filter(|it| !is_valid(it))
            .map(|it| format!("the skill `{}` {complaint}", it.name))
            .collect()
    }
}

impl Skill {
    fn refreshed(mut self, manifest: &Manifest) -> Result<Self> {
        self.files.sort_by_key(|file| file.path != MAIN_FILE);
        let broken = |cause: &dyn std::fmt::Display| {
            Error::contract(format!("In the skill `{}`, {cause}", self.name))
        };
        let Some(main) = self.files.first_mut() else { return Ok(self) };
        // Validators want the frontmatter at the very start, with no byte order mark.
        let mut text =
            crate::base::text::decode_text(&main.content).map_err(|cause| broken(&cause))?;
        let mut references = None;
        if has_markers(&text) {
            let generated = skill::generate(manifest).map_err(|cause| broken(&cause))?;
            text = splice(&text, &generated.block).map_err(|cause| broken(&cause))?;
            references = Some(generated.references);
        }
        *main = File::new(MAIN_FILE, text);
        if let Some(mut references) = references {
            self.files.retain(|file| !is_generated(&file.content));
            references.retain(|fresh| !self.files.iter().any(|own| own.path == fresh.path));
            self.files.append(&mut references);
        }
        Ok(self)
    }

    /// A text value of the frontmatter, on one line.
    pub(crate) fn frontmatter(&self, key: &str) -> Option<String> {
        let text = self.files.first()?.text();
        let mut lines =
            text.strip_prefix("---")?.lines().take_while(|line| line.trim_end() != "---");
        let first = lines.find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?.trim();
        let first = if first.starts_with(['>', '|']) { "" } else { first };
        let rest = lines.take_while(|line| line.is_empty() || line.starts_with(' '));
        let value = agent_cli_codegen::text::one_line(
            &[first].into_iter().chain(rest).collect::<Vec<_>>().join(" "),
        );
        Some(match value.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')) {
            Some(quoted) => quoted.replace("''", "'"),
            None => crate::base::json::unquote(&value).into_owned(),
        })
    }
}
