//! The Critters referee, watched through seats that note every question.

use matchbox::inside::critters::{self, Rules, Setup, Species, Variety, WorldLog};
use matchbox::inside::{Fault, ForfeitKind, HouseSeat, Role, Seat, Stop};
use plugin_api::abi::{Answer, Ask};
use plugin_api::prelude::*;

/// Walks at random, and chooses as it is told to.
struct Spy {
    choose: fn(usize) -> Choice,
    rng: GameRng,
    asked: Vec<(u32, Ask)>,
    round: usize,
    /// It faults at its decision of this number.
    fails_at: Option<usize>,
    fails_at_an_end: bool,
    is_remote: bool,
    announced: Option<(u32, Ask)>,
    announcements: usize,
    /// If it has one, that answers, and nothing is noted.
    house: Option<HouseSeat>,
}

fn spy(choose: fn(usize) -> Choice) -> Spy {
    Spy {
        choose,
        rng: GameRng::new(0),
        asked: Vec::new(),
        round: 0,
        fails_at: None,
        fails_at_an_end: false,
        is_remote: false,
        announced: None,
        announcements: 0,
        house: None,
    }
}

const COOPERATE: fn(usize) -> Choice = |_| Choice::Cooperate;
const DEFECT: fn(usize) -> Choice = |_| Choice::Defect;

impl Spy {
    fn count(&self, is: fn(&Ask) -> bool) -> usize {
        self.asked.iter().filter(|(_, ask)| is(ask)).count()
    }
}

impl Seat for Spy {
    fn create(&mut self, role: Role, seed: [u8; 32]) -> Result<(), Stop> {
        self.rng = GameRng::from_seed(seed);
        self.house
            .as_mut()
            .map_or(Ok(()), |house| house.create(role, seed))
    }

    fn announce(&mut self, instance: u32, ask: &Ask) {
        assert_eq!(self.announced.replace((instance, ask.clone())), None);
        self.announcements += usize::from(matches!(ask, Ask::Walk(_)));
    }

    fn is_remote(&self) -> bool {
        self.is_remote
    }

    fn ask(&mut self, step: u32, instance: u32, ask: &Ask) -> Result<Answer, Stop> {
        assert!(
            self.announced
                .take()
                .is_none_or(|told| told == (instance, ask.clone()))
        );
        if let Some(house) = &mut self.house {
            return house.ask(step, instance, ask);
        }
        self.asked.push((step, ask.clone()));
        Ok(Answer::number(match ask {
            Ask::Walk(_) => self.rng.below(4),
            Ask::Decide { .. } if self.fails_at == Some(self.count(is_decide)) => {
                return Err(Fault::new(ForfeitKind::Panic, "").into());
            }
            Ask::Ended(_) if self.fails_at_an_end && step > 2 => {
                return Err(Fault::new(ForfeitKind::Crash, "").into());
            }
            Ask::Decide { last, .. } => {
                self.round = if last.is_none() { 0 } else { self.round + 1 };
                (self.choose)(self.round) as u32
            }
            _ => 0,
        }))
    }
}

fn is_decide(ask: &Ask) -> bool {
    matches!(ask, Ask::Decide { .. })
}

/// One critter of each species on a crowded map.
fn small(variety: Variety) -> Rules {
    Rules {
        variety,
        width: 3,
        height: 3,
        steps: 300,
        counts: [1; 5],
        ..Rules::default()
    }
}

fn play(rules: Rules, seed: u64, species: &[(&str, Kind)], seats: &mut [Spy]) -> WorldLog {
    let species = species
        .iter()
        .map(|&(owner, kind)| Species {
            owner: owner.into(),
            kind,
        })
        .collect();
    critters::play(
        &Setup {
            rules,
            seed,
            species,
        },
        seats,
        &mut |_, _| {},
    )
    .unwrap()
}

const PAIR: [(&str, Kind); 2] = [("ann", Kind::Bird), ("bob", Kind::Wolf)];

#[test]
fn wolves_move_exactly_twice_in_every_step() {
    let mut seats = [spy(DEFECT), spy(DEFECT)];
    play(
        Rules {
            counts: [3; 5],
            ..small(Variety::Complex)
        },
        1,
        &PAIR,
        &mut seats,
    );
    for step in 1..=300 {
        let moves = |spy: &Spy| {
            spy.asked
                .iter()
                .filter(|(at, ask)| *at == step && matches!(ask, Ask::Walk(_)))
                .count()
        };
        assert_eq!(seats.each_ref().map(moves), [3, 6]);
    }
}

#[test]
fn all_four_payoffs_are_paid() {
    for (choices, dollars) in [
        ([COOPERATE, COOPERATE], [2, 2]),
        ([COOPERATE, DEFECT], [0, 3]),
        ([DEFECT, COOPERATE], [3, 0]),
        ([DEFECT, DEFECT], [1, 1]),
    ] {
        let game = play(small(Variety::Complex), 1, &PAIR, &mut choices.map(spy));
        let [meeting] = game.meetings.as_slice() else {
            panic!("{:?}", game.meetings)
        };
        assert!(meeting.rounds > 100);
        assert_eq!(meeting.money, dollars.map(|each| each * meeting.rounds));
        assert_eq!([game.score(0), game.score(1)], meeting.money);
    }
}

