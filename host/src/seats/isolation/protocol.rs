//! What the host and a child say to each other, whichever way the bytes travel.

use crate::seats::{Params, Role};
use crate::system::{MAX_REPLY_BYTES, REQUEST_BYTES};
use plugin_api::abi::{Answer, Ask, Failure, Question};
use plugin_api::{Fighter, Piece};
use std::time::Duration;

/// A call that is shorter than this costs little more than the trip to it.
pub const QUICK: Duration = Duration::from_micros(200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    /// `entropy` is all the randomness that the system will give the plugin. Any [`Params`] are attached.
    Load {
        entropy: [u8; 32],
        check_layout: bool,
        is_watched: bool,
        clock_ignores_load: bool,
    },
    Create {
        role: Role,
        seed: [u8; 32],
        move_time: Option<Duration>,
        game_time: Option<Duration>,
    },
    Ask {
        instance: u32,
        question: Question,
    },
    /// To a resident, before `Load`: the next piece of its file is attached.
    Piece,
    /// To a resident whose game is over. It answers 1 if it is fit to play another.
    Leave,
}

/// Every part of it is the child's claim.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    /// By the child's own clock.
    pub took: Duration,
    pub response: Response,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Response {
    Done(Answer),
    Failed(Failure),
    /// The system's reason.
    NotOpened(String),
    /// How its interface differs.
    Incompatible(String),
}

impl Request {
    pub fn encode(&self) -> [u8; REQUEST_BYTES] {
        let mut bytes = [0; REQUEST_BYTES];
        let mut rest = &mut bytes[..];
        let mut put = |field: &[u8]| {
            rest.split_off_mut(..field.len())
                .expect("every request fits")
                .copy_from_slice(field)
        };
        match self {
            Self::Load {
                entropy,
                check_layout,
                is_watched,
                clock_ignores_load,
            } => {
                put(&[0, u8::from(*check_layout)]);
                put(entropy);
                put(&[u8::from(*is_watched), u8::from(*clock_ignores_load)]);
            }
            Self::Create {
                role,
                seed,
                move_time,
                game_time,
            } => {
                put(&[1, *role as u8]);
                put(seed);
                for limit in [move_time, game_time] {
                    put(&limit.map_or(u64::MAX, nanos).to_le_bytes());
                }
            }
            Self::Ask { instance, question } => {
                put(&[2, 0]);
                [*instance, question.operation, question.detail]
                    .iter()
                    .for_each(|number| put(&number.to_le_bytes()));
                question
                    .words
                    .iter()
                    .for_each(|word| put(&word.to_le_bytes()));
            }
            Self::Piece => put(&[3]),
            Self::Leave => put(&[4]),
        }
        bytes
    }

    #[inline]
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut fields = Fields(bytes);
        Some(match fields.take()? {
            [0, check_layout] => Self::Load {
                entropy: fields.take()?,
                check_layout: check_layout != 0,
                is_watched: fields.take()? != [0],
                clock_ignores_load: fields.take()? != [0],
            },
            [1, role] => Self::Create {
                role: *Role::ALL.get(usize::from(role))?,
                seed: fields.take()?,
                move_time: limit(fields.u64()?),
                game_time: limit(fields.u64()?),
            },
            [2, _] => {
                let instance = fields.u32()?;
                let mut question = Question {
                    operation: fields.u32()?,
                    detail: fields.u32()?,
                    words: [0; 6],
                };
                for word in &mut question.words {
                    *word = fields.u64()?;
                }
                Self::Ask { instance, question }
            }
            [3, _] => Self::Piece,
            [4, _] => Self::Leave,
            _ => return None,
        })
    }
}

impl Reply {
    pub fn encode(&self, bytes: &mut Vec<u8>) {
        bytes.clear();
        bytes.extend(nanos(self.took).to_le_bytes());
        let (tag, text) = match &self.response {
            Response::Done(answer) => {
                bytes.push(1);
                return bytes.extend(
                    [
                        answer.value.to_le_bytes(),
                        answer.x.to_le_bytes(),
                        answer.y.to_le_bytes(),
                    ]
                    .as_flattened(),
                );
            }
            Response::Failed(Failure::Panicked(text)) => (2, text),
            Response::NotOpened(text) => (3, text),
            Response::Incompatible(text) => (4, text),
            Response::Failed(Failure::Illegal(text)) => (5, text),
        };
        bytes.push(tag);
        bytes.extend(text.as_bytes());
        bytes.truncate(MAX_REPLY_BYTES);
    }

