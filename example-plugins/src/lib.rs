//! The text of the example plugins, which `host audit` compares students' strategies with.

/// Each example's file, and its text.
pub const FILES: [(&str, &str); 5] = [
    ("beavisOffense.rs", include_str!("../beavisOffense.rs")),
    ("beavisDefense.rs", include_str!("../beavisDefense.rs")),
    (
        "lookaheadOffense.rs",
        include_str!("../lookaheadOffense.rs"),
    ),
    (
        "lookaheadDefense.rs",
        include_str!("../lookaheadDefense.rs"),
    ),
    ("beavisWolf.rs", include_str!("../beavisWolf.rs")),
];
