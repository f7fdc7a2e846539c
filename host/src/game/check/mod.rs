//! One finding of `host check`, and what a game's checks are given.

pub mod match_ups;

use super::Commands;
use crate::seats::Role;
use crate::seats::isolation::RunOptions;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub role: &'static str,
    pub name: CheckName,
    pub passed: bool,
    /// For a failure, what was expected and what was seen.
    pub message: String,
}

impl Check {
    pub fn new(role: Role, name: impl Into<CheckName>, outcome: Result<String, String>) -> Self {
        Self {
            role: role.name(),
            name: name.into(),
            passed: outcome.is_ok(),
            message: outcome.unwrap_or_else(|message| message),
        }
    }
}

/// What a check is about, which decides what it counts for in a grade.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckName {
    Submitted,
    Loads,
    /// Something that the handout asks for.
    #[serde(untagged)]
    Rule(String),
    /// It reports a figure. Passing earns nothing, or a strategy that forfeits at once would pass
    /// most checks.
    #[serde(untagged)]
    Measurement(String),
}

impl CheckName {
    pub fn repeats() -> Self {
        Self::Measurement("repeats".into())
    }
}

/// What is said of a strategy that did not repeat the game of this command.
pub fn varies(command: &str) -> String {
    format!(
        "It does not repeat: it played the same seed in two ways, as one that reads the clock does. That is allowed, but \"To play it again\" will then give other games, as in: {command}\nKeep a game with --record, or have a search count its work."
    )
}

impl From<&str> for CheckName {
    fn from(rule: &str) -> Self {
        Self::Rule(rule.into())
    }
}

impl fmt::Display for CheckName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Submitted => "submitted",
            Self::Loads => "loads",
            Self::Rule(name) | Self::Measurement(name) => name,
        })
    }
}

/// How a game is played during a check.
pub struct Checking {
    pub options: RunOptions,
    pub commands: Commands,
    pub seed: u64,
    pub jobs: usize,
}
