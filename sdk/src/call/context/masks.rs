//! Which secret fields a call keeps from its caller.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, OnceLock};

use super::Context;
use crate::base::error::Field;
use crate::base::secrets::REDACTED;
use crate::base::{Error, Json, Result, lock};
use crate::call::mask::Mask;
use crate::manifest::{Command, Secrets};

/// The masks that a session has made.
#[derive(Default)]
struct Masks {
    by_command: Mutex<HashMap<String, Arc<Mask>>>,
    of_cli: OnceLock<Result<Arc<SecretsOfCli>>>,
}

/// What all the commands of a CLI say about secrets.
pub(crate) struct SecretsOfCli {
    /// Those that return one.
    pub(crate) commands: Vec<Command>,
    /// Has the name of every secret field.
    pub(crate) mask: Arc<Mask>,
}

/// The names of the secret fields that a handler has been given by [`Context::call`].
#[derive(Default)]
struct Handed(Mutex<BTreeSet<String>>);

impl Context {
    /// `None` if nothing is masked, which for most commands takes no work to find.
    pub(crate) fn mask(&self) -> Option<Arc<Mask>> {
        if self.options().reveals {
            return None;
        }
        if self.command().secrets != Some(Secrets::Masked) {
            return self.0.adopted_mask.get().cloned();
        }
        let masks = self.shared().slot::<Masks>();
        let mut masks = lock(&masks.by_command);
        let new = || Arc::new(Mask::of(Arc::clone(&self.0.loaded)));
        Some(Arc::clone(masks.entry(self.command().name.clone()).or_insert_with(new)))
    }

    /// For a command that learns only as it runs what its result may hold.
    pub(crate) fn adopt_mask(&self, mask: Arc<Mask>) {
        self.0.adopted_mask.get_or_init(|| mask);
    }

    /// This builds every typed command, so it is for rare paths.
    pub(crate) fn secrets_of_cli(&self) -> Result<Arc<SecretsOfCli>> {
        let find = || {
            let mut manifest = self.app().secret_outline()?;
            manifest.commands.retain(|command| command.secrets.is_some());
            let mut names = BTreeSet::new();
            for command in &manifest.commands {
                names.append(&mut command.marked_fields(&manifest.types));
                names.extend(command.secret_fields.iter().cloned());
            }
            let mask = Arc::new(Mask::of_names(names));
            Ok(Arc::new(SecretsOfCli { commands: manifest.commands, mask }))
        };
        self.shared().slot::<Masks>().of_cli.get_or_init(find).clone()
    }

    /// The handlers above this call get its true values, and may put them in an error's `partial`.
    pub(super) fn hand_secrets_up(&self) {
        let Some(mask) = self.parent().and_then(|_| self.mask()) else { return };
        for caller in std::iter::successors(self.parent(), |cx| cx.parent()) {
            lock(&caller.slot::<Handed>().0).extend(mask.names().cloned());
        }
    }

    /// `error` without the secret fields in the data that it carries.
    pub(super) fn mask_error(&self, error: Error) -> Error {
        if self.options().reveals || self.command().secrets == Some(Secrets::Issued) {
            return error;
        }
        let mut names = lock(&self.slot::<Handed>().0).clone();
        names.extend(self.mask().iter().flat_map(|mask| mask.names().cloned()));
        if names.is_empty() {
            return error;
        }
        let mask = Mask::of_names(names);
        error.edit(
            |_message| {},
            |field| match field {
                Field::Details(details) => *details = masked_details(&mask, details),
                Field::Partial(items) => {
                    items.iter_mut().for_each(|item| *item = mask.apply_by_name(item));
                }
                _ => {}
            },
        )
    }
}

/// A long body has been cut, and is text. Its fields can no longer be told apart.
fn masked_details(mask: &Mask, details: &Json) -> Json {
    if details.is_container() {
        return mask.apply_by_name(details);
    }
    let names_secret = mask.is_named_in(&details.plain());
    if names_secret { serde_json::Value::from(REDACTED).into() } else { details.clone() }
}
