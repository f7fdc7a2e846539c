//! Other values for a player's `param!`s, as in `beavis:explore=9,depth=3`.

use crate::base::cache::MAX_LIBRARY_BYTES;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::seats::{Params, inspect};
use crate::submissions::Plugin;
use crate::text;

const MAX_BYTES: usize = 1000;

/// The player that a word names, and the values that follow it.
pub fn split(word: &str) -> Result<(&str, Params)> {
    // A colon before a separator belongs to a path on Windows.
    let parts = word.rsplit_once(':');
    let Some((player, list)) = parts.filter(|(_, list)| !list.contains(std::path::is_separator))
    else {
        return Ok((word, Params::new()));
    };
    let refuse = |problem: &str| Error::Usage(format!("{} {problem}.", text::one_line(word)));
    if list.len() > MAX_BYTES {
        return Err(refuse(&format!(
            "has over {MAX_BYTES} bytes after its colon"
        )));
    }
    let mut params = Params::new();
    for pair in list.split(',') {
        let pair = pair
            .split_once('=')
            .map(|(name, value)| (name.trim(), value.trim()));
        let is_plain = |word: &str| !word.is_empty() && !word.contains(char::is_control);
        let Some((name, value)) = pair.filter(|pair| is_plain(pair.0) && is_plain(pair.1)) else {
            return Err(refuse(
                "must give one value to each name, as in USER:explore=9,depth=3",
            ));
        };
        if params.insert(name.into(), value.into()).is_some() {
            return Err(refuse(&format!("sets {name} twice")));
        }
    }
    Ok((player, params))
}

/// The reverse of [`split`].
pub fn join(player: &str, params: &Params) -> String {
    let pairs = Vec::from_iter(params.iter().map(|(name, value)| format!("{name}={value}")));
    match pairs.len() {
        0 => player.into(),
        _ => format!("{player}:{}", pairs.join(",")),
    }
}

/// Joins again what a list of players was split into at a player's own commas.
pub fn rejoin(pieces: &[String]) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for piece in pieces {
        match words.last_mut() {
            Some(last) if piece.contains('=') && !piece.contains(':') => {
                *last += &format!(",{piece}")
            }
            _ => words.push(piece.clone()),
        }
    }
    words
}

/// Refuses a name that none of a player's `plugins` has, and a value that is plainly not of its type.
pub fn check(player: &str, params: &Params, plugins: &[&Plugin]) -> Result<()> {
    let mut known = Params::new();
    for plugin in plugins.iter().filter(|_| !params.is_empty()) {
        // One that does not build has that to say first.
        let Ok(program) = &plugin.program else {
            return Ok(());
        };
        known.extend(inspect::params(&files::read(
            &program.path,
            MAX_LIBRARY_BYTES,
        )?));
    }
    for (name, value) in params {
        let Some(default) = known.get(name) else {
            let near = text::suggestion(name, known.keys().map(String::as_str));
            let has = match known.len() {
                0 => format!("Use one in its code, as in param!(\"{name}\", {value})."),
                _ => format!("It has {}.", text::list(known.keys())),
            };
            return Err(Error::Usage(format!(
                "{player} has no param named {name}.{near} {has}"
            )));
        };
        if let Some(wanted) = misfit(value, &default.replace('_', "")) {
            return Err(Error::Usage(format!(
                "{name}={value} must be {wanted}, as {player}'s default of {default} is."
            )));
        }
    }
    Ok(())
}

/// What a value should have been, if its default is a plain literal of another kind.
fn misfit(value: &str, default: &str) -> Option<&'static str> {
    type Fits = fn(&str) -> bool;
    let kinds: [(&str, Fits); 3] = [
        ("a whole number", |text| text.parse::<i128>().is_ok()),
        ("a number", |text| text.parse::<f64>().is_ok()),
        ("true or false", |text| text.parse::<bool>().is_ok()),
    ];
    let (kind, fits) = kinds.into_iter().find(|(_, fits)| fits(default))?;
    (!fits(value)).then_some(kind)
}
