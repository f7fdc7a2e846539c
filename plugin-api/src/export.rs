//! The macro that turns a source file into a plugin.

/// Hands your types to the host. Write it once, at the end of your file.
///
/// The keys are `offense`, `defense`, `bird`, `frog`, `mouse`, `turtle` and `wolf`, and `player` in a
/// course's own game. Each names a type that implements [`Default`] and the role's trait.
///
/// ```
/// # #![forbid(unsafe_code)]
/// use plugin_api::prelude::*;
///
/// #[derive(Default)]
/// struct Idle;
///
/// impl Offense for Idle {
///     fn next_move(&mut self, _: &Board, _: &mut GameRng) -> Option<PyroMove> {
///         None
///     }
/// }
///
/// impl Defense for Idle {
///     fn next_move(&mut self, _: Fighter, _: &Board, _: &mut GameRng) -> Option<FighterMove> {
///         None
///     }
/// }
///
/// export! { offense: Idle, defense: Idle }
/// ```
///
/// Any other key is a compile error:
///
/// ```compile_fail
/// # use plugin_api::prelude::*;
/// # #[derive(Default)] struct Idle;
/// # impl Offense for Idle {
/// #     fn next_move(&mut self, _: &Board, _: &mut GameRng) -> Option<PyroMove> { None }
/// # }
/// export! { attack: Idle }
/// ```
#[macro_export]
macro_rules! export {
    ($($key:ident : $strategy:ty),+ $(,)?) => {
        const _: () = {
            enum MatchboxExports {}

            impl $crate::abi::Exports for MatchboxExports {
                const LABEL: &'static str = ::core::concat!(
                    "\u{1}matchbox-plugin\u{1}1\u{1}",
                    ::core::module_path!(),
                    "\u{1}",
                    $(::core::stringify!($key), ",",)+
                    "\u{1}"
                );
                const MAKERS: &'static [$crate::abi::Maker] =
                    &[$($crate::__maker!($key, $strategy)),+];
            }

            #[unsafe(no_mangle)]
            static MATCHBOX_HEADER: $crate::abi::Header = $crate::abi::header::<MatchboxExports>();
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __maker {
    (offense, $t:ty) => {
        $crate::abi::Maker::offense::<$t>()
    };
    (defense, $t:ty) => {
        $crate::abi::Maker::defense::<$t>()
    };
    (bird, $t:ty) => {
        $crate::abi::Maker::critter::<$t>($crate::Kind::Bird)
    };
    (frog, $t:ty) => {
        $crate::abi::Maker::critter::<$t>($crate::Kind::Frog)
    };
    (mouse, $t:ty) => {
        $crate::abi::Maker::critter::<$t>($crate::Kind::Mouse)
    };
    (turtle, $t:ty) => {
        $crate::abi::Maker::critter::<$t>($crate::Kind::Turtle)
    };
    (wolf, $t:ty) => {
        $crate::abi::Maker::critter::<$t>($crate::Kind::Wolf)
    };
    (player, $t:ty) => {
        $crate::abi::Maker::player::<_, $t>()
    };
    ($other:ident, $t:ty) => {
        ::core::compile_error!(::core::concat!(
            "`",
            ::core::stringify!($other),
            "` is not a role. Use offense, defense, bird, frog, mouse, turtle, wolf or player."
        ))
    };
}