#[test]
fn last_is_none_and_then_the_opponents_previous_choice_for_five_to_fifteen_rounds() {
    let third: fn(usize) -> Choice = |round| {
        if round % 3 == 2 {
            Choice::Defect
        } else {
            Choice::Cooperate
        }
    };
    let mut seats = [spy(DEFECT), spy(third)];
    play(
        Rules {
            steps: 1000,
            ..small(Variety::Complex)
        },
        1,
        &PAIR,
        &mut seats,
    );
    let (mut round, mut lengths) = (0usize, std::collections::BTreeSet::new());
    for (_, ask) in &seats[0].asked {
        match *ask {
            Ask::Decide { last, opponent, .. } => {
                assert_eq!(
                    (last, opponent),
                    (
                        round.checked_sub(1).map(third),
                        Animal::new(Kind::Wolf, false)
                    )
                );
                round += 1;
            }
            Ask::Ended(last) => {
                assert_eq!(last, third(round - 1));
                lengths.insert(std::mem::take(&mut round));
            }
            _ => assert_eq!(round, 0),
        }
    }
    assert_eq!(lengths, (5..=15).collect());
}

#[test]
fn in_the_simple_world_a_fair_coin_decides_and_nobody_is_asked() {
    let mut movers_who_lived = 0;
    for seed in 0..2000 {
        // Two wolves of one author, who fight like any others.
        let rules = Rules {
            counts: [2; 5],
            steps: 100,
            ..small(Variety::Simple)
        };
        let mut seats = [spy(DEFECT)];
        let game = play(rules, seed, &PAIR[1..], &mut seats);
        assert_eq!(
            (
                game.score(0),
                game.meetings[0].count,
                seats[0].count(is_decide)
            ),
            (1, 1, 0)
        );
        movers_who_lived += game.meetings[0].survived[0];
    }
    assert!(
        (920..=1080).contains(&movers_who_lived),
        "{movers_who_lived}"
    );
}

#[test]
fn wolves_of_one_author_pass_each_other_over_unless_the_option_is_set() {
    let met = |kind, pack_plays| {
        let rules = Rules {
            counts: [3; 5],
            pack_plays,
            ..small(Variety::Complex)
        };
        !play(rules, 1, &[("ann", kind)], &mut [spy(DEFECT)])
            .meetings
            .is_empty()
    };
    assert_eq!(
        [
            met(Kind::Wolf, false),
            met(Kind::Wolf, true),
            met(Kind::Bird, false)
        ],
        [false, true, true]
    );
}

#[test]
fn after_a_forfeit_in_mid_dilemma_the_house_plays_on_and_the_species_scores_nothing() {
    let mut seats = [
        Spy {
            fails_at: Some(3),
            ..spy(DEFECT)
        },
        spy(DEFECT),
    ];
    let game = play(small(Variety::Complex), 1, &PAIR, &mut seats);
    assert_eq!((game.score(0), seats[0].count(is_decide)), (0, 3));
    // Two rounds against the defector, and all the rest against the house's Bird.
    assert_eq!(game.score(1), 2 + 3 * (game.meetings[0].rounds - 2));
}

#[test]
fn asking_ahead_changes_no_species_calls_and_no_result() {
    let owners = ["ann", "bob", "cy", "dee", "eve"];
    let mut species = Vec::from(owners.map(|owner| (owner, Kind::Wolf)));
    species.extend([
        ("ann", Kind::Bird),
        ("house", Kind::Frog),
        ("house", Kind::Turtle),
    ]);
    for seed in 0..60 {
        let mut rng = GameRng::new(seed);
        let rules = Rules {
            width: 8 + rng.below(25),
            height: 6 + rng.below(10),
            steps: 15,
            counts: [1 + rng.below(6); 5],
            dilemma_rounds: [1, 3],
            pack_plays: rng.below(2) == 0,
            ..Rules::default()
        };
        let [(plain, told), (ahead, early)] = [false, true].map(|is_remote| {
            let mut seats = [(); 8].map(|()| Spy {
                is_remote,
                ..spy(|round| [Choice::Cooperate, Choice::Defect][round % 2])
            });
            (seats[1].fails_at, seats[2].fails_at_an_end) = (Some(5), true);
            for (seat, (_, kind)) in seats.iter_mut().zip(&species).skip(6) {
                seat.house = Some(HouseSeat::new(critters::house::MAKERS[*kind as usize]));
                seat.is_remote = false;
            }
            let game = play(rules, seed, &species, &mut seats);
            let walks = seats[0].announcements;
            ((game, seats.map(|seat| seat.asked)), walks)
        });
        assert!(plain == ahead, "seed {seed}");
        assert!(told == 0 && early > 0);
    }
}
