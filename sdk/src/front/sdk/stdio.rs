//! Takes stdin and stdout for the protocol alone.
//!
//! The process's standard streams then lead to the null device. So a handler, or a program that it
//! starts, can neither write between two frames nor read one. Nobody reads stderr by then either,
//! and a full pipe would block whoever prints there.

pub(super) use platform::{Input, Output, take};

#[cfg(unix)]
mod platform {
    use std::fs::File;
    use std::io;
    use std::os::fd::{AsFd, OwnedFd};

    use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};
    // The runtime polls these itself, where its `stdin` would ask another thread.
    pub(in super::super) use tokio::net::unix::pipe::{Receiver as Input, Sender as Output};

    pub(in super::super) fn take() -> io::Result<(Input, Output)> {
        // Unchecked, since Node's "pipes" are sockets.
        let input = Input::from_owned_fd_unchecked(private_copy(io::stdin())?)?;
        let output = Output::from_owned_fd_unchecked(private_copy(io::stdout())?)?;
        let null = File::options().read(true).write(true).open("/dev/null")?;
        dup2_stdin(&null)?;
        dup2_stdout(&null)?;
        dup2_stderr(&null)?;
        Ok((input, output))
    }

    /// One that no other program inherits.
    fn private_copy(stream: impl AsFd) -> io::Result<OwnedFd> {
        let copy = stream.as_fd().try_clone_to_owned()?;
        rustix::io::ioctl_fionbio(&copy, true)?;
        Ok(copy)
    }
}

#[cfg(windows)]
mod platform {
    use std::fs::File;
    use std::io;

    use filedescriptor::{FileDescriptor, StdioDescriptor};
    // Windows cannot poll an anonymous pipe, so here each read and write has a thread.
    pub(in super::super) use tokio::fs::{File as Input, File as Output};

    pub(in super::super) fn take() -> io::Result<(Input, Output)> {
        let null = File::options().read(true).write(true).open(r"\\.\NUL")?;
        // The handle that other programs would inherit is closed, and only a copy is kept.
        let replace = |stream| {
            let original = FileDescriptor::redirect_stdio(&null, stream);
            original.and_then(|it| it.as_file()).map_err(io::Error::other)
        };
        let input = replace(StdioDescriptor::Stdin)?;
        let output = replace(StdioDescriptor::Stdout)?;
        replace(StdioDescriptor::Stderr)?;
        Ok((Input::from_std(input), Output::from_std(output)))
    }
}
