//! Tables saved as workbooks. Each sample in `tests/data/workbooks` was written by a spreadsheet library.

use crate::support::{Class, assert_has, root};
use matchbox::inside::{Clues, Marks, Reading, Roster, Wanted};
use std::path::PathBuf;

fn sample(name: &str) -> PathBuf {
    root().join("tests/data/workbooks").join(name)
}

fn shares(name: &str) -> Result<Vec<Option<f64>>, String> {
    let table = Roster::read(&sample(name), &Reading::default(), &Clues::default());
    let marks = table
        .and_then(|table| Marks::of(table, &Wanted::default()))
        .map_err(|error| error.to_string())?;
    Ok(Vec::from_iter(["ann", "0412345"].map(|user| {
        marks.share(&marks.columns[0], marks.roster.with_login(user)[0])
    })))
}

#[test]
fn each_format_gives_the_same_marks() {
    for name in ["marks.xlsx", "marks.xls", "marks.ods", "percent.xlsx"] {
        assert_eq!(shares(name), Ok(vec![Some(0.9), Some(0.75)]), "{name}");
    }
}

#[test]
fn what_a_workbook_leaves_unclear_is_asked() {
    assert_has(&shares("percent.xls").unwrap_err(), "could be percentages");
    assert_has(
        &shares("two-sections.xlsx").unwrap_err(),
        "the sheets \"A\" and \"B\"",
    );
    assert_has(
        &shares("stray-cell.xlsx").unwrap_err(),
        "more than 50000 rows",
    );
}

#[test]
fn a_workbooks_upload_is_csv() {
    let class = Class::new();
    class.enrol("ann", "beavis").enrol("bo", "beavis");
    class.write("export.xlsx", std::fs::read(sample("marks.xlsx")).unwrap());
    class.run("compete --steps 2 --rounds 1 --no-site").ok();
    class
        .run("grade --weights correctness=1 --gradebook export.xlsx --column Report")
        .ok();
    assert_eq!(
        class.read("grades/upload.csv"),
        "Username,Report/10\nann,10.00\n"
    );
}
