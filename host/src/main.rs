//! Matchbox's program.

fn main() -> std::process::ExitCode {
    // SAFETY: nothing has had the chance to start a thread.
    unsafe { matchbox::system::start(matchbox::worker::serve) };
    matchbox::scratch::clear_abandoned(&std::env::temp_dir());
    matchbox::cli::main()
}
