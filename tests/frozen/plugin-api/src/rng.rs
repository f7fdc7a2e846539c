//! The random generator that the host hands to a strategy.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng, TryRng};
use std::convert::Infallible;

/// Your source of chance. The host seeds it, so the same `--seed` plays the same game.
///
/// It is a [`rand`] generator (ChaCha8), and the prelude brings in `rand`'s everyday methods.
///
/// ```
/// use plugin_api::prelude::*;
///
/// let mut rng = GameRng::new(7); // in a game, the host gives you one
/// let die = rng.random_range(1..=6);
/// let heads = rng.random_bool(0.5);
/// let way = *Direction::ALL.choose(&mut rng).unwrap();
/// assert!((1..=6).contains(&die));
/// # let _ = (heads, way);
/// ```
#[derive(Debug)]
pub struct GameRng(ChaCha8Rng);

impl GameRng {
    /// A generator for a unit test or a simulation of your own. Equal seeds give equal numbers.
    pub fn new(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self::from_seed(key)
    }

    /// A uniformly random number in `0..bound`, the same in every version of `rand`.
    ///
    /// # Panics
    ///
    /// If `bound` is 0.
    #[inline]
    #[track_caller]
    pub fn below(&mut self, bound: u32) -> u32 {
        assert!(bound > 0, "below(0) has no number to choose from");
        loop {
            let wide = u64::from(self.0.next_u32()) * u64::from(bound);
            let low = wide as u32;
            // Drawing again for the lowest 2^32 mod bound values makes all results equally likely.
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (wide >> 32) as u32;
            }
        }
    }
}

impl SeedableRng for GameRng {
    type Seed = [u8; 32];

    fn from_seed(seed: [u8; 32]) -> Self {
        Self(ChaCha8Rng::from_seed(seed))
    }
}

impl TryRng for GameRng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}
