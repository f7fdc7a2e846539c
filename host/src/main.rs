//! Matchbox's program.

fn main() -> std::process::ExitCode {
    // SAFETY: nothing has had the chance to start a thread.
    unsafe { matchbox::main() }
}
