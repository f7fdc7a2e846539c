//! The macros that make a crate of a game's file.

/// Hands a game and its built-in players to the host. Write it once, at the end of the game's file.
///
/// ```text
/// export_game! { game: ConnectFour, house: Random }
/// ```
///
/// `house` names a type that implements [`Default`] and [`Player`](crate::game::Player). So may
/// `medium` and `hard`, but students can then read and export those. Keep strong players in
/// `house-mediumPlayer.rs` and `house-hardPlayer.rs` instead.
#[macro_export]
macro_rules! export_game {
    (game: $game:ident, house: $house:ty $(, medium: $medium:ty)? $(, hard: $hard:ty)? $(,)?) => {
        // An alias, since the compiler would call the type by the name of a re-export.
        #[doc(hidden)]
        pub type MatchboxGame = $game;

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
