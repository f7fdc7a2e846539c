//! The built-in forest-fire players. They use only what `plugin-api` offers every student.

mod hard;
mod medium;
mod playout;
mod tactics;

use crate::seats::House;
use plugin_api::HousePlayer;
use plugin_api::abi::Maker;

/// Each house's Offense and Defense.
pub fn makers(house: House) -> [Maker; 2] {
    match house {
        // The table of house players: one line each.
        House::Plain => [
            Maker::offense::<HousePlayer>(),
            Maker::defense::<HousePlayer>(),
        ],
        House::Medium => [
            Maker::offense::<medium::MediumOffense>(),
            Maker::defense::<medium::MediumDefense>(),
        ],
        House::Hard => [
            Maker::offense::<hard::HardOffense>(),
            Maker::defense::<hard::HardDefense>(),
        ],
    }
}

#[cfg(test)]
mod tests {
    use crate::games::fire::{Deal, Forest, Rules, play};
    use crate::seats::{House, HouseSeat};

    fn burned(offense: House, defense: House, rules: &Rules, seed: u64) -> usize {
        let mut seats = [super::makers(offense)[0], super::makers(defense)[1]].map(HouseSeat::new);
        let game = play(&Deal::new(rules, seed, 1), seats.each_mut()).unwrap();
        assert_eq!(game.forfeits, [], "{offense:?} v {defense:?}, seed {seed}");
        game.board.burned()
    }

    /// What `a` and what `b` burned, in the match-up of each seed.
    fn match_ups(a: House, b: House, seeds: u64) -> Vec<[usize; 2]> {
        let rules = Rules::default();
        (1..=seeds)
            .map(|seed| [burned(a, b, &rules, seed), burned(b, a, &rules, seed)])
            .collect()
    }

    fn wins(match_ups: &[[usize; 2]]) -> usize {
        match_ups.iter().filter(|[a, b]| a > b).count()
    }

    // Grades can rest on results against the house, so its play must never change by accident.
    #[test]
    fn seeded_results_stay_the_same() {
        assert_eq!(
            match_ups(House::Medium, House::Plain, 4),
            [[21, 2], [21, 1], [22, 4], [21, 6]]
        );
        assert_eq!(match_ups(House::Hard, House::Medium, 2), [[14, 6], [10, 8]]);
    }

    #[test]
    fn medium_beats_the_plain_house() {
        assert!(wins(&match_ups(House::Medium, House::Plain, 200)) >= 190);
    }

    #[test]
    fn hard_beats_medium() {
        let match_ups = match_ups(House::Hard, House::Medium, 6);
        assert!(wins(&match_ups) >= 4, "{match_ups:?}");
    }

    #[test]
    fn medium_never_forfeits_on_any_kind_of_forest() {
        let sparse_and_dense = [0.0, 0.1, 0.9].map(Forest::Random);
        let presets = Forest::PRESETS.map(|(_, forest)| forest);
        for forest in presets.into_iter().chain(sparse_and_dense) {
            let rules = Rules { forest, steps: 100 };
            for seed in 1..=20 {
                burned(House::Medium, House::Medium, &rules, seed);
                burned(House::Medium, House::Plain, &rules, seed);
                burned(House::Plain, House::Medium, &rules, seed);
            }
        }
    }
}
