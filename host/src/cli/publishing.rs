//! The flags that shape the results site, and what is said about it.

use super::output;
use crate::classroom::homepage::{self, Homepage};
use crate::competition::Results;
use crate::error::Result;
use crate::views::site::{self, FOLDER, FRONT_PAGE, KEY_FILE};
use std::path::Path;

#[derive(clap::Args)]
pub struct SiteFlags {
    /// Publish pseudonyms in place of usernames. The key is pseudonyms.csv, outside the site
    #[arg(long, help_heading = "The site")]
    anonymous: bool,
    /// Publish what plugins printed, which may give a strategy away
    #[arg(long, conflicts_with = "anonymous", help_heading = "The site")]
    publish_output: bool,
    /// Write no site, and leave any earlier one as it is
    #[arg(long, conflicts_with_all = ["anonymous", "publish_output"], help_heading = "The site")]
    no_site: bool,
}

impl SiteFlags {
    /// As they were given.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let flags = [
            (self.anonymous, "--anonymous"),
            (self.publish_output, "--publish-output"),
            (self.no_site, "--no-site"),
        ];
        flags
            .into_iter()
            .filter(|flag| flag.0)
            .map(|flag| flag.1.into())
    }

    pub fn write(&self, results: &Results, out: &Path) -> Result<()> {
        if self.no_site {
            return Ok(());
        }
        let dir = Path::new(&results.contest.manifest.dir);
        let html = |user: &str| {
            let page = Homepage::imported(dir, user)?.shielded();
            page.inspect_err(|error| {
                output::note(format!("{user}'s homepage is not shown: {error}"))
            })
            .ok()
        };
        let options = site::Options {
            anonymous: self.anonymous,
            output: self.publish_output,
            homepages: Some(site::Homepages {
                stamp: homepage::stamp(dir),
                html: &html,
            }),
        };
        site::write(results, out, &options)?;
        let key = out.join(KEY_FILE);
        output::note(format!(
            "The site is {}. To publish it, copy only that file and the folder {FOLDER} beside it.",
            out.join(FRONT_PAGE).display()
        ));
        if self.anonymous {
            output::note(format!(
                "{} says who is who. Keep it private.",
                key.display()
            ));
        } else if key.exists() {
            output::note(
                "Note: the site now shows usernames. Add --anonymous to show the pseudonyms again.",
            );
        }
        Ok(())
    }
}
