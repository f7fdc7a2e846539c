//! Each game's rules, records and replays.

mod critters;
mod critters_rules;
mod every_game;
mod fire_rules;
pub mod own_game;
mod own_game_faults;
pub mod records;
pub mod replay_page;
mod settings;
mod terminal;
