//! Matchbox's program.

fn main() -> std::process::ExitCode {
    matchbox::system::start(matchbox::worker::serve);
    matchbox::cli::main()
}
