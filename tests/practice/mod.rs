//! A student's commands.

mod check;
mod compare_and_build;
mod play;
mod starter;
mod workbench;
