//! Packs numbers into [`DIGITS`], with an adaptive range coder. `assets/unpacker.js` mirrors it.
//!
//! Each number is given with a context, and costs the less the more often it has come in that context.

use crate::game::page::DIGITS;

const BASE: u64 = DIGITS.len() as u64;
/// The range is kept between these, so that it times a chance is exact in a script's numbers.
const NARROWEST: u64 = BASE.pow(5);
const WIDEST: u64 = BASE.pow(6);
const SLOT_BITS: u32 = 18;
/// About how many of the latest bits a chance follows.
const MEMORY: u8 = 120;

pub struct Packer {
    digits: Vec<u8>,
    low: u64,
    range: u64,
    /// The chance of a 0 out of 65,536, and how many bits it rests on. Contexts that share a slot
    /// only pack less well.
    slots: Vec<(u16, u8)>,
}

impl Packer {
    pub fn new() -> Self {
        Self {
            digits: Vec::new(),
            low: 0,
            range: WIDEST,
            slots: vec![(1 << 15, 0); 1 << SLOT_BITS],
        }
    }

    /// Spells one more than `number` as its length in unary, and then its bits after the first.
    pub fn put(&mut self, context: &[usize], number: usize) {
        let number = number as u64 + 1;
        let length = number.ilog2();
        let unary = (0..=length).map(|place| place < length);
        let bits = (0..length).rev().map(|place| number >> place & 1 == 1);
        let mut path = context.iter().fold(0, |path, &part| mix(path, part as u32));
        for bit in unary.chain(bits) {
            self.put_bit((path >> (32 - SLOT_BITS)) as usize, bit);
            path = mix(path, bit.into());
        }
    }

    fn put_bit(&mut self, slot: usize, bit: bool) {
        let (chance, seen) = &mut self.slots[slot];
        let bound = (self.range * u64::from(*chance)) >> 16;
        let pace = u16::from(*seen) + 2;
        *seen = MEMORY.min(*seen + 1);
        if bit {
            (self.low, self.range) = (self.low + bound, self.range - bound);
            *chance -= *chance / pace;
        } else {
            self.range = bound;
            *chance += (u16::MAX - *chance) / pace;
        }
        if self.low >= WIDEST {
            self.low -= WIDEST;
            for digit in self.digits.iter_mut().rev() {
                *digit = (*digit + 1) % BASE as u8;
                if *digit > 0 {
                    break;
                }
            }
        }
        while self.range < NARROWEST {
            self.shift();
            self.range *= BASE;
        }
    }

    fn shift(&mut self) {
        self.digits.push((self.low / NARROWEST) as u8);
        self.low = self.low % NARROWEST * BASE;
    }

    /// How many digits it has written so far.
    pub fn size(&self) -> usize {
        self.digits.len()
    }

    pub fn finish(mut self) -> String {
        (0..WIDEST.ilog(BASE)).for_each(|_| self.shift());
        let digit = |&digit: &u8| char::from(DIGITS[usize::from(digit)]);
        self.digits.iter().map(digit).collect()
    }
}

fn mix(path: u32, part: u32) -> u32 {
    (path.rotate_left(13) ^ part)
        .wrapping_add(1)
        .wrapping_mul(0x9e37_79b1)
}
