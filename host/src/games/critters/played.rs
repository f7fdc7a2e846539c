//! A finished world.

use super::{INFO, Rules, Setup, Tape, Variety, settings};
use crate::game::{Commands, Setting};
use crate::seats::{Conduct, Forfeit, House};
use crate::text;
use plugin_api::Kind;
use std::cmp::Reverse;

/// A world, and how each species' plugin behaved in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedWorld {
    pub game: WorldLog,
    /// One for each species.
    pub conduct: Vec<Conduct>,
}

impl PlayedWorld {
    /// The world behind what the rules of Critters played.
    pub fn of(played: &dyn crate::game::Played) -> &Self {
        let played: &dyn std::any::Any = played;
        played.downcast_ref().expect("Critters plays worlds")
    }
}

/// What the referee saw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorldLog {
    pub setup: Setup,
    /// One for each species.
    pub standings: Vec<Standing>,
    /// Each pair of species that met, once.
    pub meetings: Vec<Meeting>,
    /// Each critter's symbol, as its author gave it. Show it through [`crate::text::narrow`].
    pub symbols: Vec<char>,
    pub tape: Tape,
    /// For each step, a digest of the game so far, which shows where a record was altered.
    pub checks: Vec<u16>,
}

impl WorldLog {
    /// Survivors or money, by the variety; 0 after a forfeit.
    pub fn score(&self, species: usize) -> u64 {
        let standing = &self.standings[species];
        match self.setup.rules.variety {
            _ if standing.forfeit.is_some() => 0,
            Variety::Simple => standing.alive.into(),
            Variety::Complex => standing.money,
        }
    }

    /// Who won: among the packs of wolves, or among all the species if there is only one pack.
    pub fn verdict(&self) -> String {
        let (rules, all) = (&self.setup.rules, &self.setup.species);
        let is_wolf = |at: &usize| all[*at].kind == Kind::Wolf;
        let mut rivals = Vec::from_iter((0..all.len()).filter(|&at| rules.count(all[at].kind) > 0));
        if rivals.iter().copied().filter(is_wolf).count() > 1 {
            rivals.retain(is_wolf);
        }
        rivals.retain(|&at| self.standings[at].forfeit.is_none());
        rivals.sort_by_key(|&at| (Reverse(self.score(at)), all[at].to_string()));
        let Some(best) = rivals.first().map(|&at| self.score(at)) else {
            return "Every rival forfeited, so nobody wins.".into();
        };
        rivals.retain(|&at| self.score(at) == best);
        let names = text::list(rivals.iter().map(|&at| &all[at]));
        let score = match rules.variety {
            Variety::Simple => text::count(best, "survivor"),
            Variety::Complex => format!("${}", in_thousands(best)),
        };
        match rivals.len() {
            1 => format!("{names} wins, with {score}."),
            _ => format!("{names} draw, with {score} each."),
        }
    }

    /// The command that plays it again.
    pub fn command(&self) -> String {
        let Setup {
            rules,
            seed,
            species,
        } = &self.setup;
        let (houses, students): (Vec<_>, Vec<_>) =
            species.iter().partition(|one| one.is_the_houses());
        let mut names = Vec::from_iter(students.iter().map(|one| &*one.owner));
        names.dedup();
        let is_lone_wolf = matches!(students[..], [one] if one.kind == Kind::Wolf);
        let packs = houses.iter().filter(|one| one.kind == Kind::Wolf);
        names.extend(packs.map(|_| House::Plain.name()));
        let flags = |rules: &Rules| Setting::flags(&settings::ALL, rules);
        Commands::changed(flags(&Rules::default()), flags(rules)).bout(
            &INFO,
            &names,
            is_lone_wolf,
            *seed,
        )
    }
}

/// "1,234,567", as the page writes its scores.
fn in_thousands(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", in_thousands(number / 1000), number % 1000),
    }
}

/// How a species' critters ended, whoever was playing them by then.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub alive: u32,
    pub money: u64,
    pub forfeit: Option<Forfeit>,
}

/// All the meetings of two species. Where they are the same one, the first is the mover.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Meeting {
    /// Places in [`Setup::species`], the lower first.
    pub species: [usize; 2],
    pub count: u64,
    /// Rounds of the Dilemma.
    pub rounds: u64,
    pub money: [u64; 2],
    /// In how many of those rounds each cooperated.
    pub cooperated: [u64; 2],
    /// Fights survived, in the simple world.
    pub survived: [u64; 2],
}
