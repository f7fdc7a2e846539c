//! `host import`.

mod archives;
mod course_systems;
mod downloads;
mod helpers;
mod ledger;
mod owners;
mod teams;
mod workbooks;
