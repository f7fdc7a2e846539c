//! `host completions`: a script that lets a shell complete commands and flags.

use super::{Cli, output};
use clap::CommandFactory;
use clap_complete::Shell;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write the script for
    #[arg(value_enum, ignore_case = true)]
    shell: Shell,
}

pub fn run(args: &Args) {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "host", &mut script);
    output::result(String::from_utf8_lossy(&script).trim_end());
}
