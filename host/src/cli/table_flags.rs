//! The flags that say how to read the instructor's tables.

use crate::lms::identity::Field;
use crate::lms::roster::Reading;
use crate::text;
use encoding_rs::Encoding;

#[derive(clap::Args)]
pub struct TableFlags {
    /// Name a column that says who is who, as in username=Kennung. The other kinds are email, id, name, first-name, last-name and team. May be repeated
    #[arg(long, value_name = "KIND=HEADING", value_parser = Reading::parse_column, hide_short_help = true)]
    id_column: Vec<(Field, String)>,
    /// The encoding of files that are not UTF-8 and declare none, as in windows-1252
    #[arg(long, value_name = "NAME", value_parser = text::encoding_named, hide_short_help = true)]
    encoding: Option<&'static Encoding>,
}

impl TableFlags {
    pub fn reading(&self) -> Reading {
        Reading {
            encoding: self.encoding,
            columns: self.id_column.clone(),
        }
    }
}
