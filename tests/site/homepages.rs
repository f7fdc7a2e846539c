//! A student's `mypage.html`, in `check` and on the results site.

use crate::support::downloads::files_in;
use crate::support::{Class, assert_has};

#[test]
fn a_missing_page_is_told_and_a_broken_one_fails() {
    let class = Class::new();
    class.enrol("ann", "beavis");
    let check = || class.run("check ann --steps 3");
    assert_has(&check().ok().out, "mypage.html: There is none.");
    class.write(
        "mypage.html",
        "<img src=me.png><img src=https://example.invalid/a.png>",
    );
    assert_has(
        &check()
            .fails(1, "without https://example.invalid/a.png")
            .out,
        "\"me.png\" is not in",
    );
    class.write("me.png", "png");
    assert_has(
        &check().ok().out,
        "Every picture and local link resolves (1 in all)",
    );
}

#[test]
fn the_site_shows_a_page_sanitised_and_never_when_anonymous() {
    let class = Class::new();
    let page = "<h1>Fun facts</h1><img src=me.png><script>steal()</script><meta http-equiv=refresh content=0>";
    class
        .enrol("in/ann/ann", "beavis")
        .enrol("in/bo/bo", "beavis");
    class
        .write("in/ann/mypage.html", page)
        .write("in/ann/me.png", "png");
    let publish = |flags: &str| -> String {
        class.run("import in").ok();
        class.run(&format!("compete --steps 3 {flags}")).ok();
        let pages = files_in(&class.path("results"))
            .into_iter()
            .filter(|file| file.0.ends_with(".html"));
        pages
            .map(|file| String::from_utf8(file.1).unwrap())
            .collect()
    };
    let site = publish("--anonymous=false");
    assert_eq!(site.matches("<iframe sandbox ").count(), 1);
    assert_has(&site, "Fun facts");
    assert_has(&site, "data:image/png;base64,cG5n");
    assert!(!site.contains("steal") && !site.contains("refresh"));

    class.write("in/ann/mypage.html", "Newer facts <a href=gone.html>");
    assert_has(&publish(""), "Newer facts");
    let graded = class.json("grade --draft --weights mypage=1");
    assert_eq!(
        [0, 1].map(|at| graded["students"][at]["grade"].as_f64()),
        [Some(50.0), Some(0.0)]
    );
    assert!(!publish("--anonymous --new-seed").contains("Newer facts"));
}

#[test]
fn a_class_shares_the_room_for_pictures_and_is_told_what_is_left_out() {
    let class = Class::new();
    for name in ["ann", "bo", "cy"] {
        class.enrol(name, "beavis");
        class.write(
            &format!("homepages/{name}/mypage.html"),
            "<img src=me.gif alt=Me>",
        );
    }
    class.write("homepages/ann/me.gif", vec![0; 8_000_000]);
    let ran = class.run("compete --steps 1 --anonymous=false").ok();
    assert_has(
        &ran.err,
        "ann's homepage is shown without 1 picture: each page has 10000 kB",
    );
    assert!(class.read("results/site/students/ann.html").len() < 10_000);
}
