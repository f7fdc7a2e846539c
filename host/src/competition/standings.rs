//! The ranking, and how far to trust it.

use super::company::Evened;
use super::{Bout, Contest, Status, Summaries, repeats, scores};
use crate::base::seeds;
use crate::base::stats::{Estimate, Sample, normal};
use crate::game::match_up::Tally;
use crate::seats::Side;

/// How many competitions are simulated for the intervals on ranks.
const SIMULATIONS: usize = 1000;

/// One ranked player. In heats it has no wins, draws or sides.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Its place in the manifest.
    pub entry: usize,
    pub name: String,
    pub house: bool,
    pub status: Status,
    pub rank: usize,
    pub rank_interval: [usize; 2],
    pub tally: Tally,
    /// The margin in a match-up, or the score in a heat of average company.
    pub mean: Estimate,
    /// The games that it forfeited.
    pub forfeits: u64,
    /// What it scored on the first side, and conceded on the second. Its own forfeits count as the
    /// worst case; games that only the opponent forfeited say nothing of it, and are left out.
    pub sides: [Sample; 2],
    /// The most that those games could have added up to.
    pub out_of: [u64; 2],
    /// Whether its games are the same in every round, so that its figures hold no luck.
    pub repeats: bool,
}

impl Row {
    pub fn win_rate(&self) -> Estimate {
        self.with_its_luck(self.tally.win_rate())
    }

    /// The mean of one of [`Row::sides`].
    pub fn side(&self, side: usize) -> Option<Estimate> {
        Some(self.with_its_luck(self.sides[side].estimate()?))
    }

    fn with_its_luck(&self, mut estimate: Estimate) -> Estimate {
        estimate.interval.take_if(|_| self.repeats);
        estimate
    }

    /// What follows its name.
    pub fn remark(&self) -> Option<&'static str> {
        (self.status == Status::Late).then_some("late")
    }
}

/// From the bouts that have been played. Best first; players who share a rank are in order of name.
/// A late entry has the rank that it would have had among the others, and takes it from nobody.
pub(super) fn rank(contest: &Contest, summaries: &Summaries) -> Vec<Row> {
    let entries = &contest.manifest.entries;
    let repeats = repeats::of_entries(contest, summaries);
    let blank = |entry: usize| Row {
        repeats: repeats[entry],
        entry,
        name: entries[entry].name.clone(),
        house: entries[entry].house,
        status: entries[entry].status,
        ..Row::default()
    };
    let mut rows: Vec<Row> = (0..entries.len()).map(blank).collect();
    let in_match_ups = contest.game.match_ups().is_some();
    let add = if in_match_ups { add_match_up } else { add_heat };
    for bout in &contest.bouts {
        add(&mut rows, contest, summaries, bout);
    }
    let evened = scores::in_average_company(contest, summaries);
    for row in &mut rows {
        row.mean = evened
            .get(row.entry)
            .map_or(row.tally.scores.mean(), Evened::estimate);
    }
    rows.retain(|row| entries[row.entry].ranked);

    // A run from a store of format 1 was ranked by wins, and its playoff was seeded so.
    let draw = contest.manifest.draw.unwrap_or(0.0);
    let points = |row: &Row| row.tally.points(draw);
    // By the bout, since a late entry may have had one more in each round.
    let merit = |row: &Row| {
        let each = |total: f64| total / row.tally.count().max(1) as f64;
        let (wins, draws) = (row.tally.wins as f64, row.tally.draws as f64);
        [each(points(row)), each(wins), each(draws), row.mean.value]
    };
    let best_first =
        |a: &Row, b: &Row| merit(b).partial_cmp(&merit(a)).expect("a mean is a number");
    let (late, mut rows): (Vec<_>, Vec<_>) =
        rows.into_iter().partition(|row| row.status == Status::Late);
    rows.sort_by(best_first);
    // The figure that mainly decides rank, and its standard error.
    let strength = |row: &Row| {
        if in_match_ups {
            // Two wins and two losses are added, so that a perfect record has some doubt too.
            let (wins, played) = (points(row) + 2.0, row.tally.count() as f64 + 4.0);
            let share = wins / played;
            let squares = row.tally.points(draw * draw) + 2.0;
            let variance = (squares / played - share * share).max(0.0);
            (share, (variance / played).sqrt())
        } else {
            // One heat says nothing of its own spread, so then any order is possible.
            (row.mean.value, row.mean.spread().unwrap_or(1e30))
        }
    };
    let strengths: Vec<_> = rows.iter().map(strength).collect();
    let place = |row: &Row, [best, worst]: [usize; 2]| {
        let rank = 1 + rows.partition_point(|other| merit(other) > merit(row));
        let rank_interval = match row.repeats {
            true => [rank; 2],
            false => [best.min(rank), worst.max(rank)],
        };
        Row {
            rank,
            rank_interval,
            ..row.clone()
        }
    };
    let intervals = rank_intervals(&strengths).into_iter();
    let mut placed = Vec::from_iter(
        rows.iter()
            .zip(intervals)
            .map(|(row, ends)| place(row, ends)),
    );
    for row in &late {
        let with_it = [&strengths[..], &[strength(row)]].concat();
        placed.push(place(row, rank_intervals(&with_it)[rows.len()]));
    }
    placed.sort_by(best_first);
    placed
}

