//! A course's own game for players in other languages: its views as Python's `marshal` spells them, and imagined games
//! to try moves in. Python's `own_game.py` and Java's `OwnGame.java` are the other side.

use plugin_api::abi::referee::{decode, encode};
use plugin_api::game::serde::ser::{self, Serialize};
use plugin_api::game::{Game, GameRng, Side};
use std::cell::RefCell;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local! {
    static ANSWER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// The answer lasts until the next call. It is null if the game panicked.
///
/// # Safety
///
/// `game` is 0, or one that was imagined and has not been dropped.
pub unsafe fn call<G: Game>(
    operation: u32,
    game: usize,
    number: usize,
    given: &[u8],
    length: &mut usize,
) -> *const u8 {
    let mut out = Marshal::default();
    // SAFETY: the caller's promise.
    let work = || unsafe { answer::<G>(operation, game as *mut _, number, given, &mut out) };
    if !matches!(catch_unwind(AssertUnwindSafe(work)), Ok(Some(()))) {
        return std::ptr::null();
    }
    *length = out.bytes.len();
    ANSWER.set(out.bytes);
    ANSWER.with_borrow(|answer| answer.as_ptr())
}

unsafe fn answer<G: Game>(
    operation: u32,
    address: *mut (G, GameRng),
    number: usize,
    given: &[u8],
    out: &mut Marshal,
) -> Option<()> {
    let texts = |moves: Vec<G::Move>| Vec::from_iter(moves.iter().map(|one| format!("{one:?}")));
    let moves = |game: &G| {
        game.turn()
            .map_or(Vec::new(), |side| G::moves(&game.view(side)))
    };
    // SAFETY: the caller's promise.
    match (operation, unsafe { address.as_mut() }) {
        (0, _) => {
            let view = decode(given)?;
            (&view, texts(G::moves(&view))).serialize(out)
        }
        (1, _) => {
            let mut rng = GameRng::new(number as u64);
            let game = G::imagine(&decode(given)?, &mut rng);
            game.map_or(0, |game| Box::into_raw(Box::new((game, rng))) as usize)
                .serialize(out)
        }
        (2, Some((game, _))) => {
            let [first, second] = game.score();
            (game.turn().map(|side| side as u8), (first, second)).serialize(out)
        }
        (3, Some((game, _))) => {
            let mut packed = Vec::new();
            encode(&game.view(*Side::BOTH.get(number)?), &mut packed);
            ser::Serializer::serialize_bytes(out, &packed)
        }
        (4, Some((game, _))) => texts(moves(game)).serialize(out),
        (5, Some((game, rng))) => {
            game.play(moves(game).swap_remove(number), rng);
            ().serialize(out)
        }
        (6, Some(_)) => {
            // SAFETY: the caller's promise.
            drop(unsafe { Box::from_raw(address) });
            ().serialize(out)
        }
        _ => return None,
    }
    .ok()
}

/// A struct and a map become a dict, a `Vec` a list, a tuple and an array a tuple, and a variant its name, or a dict from
/// that to what it holds.
#[derive(Default)]
struct Marshal {
    bytes: Vec<u8>,
    /// A key can hold no list or dict, so there each is a tuple.
    is_key: bool,
}

/// A list, a tuple or a dict that is being written.
struct Nest<'a> {
    out: &'a mut Marshal,
    /// Where its length goes. A dict has an end instead.
    start: Option<usize>,
    count: u32,
    /// Whether it is what a variant holds.
    is_variant: bool,
}

#[derive(Debug)]
struct Refused;

type Done = Result<(), Refused>;

impl Marshal {
    fn put(&mut self, tag: u8, bytes: &[u8]) -> Done {
        self.bytes.push(tag);
        self.bytes.extend(bytes);
        Ok(())
    }

    fn counted(&mut self, tag: u8, bytes: &[u8]) -> Done {
        self.put(tag, &(bytes.len() as u32).to_le_bytes())?;
        self.bytes.extend(bytes);
        Ok(())
    }

    /// A large one is in digits of 15 bits, whose count has its sign.
    fn whole(&mut self, sign: i32, mut size: u128) -> Done {
        if let Ok(small) = i32::try_from(size) {
            return self.put(b'i', &(sign * small).to_le_bytes());
        }
        let digits = (128 - size.leading_zeros()).div_ceil(15) as i32;
        self.put(b'l', &(sign * digits).to_le_bytes())?;
        while size > 0 {
            self.bytes.extend((size as u16 & 0x7fff).to_le_bytes());
            size >>= 15;
        }
        Ok(())
    }

    fn nest(&mut self, tag: u8) -> Result<Nest<'_>, Refused> {
        let tag = if self.is_key { b'(' } else { tag };
        let start = (tag != b'{').then_some(self.bytes.len() + 1);
        self.put(tag, start.map_or(&[], |_| &[0; 4]))?;
        Ok(Nest {
            out: self,
            start,
            count: 0,
            is_variant: false,
        })
    }

    fn variant(&mut self, name: &str, tag: u8) -> Result<Nest<'_>, Refused> {
        self.open_variant(name)?;
        Ok(Nest {
            is_variant: true,
            ..self.nest(tag)?
        })
    }

    fn open_variant(&mut self, name: &str) -> Done {
        match self.is_key {
            true => self.put(b'(', &2u32.to_le_bytes()),
            false => self.put(b'{', &[]),
        }?;
        self.counted(b'u', name.as_bytes())
    }

    fn close_variant(&mut self) -> Done {
        self.bytes.extend((!self.is_key).then_some(b'0'));
        Ok(())
    }
}

