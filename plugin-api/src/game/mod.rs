//! A course's own game, for two players who take turns. `use plugin_api::game::*;` brings in all that
//! the game and its players need.
//!
//! ```
//! use plugin_api::game::*;
//!
//! /// Whoever takes the last stone wins.
//! #[derive(Clone, Serialize, Deserialize)]
//! pub struct Stones {
//!     pub left: u32,
//!     pub to_move: Side,
//! }
//!
//! impl Game for Stones {
//!     const TITLE: &str = "Stones";
//!     type View = Self;
//!     type Move = u32;
//!
//!     fn start(_: &Settings, rng: &mut GameRng) -> Self {
//!         Self { left: 10 + rng.below(10), to_move: Side::First }
//!     }
//!     fn turn(&self) -> Option<Side> {
//!         (self.left > 0).then_some(self.to_move)
//!     }
//!     fn view(&self, _: Side) -> Self {
//!         self.clone()
//!     }
//!     fn moves(view: &Self) -> Vec<u32> {
//!         (1..=view.left.min(3)).collect()
//!     }
//!     fn play(&mut self, taken: u32, _: &mut GameRng) {
//!         (self.left, self.to_move) = (self.left - taken, self.to_move.other());
//!     }
//!     fn score(&self) -> [i64; 2] {
//!         Side::BOTH.map(|side| i64::from(self.left == 0 && side != self.to_move))
//!     }
//!     fn draw(&self, _: Option<Side>, picture: &mut Picture) {
//!         picture.write(0, 0, &"o".repeat(self.left as usize), Colour::Blue);
//!     }
//!     fn imagine(view: &Self, _: &mut GameRng) -> Option<Self> {
//!         Some(view.clone())
//!     }
//! }
//!
//! let mut rng = GameRng::new(1);
//! let start = Stones::start(&Settings::of::<Stones>(), &mut rng);
//! let game = play_to_end(start, &mut Random, &mut Random, &mut rng);
//! assert_eq!(game.score().iter().sum::<i64>(), 1);
//! ```

mod macros;
mod picture;
mod settings;

pub use crate::{GameRng, export, export_game, move_time, param, time_left};
pub use picture::{Colour, Picture};
pub use rand;
pub use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
pub use rand::{Rng, RngExt, SeedableRng};
#[doc(hidden)]
pub use serde;
pub use serde::{Deserialize, Serialize};
pub use settings::{Setting, Settings};

/// The whole state of a game, and its rules. Only the referee has one; a player is sent a view.
///
/// Every method must give the same result each time: draw chance only from `rng`, and never let the
/// order of a `HashMap` decide anything.
pub trait Game: Sized + 'static {
    /// The name that people see.
    const TITLE: &'static str;

    /// What a course may choose, under the game's name in `matchbox.toml`.
    const SETTINGS: &'static [Setting] = &[];

    /// All that the player to move may know. Derive `Serialize` and `Deserialize` for it. Those
    /// take arrays of up to 32 items, so use a `Vec` or nested arrays for more. Skip no field.
    type View: Serialize + serde::de::DeserializeOwned;

    /// Replays and messages show a move as `{:?}` does, so no two may look alike that way.
    type Move: PartialEq + std::fmt::Debug;

    /// The first position. Both games of a match-up get the same `rng`.
    fn start(settings: &Settings, rng: &mut GameRng) -> Self;

    /// Who moves next, which may be who moved last. `None` once the game is over.
    fn turn(&self) -> Option<Side>;

    /// What this side is shown when it is to move.
    fn view(&self, side: Side) -> Self::View;

    /// Every legal move, and at least one. Any other forfeits the game.
    fn moves(view: &Self::View) -> Vec<Self::Move>;

    /// Makes a move for the side whose turn it is. It is always one of [`Game::moves`].
    fn play(&mut self, chosen: Self::Move, rng: &mut GameRng);

    /// The first side's score and the second's, so far. Whoever has more at the end wins.
    fn score(&self) -> [i64; 2];

    /// Draws the position for one side, or with `None` for a spectator, who may see everything.
    fn draw(&self, viewer: Option<Side>, picture: &mut Picture);

    /// Tells a student why a move is not among [`Game::moves`], as in "Column 3 is full."
    fn explain(_view: &Self::View, _illegal: &Self::Move) -> Option<String> {
        None
    }

    /// A whole game that this view could have come from, with the hidden parts drawn by chance. Where
    /// nothing is hidden, that is `Some(view.clone())`.
    ///
    /// Players look ahead in it, `host check` finds leaks with it, and the host's own search plays as
    /// `house-medium` and `house-hard` with it.
    fn imagine(_view: &Self::View, _rng: &mut GameRng) -> Option<Self> {
        None
    }
}

/// What a game shows the player to move.
pub type ViewOf<G> = <G as Game>::View;
/// A game's move.
pub type MoveOf<G> = <G as Game>::Move;

/// A strategy. Each game is played by a new value, made with [`Default`].
pub trait Player<G: Game> {
    /// Chooses one of [`Game::moves`].
    fn next_move(&mut self, view: &G::View, rng: &mut GameRng) -> G::Move;
}

/// Plays any game by chance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Random;

impl<G: Game> Player<G> for Random {
    fn next_move(&mut self, view: &G::View, rng: &mut GameRng) -> G::Move {
        let mut moves = G::moves(view);
        moves.swap_remove(rng.below(moves.len() as u32) as usize)
    }
}

/// Plays a game to its end as the referee does, and returns it. Nothing is timed.
///
/// # Panics
///
/// If a player chooses a move that is not legal.
#[track_caller]
pub fn play_to_end<G: Game>(
    mut game: G,
    first: &mut impl Player<G>,
    second: &mut impl Player<G>,
    rng: &mut GameRng,
) -> G {
    while let Some(side) = game.turn() {
        let view = game.view(side);
        crate::tools::begin_move();
        let chosen = match side {
            Side::First => first.next_move(&view, rng),
            Side::Second => second.next_move(&view, rng),
        };
        let is_legal = G::moves(&view).contains(&chosen);
        assert!(is_legal, "{side:?} chose {chosen:?}, which is not legal");
        game.play(chosen, rng);
    }
    game
}

/// One of the two players. It indexes a pair, as in `hands[side]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Side {
    /// Index 0.
    First,
    /// Index 1.
    Second,
}

impl Side {
    /// In order.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// Its opponent.
    pub const fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

impl<T> std::ops::Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> std::ops::IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}