fn add_match_up(rows: &mut [Row], contest: &Contest, summaries: &Summaries, bout: &Bout) {
    let Some(match_up) = summaries.match_up(contest, bout) else {
        return;
    };
    for (player, &entry) in bout.players.iter().enumerate() {
        if !contest.counts_for(bout, entry) {
            continue;
        }
        let row = &mut rows[entry];
        row.tally.add(match_up, player);
        row.forfeits += match_up.forfeits(player) as u64;
        for side in Side::BOTH {
            let game = match_up.game(player, side);
            if game.tells_of(side) {
                row.sides[side as usize].add(game.counted(side));
                row.out_of[side as usize] += game.out_of;
            }
        }
    }
}

fn add_heat(rows: &mut [Row], contest: &Contest, summaries: &Summaries, bout: &Bout) {
    let scores = summaries.scores(contest, bout).unwrap_or_default();
    let players = bout.players.iter().zip(scores);
    for (&entry, score) in players.filter(|one| contest.counts_for(bout, *one.0)) {
        rows[entry].tally.scores.add(score.unwrap_or(0));
        rows[entry].forfeits += u64::from(score.is_none());
    }
}

/// The middle 95% of each player's ranks when every strength is drawn afresh from its own error.
fn rank_intervals(strengths: &[(f64, f64)]) -> Vec<[usize; 2]> {
    let mut rng = seeds::generator(0, "rank intervals", &[]);
    let mut ranks = vec![Vec::with_capacity(SIMULATIONS); strengths.len()];
    for _ in 0..SIMULATIONS {
        let drawn: Vec<f64> = strengths
            .iter()
            .map(|(value, error)| value + error * normal(&mut rng))
            .collect();
        let mut sorted = drawn.clone();
        sorted.sort_unstable_by(|a, b| b.total_cmp(a));
        for (ranks, value) in ranks.iter_mut().zip(drawn) {
            ranks.push(1 + sorted.partition_point(|&other| other > value));
        }
    }
    let interval = |mut ranks: Vec<usize>| {
        ranks.sort_unstable();
        [
            ranks[SIMULATIONS / 40],
            ranks[SIMULATIONS - 1 - SIMULATIONS / 40],
        ]
    };
    ranks.into_iter().map(interval).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn players_too_close_to_tell_apart_share_a_range_of_ranks() {
        let intervals = rank_intervals(&[(0.9, 0.01), (0.51, 0.02), (0.5, 0.02), (0.1, 0.01)]);
        assert_eq!(intervals, [[1, 1], [2, 3], [2, 3], [4, 4]]);
    }
}
