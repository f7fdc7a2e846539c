//! Heaps of stones. A move takes one to three stones from one heap, and whoever takes the last stone wins.
//!
//! Change it into your own game, and test it as you go: `host check --game first-game`.

use plugin_api::game::*;

/// The whole state. Students see what is `pub` here.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FirstGame {
    pub heaps: Vec<u32>,
    pub to_move: Side,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Take {
    pub heap: usize,
    pub stones: u32,
}

impl Game for FirstGame {
    const TITLE: &str = "First Game";

    /// A course changes these under `[first-game]` in matchbox.toml.
    const SETTINGS: &[Setting] = &[Setting::new("heaps", 4, 1..=10)];

    /// Nothing is hidden here. To hide something, make a type of its own for what a player may know.
    type View = Self;
    type Move = Take;

    fn start(settings: &Settings, rng: &mut GameRng) -> Self {
        let count: usize = settings.get("heaps");
        Self {
            heaps: (0..count).map(|_| 3 + rng.below(8)).collect(),
            to_move: Side::First,
        }
    }

    fn turn(&self) -> Option<Side> {
        let any_left = self.heaps.iter().any(|&stones| stones > 0);
        any_left.then_some(self.to_move)
    }

    fn view(&self, _side: Side) -> Self {
        self.clone()
    }

    fn moves(view: &Self) -> Vec<Take> {
        let mut moves = Vec::new();
        for (heap, &left) in view.heaps.iter().enumerate() {
            moves.extend((1..=left.min(3)).map(|stones| Take { heap, stones }));
        }
        moves
    }

    fn play(&mut self, take: Take, _rng: &mut GameRng) {
        self.heaps[take.heap] -= take.stones;
        self.to_move = self.to_move.other();
    }

    fn score(&self) -> [i64; 2] {
        Side::BOTH.map(|side| i64::from(self.turn().is_none() && side != self.to_move))
    }

    fn draw(&self, _viewer: Option<Side>, picture: &mut Picture) {
        for (heap, &stones) in self.heaps.iter().enumerate() {
            picture.write(0, heap, &heap.to_string(), Colour::Grey);
            picture.write(2, heap, &"●".repeat(stones as usize), Colour::Green);
        }
        picture.caption(format!("Stones left: {}", self.heaps.iter().sum::<u32>()));
    }

    /// A whole game that this view could have come from: deal whatever is hidden afresh from `rng`.
    /// Players look ahead in it, and so does the built-in `house-hard`.
    fn imagine(view: &Self, _rng: &mut GameRng) -> Option<Self> {
        Some(view.clone())
    }
}

export_game! { game: FirstGame, house: Random }

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whoever_takes_the_last_stone_wins() {
        let mut game = FirstGame {
            heaps: vec![0, 2],
            to_move: Side::Second,
        };
        game.play(Take { heap: 1, stones: 2 }, &mut GameRng::new(1));
        assert_eq!((game.turn(), game.score()), (None, [0, 1]));
    }
}
