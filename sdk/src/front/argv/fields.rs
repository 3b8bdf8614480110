//! The fields that `--unset` and `--from-file` name.

use agent_cli_codegen::text::shorten;

use crate::base::{Error, Result};
use crate::call::app::App;
use crate::call::command::Loaded;
use crate::call::options::Flags;
use crate::call::place::{Miss, Place};
use crate::host::Caller;
use crate::manifest::{Flag, Param};

#[derive(Default)]
pub(super) struct NamedFields<'a> {
    pub(super) unset: Vec<NamedField<'a>>,
    /// Each with its paths, of which only a list of encoded files takes several.
    pub(super) from_file: Vec<(NamedField<'a>, Vec<&'a str>)>,
}

pub(super) struct NamedField<'a> {
    pub(super) place: Place<'a>,
    /// Such as `--unset owner`.
    pub(super) spelling: String,
}

impl<'a> NamedFields<'a> {
    pub(super) fn find(
        app: &App,
        loaded: &'a Loaded,
        flags: &'a Flags,
        caller: Caller,
    ) -> Result<Self> {
        let command = &loaded.definition.command;
        let lines = |flag: Flag| {
            flags
                .get(&flag)
                .filter(|_| flag.is_accepted_by(command))
                .into_iter()
                .flat_map(|it| it.lines())
        };
        let typed = |flag: Flag| format!("--{}", flag.name_for(command));
        let field = |flag: Flag, name: &str| {
            let flag = typed(flag);
            match Place::find(loaded, name, flags.contains_key(&Flag::NoValidate)) {
                Ok(place) => Ok(NamedField { place, spelling: format!("{flag} {name}") }),
                Err(miss) => {
                    let complaint = format!("names `{}`, which is no field", shorten(name, 100));
                    Err(Error::bad_argument(flag, complaint).hint(match miss {
                        Miss::Typo(meant) => format!("Did you mean `{meant}`?"),
                        Miss::Other(advice) => advice,
                        Miss::Unknown => loaded.usage_hint(app.program(), caller),
                    }))
                }
            }
        };

        let mut found = Self::default();
        for name in lines(Flag::Unset) {
            let field = field(Flag::Unset, name)?;
            if !found.unset.iter().any(|earlier| earlier.is_at(&field.place)) {
                found.unset.push(field);
            }
        }
        for line in lines(Flag::FromFile) {
            let Some((name, path)) = line.split_once('=').filter(|(_, path)| !path.is_empty())
            else {
                return Err(Error::bad_argument(typed(Flag::FromFile), "must be FIELD=PATH"));
            };
            let field = field(Flag::FromFile, name)?;
            match found.from_file.iter_mut().find(|(earlier, _)| earlier.is_at(&field.place)) {
                Some((_, paths)) => paths.push(path),
                None => found.from_file.push((field, vec![path])),
            }
        }
        Ok(found)
    }

    /// Whether any of them is `param`, or is inside it.
    pub(super) fn include(&self, param: &Param) -> bool {
        let mut all = self.unset.iter().chain(self.from_file.iter().map(|(field, _)| field));
        all.any(|field| field.place.param.name == param.name)
    }
}

impl NamedField<'_> {
    fn is_at(&self, place: &Place<'_>) -> bool {
        self.place.param.name == place.param.name && self.place.keys == place.keys
    }
}