    /// `None` for bytes that no honest child sends. Any text comes back harmless.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut fields = Fields(bytes);
        let took = Duration::from_nanos(fields.u64()?);
        let response = Response::decode(fields.0)?;
        Some(Self { took, response })
    }
}

impl Response {
    /// A tag, and then three numbers or a text.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut fields = Fields(bytes);
        let [tag] = fields.take()?;
        let text =
            |fields: Fields| crate::text::harmless(&String::from_utf8_lossy(fields.0)).into_owned();
        Some(match tag {
            1 if fields.0.len() == 12 => Response::Done(Answer {
                value: fields.u32()?,
                x: fields.u32()? as i32,
                y: fields.u32()? as i32,
            }),
            2 => Response::Failed(Failure::Panicked(text(fields))),
            3 => Response::NotOpened(text(fields)),
            4 => Response::Incompatible(text(fields)),
            5 => Response::Failed(Failure::Illegal(text(fields))),
            _ => return None,
        })
    }
}

fn nanos(time: Duration) -> u64 {
    u64::try_from(time.as_nanos()).unwrap_or(u64::MAX)
}

fn limit(nanos: u64) -> Option<Duration> {
    (nanos != u64::MAX).then(|| Duration::from_nanos(nanos))
}

/// A line of `name=value` for each.
pub fn encode_params(params: &Params) -> Vec<u8> {
    let lines = params
        .iter()
        .map(|(name, value)| format!("{name}={value}\n"));
    String::from_iter(lines).into_bytes()
}

pub fn decode_params(bytes: &[u8]) -> Params {
    let lines = str::from_utf8(bytes).unwrap_or_default().lines();
    let pairs = lines.filter_map(|line| line.split_once('='));
    pairs
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (field, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*field)
    }

    fn u32(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    fn u64(&mut self) -> Option<u64> {
        self.take().map(u64::from_le_bytes)
    }
}

/// The question that a child goes straight on to after this reply, which saves a third of all round
/// trips. After a longer call it waits to be asked, so that the kernel's count for that call holds
/// nothing of the next.
#[inline]
pub fn runs_on(ask: &Ask, answer: &Answer, took: Duration) -> Option<Ask> {
    follow_up(ask, answer).filter(|_| took < QUICK)
}

/// The question that is certain to be put to the same seat straight after this answer:
/// fighter 2's, after a legal move by fighter 1.
#[inline(always)]
pub fn follow_up(ask: &Ask, answer: &Answer) -> Option<Ask> {
    let Ask::Move(piece @ Piece::Fighter(Fighter::One), mut board) = *ask else {
        return None;
    };
    if let Some((x, y, flag)) = answer.as_move() {
        board.try_move(piece, x, y, flag).ok()?;
    }
    Some(Ask::Move(Piece::Fighter(Fighter::Two), board))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn arbitrary_bytes_are_refused_or_read_faithfully(
            took: [u8; 8],
            tag in 0..7u8,
            rest in prop_oneof![prop::collection::vec(any::<u8>(), 12), any::<Vec<u8>>()],
            cut in 0..120usize,
        ) {
            let mut bytes = [&took[..], &[tag], &rest].concat();
            bytes.truncate(cut);
            match Reply::decode(&bytes) {
                None => prop_assert!(bytes.len() < 9 || !(1..=5).contains(&tag) || (tag == 1 && bytes.len() != 21)),
                Some(Reply { response: Response::Failed(Failure::Panicked(text) | Failure::Illegal(text)) | Response::NotOpened(text) | Response::Incompatible(text), .. }) => {
                    prop_assert!(text.chars().all(|c| !c.is_control() || c == '\n' || c == '\t'));
                }
                Some(reply) => {
                    let mut again = Vec::new();
                    reply.encode(&mut again);
                    prop_assert_eq!(again, bytes);
                }
            }
        }

        #[test]
        fn requests_survive_the_trip(key: [u8; 32], words: [u64; 6], numbers: [u32; 3], nanos: Option<u32>) {
            let question = Question { operation: numbers[1], detail: numbers[2], words };
            let move_time = nanos.map(|nanos| Duration::from_nanos(nanos.into()));
            for request in [
                Request::Load { entropy: key, check_layout: nanos.is_some(), is_watched: key[0] > 127, clock_ignores_load: key[1] > 127 },
                Request::Create { role: Role::ALL[numbers[0] as usize % Role::ALL.len()], seed: key, move_time, game_time: move_time.map(|time| time * 2) },
                Request::Ask { instance: numbers[0], question },
                Request::Piece,
                Request::Leave,
            ] {
                prop_assert_eq!(Request::decode(&request.encode()), Some(request));
            }
        }
    }
}
