//! Building each language's sources.

mod alike;
mod c;
mod confined_builds;
mod mixed_class;
mod python;
mod rust_toolchain;