impl Nest<'_> {
    fn item(&mut self, value: &(impl Serialize + ?Sized)) -> Done {
        self.count += 1;
        value.serialize(&mut *self.out)
    }

    fn close(self) -> Done {
        match self.start {
            Some(start) => self.out.bytes[start..][..4].copy_from_slice(&self.count.to_le_bytes()),
            None => self.out.bytes.push(b'0'),
        }
        if self.is_variant {
            self.out.close_variant()
        } else {
            Ok(())
        }
    }
}

macro_rules! plain {
    ($out:ident: $($method:ident($($name:tt: $kind:ty),*) => $body:expr;)*) => {
        $(fn $method(self, $($name: $kind),*) -> Done {
            let $out = self;
            $body
        })*
    };
}

macro_rules! nested {
    ($lifetime:lifetime, $out:ident: $($method:ident($($name:tt: $kind:ty),*) => $body:expr;)*) => {
        $(fn $method(self, $($name: $kind),*) -> Result<Nest<$lifetime>, Refused> {
            let $out = self;
            $body
        })*
    };
}

type Name = &'static str;

impl<'a> ser::Serializer for &'a mut Marshal {
    type Ok = ();
    type Error = Refused;
    type SerializeSeq = Nest<'a>;
    type SerializeTuple = Nest<'a>;
    type SerializeTupleStruct = Nest<'a>;
    type SerializeTupleVariant = Nest<'a>;
    type SerializeMap = Nest<'a>;
    type SerializeStruct = Nest<'a>;
    type SerializeStructVariant = Nest<'a>;

    plain! { out:
        serialize_bool(value: bool) => out.put(if value { b'T' } else { b'F' }, &[]);
        serialize_i8(value: i8) => out.serialize_i128(value.into());
        serialize_i16(value: i16) => out.serialize_i128(value.into());
        serialize_i32(value: i32) => out.serialize_i128(value.into());
        serialize_i64(value: i64) => out.serialize_i128(value.into());
        serialize_i128(value: i128) => out.whole(value.signum() as i32, value.unsigned_abs());
        serialize_u8(value: u8) => out.whole(1, value.into());
        serialize_u16(value: u16) => out.whole(1, value.into());
        serialize_u32(value: u32) => out.whole(1, value.into());
        serialize_u64(value: u64) => out.whole(1, value.into());
        serialize_u128(value: u128) => out.whole(1, value);
        serialize_f32(value: f32) => out.serialize_f64(value.into());
        serialize_f64(value: f64) => out.put(b'g', &value.to_le_bytes());
        serialize_char(value: char) => out.serialize_str(&value.to_string());
        serialize_str(value: &str) => out.counted(b'u', value.as_bytes());
        serialize_bytes(value: &[u8]) => out.counted(b's', value);
        serialize_none() => out.put(b'N', &[]);
        serialize_unit() => out.serialize_none();
        serialize_unit_struct(_: Name) => out.serialize_none();
        serialize_unit_variant(_: Name, _: u32, name: Name) => out.serialize_str(name);
    }

    nested! { 'a, out:
        serialize_seq(_: Option<usize>) => out.nest(b'[');
        serialize_tuple(_: usize) => out.nest(b'(');
        serialize_tuple_struct(_: Name, _: usize) => out.nest(b'(');
        serialize_map(_: Option<usize>) => out.nest(b'{');
        serialize_struct(_: Name, _: usize) => out.nest(b'{');
        serialize_tuple_variant(_: Name, _: u32, name: Name, _: usize) => out.variant(name, b'(');
        serialize_struct_variant(_: Name, _: u32, name: Name, _: usize) => out.variant(name, b'{');
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        name: Name,
        value: &T,
    ) -> Done {
        self.open_variant(name)?;
        value.serialize(&mut *self)?;
        self.close_variant()
    }
}

macro_rules! nests {
    ($($kind:ident::$method:ident($($name:ident)?),)*) => {
        $(impl ser::$kind for Nest<'_> {
            type Ok = ();
            type Error = Refused;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> Done {
                $(self.item($name)?;)?
                self.item(value)
            }

            fn end(self) -> Done {
                self.close()
            }
        })*
    };
}

nests! {
    SerializeSeq::serialize_element(),
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(name),
    SerializeStructVariant::serialize_field(name),
}

impl ser::SerializeMap for Nest<'_> {
    type Ok = ();
    type Error = Refused;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
        let was_key = std::mem::replace(&mut self.out.is_key, true);
        self.item(key)?;
        self.out.is_key = was_key;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.item(value)
    }

    fn end(self) -> Done {
        self.close()
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the View refused to be sent")
    }
}

impl std::error::Error for Refused {}

impl ser::Error for Refused {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}
