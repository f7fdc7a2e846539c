//! The house players of any game that has `imagine`: a Monte Carlo search of one tree of moves, through a
//! newly imagined game each time. It counts its work, so a seed gives the same game on any machine.
//!
//! It lies outside `plugin-api`, whose source every student is handed. A change to its play needs a new
//! `house_version`.

use plugin_api::abi::referee::encode;
use plugin_api::game::*;

pub type Medium = Search<50_000>;
pub type Hard = Search<1_000_000>;

/// The work of one move, besides one for each move that is listed and for each few bytes of the view.
const STEP_WORK: usize = 12;
const BYTES_TO_A_UNIT: usize = 4;
/// A game that is not over after this many more moves is judged by the score.
const HORIZON: usize = 120;
/// How much the doubt about a move counts beside its mean result.
const CURIOSITY: f64 = 0.5;
/// Where no more moves than this ever change the score, as a call does in a game of bids, chance alone
/// would seldom make one. They are then made half the time, and a playout ends with the first.
const FEW_SCORERS: usize = 2;

#[derive(Default)]
pub struct Search<const WORK: usize>;

impl<G: Game, const WORK: usize> Player<G> for Search<WORK> {
    fn next_move(&mut self, view: &G::View, rng: &mut GameRng) -> G::Move {
        let mut moves = G::moves(view);
        let mut bytes = Vec::new();
        encode(view, &mut bytes);
        let mut tree = Tree::<G> {
            nodes: vec![Vec::new()],
            scorers: Vec::new(),
            work: 0,
            step_work: STEP_WORK + bytes.len() / BYTES_TO_A_UNIT,
        };
        while moves.len() > 1 && tree.work < WORK {
            let Some(game) = G::imagine(view, rng) else {
                break;
            };
            tree.explore(game, rng);
        }
        let most_tried = tree.nodes[0].iter().max_by_key(|edge| edge.tries);
        let best = most_tried.and_then(|edge| edge.place_among(&moves));
        moves.swap_remove(best.unwrap_or_else(|| any(moves.len(), rng)))
    }
}

struct Tree<G: Game> {
    /// The moves that have been tried after each line of play. The first is the root.
    nodes: Vec<Vec<Edge<G::Move>>>,
    /// The moves that have been seen to change the score, until they are more than a few.
    scorers: Vec<G::Move>,
    work: usize,
    step_work: usize,
}

struct Edge<Move> {
    side: Side,
    chosen: Move,
    /// Where it was in the list of moves when it was first tried, as it usually is again.
    place: usize,
    leads_to: usize,
    /// How often it was legal, and how often it was chosen.
    offers: u32,
    tries: u32,
    /// What those tries were worth to its side, each from 0 to 1.
    worth: f64,
}

impl<G: Game> Tree<G> {
    /// Follows the most promising moves to one that has not been tried, and plays on by chance.
    fn explore(&mut self, mut game: G, rng: &mut GameRng) {
        let (before, mut path, mut node) = (lead(&game), Vec::new(), Some(0));
        self.work += self.step_work;
        for _ in 0..HORIZON {
            let Some(side) = game.turn() else { break };
            let view = game.view(side);
            let mut moves = self.list(&view);
            let place = match node {
                Some(at) => {
                    let (edge, place) = self.choose(at, side, &view, &moves, rng);
                    path.push((at, edge));
                    let edge = &self.nodes[at][edge];
                    node = (edge.tries > 0).then_some(edge.leads_to);
                    place
                }
                None => self.by_chance(&moves, 0..moves.len(), rng),
            };
            game.play(moves.swap_remove(place), rng);
            if self.scorers.len() <= FEW_SCORERS && lead(&game) != before {
                let scorer = self.list(&view).swap_remove(place);
                if !self.scorers.contains(&scorer) {
                    self.scorers.push(scorer);
                }
                break;
            }
        }
        let for_first = worth(&game, before);
        for (node, edge) in path {
            let edge = &mut self.nodes[node][edge];
            edge.tries += 1;
            edge.worth += [for_first, 1.0 - for_first][edge.side];
        }
    }

    /// An edge of this node, and its place among `moves`.
    fn choose(
        &mut self,
        node: usize,
        side: Side,
        view: &G::View,
        moves: &[G::Move],
        rng: &mut GameRng,
    ) -> (usize, usize) {
        let (mut is_tried, mut best) = (vec![false; moves.len()], (f64::MIN, 0, 0));
        for (number, edge) in self.nodes[node].iter_mut().enumerate() {
            let Some(place) = edge.place_among(moves).filter(|_| edge.side == side) else {
                continue;
            };
            is_tried[place] = true;
            edge.offers += 1;
            if edge.promise() > best.0 {
                best = (edge.promise(), number, place);
            }
        }
        let untried = Vec::from_iter((0..moves.len()).filter(|&place| !is_tried[place]));
        // A node of many moves opens slowly, so that what is known of it gets used.
        let tries: u32 = self.nodes[node].iter().map(|edge| edge.tries).sum();
        let tried = moves.len() - untried.len();
        if untried.is_empty() || (node > 0 && tried * tried > tries as usize) {
            return (best.1, best.2);
        }
        let place = self.by_chance(moves, untried.into_iter(), rng);
        let edge = Edge {
            side,
            // A move need not be `Clone`.
            chosen: self.list(view).swap_remove(place),
            place,
            leads_to: self.nodes.len(),
            offers: 1,
            tries: 0,
            worth: 0.0,
        };
        self.nodes[node].push(edge);
        self.nodes.push(Vec::new());
        (self.nodes[node].len() - 1, place)
    }

    /// One of these places among `moves`.
    fn by_chance(
        &self,
        moves: &[G::Move],
        mut places: impl ExactSizeIterator<Item = usize> + Clone,
        rng: &mut GameRng,
    ) -> usize {
        let is_scorer = |&place: &usize| self.scorers.contains(&moves[place]);
        let wants_scorer = self.scorers.len() <= FEW_SCORERS && rng.below(2) == 0;
        let scorer = wants_scorer.then(|| places.clone().find(is_scorer));
        let drawn = || places.nth(any(places.len(), rng));
        scorer.flatten().or_else(drawn).unwrap_or_default()
    }

    fn list(&mut self, view: &G::View) -> Vec<G::Move> {
        let moves = G::moves(view);
        assert!(!moves.is_empty(), "moves lists none, though it is a turn");
        self.work += self.step_work + moves.len();
        moves
    }
}

impl<Move: PartialEq> Edge<Move> {
    fn place_among(&self, moves: &[Move]) -> Option<usize> {
        if moves.get(self.place) == Some(&self.chosen) {
            return Some(self.place);
        }
        moves.iter().position(|one| *one == self.chosen)
    }

    /// Its mean worth, and more the less it has been tried. Square roots are the same on every machine,
    /// and logarithms are not.
    fn promise(&self) -> f64 {
        let (offers, tries) = (f64::from(self.offers), f64::from(self.tries));
        self.worth / tries + CURIOSITY * (offers.sqrt() / tries).sqrt()
    }
}

/// The first side's.
fn lead(game: &impl Game) -> f64 {
    let [first, second] = game.score();
    first as f64 - second as f64
}

/// To the first side, which had this lead `before`: from 0 to 1.
fn worth(game: &impl Game, before: f64) -> f64 {
    let (gain, doubt) = match game.turn() {
        Some(_) => (lead(game) - before, 0.25),
        None => (lead(game), f64::EPSILON),
    };
    0.5 + 0.5 * gain / (gain.abs() + doubt)
}

fn any(count: usize, rng: &mut GameRng) -> usize {
    rng.below(count as u32) as usize
}
