//! Connect Four. Drop a disc into a column; the first with four in a line wins.

use plugin_api::game::*;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConnectFour {
    /// From the left. Each holds its discs from the bottom up.
    pub columns: Vec<Vec<Side>>,
    pub height: usize,
    /// How many in a line win.
    pub line: usize,
    pub to_move: Side,
    pub winner: Option<Side>,
}

/// From 0, on the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column(pub usize);

impl ConnectFour {
    pub fn disc(&self, x: isize, y: isize) -> Option<Side> {
        self.columns.get(x as usize)?.get(y as usize).copied()
    }

    /// Whether a disc of this side, dropped into this column, would complete a line.
    pub fn wins(&self, side: Side, Column(column): Column) -> bool {
        let (x, y) = (column as isize, self.columns[column].len() as isize);
        let run = |dx: isize, dy: isize| {
            let is_own = |n: &isize| self.disc(x + n * dx, y + n * dy) == Some(side);
            (1..).take_while(is_own).count()
        };
        let ways = [(1, 0), (0, 1), (1, 1), (1, -1)];
        ways.iter()
            .any(|&(dx, dy)| 1 + run(dx, dy) + run(-dx, -dy) >= self.line)
    }
}

impl Game for ConnectFour {
    const TITLE: &str = "Connect Four";
    const SETTINGS: &[Setting] = &[
        Setting::new("width", 7, 4..=30),
        Setting::new("height", 6, 4..=30),
        Setting::new("line", 4, 3..=30),
    ];

    type View = Self;
    type Move = Column;

    fn start(settings: &Settings, _: &mut GameRng) -> Self {
        Self {
            columns: vec![Vec::new(); settings.get("width")],
            height: settings.get("height"),
            line: settings.get("line"),
            to_move: Side::First,
            winner: None,
        }
    }

    fn turn(&self) -> Option<Side> {
        let has_room = self.columns.iter().any(|discs| discs.len() < self.height);
        (has_room && self.winner.is_none()).then_some(self.to_move)
    }

    fn view(&self, _: Side) -> Self {
        self.clone()
    }

    fn moves(view: &Self) -> Vec<Column> {
        let has_room = |&x: &usize| view.columns[x].len() < view.height;
        (0..view.columns.len())
            .filter(has_room)
            .map(Column)
            .collect()
    }

    fn explain(view: &Self, &Column(x): &Column) -> Option<String> {
        Some(match x < view.columns.len() {
            true => format!("Column {x} is full."),
            false => format!("The last column is {}.", view.columns.len() - 1),
        })
    }

    fn play(&mut self, column: Column, _: &mut GameRng) {
        let side = self.to_move;
        self.winner = self.wins(side, column).then_some(side);
        self.columns[column.0].push(side);
        self.to_move = side.other();
    }

    fn score(&self) -> [i64; 2] {
        Side::BOTH.map(|side| i64::from(self.winner == Some(side)))
    }

    fn draw(&self, _: Option<Side>, picture: &mut Picture) {
        for (x, discs) in self.columns.iter().enumerate().rev() {
            for y in 0..self.height {
                let (symbol, colour) = match discs.get(y) {
                    Some(Side::First) => ('X', Colour::First),
                    Some(Side::Second) => ('O', Colour::Second),
                    None => ('·', Colour::Grey),
                };
                picture.put(x, self.height - 1 - y, symbol, colour);
            }
            picture.put(x, self.height, (b'0' + x as u8 % 10).into(), Colour::Grey);
        }
    }

    fn imagine(view: &Self, _: &mut GameRng) -> Option<Self> {
        Some(view.clone())
    }
}

export_game! { game: ConnectFour, house: Random }
