//! What earlier releases printed and stored.

mod first_release;
mod stored_courses;
