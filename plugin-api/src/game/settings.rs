//! The numbers that a course may choose for its game.

use super::Game;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::ops::RangeInclusive;

/// One whole number that `matchbox.toml` may set. For a switch, use the range `0..=1`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setting {
    /// In lower case, with `-` between words.
    pub key: Cow<'static, str>,
    /// Its value unless the course chooses another.
    pub usual: i64,
    /// The host refuses any value outside it.
    pub range: RangeInclusive<i64>,
}

impl Setting {
    /// As in `Setting::new("width", 7, 4..=20)`.
    pub const fn new(key: &'static str, usual: i64, range: RangeInclusive<i64>) -> Self {
        let key = Cow::Borrowed(key);
        Self { key, usual, range }
    }
}

/// A value for each of [`Game::SETTINGS`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings(Vec<(String, i64)>);

impl Settings {
    /// A game's usual values, for a unit test.
    pub fn of<G: Game>() -> Self {
        let usual = |settings: Self, one: &Setting| settings.with(&one.key, one.usual);
        G::SETTINGS.iter().fold(Self::default(), usual)
    }

    /// The same with one value changed.
    #[must_use]
    pub fn with(mut self, key: &str, value: i64) -> Self {
        match self.0.iter_mut().find(|pair| pair.0 == key) {
            Some(pair) => pair.1 = value,
            None => self.0.push((key.into(), value)),
        }
        self
    }

    /// A value, as whichever type of integer is wanted.
    ///
    /// # Panics
    ///
    /// If the game has no such setting, or its value does not fit that type.
    #[track_caller]
    pub fn get<T: TryFrom<i64>>(&self, key: &str) -> T {
        let Some(&(_, value)) = self.0.iter().find(|pair| pair.0 == key) else {
            panic!("{key} is not among the game's SETTINGS");
        };
        match T::try_from(value) {
            Ok(value) => value,
            Err(_) => panic!("{key} = {value} does not fit the type that it is read as"),
        }
    }
}
