//! A game's pictures, each kept as how it differs from the one before.

use super::rules::Rules;
use crate::base::error::Result;
use crate::text;
use compact_str::CompactString;
use plugin_api::abi::Answer;
use plugin_api::abi::referee::{Changes, Redrawn};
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

/// The start, or one move and what can then be seen. It is part of records and stores, and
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
    /// This and `captions` are a spectator's [`Change`].
    cells: Cells,
    #[serde(skip_serializing_if = "Option::is_none")]
    captions: Option<Vec<String>>,
    /// Each side's, unless both are the spectator's.
    #[serde(skip_serializing_if = "Option::is_none")]
    views: Option<Box<[Change; 2]>>,
}

type Cells = SmallVec<[Mark; 2]>;

/// How one viewer's picture differs from the one before.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
struct Change {
    cells: Cells,
    /// If they have changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    captions: Option<Vec<String>>,
}

fn is_zero<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl From<Changes> for Change {
    fn from(Changes { cells, captions }: Changes) -> Self {
        let mark = |(x, y, symbol, colour)| (x, y, symbol, colour as u8);
        let cells = cells.into_iter().map(mark).collect();
        Self { cells, captions }
    }
}

impl Frame {
    fn of(Redrawn { spectator, sides }: Redrawn) -> Self {
        let Change { cells, captions } = spectator.into();
        Self {
            cells,
            captions,
            views: sides.map(|sides| Box::new(sides.map(Change::from))),
            ..Self::default()
        }
        .cleaned()
    }

    /// The cells and the captions that change for one side, or with `None` for a spectator.
    fn change(&self, viewer: Option<Side>) -> (&Cells, Option<&Vec<String>>) {
        match self.views.as_ref().zip(viewer) {
            Some((views, side)) => (&views[side].cells, views[side].captions.as_ref()),
            None => (&self.cells, self.captions.as_ref()),
        }
    }

    /// Whether the sides are shown something else than a spectator is.
    pub fn has_secrets(&self) -> bool {
        self.views.is_some()
    }

    /// Whether it could have come from a game.
    pub fn is_sound(&self) -> bool {
        let fits = |&(x, y, _, colour): &Mark| {
            usize::from(x.max(y)) < Picture::MAX_SIDE && usize::from(colour) < COLOURS.len()
        };
        let viewers = [None, Some(Side::First), Some(Side::Second)];
        self.side < 2
            && viewers
                .iter()
                .all(|&one| self.change(one).0.iter().all(fits))
    }

    /// Whether a record's frame is true, if this one is. Some records have no side's pictures, and `?`
    /// for each wide symbol.
    pub fn bears_out(&self, recorded: &Self) -> bool {
        let mut bare = self.clone();
        bare.views = None;
        for mark in &mut bare.cells {
            mark.2 = text::narrow(mark.2);
        }
        self == recorded || bare == *recorded
    }

    /// Adds bytes that differ for another move, or another picture.
    pub fn spell_into(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.chosen.bytes().chain([self.side]));
        for &(x, y, symbol, colour) in &self.cells {
            bytes.extend([[x, y, colour, 0], u32::from(symbol).to_le_bytes()].as_flattened());
        }
        bytes.extend(self.score.map(i64::to_le_bytes).as_flattened());
    }

    /// With symbols that can be drawn, and captions that are short and harmless.
    #[must_use]
    pub fn cleaned(mut self) -> Self {
        clean(&mut self.cells, &mut self.captions);
        for view in self.views.iter_mut().flat_map(|views| views.iter_mut()) {
            clean(&mut view.cells, &mut view.captions);
        }
        self
    }
}

fn clean(cells: &mut Cells, captions: &mut Option<Vec<String>>) {
    for mark in cells
        .iter_mut()
        .filter(|mark| text::cells(mark.2).is_none())
    {
        mark.2 = '?';
    }
    if let Some(captions) = captions {
        captions.truncate(MAX_CAPTIONS);
        for caption in captions {
            let line = text::one_line(caption);
            *caption = line.chars().take(MAX_CAPTION_CHARS).collect();
        }
    }
}

/// A picture, fit to be shown.
pub fn cleaned(picture: &Picture) -> Picture {
    let whole = Frame::of(Redrawn {
        spectator: Changes::between(&Picture::default(), picture),
        sides: None,
    });
    picture_after(&[whole], None)
}

/// What one side or a spectator sees at the last of these frames, which are sound.
pub fn picture_after(frames: &[Frame], viewer: Option<Side>) -> Picture {
    let mut picture = Picture::default();
    let changes = frames.iter().map(|frame| frame.change(viewer));
    for &(x, y, symbol, colour) in changes.clone().flat_map(|change| change.0) {
        picture.put(x.into(), y.into(), symbol, COLOURS[usize::from(colour)]);
    }
    let captions = changes.rev().find_map(|change| change.1);
    for caption in captions.into_iter().flatten() {
        picture.caption(caption);
    }
    picture
}

/// A symbol in two cells of a display, which are about square together.
pub fn padded(symbol: char) -> String {
    match text::cells(symbol) {
        Some(2) => symbol.into(),
        _ => format!("{symbol} "),
    }
}

/// Its symbols, and then its captions.
pub fn spell(picture: &Picture) -> String {
    let row = |row: &Vec<(char, Colour)>| String::from_iter(row.iter().map(|cell| padded(cell.0)));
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
