// Goes after Connect Four's source, in place of its `export_game!`.

/// Connect Four, begun again whenever it ends, for as many moves as a game of forest fire has.
#[derive(Clone, Debug)]
pub struct Rematches {
    game: ConnectFour,
    start: ConnectFour,
    moves_left: u32,
}

impl Game for Rematches {
    const TITLE: &str = ConnectFour::TITLE;
    const SETTINGS: &[Setting] = ConnectFour::SETTINGS;

    type View = ConnectFour;
    type Move = Column;

    fn start(settings: &Settings, rng: &mut GameRng) -> Self {
        let start = ConnectFour::start(settings, rng);
        Self {
            game: start.clone(),
            start,
            moves_left: 300,
        }
    }

    fn turn(&self) -> Option<Side> {
        self.game.turn().filter(|_| self.moves_left > 0)
    }

    fn view(&self, side: Side) -> ConnectFour {
        self.game.view(side)
    }

    fn moves(view: &ConnectFour) -> Vec<Column> {
        ConnectFour::moves(view)
    }

    fn play(&mut self, column: Column, rng: &mut GameRng) {
        self.game.play(column, rng);
        self.moves_left -= 1;
        if self.game.turn().is_none() {
            self.game = self.start.clone();
        }
    }

    fn score(&self) -> [i64; 2] {
        self.game.score()
    }

    fn draw(&self, viewer: Option<Side>, picture: &mut Picture) {
        self.game.draw(viewer, picture);
    }
}

export_game! { game: Rematches, house: Random }
