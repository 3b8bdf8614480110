//! Who is calling.

use crate::base::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Caller {
    /// Someone who reads text, and can answer a question if there is a terminal.
    Person,
    /// A script or an agent, on the command line.
    Program,
    /// A program that calls through a generated SDK. It has no stdin to offer.
    Sdk,
    /// A line of `batch`. It calls as a tool does, but with all the rights of the command line.
    Batch,
    /// An MCP client on this machine. It has no stdin to offer, and sees no stderr.
    #[cfg_attr(not(feature = "mcp"), expect(dead_code, reason = "only MCP has tools"))]
    LocalTool,
    /// An MCP client elsewhere, which also may not touch this machine's files.
    RemoteTool,
}

impl Caller {
    pub(crate) fn is_tool(self) -> bool {
        self == Self::Batch || self.is_confined()
    }

    /// Whether it may do only what it is offered, and so must not be able to forge a token.
    pub(crate) fn is_confined(self) -> bool {
        matches!(self, Self::LocalTool | Self::RemoteTool)
    }

    /// Whether the process's stdin and stdout are this call's.
    pub(crate) fn has_streams(self) -> bool {
        matches!(self, Self::Person | Self::Program)
    }

    pub(crate) fn allow_local_files(self) -> Result<()> {
        if self == Self::RemoteTool {
            let message = "A remote caller cannot use this machine's files";
            return Err(Error::policy("access_denied", message));
        }
        Ok(())
    }
}
