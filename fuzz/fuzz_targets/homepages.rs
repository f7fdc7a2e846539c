//! Any bytes as a homepage, and as every file that it uses.
#![no_main]

use matchbox::inside::{Target, decode, links, sanitise};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let html = decode(bytes);
    for link in links(&html) {
        if let Target::Local(path) = link.target {
            assert!(path.split('/').all(|part| !matches!(part, "" | "." | "..")));
        }
    }
    let page = sanitise(&html, &|_| Some(bytes.to_vec()), 8000, None);
    let page = page.html.to_lowercase();
    for tag in ["<script", "<iframe", "<object", "<link", "<base", "<svg"] {
        assert!(!page.contains(tag));
    }
});
