//! Which commands a server offers, and as which tools.

use agent_cli_codegen::tools::{MOST_TOOLS, Tool, effect, needs_local_file, served_tools};

use crate::base::{Error, Result};
use crate::call::options::Flags;
use crate::call::permissions::Permissions;
use crate::engine::Session;
use crate::host::Caller;
use crate::manifest::{Command, Effect, Manifest, Surface, is_within};

/// What `mcp serve` was asked to offer.
pub(crate) struct Selection {
    pub(crate) read_only: bool,
    /// Groups and commands; empty for all.
    pub(crate) only: Vec<String>,
    pub(crate) caller: Caller,
    /// The framework flags that hold for every call.
    pub(crate) flags: Flags,
    pub(crate) permissions: Permissions,
    /// The budget of a call that names none.
    pub(crate) max_bytes: Option<usize>,
}

pub(super) struct Offer {
    pub(super) session: Session,
    pub(super) caller: Caller,
    pub(super) flags: Flags,
    pub(super) max_bytes: Option<usize>,
    /// With only the commands that are served.
    pub(super) manifest: Manifest,
    pub(super) tools: Vec<Tool>,
}

impl Selection {
    fn includes(&self, command: &Command) -> bool {
        let is_named =
            self.only.is_empty() || self.only.iter().any(|it| is_within(&command.name, it));
        is_named
            && command.is_listed_on(Surface::Mcp)
            && self.permissions.refusal_in_advance(command).is_none()
            && (self.caller != Caller::RemoteTool || !needs_local_file(command))
            && (!self.read_only || effect(command) == Effect::Read)
    }
}

impl Offer {
    pub(super) fn new(session: Session, selection: Selection) -> Result<Self> {
        let app = session.app();
        let mut manifest = app.outline()?;
        for name in &selection.only {
            if !manifest.listed_on(Surface::Mcp).any(|command| is_within(&command.name, name)) {
                let complaint = format!("names `{name}`, which is no group or command");
                return Err(Error::bad_argument("--only", complaint));
            }
        }
        // Only commands with tools of their own need a catalog's named types.
        let served = manifest.commands.iter().filter(|it| selection.includes(it)).count();
        if app.registry.catalog.is_some() && served <= MOST_TOOLS {
            manifest = app.manifest()?;
        }
        manifest.commands.retain(|command| selection.includes(command));
        let tools = served_tools(&manifest.commands, &manifest.types);
        let Selection { caller, flags, max_bytes, .. } = selection;
        Ok(Self { session, caller, flags, max_bytes, manifest, tools })
    }
}
