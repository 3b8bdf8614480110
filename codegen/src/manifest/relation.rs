//! Rules on which arguments go together.

use super::{Command, Param};

/// One rule between the arguments of a command; see [`Command::relations`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Relation<'a> {
    /// They cannot both be given.
    Conflict(&'a Param, &'a Param),
    /// Whoever gives the first must give the second.
    Requires(&'a Param, &'a Param),
    /// At least one of them must be given.
    AnyOf(Vec<&'a Param>),
}

impl Relation<'_> {
    /// The rule as a sentence without a full stop, in which `spell` names each argument.
    pub fn sentence(&self, spell: impl Fn(&Param) -> String) -> String {
        match self {
            Self::Conflict(one, other) => {
                format!("{} cannot be given with {}", spell(one), spell(other))
            }
            Self::Requires(one, other) => format!("{} needs {}", spell(one), spell(other)),
            Self::AnyOf(params) => {
                let names: Vec<_> = params.iter().map(|param| spell(param)).collect();
                format!("{} is required", names.join(" or "))
            }
        }
    }

    /// Whether every call that keeps this rule keeps `other` too.
    pub fn implies(&self, other: &Relation<'_>) -> bool {
        match (self, other) {
            (Self::Conflict(a, b), Relation::Conflict(c, d)) => {
                [&a.name, &b.name] == [&c.name, &d.name] || [&a.name, &b.name] == [&d.name, &c.name]
            }
            (Self::Requires(a, b), Relation::Requires(c, d)) => {
                a.name == c.name && b.name == d.name
            }
            (Self::AnyOf(fewer), Relation::AnyOf(more)) => {
                fewer.iter().all(|one| more.iter().any(|it| it.name == one.name))
            }
            _ => false,
        }
    }
}

impl Param {
    /// The names of the other arguments in its rules, for changing.
    pub fn related_names_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.conflicts_with.iter_mut().chain(&mut self.requires).chain(&mut self.required_unless)
    }
}

impl Command {
    /// The rules between its arguments. One that several of them state comes once.
    ///
    /// ```
    /// use agent_cli_codegen::manifest::{Command, Param};
    ///
    /// let mut command = Command::new("comment");
    /// command.params = vec![Param::new("body"), Param::new("file")];
    /// command.params[0].required_unless = vec!["file".to_owned()];
    /// command.params[1].required_unless = vec!["body".to_owned()];
    /// command.assign_flags();
    /// let [rule] = &command.relations()[..] else { panic!() };
    /// assert_eq!(rule.sentence(Param::spelling), "--body or --file is required");
    /// ```
    pub fn relations(&self) -> Vec<Relation<'_>> {
        let mut found: Vec<Relation<'_>> = Vec::new();
        for param in &self.params {
            let conflicts =
                self.named(&param.conflicts_with).map(|it| Relation::Conflict(param, it));
            let needs = self.named(&param.requires).map(|it| Relation::Requires(param, it));
            let any_of = (!param.required_unless.is_empty()).then(|| {
                Relation::AnyOf(
                    [param].into_iter().chain(self.named(&param.required_unless)).collect(),
                )
            });
            for relation in any_of.into_iter().chain(conflicts).chain(needs) {
                if !found.iter().any(|earlier| earlier.implies(&relation)) {
                    found.push(relation);
                }
            }
        }
        found
    }

    /// Its rules as sentences, in which `spell` names each argument.
    pub fn relation_sentences(&self, spell: impl Fn(&Param) -> String) -> Vec<String> {
        self.relations().iter().map(|relation| format!("{}.", relation.sentence(&spell))).collect()
    }

    /// A sentence for each rule that names no other argument, or that leaves one no use.
    pub fn relation_mistakes(&self) -> Vec<String> {
        let mut mistakes = Vec::new();
        for param in &self.params {
            let name = &param.name;
            for other in
                param.conflicts_with.iter().chain(&param.requires).chain(&param.required_unless)
            {
                if other == name || self.param(other).is_none() {
                    mistakes.push(format!(
                        "`{name}` has a rule about `{other}`, which is no other argument"
                    ));
                }
            }
            if param.required && !param.required_unless.is_empty() {
                mistakes.push(format!(
                    "`{name}` is always required, so `required_unless` has no effect"
                ));
            }
            for other in self.named(&param.conflicts_with) {
                if param.must_be_given()
                    || other.must_be_given()
                    || param.requires.contains(&other.name)
                {
                    mistakes.push(format!(
                        "`{name}` and `{}` conflict, yet one of them is required",
                        other.name
                    ));
                }
            }
        }
        mistakes
    }

    fn named<'a>(&'a self, names: &'a [String]) -> impl Iterator<Item = &'a Param> {
        names.iter().filter_map(|name| self.param(name))
    }
}
