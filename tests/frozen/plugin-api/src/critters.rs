//! What an animal is asked, and what it can see.

use crate::GameRng;
use std::fmt;

/// One animal in the Critters world. Each critter on the map is its own value of your type.
///
/// ```
/// use plugin_api::prelude::*;
///
/// /// Walks east, and treats you as you last treated it.
/// #[derive(Default)]
/// struct Wanderer;
///
/// impl Critter for Wanderer {
///     fn symbol(&self) -> char {
///         'W'
///     }
///
///     fn next_move(&mut self, _view: &View, _rng: &mut GameRng) -> Direction {
///         Direction::East
///     }
///
///     fn decide(&mut self, last: Option<Choice>, _: Animal, _: &View, _: &mut GameRng) -> Choice {
///         last.unwrap_or(Choice::Cooperate)
///     }
/// }
///
/// export! { wolf: Wanderer }
///
/// let (view, mut rng) = (View::new(Kind::Wolf, 3, 4), GameRng::new(1));
/// let mouse = Animal::new(Kind::Mouse, false);
/// assert_eq!(Wanderer.decide(Some(Choice::Defect), mouse, &view, &mut rng), Choice::Defect);
/// ```
pub trait Critter {
    /// The character that shows this critter on the map. It is asked once, when the critter is made.
    fn symbol(&self) -> char;

    /// Where to go. Every critter moves once a step, and a wolf twice.
    fn next_move(&mut self, view: &View, rng: &mut GameRng) -> Direction;

    /// One round of a Prisoner's Dilemma. `last` is the opponent's choice in the previous round of
    /// this Dilemma, and `None` in its first round. You are never told how many rounds there are.
    ///
    /// | You | Opponent | You earn |
    /// | --- | --- | --- |
    /// | cooperate | cooperates | $2 |
    /// | cooperate | defects | $0 |
    /// | defect | cooperates | $3 |
    /// | defect | defects | $1 |
    fn decide(
        &mut self,
        last: Option<Choice>,
        opponent: Animal,
        view: &View,
        rng: &mut GameRng,
    ) -> Choice;

    /// Tells you that the Dilemma is over. `last` is the opponent's final choice.
    fn dilemma_ended(&mut self, last: Choice) {
        let _ = last;
    }
}

/// A way to move. The world wraps around at every edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Up: y − 1.
    North,
    /// Down: y + 1.
    South,
    /// Right: x + 1.
    East,
    /// Left: x − 1.
    West,
}

impl Direction {
    /// North, south, east and west.
    pub const ALL: [Self; 4] = [Self::North, Self::South, Self::East, Self::West];

    /// The change `(dx, dy)` that this move makes, as [`View::neighbor`] takes it.
    #[inline]
    pub const fn offset(self) -> (i32, i32) {
        match self {
            Self::North => (0, -1),
            Self::South => (0, 1),
            Self::East => (1, 0),
            Self::West => (-1, 0),
        }
    }
}

/// What a critter does in one round of a Dilemma.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    /// Earns $2 from a cooperator and nothing from a defector.
    Cooperate,
    /// Earns $3 from a cooperator and $1 from a defector.
    Defect,
}

/// The five kinds of animal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    /// Moves at random and always cooperates.
    Bird,
    /// Hops three times in a random direction and decides by a coin.
    Frog,
    /// Zigzags west and north and always defects.
    Mouse,
    /// Walks a box of five cells a side and alternates its choices.
    Turtle,
    /// Moves twice a step, as its author likes.
    Wolf,
}

impl Kind {
    /// All five, in alphabetical order.
    pub const ALL: [Self; 5] = [
        Self::Bird,
        Self::Frog,
        Self::Mouse,
        Self::Turtle,
        Self::Wolf,
    ];
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["Bird", "Frog", "Mouse", "Turtle", "Wolf"][*self as usize])
    }
}

/// All you learn of another critter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Animal {
    kind: Kind,
    mine: bool,
}

impl Animal {
    /// An animal for a unit test.
    #[inline]
    pub const fn new(kind: Kind, mine: bool) -> Self {
        Self { kind, mine }
    }

    /// Its kind.
    #[inline]
    pub const fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether it has the same author as you.
    #[inline]
    pub const fn is_mine(&self) -> bool {
        self.mine
    }
}

/// Where a critter is, and the eight cells around it.
///
/// ```
/// use plugin_api::prelude::*;
///
/// let bird = Animal::new(Kind::Bird, false);
/// let view = View::new(Kind::Wolf, 10, 20).with_neighbor(1, 0, bird);
/// assert_eq!(view.neighbor(1, 0), Some(bird)); // to the east
/// assert_eq!(view.neighbor(0, -1), None); // to the north
/// assert_eq!(view.neighbor(0, 0), Some(Animal::new(Kind::Wolf, true))); // yourself
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View {
    pub(crate) x: i32,
    pub(crate) y: i32,
    pub(crate) width: i32,
    pub(crate) height: i32,
    pub(crate) cells: [Option<Animal>; 9],
}

impl View {
    /// For a unit test: a critter of this kind, alone at `(x, y)` in a world of 100 × 50.
    #[inline]
    pub fn new(me: Kind, x: i32, y: i32) -> Self {
        let mut cells = [None; 9];
        cells[4] = Some(Animal::new(me, true));
        Self {
            x,
            y,
            width: 100,
            height: 50,
            cells,
        }
    }

    /// For a unit test: the same view in a world of another size.
    #[inline]
    #[must_use]
    pub fn with_size(self, width: i32, height: i32) -> Self {
        Self {
            width,
            height,
            ..self
        }
    }

    /// For a unit test: the same view with an animal at this offset.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn with_neighbor(mut self, dx: i32, dy: i32, animal: Animal) -> Self {
        self.cells[slot(dx, dy)] = Some(animal);
        self
    }

    /// Your column, from 0 at the left.
    pub fn x(&self) -> i32 {
        self.x
    }

    /// Your row, from 0 at the top.
    pub fn y(&self) -> i32 {
        self.y
    }

    /// The number of columns in the world.
    pub fn width(&self) -> i32 {
        self.width
    }

    /// The number of rows in the world.
    pub fn height(&self) -> i32 {
        self.height
    }

    /// The animal `dx` cells to the east and `dy` to the south. Where several share a cell you see
    /// the last to arrive; at `(0, 0)` you see yourself.
    ///
    /// # Panics
    ///
    /// Unless `dx` and `dy` are each −1, 0 or 1.
    #[inline]
    #[track_caller]
    pub fn neighbor(&self, dx: i32, dy: i32) -> Option<Animal> {
        self.cells[slot(dx, dy)]
    }
}

#[inline]
#[track_caller]
fn slot(dx: i32, dy: i32) -> usize {
    assert!(
        (-1..=1).contains(&dx) && (-1..=1).contains(&dy),
        "neighbor({dx}, {dy}) is out of sight: dx and dy must each be -1, 0 or 1"
    );
    ((dy + 1) * 3 + dx + 1) as usize
}
