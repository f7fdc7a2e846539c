//! Each line as a name in a download and as a deadline, and all of them as Gradescope's metadata.
#![no_main]

use matchbox::inside::as_username;
use matchbox::inside::{systems, Listing, Time};
use matchbox::inside::names;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let names = Vec::from_iter(text.lines().take(8).chain([systems::METADATA]));
    for names in [&names[..], &names[..names.len() - 1]] {
        let read = systems::read(&Listing { names, text: &|_| Ok(text.into()) });
        for stamp in read.into_iter().flatten().flatten() {
            let _ = Time::deadline(names[0]).map(|due| stamp.attempt.map(|time| due.is_before(time)));
            names::parse(&stamp.original, None);
            stamp.uploader.identity();
            for name in stamp.uploader.system().team_names(&stamp.uploader) {
                let user = as_username(name);
                assert!(!user.contains(['/', '\\']) && !user.starts_with('.'));
            }
        }
    }
});
