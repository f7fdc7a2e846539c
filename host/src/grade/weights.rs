//! How much each part counts towards a grade.

use super::{CORRECTNESS, GAME, HOMEPAGE};
use crate::base::error::{Error, Result};
use crate::lms::{numbers, sheet};
use crate::text;
use std::str::FromStr;

/// Stands for all the columns of the marks file, which share its weight equally.
const MARKS: &str = "marks";
const MAX_WEIGHT: f64 = 1e6;

/// Names and their weights, in any proportion. A part that is not named counts for nothing.
#[derive(Clone, Debug)]
pub struct Weights(Vec<(String, f64)>);

impl FromStr for Weights {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        // A comma that no name and = follow lies within a number.
        let mut pairs: Vec<String> = Vec::new();
        for piece in numbers::ascii_signs(list).split([',', '、']) {
            match pairs.last_mut().filter(|_| !piece.contains('=')) {
                Some(last) => *last += &format!(",{piece}"),
                None => pairs.push(piece.into()),
            }
        }
        let pair = |pair: &String| {
            let (name, weight) = pair.rsplit_once('=')?;
            let weight = numbers::flag(weight.trim().trim_end_matches('%'), 0.0..=MAX_WEIGHT);
            Some((name.trim().to_owned(), weight.ok()?))
        };
        let pairs: Option<_> = pairs.iter().map(pair).collect();
        pairs.map(Self).ok_or_else(|| {
            "give each part a number that is not negative, as in correctness=40,game=40,marks=20".into()
        })
    }
}

impl Weights {
    pub fn usual(has_marks: bool) -> Self {
        let all = [(CORRECTNESS, 40.0), (GAME, 40.0), (MARKS, 20.0)];
        let used = all
            .into_iter()
            .filter(|&(name, _)| has_marks || name != MARKS);
        Self(used.map(|(name, weight)| (name.into(), weight)).collect())
    }

    /// The names that may be those of marks, and whether they are all the marks that count.
    pub fn named_marks(&self) -> (Vec<&str>, bool) {
        let names = self.0.iter().map(|(name, _)| name.as_str());
        let has_all = names.clone().any(|name| sheet::is_among(name, MARKS));
        let is_own = |name: &&str| {
            [CORRECTNESS, GAME, HOMEPAGE, MARKS].contains(&sheet::plain(name).as_str())
        };
        (names.filter(|name| !is_own(name)).collect(), !has_all)
    }

    /// Each part's share of the whole. The last `marks` of the parts are the marks file's columns.
    pub fn shares(&self, parts: &[String], marks: usize) -> Result<Vec<f64>> {
        let mut weights: Vec<Option<f64>> = vec![None; parts.len()];
        for (name, weight) in &self.0 {
            let wanted = sheet::plain(name);
            let mut places: Vec<usize> = (0..parts.len())
                .filter(|&at| sheet::plain(&parts[at]) == wanted)
                .collect();
            if places.is_empty() && wanted == MARKS {
                places.extend(parts.len() - marks..parts.len());
            } else if places.is_empty() && wanted == GAME {
                // The game score is split by side.
                let is_side = |&at: &usize| ![CORRECTNESS, HOMEPAGE].contains(&parts[at].as_str());
                places.extend((0..parts.len() - marks).filter(is_side));
            }
            if places.is_empty() {
                return Err(Error::Usage(format!(
                    "--weights: {name} is not a part of this grade.{} The parts are {}; --marks FILE adds one for each of its columns.",
                    text::suggestion(name, parts.iter().map(String::as_str)),
                    text::list(parts)
                )));
            }
            for &at in &places {
                if weights[at].replace(weight / places.len() as f64).is_some() {
                    return Err(Error::Usage(format!(
                        "--weights: {} is weighted twice. Name it once.",
                        parts[at]
                    )));
                }
            }
        }
        let total: f64 = weights.iter().flatten().sum();
        if total == 0.0 {
            return Err(Error::Usage(
                "--weights: every weight is 0. Let at least one part count.".into(),
            ));
        }
        Ok(weights
            .iter()
            .map(|weight| weight.unwrap_or(0.0) / total)
            .collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shares(list: &str) -> Result<Vec<f64>> {
        let parts = [CORRECTNESS, "offense", "defense", "code style", "report"].map(String::from);
        list.parse::<Weights>().unwrap().shares(&parts, 2)
    }

    #[test]
    fn a_group_shares_its_weight_and_what_is_not_named_has_none() {
        assert_eq!(
            shares("game=2, Marks=2").unwrap(),
            [0.0, 0.25, 0.25, 0.25, 0.25]
        );
        assert_eq!(
            shares("offense=75%,code_style=25%").unwrap(),
            [0.0, 0.75, 0.0, 0.25, 0.0]
        );
        for list in ["offense=1,500,report=500", "offense＝１．５，report＝0,5"] {
            assert_eq!(shares(list).unwrap(), [0.0, 0.75, 0.0, 0.0, 0.25]);
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (list, expected) in [
            ("corectness=1", "Did you mean correctness?"),
            ("game=1,offense=1", "offense is weighted twice"),
            ("game=0", "every weight is 0"),
        ] {
            assert!(
                shares(list).unwrap_err().to_string().contains(expected),
                "{list}"
            );
        }
        for list in ["", "game", "game=-1", "game=NaN", "game=1e400"] {
            assert!(list.parse::<Weights>().is_err(), "{list}");
        }
    }
}
