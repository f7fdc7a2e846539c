//! The macros that make a crate of a game's file, and a referee of that crate.

/// Hands a game and its built-in players to the host. Write it once, at the end of the game's file.
///
/// ```text
/// export_game! { game: ConnectFour, house: Random, medium: Careful, hard: Searcher }
/// ```
///
/// `medium` and `hard` are `house-medium` and `house-hard`, and may be left out. Each names a type
/// that implements [`Default`] and [`Player`](crate::game::Player).
#[macro_export]
macro_rules! export_game {
    (game: $game:ident, house: $house:ty $(, medium: $medium:ty)? $(, hard: $hard:ty)? $(,)?) => {
        #[doc(hidden)]
        pub use self::$game as MatchboxGame;

        impl $crate::abi::Houses for $game {
            const TYPE: &'static str = ::core::stringify!($game);
            const HOUSES: &'static [$crate::abi::Maker] = &[
                $crate::abi::Maker::player::<$game, $house>().of_house(0),
                $($crate::abi::Maker::player::<$game, $medium>().of_house(1),)?
                $($crate::abi::Maker::player::<$game, $hard>().of_house(2),)?
            ];
        }
    };
}

/// The whole root of the crate that players import.
#[doc(hidden)]
#[macro_export]
macro_rules! game_crate {
    ($name:literal, $path:literal) => {
        // Students could hold a value of such a type, but not name it.
        #[deny(private_interfaces)]
        #[path = $path]
        mod rules;
        pub use rules::*;

        impl $crate::abi::Labelled for MatchboxGame {
            const LABEL: &'static str = ::core::concat!(
                "\u{1}matchbox-game\u{1}",
                $name,
                "\u{1}",
                ::core::include_str!($path),
                "\u{1}matchbox-end\u{1}"
            );
        }
    };
}

/// The whole source of the library that the host loads to referee.
#[doc(hidden)]
#[macro_export]
macro_rules! export_referee {
    ($game:ty) => {
        #[unsafe(no_mangle)]
        static MATCHBOX_PLUGIN: $crate::abi::Header =
            $crate::abi::header::<$crate::abi::Referee<$game>>();
    };
}
