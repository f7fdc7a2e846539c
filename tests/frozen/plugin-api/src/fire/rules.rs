//! The rules: the only ways to change a board.

use super::{
    Board, Cell, CellSet, Fighter, FighterMove, IllegalMove, LegalMoves, Piece, PyroMove, Reason,
};

impl Board {
    /// What happens at the start of every step: burning trees become burnt, ignited trees become
    /// burning, and each of those ignites the unburnt trees beside it.
    #[inline]
    pub fn advance_fire(&mut self) {
        self.burnt |= self.burning;
        self.burning = self.ignited;
        self.ignited = self.burning.neighbors() & self.unburnt;
        self.unburnt -= self.ignited;
    }

    /// Whether the score can no longer change: nothing is alight, and the Pyromaniac is captured or
    /// no unburnt tree is left. The referee asks this after [`Board::advance_fire`].
    #[inline]
    pub fn is_over(&self) -> bool {
        (self.ignited | self.burning).is_empty() && (self.pyro.is_none() || self.unburnt.is_empty())
    }

    /// Every move the Pyromaniac may make, staying put included; none once it is captured.
    #[inline]
    pub fn legal_pyro_moves(&self) -> LegalMoves<PyroMove> {
        self.legal_moves(Piece::Pyro)
    }

    /// Every move this fighter may make, staying put included.
    #[inline]
    pub fn legal_fighter_moves(&self, fighter: Fighter) -> LegalMoves<FighterMove> {
        self.legal_moves(Piece::Fighter(fighter))
    }

    /// The neighbouring cells that this piece may step to.
    #[inline]
    pub fn steps(&self, piece: Piece) -> CellSet {
        self.position(piece).map_or(CellSet::EMPTY, |here| {
            CellSet::from(here).neighbors() - self.fighters[0] - self.fighters[1]
        })
    }

    /// Makes the Pyromaniac's move; `None` is a pass.
    ///
    /// # Errors
    ///
    /// An illegal move leaves the board as it was, and says why.
    #[inline]
    pub fn try_pyro_move(
        &mut self,
        choice: impl Into<Option<PyroMove>>,
    ) -> Result<(), IllegalMove> {
        choice.into().map_or(Ok(()), |m| {
            self.try_move(Piece::Pyro, m.x(), m.y(), m.flag())
        })
    }

    /// Makes a fighter's move; `None` is a pass.
    ///
    /// # Errors
    ///
    /// An illegal move leaves the board as it was, and says why.
    #[inline]
    pub fn try_fighter_move(
        &mut self,
        fighter: Fighter,
        choice: impl Into<Option<FighterMove>>,
    ) -> Result<(), IllegalMove> {
        let piece = Piece::Fighter(fighter);
        choice
            .into()
            .map_or(Ok(()), |m| self.try_move(piece, m.x(), m.y(), m.flag()))
    }

    /// Makes the move `(x, y, flag)` for any piece.
    ///
    /// # Errors
    ///
    /// An illegal move leaves the board as it was, and says why.
    #[inline]
    pub fn try_move(
        &mut self,
        piece: Piece,
        x: i32,
        y: i32,
        flag: bool,
    ) -> Result<(), IllegalMove> {
        let cell = self
            .judge(piece, x, y, flag)
            .map_err(|reason| IllegalMove {
                piece,
                x,
                y,
                flag,
                reason,
            })?;
        match (piece, flag) {
            (Piece::Pyro, false) => self.pyro = Some(cell),
            (Piece::Pyro, true) => {
                self.unburnt -= cell;
                self.ignited |= cell;
            }
            (Piece::Fighter(fighter), false) => {
                self.fighters[fighter as usize] = cell;
                self.pyro = self.pyro.filter(|&pyro| pyro != cell);
            }
            (Piece::Fighter(_), true) => {
                self.unburnt -= cell;
                self.ignited -= cell;
                self.burning -= cell;
                self.doused |= cell;
            }
        }
        Ok(())
    }

    #[inline]
    fn judge(&self, piece: Piece, x: i32, y: i32, flag: bool) -> Result<Cell, Reason> {
        let here = self.position(piece).ok_or(Reason::Captured)?;
        let cell = Cell::new(x, y).ok_or(Reason::OffBoard)?;
        if cell == here {
            if flag && !self.targets(piece).contains(cell) {
                return Err(Reason::WrongTree(self.tree(cell)));
            }
        } else if flag {
            return Err(Reason::NotOwnCell(here));
        } else if here.distance(cell) > 1 {
            return Err(Reason::TooFar(here));
        } else if let Some(other @ Piece::Fighter(_)) = self.occupant(cell) {
            return Err(Reason::Blocked(other));
        }
        Ok(cell)
    }

    /// The trees that this piece could ignite or douse if it stood on them.
    #[inline]
    fn targets(&self, piece: Piece) -> CellSet {
        match piece {
            Piece::Pyro => self.unburnt,
            Piece::Fighter(_) => self.unburnt | self.ignited | self.burning,
        }
    }

    #[inline]
    fn legal_moves<M>(&self, piece: Piece) -> LegalMoves<M> {
        match self.position(piece) {
            None => LegalMoves::new(None, CellSet::EMPTY),
            Some(here) => LegalMoves::new(
                self.targets(piece).contains(here).then_some(here),
                self.steps(piece) | here,
            ),
        }
    }
}
