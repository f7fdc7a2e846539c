//! The game's side of the [calls](Call) of the host's referee.

#![allow(missing_docs)]

use super::referee::{Call, Changes, Description, Redrawn, decode, encode};
use super::{Answer, Exports, Labelled, Maker};
use crate::GameRng;
use crate::game::{Game, Picture, Player, Random, Side};
use rand::SeedableRng;
use std::marker::PhantomData;

/// How many illegal moves [`Call::Explain`] tries.
const MOST_EXPLAINED: usize = 20;

/// What `export_game!` adds to a game.
pub trait Houses {
    /// The name of the game's type.
    const TYPE: &'static str;
    const HOUSES: &'static [Maker];
}

/// A game's library. `Medium` and `Hard` are those house players, unless the game has its own. Loaded as
/// a student's library is, it plays as [`Random`].
pub struct Referee<G, Medium, Hard>(PhantomData<(G, Medium, Hard)>);

impl<G, Medium, Hard> Exports for Referee<G, Medium, Hard>
where
    G: Game + Houses + Labelled,
    Medium: Player<G> + Default + 'static,
    Hard: Player<G> + Default + 'static,
{
    const LABEL: &'static str = "";
    const MAKERS: &'static [Maker] = &[
        Maker::player::<G, Random>(),
        Maker::player::<G, Medium>().of_house(1),
        Maker::player::<G, Hard>().of_house(2),
    ];

    fn makers() -> impl Iterator<Item = &'static Maker> {
        G::HOUSES.iter().chain(Self::MAKERS)
    }

    fn session() -> Option<Box<dyn Session>> {
        Some(Box::new(State::<G> {
            game: None,
            view: None,
            moves: Vec::new(),
            earlier_moves: Vec::new(),
            pictures: Pictures::default(),
            answer: Vec::new(),
        }))
    }
}

/// One game in progress.
pub trait Session {
    /// The answer lasts until the next call.
    fn call(&mut self, call: &[u8]) -> Option<&[u8]>;
}

struct State<G: Game> {
    game: Option<(G, GameRng)>,
    view: Option<G::View>,
    moves: Vec<G::Move>,
    earlier_moves: Vec<G::Move>,
    pictures: Pictures,
    answer: Vec<u8>,
}

impl<G: Game + Houses> Session for State<G> {
    fn call(&mut self, call: &[u8]) -> Option<&[u8]> {
        let answer = &mut self.answer;
        answer.clear();
        match (decode(call)?, &mut self.game) {
            (Call::Describe, _) => encode(&description::<G>(), answer),
            (Call::Start(settings, seed), game) => {
                let mut rng = GameRng::from_seed(seed);
                *game = Some((G::start(&settings, &mut rng), rng));
            }
            (Call::Imagine(view, seed), game) => {
                let mut rng = GameRng::from_seed(seed);
                *game = G::imagine(&decode(&view)?, &mut rng).map(|game| (game, rng));
                encode(&game.is_some(), answer);
            }
            (_, None) => return None,
            (Call::Turn, Some((game, _))) => encode(&game.turn(), answer),
            (Call::View(side), Some((game, _))) => {
                encode(self.view.insert(game.view(side)), answer)
            }
            (Call::Receive(view), _) => {
                self.view = match postcard::take_from_bytes(&view) {
                    Ok((view, [])) => Some(view),
                    _ => None,
                };
                encode(&self.view.is_some(), answer);
            }
            (Call::Moves, _) => {
                let moves = G::moves(self.view.as_ref()?);
                self.earlier_moves = std::mem::replace(&mut self.moves, moves);
                encode(&self.moves.len(), answer);
            }
            (Call::Texts, _) => {
                let texts = self.moves.iter().map(|one| format!("{one:?}"));
                encode(&Vec::from_iter(texts), answer);
            }
            (Call::Explain, _) => {
                let earlier = self.earlier_moves.iter().take(MOST_EXPLAINED);
                for illegal in earlier.filter(|one| !self.moves.contains(one)) {
                    G::explain(self.view.as_ref()?, illegal);
                }
            }
            (Call::Play(value, x, y), Some((game, rng))) => {
                let place = Answer { value, x, y }.place_among(&self.moves);
                let chosen = place.map(|place| self.moves.swap_remove(place));
                encode(&chosen.as_ref().map(|one| format!("{one:?}")), answer);
                chosen.into_iter().for_each(|one| game.play(one, rng));
            }
            (Call::Score, Some((game, _))) => encode(&game.score(), answer),
            (Call::Draw(viewer), Some((game, _))) => {
                let mut picture = Picture::default();
                game.draw(viewer, &mut picture);
                encode(&picture, answer);
            }
            (Call::Redraw, Some((game, _))) => encode(&self.pictures.redraw(game), answer),
        }
        Some(answer)
    }
}

fn description<G: Game + Houses>() -> Description {
    Description {
        title: G::TITLE.into(),
        type_name: G::TYPE.into(),
        settings: G::SETTINGS.into(),
        houses: G::HOUSES.iter().filter_map(|maker| maker.house).collect(),
    }
}

/// The latest for each viewer.
#[derive(Default)]
struct Pictures {
    spectator: Picture,
    sides: [Picture; 2],
    /// To draw the next in.
    spare: Picture,
}

impl Pictures {
    fn redraw(&mut self, game: &impl Game) -> Redrawn {
        let mut changes = |viewer, latest: &mut Picture| {
            self.spare.wipe();
            game.draw(viewer, &mut self.spare);
            std::mem::swap(latest, &mut self.spare);
            Changes::between(&self.spare, latest)
        };
        let spectator = changes(None, &mut self.spectator);
        let sides = Side::BOTH.map(|side| changes(Some(side), &mut self.sides[side]));
        let differ = sides.iter().any(|side| *side != spectator);
        Redrawn {
            spectator,
            sides: differ.then_some(sides),
        }
    }
}
