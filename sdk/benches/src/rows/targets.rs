//! The speed we promise, each promise judged on figures from a single run.

use crate::figures::Figures;
use crate::subject::Subject::{self, Floor, Ours};

pub enum Target {
    /// We beat the best of `than` by this factor, `on` another row or else on this one.
    Faster {
        by: f64,
        than: &'static [Subject],
        on: Option<&'static str>,
    },
    /// Our time above the floor is at most this share of another subject's.
    OverheadAtMost {
        share: f64,
        of: Subject,
    },
    /// We take at most this multiple of our own time on another row.
    TimeAtMost {
        times: f64,
        row: &'static str,
    },
    /// This subject is at least this share as fast as ours.
    KeepsUp {
        subject: Subject,
        share: f64,
    },
    /// We take at most this much longer than we do on another row.
    ExtraAtMost {
        ms: f64,
        row: &'static str,
    },
    LessCpu {
        than: Subject,
    },
    TimeUnderSeconds(f64),
    /// Our peak is at most this multiple of the size of the list.
    MemoryPerBody(f64),
    MemoryUnderMib(f64),
}

pub struct Verdict {
    pub measured: String,
    pub met: bool,
}

impl Target {
    pub fn reference_row(&self) -> Option<&'static str> {
        match *self {
            Self::Faster { on, .. } => on,
            Self::TimeAtMost { row, .. } | Self::ExtraAtMost { row, .. } => Some(row),
            _ => None,
        }
    }

    pub fn describe(&self) -> String {
        match *self {
            Self::Faster { by, than, on } => {
                let rivals: Vec<_> = than.iter().map(Subject::to_string).collect();
                let place = on.map(|row| format!(" on {row}")).unwrap_or_default();
                format!("over {by}× as fast as {}{place}", rivals.join(" and "))
            }
            Self::OverheadAtMost { share, of } => {
                format!("time above the floor at most {share}× that of {of}")
            }
            Self::TimeAtMost { times, row } => format!("at most {times}× the time of {row}"),
            Self::KeepsUp { subject, share } => format!("{subject} at least {share}× as fast"),
            Self::ExtraAtMost { ms, row } => format!("at most {ms} ms more than {row}"),
            Self::LessCpu { than } => format!("less CPU time than {than}"),
            Self::TimeUnderSeconds(limit) => format!("under {limit} s"),
            Self::MemoryPerBody(times) => format!("peak at most {times}× the list"),
            Self::MemoryUnderMib(limit) => format!("peak under {limit} MiB"),
        }
    }

    /// `None` when a figure is missing: a verdict against only some of the rivals would flatter us.
    pub fn judge(
        &self,
        row: &str,
        figures: impl Fn(&str, Subject) -> Option<Figures>,
    ) -> Option<Verdict> {
        let ours = figures(row, Ours)?;
        let reference_ms =
            |subject| Some(figures(self.reference_row().unwrap_or(row), subject)?.ms);
        let at_most = |ratio, limit| Verdict { measured: times(ratio), met: ratio <= limit };
        Some(match *self {
            Self::Faster { by, than, .. } => {
                let best = than
                    .iter()
                    .try_fold(f64::INFINITY, |best, &rival| Some(best.min(reference_ms(rival)?)))?;
                Verdict { measured: times(best / ours.ms), met: best / ours.ms > by }
            }
            Self::OverheadAtMost { share, of } => {
                let floor = reference_ms(Floor)?;
                at_most((ours.ms - floor) / (reference_ms(of)? - floor).max(f64::EPSILON), share)
            }
            Self::TimeAtMost { times, .. } => at_most(ours.ms / reference_ms(Ours)?, times),
            Self::KeepsUp { subject, share } => {
                let ratio = ours.ms / reference_ms(subject)?;
                Verdict { measured: times(ratio), met: ratio >= share }
            }
            Self::ExtraAtMost { ms, .. } => {
                let extra = ours.ms - reference_ms(Ours)?;
                Verdict { measured: format!("{extra:+.2} ms"), met: extra <= ms }
            }
            Self::LessCpu { than } => at_most(ours.cpu_ms? / figures(row, than)?.cpu_ms?, 1.0),
            Self::TimeUnderSeconds(limit) => {
                let seconds = ours.ms / 1000.0;
                Verdict { measured: format!("{seconds:.2} s"), met: seconds < limit }
            }
            Self::MemoryPerBody(times) => at_most(ours.peak_mib? / ours.body_mib?, times),
            Self::MemoryUnderMib(limit) => {
                let peak = ours.peak_mib?;
                Verdict { measured: format!("{peak:.1} MiB"), met: peak < limit }
            }
        })
    }
}

fn times(ratio: f64) -> String {
    format!("{ratio:.2}×")
}
