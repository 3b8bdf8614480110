//! One call, as a front end hands it to a session.

use std::sync::Arc;

use super::command::Loaded;
use super::options::Options;
use super::validate::Input;
use crate::base::Reporter;
use crate::host::Caller;

pub(crate) struct Invocation {
    pub(crate) command: Arc<Loaded>,
    pub(crate) input: Input,
    pub(crate) options: Options,
    pub(crate) caller: Caller,
    /// Where the call's notices and progress go.
    pub(crate) reporter: Arc<dyn Reporter>,
}
