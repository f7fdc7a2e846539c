//! Checks the tables `[compete]` and `[grade]` of `matchbox.toml` against those commands' flags.

use super::parse::FOR_ONE_CALL;
use crate::text;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, Command};

/// The file lies in the plugin folder or beside it, so it cannot name that either.
fn is_key(flag: &str) -> bool {
    !FOR_ONE_CALL.contains(&flag) && flag != "dir"
}

/// Fails unless the key is a flag that can have these values.
pub fn check(command: &Command, key: &str, values: &[String]) -> Result<(), String> {
    let keys = || {
        command
            .get_arguments()
            .filter_map(Arg::get_long)
            .filter(|long| is_key(long))
    };
    let Some(arg) = command
        .get_arguments()
        .find(|arg| arg.get_long() == Some(key))
    else {
        let (near, name) = (text::suggestion(key, keys()), command.get_name());
        return Err(format!(
            "{key} is not a flag.{near} The keys are the flags that host {name} --help lists"
        ));
    };
    if !is_key(key) {
        return Err(format!(
            "{key} is for one call only. Remove it, and give --{key} when you mean it"
        ));
    }
    if values.len() != 1 && !matches!(arg.get_action(), ArgAction::Append) {
        return Err(format!("{key} takes one value, and not a list"));
    }
    let alone = Arg::new("value")
        .long(key.to_owned())
        .value_parser(arg.get_value_parser().clone());
    let alone = Command::new("host").arg(alone.ignore_case(true));
    for value in values {
        if let Err(error) = alone
            .clone()
            .try_get_matches_from(["host", &format!("--{key}={value}")])
        {
            let why = match (std::error::Error::source(&error), error.kind()) {
                (Some(cause), _) => cause.to_string(),
                (_, ErrorKind::InvalidValue) if value.is_empty() => "give it a value".into(),
                _ => {
                    let choices = arg
                        .get_value_parser()
                        .possible_values()
                        .into_iter()
                        .flatten();
                    let choices =
                        Vec::from_iter(choices.map(|choice| choice.get_name().to_owned()));
                    format!("choose {}", choices.join(" or "))
                }
            };
            return Err(format!("{key} = {value}: {why}"));
        }
    }
    Ok(())
}
