//! Building each language's sources.

mod confined_builds;
mod rust_toolchain;
