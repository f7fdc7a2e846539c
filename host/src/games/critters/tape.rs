//! Every direction and choice made in a world, in order, at two bits each.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tape {
    bytes: Vec<u8>,
    len: usize,
}

impl Tape {
    /// `None` unless `bytes` holds exactly `len` answers.
    pub fn from_bytes(bytes: Vec<u8>, len: usize) -> Option<Self> {
        (bytes.len() == len.div_ceil(4)).then_some(Self { bytes, len })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn answers(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn push(&mut self, value: u8) {
        if self.len.is_multiple_of(4) {
            self.bytes.push(0);
        }
        self.bytes[self.len / 4] |= value << (self.len % 4 * 2);
        self.len += 1;
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Option<u8> {
        (index < self.len).then(|| self.bytes[index / 4] >> (index % 4 * 2) & 3)
    }
}
