//! Starting, watching and signalling the processes that a test owns.

use crate::support::{Class, Ran};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// A process of the test's own, ended when dropped.
pub struct Own(pub Child);

impl Drop for Own {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Every process below this one, with its state.
pub fn descendants(pid: u32) -> Vec<(u32, char)> {
    let stat = |pid: u32| {
        let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        let mut fields = stat.rsplit_once(") ")?.1.split(' ');
        Some((
            fields.next()?.chars().next()?,
            fields.next()?.parse::<u32>().ok()?,
        ))
    };
    let all = std::fs::read_dir("/proc")
        .unwrap()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let children: Vec<(u32, char)> = all
        .filter_map(|child| {
            stat(child)
                .filter(|stat| stat.1 == pid)
                .map(|stat| (child, stat.0))
        })
        .collect();
    children
        .iter()
        .flat_map(|&child| [vec![child], descendants(child.0)].concat())
        .collect()
}

/// Waits for something that is bound to happen soon.
#[track_caller]
pub fn eventually(mut happened: impl FnMut() -> bool) {
    assert!((0..2000).any(|_| happened() || {
        std::thread::sleep(Duration::from_millis(10));
        false
    }));
}

/// Starts a command, and returns once a plugin has printed `word`.
pub fn started(command: &mut Command, word: &str) -> Own {
    let mut host = Own(command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap());
    let lines = std::io::BufRead::lines(std::io::BufReader::new(host.0.stderr.as_mut().unwrap()));
    assert!(lines.map(Result::unwrap).any(|line| line.ends_with(word)));
    host
}

pub fn signal(pid: u32, signal: i32) {
    // SAFETY: no memory is involved, and every caller names a process that it started.
    assert_eq!(unsafe { libc::kill(pid as i32, signal) }, 0);
}

/// Builds `preload` in the class's folder: a library whose functions can replace the C library's.
pub fn preload(class: &Class, source: &str) {
    let mut rustc = Command::new("rustc");
    rustc.args([
        "--edition=2024",
        "--crate-type=cdylib",
        "-o",
        "preload",
        "preload.rs",
    ]);
    Ran::of(rustc.current_dir(class.write("preload.rs", source).path(""))).ok();
}

/// Four busy processes for each core. They end by themselves if the test is killed.
pub fn load() -> Vec<Own> {
    let busy = || {
        Own(Command::new("/bin/sh")
            .args(["-c", "ulimit -t 60; while :; do :; done"])
            .spawn()
            .unwrap())
    };
    (0..4 * matchbox::inside::all_cores().min(16))
        .map(|_| busy())
        .collect()
}
