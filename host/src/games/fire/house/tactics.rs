//! Questions about a board that the stronger house players share.

use plugin_api::{Board, Cell, CellSet, Fighter, GameRng, Tree};

/// The trees that will be burnt if nobody ignites or douses another.
pub fn doomed(board: &Board) -> CellSet {
    // A burning tree has already lit its neighbours, so only the ignited ones spread.
    board.cells(Tree::Ignited).flood(board.cells(Tree::Unburnt)) | board.cells(Tree::Burning)
}

/// The cells that a fighter stands on or can step to.
pub fn guarded(board: &Board) -> CellSet {
    let fighters = CellSet::from(board.fighter(Fighter::One)) | board.fighter(Fighter::Two);
    fighters | fighters.neighbors()
}

/// The cells of `among` with the shortest walk to `goal` that avoids `walls`, and its length.
pub fn nearest(among: CellSet, goal: CellSet, walls: CellSet) -> Option<(CellSet, usize)> {
    let mut reached = goal - walls;
    let mut distance = 0;
    while (reached & among).is_empty() {
        let further = reached | (reached.neighbors() - walls);
        if further == reached {
            return None;
        }
        reached = further;
        distance += 1;
    }
    Some((reached & among, distance))
}

/// One of these, each as likely as another.
pub fn pick<T>(mut options: impl ExactSizeIterator<Item = T>, rng: &mut GameRng) -> Option<T> {
    match options.len() {
        0 | 1 => options.next(),
        count => options.nth(rng.below(count as u32) as usize),
    }
}

/// The groups of touching cells in a set.
pub fn woods(mut trees: CellSet) -> impl Iterator<Item = CellSet> {
    std::iter::from_fn(move || {
        let first: Cell = trees.iter().next()?;
        let wood = CellSet::from(first).flood(trees);
        trees -= wood;
        Some(wood)
    })
}
