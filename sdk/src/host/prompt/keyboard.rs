//! The real terminal's input, in the mode that a question needs, until that is dropped.

use std::io;

use console::{Key, Term};

use crate::base::{Error, Result};
use crate::host::Host;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    /// Each key arrives by itself, and none is shown.
    Keys,
    Lines,
    HiddenLines,
}

pub(super) struct Keyboard<'a> {
    host: &'a Host,
    device: device::Device,
}

impl<'a> Keyboard<'a> {
    pub(super) fn open(host: &'a Host, mode: Mode) -> Result<Self> {
        Ok(Self { host, device: device::Device::open(mode).map_err(unreadable)? })
    }

    /// Returns once there is input, or with the error of a signal.
    pub(super) fn wait(&self) -> Result<()> {
        loop {
            let has_input = self.device.has_input_soon();
            if let Some(interruption) = self.host.signals.interruption() {
                return Err(interruption);
            }
            if has_input.map_err(unreadable)? {
                return Ok(());
            }
        }
    }

    /// The next key, unless the input has ended.
    pub(super) fn key(&self) -> Result<Option<Key>> {
        self.wait()?;
        match Term::stderr().read_key_raw() {
            // While console reads, Ctrl-C is a key and no signal.
            Ok(Key::CtrlC) => Err(self.host.signals.interrupt()),
            Ok(key) => Ok(Some(key)),
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => Ok(None),
            Err(cause) => Err(unreadable(cause)),
        }
    }
}

pub(super) fn unreadable(cause: io::Error) -> Error {
    Error::io("read", "stdin", cause)
}

#[cfg(unix)]
mod device {
    use std::io::{self, stdin};

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::io::Errno;
    use rustix::termios::{
        LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcsetattr,
    };

    use super::Mode;

    /// How long a signal may go unnoticed.
    const SOON: Timespec = Timespec { tv_sec: 0, tv_nsec: 25_000_000 };

    /// console sets the mode only while it reads one key, so what is pasted would show in between.
    pub(super) struct Device {
        original: Termios,
        wanted: Termios,
    }

    impl Device {
        pub(super) fn open(mode: Mode) -> io::Result<Self> {
            let original = tcgetattr(stdin())?;
            let mut wanted = original.clone();
            if mode != Mode::Lines {
                wanted.local_modes.remove(LocalModes::ECHO);
            }
            if mode == Mode::Keys {
                wanted.local_modes.remove(LocalModes::ICANON);
                wanted.special_codes[SpecialCodeIndex::VMIN] = 1;
                wanted.special_codes[SpecialCodeIndex::VTIME] = 0;
            }
            tcsetattr(stdin(), OptionalActions::Now, &wanted)?;
            Ok(Self { original, wanted })
        }

        pub(super) fn has_input_soon(&self) -> io::Result<bool> {
            let stdin = stdin();
            // Set anew each time, since after Ctrl-Z a shell hands the terminal back in its own mode.
            let ready = tcsetattr(&stdin, OptionalActions::Now, &self.wanted)
                .and_then(|()| poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&SOON)));
            match ready {
                Err(Errno::INTR) => Ok(false),
                ready => Ok(ready? > 0),
            }
        }
    }

    impl Drop for Device {
        fn drop(&mut self) {
            let _may_have_hung_up = tcsetattr(stdin(), OptionalActions::Now, &self.original);
        }
    }
}

/// Here console sets the mode, and Ctrl-C ends a read.
#[cfg(not(unix))]
mod device {
    use std::io;

    pub(super) struct Device;

    impl Device {
        pub(super) fn open(_: super::Mode) -> io::Result<Self> {
            Ok(Self)
        }

        pub(super) fn has_input_soon(&self) -> io::Result<bool> {
            Ok(true)
        }
    }
}
