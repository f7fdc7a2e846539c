//! The time limit that the host has put in force.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// Stands for "no limit" wherever a limit travels as nanoseconds.
const UNLIMITED: u64 = u64::MAX;

static NANOS: AtomicU64 = AtomicU64::new(3_000_000_000);

/// How long one call to your strategy may take, or `None` under `--move-time none`.
///
/// It is 3 seconds unless your course chose otherwise, and in a unit test. A search that goes by time
/// should ask [`time_left`](crate::time_left). One that counts its work plays the same game every time.
///
/// ```
/// use plugin_api::prelude::*;
/// use std::time::Duration;
///
/// let budget = move_time().map_or(Duration::from_secs(1), |limit| limit / 10);
/// assert_eq!(budget, Duration::from_millis(300));
/// ```
pub fn move_time() -> Option<Duration> {
    from_nanos(NANOS.load(Ordering::Relaxed))
}

#[inline]
pub(crate) fn from_nanos(nanos: u64) -> Option<Duration> {
    (nanos != UNLIMITED).then(|| Duration::from_nanos(nanos))
}

pub(crate) fn set_nanos(nanos: u64) {
    NANOS.store(nanos, Ordering::Relaxed);
}

#[cfg(feature = "matchbox-host")]
pub(crate) fn to_nanos(limit: Option<Duration>) -> u64 {
    limit.map_or(UNLIMITED, |limit| {
        u64::try_from(limit.as_nanos()).unwrap_or(UNLIMITED)
    })
}
