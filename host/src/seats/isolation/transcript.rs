//! What is kept of one plugin's output in one game: the start and the end.

use crate::seats::Printed;
use crate::text;
use std::collections::VecDeque;

/// The step and the [piece](Printed::by) that something was printed for.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub step: u32,
    pub by: Option<u32>,
}

pub struct Transcript {
    /// How much of the start is still to be kept, and how much of the end will be.
    start_room: usize,
    end_room: usize,
    /// What was printed since the start was full.
    end: VecDeque<(Origin, Vec<u8>)>,
    end_bytes: usize,
    dropped: usize,
    /// Whether `dropped` is only what was counted before the child's own limit.
    has_overflowed: bool,
}

impl Transcript {
    pub fn new(cap: usize) -> Self {
        Self {
            start_room: cap / 2,
            end_room: cap / 2,
            end: VecDeque::new(),
            end_bytes: 0,
            dropped: 0,
            has_overflowed: false,
        }
    }

    /// Returns the part that belongs to the start, and so can be shown at once.
    pub fn add(&mut self, origin: Origin, bytes: &[u8]) -> Option<Printed> {
        let (start, rest) = bytes.split_at(bytes.len().min(self.start_room));
        self.start_room -= start.len();
        if !rest.is_empty() {
            self.end.push_back((origin, rest.into()));
            self.end_bytes += rest.len();
        }
        while self.end_bytes > self.end_room
            && let Some((_, oldest)) = self.end.front_mut()
        {
            let cut = oldest.len().min(self.end_bytes - self.end_room);
            oldest.drain(..cut);
            (self.end_bytes, self.dropped) = (self.end_bytes - cut, self.dropped + cut);
            if oldest.is_empty() {
                self.end.pop_front();
            }
        }
        (!start.is_empty()).then(|| printed(origin, start))
    }

    /// For a child that printed more than it could pass on: its last words are the only true end.
    pub fn end_with(&mut self, origin: Origin, last_words: &str) {
        self.dropped += std::mem::take(&mut self.end_bytes);
        self.end.clear();
        self.has_overflowed = true;
        self.add(origin, last_words.as_bytes());
    }

    pub fn has_dropped(&self) -> bool {
        self.dropped > 0 || self.has_overflowed
    }

    /// The end, after a line on what was dropped.
    pub fn take_end(&mut self) -> Vec<Printed> {
        let about = if self.has_overflowed {
            "more than "
        } else {
            ""
        };
        let gap =
            self.end
                .front()
                .filter(|_| self.has_dropped())
                .map(|&(Origin { step, by }, _)| Printed {
                    step,
                    by,
                    text: format!(
                        "\n({about}{}{}",
                        text::count(self.dropped, "byte"),
                        Printed::GAP
                    ),
                });
        self.end_bytes = 0;
        gap.into_iter()
            .chain(
                self.end
                    .drain(..)
                    .map(|(origin, bytes)| printed(origin, &bytes)),
            )
            .collect()
    }
}

fn printed(Origin { step, by }: Origin, bytes: &[u8]) -> Printed {
    let text = text::harmless(&String::from_utf8_lossy(bytes)).into_owned();
    Printed { step, by, text }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(cap: usize, steps: &[&str]) -> Vec<(u32, String)> {
        let mut transcript = Transcript::new(cap);
        let start = (1..).zip(steps).filter_map(|(step, words)| {
            transcript.add(Origin { step, by: None }, words.as_bytes())
        });
        let start = Vec::from_iter(start);
        start
            .into_iter()
            .chain(transcript.take_end())
            .map(|one| (one.step, one.text))
            .collect()
    }

    #[test]
    fn the_steps_that_lost_output_can_be_told_from_what_was_kept() {
        let dropped = |kept: &[(u32, String)], truncated| {
            let printed = kept.iter().cloned().map(|(step, text)| Printed {
                step,
                by: None,
                text,
            });
            crate::seats::Conduct {
                printed: printed.collect(),
                truncated,
                ..Default::default()
            }
            .dropped()
        };
        let cut = kept(8, &["abc", "def", "ghi", "jkl", "mno", "pqr"]);
        assert_eq!(dropped(&cut, true), Some([2, 5]));
        assert_eq!(dropped(&cut, false), None);
        // An early record holds only the start.
        assert_eq!(dropped(&cut[..2], true), Some([2, u32::MAX]));
    }

    #[test]
    fn the_middle_is_dropped_only_when_the_whole_does_not_fit() {
        let text = |cap| {
            String::from_iter(
                kept(cap, &["abc", "def", "ghi", "jkl"])
                    .into_iter()
                    .map(|one| one.1),
            )
        };
        assert_eq!(text(12), "abcdefghijkl");
        assert_eq!(text(8), "abcd\n(4 bytes dropped here)\nijkl");
        assert_eq!(text(0), "");
        assert_eq!(
            kept(4, &["abc", "def", "ghi"]).last(),
            Some(&(3, "hi".into()))
        );
    }
}
