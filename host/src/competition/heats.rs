//! Deals players into heats, round by round, so that each meets an even mix of the others.

use crate::base::seeds;
use plugin_api::GameRng;

/// More passes than this hardly ever find another swap.
const PASSES: usize = 6;

pub(super) struct Draw {
    players: usize,
    size: usize,
    /// Players by number. Numbers from `players` up are spare seats.
    seats: Vec<usize>,
    /// How often each two have met. All spare seats count as one player, the last.
    met: Vec<Vec<u32>>,
    /// Rounds dealt, the one being dealt included.
    rounds: i64,
    rng: GameRng,
}

impl Draw {
    /// The fewest heats of at most `most` players, each as small as that allows, so that few seats are spare.
    pub fn new(players: usize, most: usize, seed: u64) -> Self {
        let heats = players.div_ceil(most.max(2)).max(1);
        let size = players.div_ceil(heats).max(2);
        let mut rng = seeds::generator(seed, "heats", &[]);
        let mut seats: Vec<usize> = (0..heats * size).collect();
        seeds::shuffle(&mut seats, &mut rng);
        Self {
            players,
            size,
            seats,
            met: Vec::new(),
            rounds: 0,
            rng,
        }
    }

    /// The seats in every heat.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Heats that hold every player once.
    pub fn next_round(&mut self) -> Vec<Vec<usize>> {
        let order = if self.size == 2 {
            self.round_robin()
        } else {
            self.mix()
        };
        order
            .chunks(self.size)
            .map(|heat| {
                heat.iter()
                    .copied()
                    .filter(|&player| player < self.players)
                    .collect()
            })
            .collect()
    }

    /// The circle method: nobody meets anyone twice before meeting everyone once.
    fn round_robin(&mut self) -> Vec<usize> {
        self.seats[1..].rotate_right(1);
        let facing = self
            .seats
            .iter()
            .zip(self.seats.iter().rev())
            .take(self.seats.len() / 2);
        facing.flat_map(|(&one, &other)| [one, other]).collect()
    }

    /// The freshest of a few deals. A large class has so much choice that one is enough.
    fn mix(&mut self) -> Vec<usize> {
        self.met.resize(self.players + 1, vec![0; self.players + 1]);
        self.rounds += 1;
        let row = |one| {
            (0..=self.players)
                .map(|other| self.staleness(one, other))
                .collect()
        };
        let staleness: Vec<Vec<i64>> = (0..=self.players).map(row).collect();
        let deals =
            (0..(10_000 / self.seats.len().pow(2)).clamp(1, 10)).map(|_| self.deal(&staleness));
        self.seats = deals.min().map(|(_, seats)| seats).unwrap_or_default();
        for heat in self.seats.chunks(self.size) {
            for (&one, &other) in heat
                .iter()
                .flat_map(|one| heat.iter().map(move |other| (one, other)))
            {
                self.met[one.min(self.players)][other.min(self.players)] += 1;
            }
        }
        self.seats.clone()
    }

    /// Shuffles, and then swaps any two seats while that makes the deal less stale.
    fn deal(&mut self, staleness: &[Vec<i64>]) -> (i128, Vec<usize>) {
        seeds::shuffle(&mut self.seats, &mut self.rng);
        let mut seats = self.seats.clone();
        // How stale the company would be for the player now in seat `from`, if it took seat `to`.
        let cost = |seats: &[usize], from: usize, to: usize| -> i64 {
            let row = &staleness[seats[from].min(self.players)];
            let first = to / self.size * self.size;
            (first..first + self.size)
                .filter(|&seat| seat != to)
                .map(|seat| row[seats[seat].min(self.players)])
                .sum()
        };
        for _ in 0..PASSES {
            let mut improved = false;
            for a in 0..seats.len() {
                for b in (a / self.size + 1) * self.size..seats.len() {
                    if cost(&seats, a, b) + cost(&seats, b, a)
                        < cost(&seats, a, a) + cost(&seats, b, b)
                    {
                        seats.swap(a, b);
                        improved = true;
                    }
                }
            }
            if !improved {
                break;
            }
        }
        (
            (0..seats.len())
                .map(|seat| i128::from(cost(&seats, seat, seat)))
                .sum(),
            seats,
        )
    }

    /// What one more meeting adds to the fourth power of a pair's distance from an even share, so
    /// that the pairs furthest from it, on either side, count for most.
    fn staleness(&self, one: usize, other: usize) -> i64 {
        const PARTS: i64 = 16;
        let seats = match [one, other].map(|player| player == self.players) {
            // Spare seats are kept apart at any price, so that heats differ by at most one student.
            [true, true] => return 1 << 56,
            [false, false] => 1,
            _ => self.seats.len() - self.players,
        };
        let even =
            PARTS * self.rounds * (seats * (self.size - 1)) as i64 / (self.seats.len() - 1) as i64;
        let distance = (PARTS * i64::from(self.met[one][other]) - even).clamp(-4096, 4096);
        (distance + PARTS).pow(4) - distance.pow(4)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How often each pair meets, having checked that every round seats every player once.
    fn meetings(players: usize, most: usize, rounds: usize) -> Vec<usize> {
        let mut draw = Draw::new(players, most, 1);
        let heats: Vec<Vec<usize>> = (0..rounds)
            .flat_map(|_| {
                let heats = draw.next_round();
                let mut seated = heats.concat();
                seated.sort_unstable();
                assert_eq!(seated, Vec::from_iter(0..players));
                assert!(
                    draw.size() <= most && heats.iter().all(|heat| draw.size() - heat.len() <= 1),
                    "{heats:?}"
                );
                heats
            })
            .collect();
        let pairs = (0..players).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs
            .map(|(a, b)| {
                heats
                    .iter()
                    .filter(|heat| heat.contains(&a) && heat.contains(&b))
                    .count()
            })
            .collect()
    }

    #[test]
    fn any_class_is_seated_once_a_round_in_heats_of_one_size() {
        for players in 1..=26usize {
            for most in [2, 3, 5, 8] {
                // The fewest heats, as even as can be, fix how many pairs meet in a round.
                let heats = players.div_ceil(most);
                let sizes = (0..heats).map(|heat| (players + heat) / heats);
                let pairs: usize = sizes.map(|size| size * (size - 1) / 2).sum();
                assert_eq!(meetings(players, most, 3).iter().sum::<usize>(), 3 * pairs);
            }
        }
    }

    /// A stored run's heats are found by dealing them again, so the deal must never change.
    #[test]
    fn a_seed_always_gives_the_same_deal() {
        let mut draw = Draw::new(11, 4, 1);
        let rounds = [(); 3].map(|()| draw.next_round());
        assert_eq!(
            format!("{:?}", rounds[2]),
            "[[2, 1, 4, 8], [9, 5, 0, 3], [7, 10, 6]]"
        );
    }

    #[test]
    fn head_to_head_is_a_round_robin() {
        assert!(
            meetings(10, 2, 9)
                .iter()
                .chain(&meetings(7, 2, 7))
                .all(|&times| times == 1)
        );
    }

    #[test]
    fn the_mix_is_far_more_even_than_chance() {
        // Each pair should meet 2.2 times. A random draw gives anything from 0 to 7.
        let times = meetings(30, 8, 10);
        assert!(
            times.iter().all(|times| (1..=4).contains(times)),
            "{times:?}"
        );
    }
}
