//! A game's pictures, each kept as how it differs from the one before.

use super::rules::Rules;
use crate::base::error::Result;
use crate::text;
use compact_str::CompactString;
use plugin_api::abi::Answer;
use plugin_api::abi::referee::Changes;
use plugin_api::game::{Colour, Picture, Side};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

const MAX_CAPTIONS: usize = 16;
const MAX_CAPTION_CHARS: usize = 200;

/// In the order of their numbers in a record.
const COLOURS: [Colour; 9] = {
    use Colour::*;
    [Plain, Grey, Red, Yellow, Green, Blue, Purple, First, Second]
};

/// A column, a row, a symbol and the number of its colour.
type Mark = (u8, u8, char, u8);

/// The start, or one move and what a spectator then sees. It is part of records and stores, and
/// `assets/types.d.ts` is the other side of it. A run makes millions, so the usual one allocates nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Frame {
    #[serde(skip_serializing_if = "is_zero")]
    pub side: u8,
    #[serde(rename = "move")]
    pub chosen: CompactString,
    #[serde(skip_serializing_if = "is_zero")]
    pub score: [i64; 2],
    cells: SmallVec<[Mark; 2]>,
    /// If they have changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    captions: Option<Vec<String>>,
}

fn is_zero<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Frame {
    fn of(Changes { cells, captions }: Changes) -> Self {
        let cells = cells.into_iter();
        let cells = cells
            .map(|(x, y, symbol, colour)| (x, y, symbol, colour as u8))
            .collect();
        Self {
            cells,
            captions,
            ..Self::default()
        }
        .cleaned()
    }

    /// Whether it could have come from a game.
    pub fn is_sound(&self) -> bool {
        let fits = |&(x, y, _, colour): &Mark| {
            usize::from(x.max(y)) < Picture::MAX_SIDE && usize::from(colour) < COLOURS.len()
        };
        self.side < 2 && self.cells.iter().all(fits)
    }

    /// With symbols that fill one cell each, and captions that are short and harmless.
    #[must_use]
    pub fn cleaned(mut self) -> Self {
        self.cells
            .iter_mut()
            .for_each(|mark| mark.2 = text::narrow(mark.2));
        if let Some(captions) = &mut self.captions {
            captions.truncate(MAX_CAPTIONS);
            for caption in captions {
                *caption = text::one_line(caption)
                    .chars()
                    .take(MAX_CAPTION_CHARS)
                    .collect();
            }
        }
        self
    }
}

/// A picture, fit to be shown.
pub fn cleaned(picture: &Picture) -> Picture {
    picture_after(&[Frame::of(Changes::between(&Picture::default(), picture))])
}

/// The picture of the last of these frames, which are sound.
pub fn picture_after(frames: &[Frame]) -> Picture {
    let mut picture = Picture::default();
    for &(x, y, symbol, colour) in frames.iter().flat_map(|frame| &frame.cells) {
        picture.put(x.into(), y.into(), symbol, COLOURS[usize::from(colour)]);
    }
    let captions = frames
        .iter()
        .rev()
        .find_map(|frame| frame.captions.as_ref());
    captions
        .into_iter()
        .flatten()
        .for_each(|caption| picture.caption(caption));
    picture
}

/// Its symbols, a space apart so that a cell is about square, and then its captions.
pub fn spell(picture: &Picture) -> String {
    let row =
        |row: &Vec<(char, Colour)>| String::from_iter(row.iter().flat_map(|cell| [cell.0, ' ']));
    let lines = picture
        .rows()
        .iter()
        .map(row)
        .chain(picture.captions().iter().cloned());
    let text = Vec::from_iter(lines.map(|line| line.trim_end().to_owned())).join("\n");
    text.trim_end().into()
}

/// Makes moves, and keeps a frame of each.
pub struct Recorder {
    pub frames: Vec<Frame>,
}

impl Recorder {
    pub fn start(rules: &mut Rules) -> Result<Self> {
        let mut recorder = Self { frames: Vec::new() };
        recorder.add(rules, Side::First, "".into())?;
        Ok(recorder)
    }

    /// False, with nothing done, if the answer is not among this turn's moves.
    pub fn play(&mut self, rules: &mut Rules, side: Side, answer: Answer) -> Result<bool> {
        let Some(chosen) = rules.play(answer)? else {
            return Ok(false);
        };
        self.add(rules, side, chosen).map(|()| true)
    }

    fn add(&mut self, rules: &mut Rules, side: Side, chosen: CompactString) -> Result<()> {
        self.frames.push(Frame {
            side: side as u8,
            chosen,
            score: rules.score()?,
            ..Frame::of(rules.redraw()?)
        });
        Ok(())
    }
}
