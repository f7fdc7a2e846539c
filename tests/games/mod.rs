//! Each game's rules, records and replays.

mod critters;
mod critters_rules;
mod every_game;
mod fire_rules;
pub mod own_game;
mod own_game_faults;
mod own_game_opponents;
mod own_game_proof;
mod own_game_results;
pub mod records;
pub mod replay_page;
mod settings;
mod terminal;
