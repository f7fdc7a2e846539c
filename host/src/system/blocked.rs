//! What the system holds back from the host: waiting where that helps, and else naming the cause.

use crate::text;
use std::io;
use std::path::Path;
use std::time::Duration;

/// Windows' numbers for "access denied" and for a file that is open or locked elsewhere.
const BUSY: [i32; 3] = [5, 32, 33];

/// Windows' numbers for a file that its antivirus has blocked or deleted.
const INFECTED: [i32; 2] = [225, 226];

/// Windows' numbers for a file that is not signed as some policy demands.
const UNSIGNED: [i32; 3] = [577, 1260, 4551];

/// Tries again for five seconds while Windows says that a file is busy. An antivirus or an indexer
/// opens each new file for a moment, and until it lets go nobody can rename or replace it.
pub fn retry_while_busy<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for doublings in 0..9 {
        match attempt() {
            Err(cause) if is_busy(&cause) => {
                std::thread::sleep(Duration::from_millis(10 << doublings))
            }
            outcome => return outcome,
        }
    }
    attempt()
}

fn is_busy(cause: &io::Error) -> bool {
    cfg!(windows)
        && cause
            .raw_os_error()
            .is_some_and(|code| BUSY.contains(&code))
}

/// What to do about a failure to use a file or start a program, if the system was holding back.
pub fn advice(cause: &io::Error) -> Option<&'static str> {
    #[cfg(unix)]
    match cause.raw_os_error() {
        Some(libc::EAGAIN) => {
            return Some("Lower --jobs, or raise the limit that ulimit -u shows.");
        }
        Some(libc::EMFILE) => {
            return Some("Lower --jobs, or raise the limit that ulimit -Hn shows.");
        }
        Some(libc::EFBIG) => {
            return Some("Free some space, or raise the limit that ulimit -f shows.");
        }
        Some(libc::ENFILE) => return Some("Lower --jobs."),
        Some(libc::ENOMEM) => return Some("Lower --jobs or --memory."),
        _ => {}
    }
    if is_busy(cause) {
        return Some(
            "If another program has it open, such as Excel, an antivirus or another host, close that and run the command again. Otherwise check its permissions.",
        );
    }
    policy_advice(&cause.to_string())
}

/// What to do if this message, from the system or a tool, says that a security policy stopped a program.
pub fn policy_advice(message: &str) -> Option<&'static str> {
    policy_advice_on(std::env::consts::OS, message)
}

fn policy_advice_on(os: &str, message: &str) -> Option<&'static str> {
    let has = |codes: &[i32]| {
        codes
            .iter()
            .any(|code| message.contains(&format!("(os error {code})")))
    };
    match os {
        "windows" if has(&INFECTED) => Some(
            "An antivirus has blocked it. If you trust the file, allow it in Windows Security, under Protection history.",
        ),
        "windows" if has(&UNSIGNED) => Some(
            "Windows blocks programs that are not signed, and what you build is not. Work in WSL, or see Smart App Control in Windows Security; on a managed computer, ask its administrator.",
        ),
        "macos" if message.contains("disallowed by system policy") => Some(
            "macOS blocks libraries that are not signed. Use the source instead; on a managed computer, ask its administrator.",
        ),
        _ => None,
    }
}

/// What to do if it was the system, and not the library, that made a load fail with this message.
pub fn load_advice(library: &Path, message: &str) -> Option<String> {
    if super::forbids_running(library) {
        return Some(format!(
            "{} is on a file system that is mounted noexec. Keep the libraries, and --out, on another.",
            library.display()
        ));
    }
    if !is_quarantined(library) {
        return policy_advice(message).map(String::from);
    }
    Some(format!(
        "macOS has quarantined it, because it was downloaded. If you trust it, run: xattr -d com.apple.quarantine {}",
        text::shell_word(&library.to_string_lossy())
    ))
}

/// Loading such a file fails, or waits on a dialog box until its time is up.
#[cfg(target_os = "macos")]
fn is_quarantined(file: &Path) -> bool {
    std::ffi::CString::new(file.as_os_str().as_encoded_bytes()).is_ok_and(|file| {
        let name = c"com.apple.quarantine".as_ptr();
        // SAFETY: both strings end in a zero, and with no buffer the call only tells the size.
        unsafe { libc::getxattr(file.as_ptr(), name, std::ptr::null_mut(), 0, 0, 0) >= 0 }
    })
}

#[cfg(not(target_os = "macos"))]
fn is_quarantined(_: &Path) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_policy_is_named_only_on_the_system_that_has_it() {
        for (os, message, words) in [
            (
                "windows",
                "An Application Control policy has blocked this file. (os error 4551)",
                "Smart App Control",
            ),
            (
                "windows",
                "Der Vorgang konnte nicht abgeschlossen werden. (os error 225)",
                "antivirus",
            ),
            (
                "macos",
                "not valid for use in process: library load disallowed by system policy",
                "macOS blocks",
            ),
        ] {
            assert!(policy_advice_on(os, message).unwrap().contains(words));
            // A confined plugin chooses its own message, and must not be able to stop a run with it.
            assert_eq!(policy_advice_on("linux", message), None);
        }
        assert_eq!(
            policy_advice_on("windows", "Module not found. (os error 126)"),
            None
        );
    }
}
