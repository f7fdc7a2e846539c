//! Each line as a name in a download and as a deadline, and all of them as Gradescope's metadata.
#![no_main]

use matchbox::inside::{Listing, Time, as_username, names, systems};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let names = Vec::from_iter(text.lines().take(8).chain([systems::METADATA]));
    for names in [&names[..], &names[..names.len() - 1]] {
        let read = systems::read(&Listing {
            names,
            text: &|_| Ok(text.into()),
        });
        for tag in read.into_iter().flatten().flatten() {
            let _ = Time::deadline(names[0]).map(|due| tag.attempt.map(|time| due.is_before(time)));
            names::parse(&tag.original, None);
            tag.uploader.identity();
            for name in tag.uploader.system().team_names(&tag.uploader) {
                let user = as_username(name);
                assert!(!user.contains(['/', '\\']) && !user.starts_with('.'));
            }
        }
    }
});
