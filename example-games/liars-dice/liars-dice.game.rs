//! Liar's Dice. Each side rolls in secret. In turn they bid on how many of all the dice show a face,
//! each bid higher than the last, until one calls. Whoever was wrong loses a die and opens the next
//! round, so a caller who was wrong moves twice in a row. The last with any dice wins.

use plugin_api::game::*;

/// The referee's own: it holds both hands.
pub struct LiarsDice {
    hands: [Vec<u8>; 2],
    bid: Option<Bid>,
    to_move: Side,
    shown: Option<Showdown>,
}

/// All that a player knows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub mine: Vec<u8>,
    /// How many dice the opponent has.
    pub theirs: usize,
    pub bid: Option<Bid>,
    pub side: Side,
    /// How the round before this one ended.
    pub shown: Option<Showdown>,
}

/// A bid that was called, and both hands as they were then shown.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Showdown {
    pub bid: Bid,
    pub hands: [Vec<u8>; 2],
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

fn spelled(dice: &[u8]) -> String {
    dice.iter().map(u8::to_string).collect()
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
            shown: None,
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
            side,
            shown: self.shown.clone(),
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
                let bid = bid.expect("a call is listed only after a bid");
                let hands = self.hands.clone();
                if showing(&hands.concat(), bid.face) < bid.count {
                    self.to_move = self.to_move.other();
                }
                self.shown = Some(Showdown { bid, hands });
                self.hands[self.to_move].pop();
                self.hands = self.hands.each_ref().map(|hand| roll(hand.len(), rng));
            }
        }
    }

    fn score(&self) -> [i64; 2] {
        self.hands.each_ref().map(|hand| hand.len() as i64)
    }

    /// After a call, the dice that were shown lie on top until someone bids on the new roll.
    fn draw(&self, viewer: Option<Side>, picture: &mut Picture) {
        let mut top = 0;
        if let Some(Showdown { bid, hands }) = self.shown.as_ref().filter(|_| self.bid.is_none()) {
            let (Bid { count, face }, found) = (bid, showing(&hands.concat(), bid.face));
            picture.write(0, 0, &spelled(&hands[0]), Colour::Grey);
            picture.write(0, 1, &spelled(&hands[1]), Colour::Grey);
            picture.caption(format!(
                "The top two rows were shown: {count} × {face} was called, and there were {found}."
            ));
            top = 3;
        }
        if self.turn().is_none() {
            return;
        }
        for side in Side::BOTH {
            let hand = match viewer == Some(side.other()) {
                true => "?".repeat(self.hands[side].len()),
                false => spelled(&self.hands[side]),
            };
            let colour = [Colour::First, Colour::Second][side];
            picture.write(0, top + side as usize, &hand, colour);
        }
        picture.caption(match self.bid {
            Some(Bid { count, face }) => format!("The bid is {count} × {face}."),
            None => "The new roll has no bid yet.".into(),
        });
    }

    fn imagine(table: &Table, rng: &mut GameRng) -> Option<Self> {
        let mut hands = [table.mine.clone(), table.mine.clone()];
        hands[table.side.other()] = roll(table.theirs, rng);
        Some(Self {
            hands,
            bid: table.bid,
            to_move: table.side,
            shown: table.shown.clone(),
        })
    }
}

export_game! { game: LiarsDice, house: Random }
