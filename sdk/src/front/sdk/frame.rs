//! The frames between an SDK and its child. `templates/` has the other side, in each language.
//!
//! A frame is its payload's length and its call's ID, each as a little-endian `u32`, then a byte
//! for its kind, and then the payload.

use std::future::ready;
use std::io;

use bytes::{Buf, Bytes};
use futures_util::{Stream, StreamExt};
use tokio::io::{AsyncWriteExt, BufWriter};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::JoinHandle;
use tokio_util::codec::LengthDelimitedCodec;

use super::stdio::{Input, Output};

pub(super) const VERSION: &str = "1";

/// The child's first bytes. The SDK skips whatever the author's `main` has printed before them.
const GREETING: &[u8] = b"\0agent-cli-sdk\0";

/// The ID and the kind.
const BYTES_AFTER_LENGTH: isize = 5;

/// What an SDK sends.
pub(super) enum Request {
    Call(Bytes),
    /// The reply to [`Answer::Begin`] and to [`Answer::More`].
    Go,
    /// The payload is empty, or else says that the call's time limit has passed.
    Cancel(Bytes),
}

/// What the child sends. Every call ends with one `Done` or `Failed`, or with the child.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Answer {
    /// The envelope or the text. It is empty after a stream.
    Done = b'D',
    /// The exit code as one byte, and then the error's envelope.
    Failed = b'F',
    /// Whole lines of a stream, or some bytes of a download.
    Part = b'P',
    /// Asks for leave to begin a write. So the SDK knows of every write that may have happened.
    Begin = b'B',
    /// Asks whether the caller has taken the parts so far.
    More = b'M',
    Notice = b'N',
    Progress = b'G',
}

/// The SDK's frames with their IDs, up to the end of the input or to something that is no frame.
pub(super) fn requests(input: Input) -> impl Stream<Item = (u32, Request)> {
    let frames = LengthDelimitedCodec::builder()
        .little_endian()
        .length_adjustment(BYTES_AFTER_LENGTH)
        .max_frame_length(u32::MAX as usize)
        .new_read(input);
    let parsed = frames.map(|frame| parse(frame.ok()?.freeze()));
    parsed.take_while(|request| ready(request.is_some())).filter_map(ready)
}

fn parse(mut frame: Bytes) -> Option<(u32, Request)> {
    let id = frame.try_get_u32_le().ok()?;
    let request = match frame.try_get_u8().ok()? {
        b'C' => Request::Call(frame),
        b'G' => Request::Go,
        b'X' => Request::Cancel(frame),
        _ => return None,
    };
    Some((id, request))
}

struct Frame {
    id: u32,
    kind: Answer,
    payload: Vec<u8>,
}

/// The frames that wait to be written. Sending never waits: each call limits its own share.
#[derive(Clone)]
pub(super) struct Outbox(UnboundedSender<Option<Frame>>);

impl Outbox {
    /// Also gives the task that writes, which ends after [`Outbox::close`].
    pub(super) fn start(output: Output) -> (Self, JoinHandle<io::Result<()>>) {
        let (sender, queue) = unbounded_channel();
        (Self(sender), tokio::spawn(write_all(queue, output)))
    }

    pub(super) fn send(&self, id: u32, kind: Answer, payload: Vec<u8>) {
        let _the_sdk_has_gone = self.0.send(Some(Frame { id, kind, payload }));
    }

    pub(super) fn close(&self) {
        let _the_sdk_has_gone = self.0.send(None);
    }
}

async fn write_all(mut queue: UnboundedReceiver<Option<Frame>>, output: Output) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(64 << 10, output);
    output.write_all(GREETING).await?;
    loop {
        // Frames that are ready together leave in one write.
        if queue.is_empty() {
            output.flush().await?;
        }
        let Some(Some(frame)) = queue.recv().await else { return output.flush().await };
        output.write_u32_le(frame.payload.len().try_into().map_err(io::Error::other)?).await?;
        output.write_u32_le(frame.id).await?;
        output.write_u8(frame.kind as u8).await?;
        output.write_all(&frame.payload).await?;
    }
}
