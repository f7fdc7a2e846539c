//! Any bytes as a roster, a gradebook and a table of marks.
#![no_main]

use matchbox::inside::{
    Clues, Column, Gradebook, Marks, Reading, Roster, Student, Uploader, Wanted,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let student = Student {
        user: "avey".into(),
        uploader: Some(Uploader::new("moodle", "11", "Ada Vey")),
        ..Student::default()
    };
    let mut clues = Clues::default();
    student.add_to(&mut clues);
    let read = || Roster::parse("f.csv".as_ref(), bytes, &Reading::default(), &clues);
    let Ok(table) = read() else { return };
    if let Ok(column) = Column::find(&table, Some("Forest fire"), true) {
        let filled = Gradebook { table, column }.fill(&[(student, Some(7.5))], 10.0, &[]);
        assert_eq!(filled.upload.is_some(), filled.filled == 1);
    }
    if let Ok(marks) = Marks::of(read().unwrap(), &Wanted::default()) {
        for column in &marks.columns {
            let mut shares =
                (0..marks.roster.people.len()).filter_map(|at| marks.share(column, at));
            assert!(column.out_of > 0.0 && shares.all(|share| (0.0..=2.0).contains(&share)));
        }
    }
});
