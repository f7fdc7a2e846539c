//! The languages that a student may write in. All that is known of one lies in its own folder.

pub mod rust;
