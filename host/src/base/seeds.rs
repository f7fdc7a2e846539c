//! Every generator's seed, as a one-way function of the seed that a user sees.

use plugin_api::GameRng;
use plugin_api::rand::{self, RngExt, SeedableRng};

/// Seeds stay below this, so that they survive JSON and spreadsheets exactly.
pub const LIMIT: u64 = 1 << 53;

/// A seed that nobody has seen.
pub fn draw() -> u64 {
    rand::rng().random_range(0..LIMIT)
}

/// A key for one purpose. Knowing it tells nothing of `seed`, nor of any other purpose's key.
pub fn key(seed: u64, purpose: &str, parts: &[&[u8]]) -> [u8; 32] {
    let mut bytes = Vec::with_capacity(96);
    bytes.extend(seed.to_le_bytes());
    for part in [purpose.as_bytes()].iter().chain(parts) {
        // The length keeps ("ab", "c") apart from ("a", "bc").
        bytes.extend((part.len() as u32).to_le_bytes());
        bytes.extend(*part);
    }
    blake3::hash(&bytes).into()
}

pub fn generator(seed: u64, purpose: &str, parts: &[&[u8]]) -> GameRng {
    GameRng::from_seed(key(seed, purpose, parts))
}

/// A seed of its own for one part of a run, such as a match-up.
pub fn derive(seed: u64, purpose: &str, parts: &[&[u8]]) -> u64 {
    u64::from_le_bytes(key(seed, purpose, parts).as_chunks().0[0]) % LIMIT
}

/// Fisher and Yates's shuffle, written out so that no dependency's version can change it.
pub fn shuffle<T>(items: &mut [T], rng: &mut GameRng) {
    for last in (1..items.len()).rev() {
        items.swap(last, rng.below(last as u32 + 1) as usize);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_do_not_run_together() {
        assert_ne!(key(1, "x", &[b"ab", b"c"]), key(1, "x", &[b"a", b"bc"]));
    }

    #[test]
    fn every_order_is_equally_likely() {
        let mut rng = GameRng::new(1);
        let mut seen = std::collections::BTreeMap::new();
        for _ in 0..6000 {
            let mut items = [0, 1, 2];
            shuffle(&mut items, &mut rng);
            *seen.entry(items).or_insert(0) += 1;
        }
        assert_eq!(seen.len(), 6);
        assert!(
            seen.values().all(|times| (880..1120).contains(times)),
            "{seen:?}"
        );
    }
}
