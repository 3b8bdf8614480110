//! What the rounds of one subject on one row come to.

use crate::stopwatch::{self, Sample};

#[derive(Clone, Copy)]
pub struct Figures {
    /// The median of the rounds.
    pub ms: f64,
    /// Likewise, where a whole process is timed.
    pub cpu_ms: Option<f64>,
    /// The highest of the rounds.
    pub peak_mib: Option<f64>,
    /// The size of the list that a row fetches or reads.
    pub body_mib: Option<f64>,
}

impl Figures {
    /// `None` without a sample.
    pub fn of(samples: &[Sample], body_bytes: Option<usize>) -> Option<Self> {
        let peak_bytes = samples.iter().filter_map(|sample| sample.peak_bytes).max();
        let median = stopwatch::median(samples.iter().map(|sample| sample.elapsed).collect())?;
        let cpu = stopwatch::median(samples.iter().filter_map(|sample| sample.cpu).collect());
        let mib = |bytes: f64| bytes / f64::from(1 << 20);
        Some(Self {
            ms: median.as_secs_f64() * 1000.0,
            cpu_ms: cpu.map(|cpu| cpu.as_secs_f64() * 1000.0),
            peak_mib: peak_bytes.map(|bytes| mib(bytes as f64)),
            body_mib: body_bytes.map(|bytes| mib(bytes as f64)),
        })
    }
}
