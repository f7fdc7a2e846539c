//! Liar's Dice. Each side rolls in secret. In turn they bid on how many of all the dice show a face,
//! each bid higher than the last, until one calls. Whoever was wrong loses a die and opens the next
//! round, so a caller who was wrong moves twice in a row. The last with any dice wins.

use plugin_api::game::*;

/// The referee's own: it holds both hands.
pub struct LiarsDice {
    hands: [Vec<u8>; 2],
    bid: Option<Bid>,
    to_move: Side,
    /// How the last call came out.
    news: String,
}

/// All that a player knows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub mine: Vec<u8>,
    /// How many dice the opponent has.
    pub theirs: usize,
    pub bid: Option<Bid>,
}

/// At least `count` dice show `face`. A higher count, or the same count of a higher face, is higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bid {
    pub count: usize,
    pub face: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Raise(Bid),
    Call,
}

fn roll(dice: usize, rng: &mut GameRng) -> Vec<u8> {
    (0..dice).map(|_| 1 + rng.below(6) as u8).collect()
}

pub fn showing(dice: &[u8], face: u8) -> usize {
    dice.iter().filter(|&&die| die == face).count()
}

impl Game for LiarsDice {
    const TITLE: &str = "Liar's Dice";
    const SETTINGS: &[Setting] = &[Setting::new("dice", 5, 1..=10)];

    type View = Table;
    type Move = Move;

    fn start(settings: &Settings, rng: &mut GameRng) -> Self {
        Self {
            hands: Side::BOTH.map(|_| roll(settings.get("dice"), rng)),
            bid: None,
            to_move: Side::First,
            news: String::new(),
        }
    }

    fn turn(&self) -> Option<Side> {
        (!self.hands.iter().any(Vec::is_empty)).then_some(self.to_move)
    }

    fn view(&self, side: Side) -> Table {
        Table {
            mine: self.hands[side].clone(),
            theirs: self.hands[side.other()].len(),
            bid: self.bid,
        }
    }

    fn moves(table: &Table) -> Vec<Move> {
        let counts = 1..=table.mine.len() + table.theirs;
        let bids = counts.flat_map(|count| (1..=6).map(move |face| Bid { count, face }));
        let raises = bids.filter(|&bid| Some(bid) > table.bid).map(Move::Raise);
        table
            .bid
            .map(|_| Move::Call)
            .into_iter()
            .chain(raises)
            .collect()
    }

    fn play(&mut self, chosen: Move, rng: &mut GameRng) {
        match (chosen, self.bid.take()) {
            (Move::Raise(bid), _) => (self.bid, self.to_move) = (Some(bid), self.to_move.other()),
            (Move::Call, bid) => {
                let Bid { count, face } = bid.expect("a call is listed only after a bid");
                let found = showing(&self.hands.concat(), face);
                if found < count {
                    self.to_move = self.to_move.other();
                }
                self.hands[self.to_move].pop();
                self.hands = self.hands.each_ref().map(|hand| roll(hand.len(), rng));
                self.news =
                    format!("The last call: {count} × {face} was bid, and there were {found}.");
            }
        }
    }

    fn score(&self) -> [i64; 2] {
        self.hands.each_ref().map(|hand| hand.len() as i64)
    }

    fn draw(&self, viewer: Option<Side>, picture: &mut Picture) {
        for side in Side::BOTH {
            let is_hidden = viewer == Some(side.other());
            for (x, &die) in self.hands[side].iter().enumerate() {
                let symbol = if is_hidden { '?' } else { (b'0' + die).into() };
                picture.put(
                    x,
                    side as usize,
                    symbol,
                    [Colour::First, Colour::Second][side],
                );
            }
        }
        picture.caption(match self.bid {
            Some(Bid { count, face }) => format!("The bid is {count} × {face}."),
            None => "There is no bid.".into(),
        });
        picture.caption(&self.news);
    }
}

/// `house-medium`: it makes the lowest bid that its own dice bear out, and otherwise calls.
#[derive(Default)]
pub struct Honest;

impl Player<LiarsDice> for Honest {
    fn next_move(&mut self, table: &Table, _: &mut GameRng) -> Move {
        let is_true = |chosen: &Move| matches!(*chosen, Move::Raise(bid) if showing(&table.mine, bid.face) >= bid.count);
        LiarsDice::moves(table)
            .into_iter()
            .find(is_true)
            .unwrap_or(Move::Call)
    }
}

export_game! { game: LiarsDice, house: Random, medium: Honest }
