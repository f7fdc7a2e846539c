//! Each line as a name in a download and as a deadline, and all of them as Gradescope's metadata.
#![no_main]

use matchbox::classroom::identity::as_username;
use matchbox::classroom::systems::{self, Context, Due, Sender, Uploader};
use matchbox::plugins::names;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut senders = Vec::new();
    let mut own_files = std::collections::BTreeMap::new();
    for name in text.lines().take(8) {
        let stamp = systems::stamp(name).unwrap_or(systems::Stamp {
            uploader: Uploader::plain(name.trim_end_matches(':')),
            ..Default::default()
        });
        let _ = Due::parse(name).map(|due| due.is_before(&stamp.attempt));
        names::parse(&stamp.original, None);
        own_files.insert(name.to_owned(), text.to_owned());
        senders.push(Sender {
            uploader: stamp.uploader,
            files: vec![stamp.original],
            attempts: [stamp.attempt].into(),
            ..Sender::default()
        });
    }
    own_files.insert("submission_metadata.yml".into(), text.into());
    let is_listed = |uploader: &Uploader| uploader.key().len() == 4;
    let context = Context { folder: "", own_files: &own_files, is_listed: &is_listed };
    for system in systems::ALL {
        let _ = system.complete(&mut senders, &context);
    }
    for Sender { uploader, .. } in senders {
        uploader.identity();
        for name in uploader.system().team_names(&uploader) {
            let user = as_username(name);
            assert!(!user.contains(['/', '\\']) && !user.starts_with('.'));
        }
    }
});
