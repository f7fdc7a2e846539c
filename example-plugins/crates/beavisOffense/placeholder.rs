//! Gives `cargo package` a target inside this folder. The plugin is `../../beavisOffense.rs`.
