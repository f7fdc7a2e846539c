//! What helps to tune a strategy and to see what it thinks.

use crate::abi::Tools;
use crate::{Cell, limit};
use std::fmt::Display;
use std::str::FromStr;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::time::{Duration, Instant};

static TOOLS: AtomicPtr<Tools> = AtomicPtr::new(std::ptr::null_mut());

thread_local! {
    /// When the present move began, where there is no host to tell.
    static BEGAN: std::cell::Cell<Option<Instant>> = const { std::cell::Cell::new(None) };
}

pub(crate) fn set(tools: *mut Tools) {
    TOOLS.store(tools, Ordering::Relaxed);
}

/// `None` in a unit test.
#[inline]
fn tools() -> Option<&'static Tools> {
    // SAFETY: the host's tools last as long as the process.
    unsafe { TOOLS.load(Ordering::Relaxed).as_ref() }
}

/// What this call may still use, or `None` if it has no limit. A search can ask in every turn of its loop.
///
/// It goes by the clock that the host charges, which does not run while other programs have the machine,
/// and it counts a limit on the whole game too. Stop with some milliseconds to spare. Under a limit on
/// the whole game, leave time for later moves. In a unit test it runs down from 3 seconds.
///
/// ```
/// use plugin_api::prelude::*;
///
/// // Spend a hundredth of what there is.
/// let stop_at = time_left().map(|left| left - left / 100);
/// let mut playouts = 0;
/// while time_left() > stop_at {
///     playouts += 1;
/// }
/// # let _ = playouts;
/// ```
#[inline]
pub fn time_left() -> Option<Duration> {
    let Some(tools) = tools() else {
        let began = BEGAN.get().unwrap_or_else(Instant::now);
        BEGAN.set(Some(began));
        return Some(crate::move_time()?.saturating_sub(began.elapsed()));
    };
    limit::from_nanos((tools.time_left)())
}

/// Gives the next move of a game in a unit test all of its time.
pub(crate) fn begin_move() {
    BEGAN.set(None);
}

/// Shows a short text on a cell at this move, in `--html` and `--watch`. The class's site never shows it.
///
/// A cell is a [`Cell`] or an `(x, y)`. The text is anything that prints, and is only turned into text
/// if someone will watch. About five characters fit, and a later mark on a cell replaces an earlier one.
///
/// ```
/// use plugin_api::prelude::*;
///
/// let (cell, worth) = (Cell::new(3, 4).unwrap(), 0.517);
/// mark(cell, "goal");
/// mark((2, 4), format_args!("{worth:.2}"));
/// ```
#[inline]
pub fn mark(cell: impl Spot, text: impl Display) {
    if let Some(tools) = tools().filter(|tools| (tools.is_watched)()) {
        let ((x, y), text) = (cell.place(), text.to_string());
        // SAFETY: the text outlives the call.
        unsafe { (tools.mark)(x, y, text.as_ptr(), text.len()) };
    }
}

/// What [`mark`] takes for a cell.
pub trait Spot {
    /// Its x and its y.
    fn place(self) -> (i32, i32);
}

impl Spot for Cell {
    fn place(self) -> (i32, i32) {
        (self.x(), self.y())
    }
}

impl<T: TryInto<i32>> Spot for (T, T) {
    fn place(self) -> (i32, i32) {
        let number = |one: T| one.try_into().unwrap_or(-1);
        (number(self.0), number(self.1))
    }
}

/// A constant that can be set without a rebuild, as in `host compare beavis:depth=3,explore=9 beavis`.
///
/// Its type is its default's. A competition and a unit test always use the default.
///
/// ```
/// use plugin_api::prelude::*;
///
/// let depth: usize = param!("depth", 2);
/// assert_eq!((depth, param!("explore", 4.0)), (2, 4.0));
/// ```
#[macro_export]
macro_rules! param {
    ($name:literal, $default:expr $(,)?) => {{
        // The host finds this among the library's bytes, and so knows which names there are.
        ::core::hint::black_box(::core::concat!(
            "\u{1}matchbox-param\u{1}",
            $name,
            "\u{1}",
            ::core::stringify!($default),
            "\u{1}"
        ));
        $crate::tools::param($name, $default)
    }};
}

#[doc(hidden)]
#[inline]
#[track_caller]
pub fn param<T: FromStr>(name: &str, default: T) -> T {
    let Some(tools) = tools() else { return default };
    let mut length = 0;
    // SAFETY: the name outlives the call.
    let value = unsafe { (tools.param)(name.as_ptr(), name.len(), &mut length) };
    if value.is_null() {
        return default;
    }
    // SAFETY: the host gives so many bytes of UTF-8, which outlast this call.
    let value = unsafe { std::str::from_utf8_unchecked(std::slice::from_raw_parts(value, length)) };
    match value.parse() {
        Ok(value) => value,
        Err(_) => panic!("{name}={value} is no {}", std::any::type_name::<T>()),
    }
}
