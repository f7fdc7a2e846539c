//! An assignment's choices, and where each came from, as `host show` lists them.

use super::recall::{self, Recalled};
use crate::base::error::Result;
use crate::game::SET;
use crate::import::Remembered;
use crate::settings::choices::{Choices, Flags};
use crate::settings::{Settings, course};
use serde_json::{Value, json};
use std::path::Path;

const TYPED: &str = "typed";

/// For each command and origin that has any.
pub struct Listed(Vec<(&'static str, &'static str, Flags)>);

impl Listed {
    pub fn of(recalled: &Recalled, plugins: Option<&Path>, settings: &Settings) -> Result<Self> {
        let mut all = Vec::new();
        if let Some(plugins) = plugins {
            let imports = Remembered::read(plugins, Vec::new(), Vec::new())?;
            let mut flags = imports.earlier().flags();
            flags.extend(imports.earlier_for(&[settings.game.info().roles]));
            all.push(("import", TYPED, flags));
        }
        for command in course::COMMANDS {
            let mut file = recalled
                .course
                .flags(command, crate::games::all(), &recalled.game);
            if command == "compete" {
                let rules = recalled
                    .course
                    .rules(crate::games::all(), &recalled.game)
                    .into_iter();
                file = rules
                    .filter(|(key, _)| settings.has(key))
                    .chain(file)
                    .collect();
            }
            let choices = recalled.choices(command);
            file.retain(|flag, _| !is_set_by_hand(&choices, flag));
            let in_force = choices.over(&file).into_iter();
            let (typed, written) = in_force.partition(|(flag, _)| choices.has(flag));
            all.extend([
                (command, course::FILE_NAME, written),
                (command, TYPED, typed),
            ]);
        }
        all.retain(|(_, _, flags)| !flags.is_empty());
        Ok(Self(all))
    }

    pub fn text(&self) -> Option<String> {
        let line = |(command, from, flags): &(&str, &str, Flags)| {
            format!("\n    {command} {}  ({from})", recall::spell(flags))
        };
        let lines = String::from_iter(self.0.iter().map(line));
        (!lines.is_empty()).then(|| format!("Choices in force{lines}"))
    }

    pub fn json(&self) -> Value {
        let mut document = json!({});
        for (_, from, flags) in &self.0 {
            for (flag, values) in flags {
                document[flag] = json!({ "value": values.join(","), "from": from });
            }
        }
        document
    }
}

/// Whether `--set` has given this setting of a course's own game.
fn is_set_by_hand(choices: &Choices, key: &str) -> bool {
    let mut pairs = choices.iter().filter(|choice| choice.flag == SET);
    pairs.any(|pair| pair.value.split('=').next() == Some(key))
}
