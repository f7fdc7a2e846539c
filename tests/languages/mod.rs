//! Building each language's sources.

mod alike;
mod c;
mod confined_builds;
mod java;
mod java_class;
mod java_simulator;
mod mixed_class;
mod python;
mod rust_toolchain;
