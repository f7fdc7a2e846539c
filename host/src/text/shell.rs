//! Commands printed for people to paste: into a POSIX shell, or on Windows into cmd.exe or PowerShell.

use std::borrow::Cow;
use std::fmt;

/// A call of this program. It displays as it would be typed.
#[must_use]
pub struct Call {
    verb: String,
    names: Vec<String>,
    flags: Vec<String>,
}

impl Call {
    /// `names` are the words that are no flags.
    pub fn new(verb: &str, names: &[&str]) -> Self {
        Self {
            verb: verb.into(),
            names: names.iter().map(|&name| name.into()).collect(),
            flags: Vec::new(),
        }
    }

    pub fn flag(mut self, key: &str, value: impl fmt::Display) -> Self {
        let value = value.to_string();
        // A switch takes its value only after an equals sign, and a lone -x would be a flag itself.
        if value.parse::<bool>().is_ok() || value.starts_with('-') {
            self.flags.push(format!("--{key}={value}"));
        } else {
            self.flags.extend([format!("--{key}"), value]);
        }
        self
    }

    pub fn flag_if(self, key: &str, value: Option<impl fmt::Display>) -> Self {
        match value {
            Some(value) => self.flag(key, value),
            None => self,
        }
    }

    /// Nothing is added for an empty list.
    pub fn list(self, key: &str, values: &[String]) -> Self {
        self.flag_if(key, (!values.is_empty()).then(|| values.join(",")))
    }

    pub fn switch(mut self, key: &str, is_on: bool) -> Self {
        self.flags.extend(is_on.then(|| format!("--{key}")));
        self
    }

    pub fn has(&self, key: &str) -> bool {
        self.flags.contains(&format!("--{key}"))
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = ["host".into(), self.verb.clone()];
        let words = if self.names.iter().any(|name| name.starts_with('-')) {
            [&start[..], &self.flags, &["--".into()], &self.names].concat()
        } else {
            [&start[..], &self.names, &self.flags].concat()
        };
        f.write_str(&shell_command(words))
    }
}

/// A command, or some flags, for the shells of this system.
pub fn shell_command<W: AsRef<str>>(words: impl IntoIterator<Item = W>) -> String {
    let words: Vec<W> = words.into_iter().collect();
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    if cfg!(windows) {
        return windows_command(&words);
    }
    Vec::from_iter(words.into_iter().map(posix_word)).join(" ")
}

/// The last word of a command. Any other goes through [`shell_command`], as a remark may follow it.
pub fn shell_word(word: &str) -> String {
    shell_command([word])
}

/// One word for `sh`, quoted if it needs to be.
pub fn posix_word(word: &str) -> Cow<'_, str> {
    if is_plain(word, "._-/=,:+@%") {
        Cow::Borrowed(word)
    } else {
        Cow::Owned(format!("'{}'", word.replace('\'', r"'\''")))
    }
}

fn windows_command(words: &[&str]) -> String {
    let line = Vec::from_iter(words.iter().map(|word| windows_word(word))).join(" ");
    if words.iter().any(|word| needs_powershell(word)) {
        return line + " # in PowerShell";
    }
    line
}

fn windows_word(word: &str) -> String {
    // A backslash would escape a closing quote. Only a path that starts with \\?\ must keep them.
    let word = if word.starts_with(r"\\?\") {
        word.trim_end_matches('\\').to_owned()
    } else {
        word.replace('\\', "/")
    };
    // PowerShell would take -a.b for a parameter of its own, and split it.
    let is_like_a_parameter = word.starts_with('-') && word.contains(['.', ':']);
    // It reads a,b as a list, which it joins again if no item is empty.
    let is_plain = word.split(',').all(|item| is_plain(item, "._-/=:+"));
    if needs_powershell(&word) {
        // It reads the curly single quotes as straight ones.
        let doubled = |c| {
            if "'‘’‚‛".contains(c) {
                vec![c, c]
            } else {
                vec![c]
            }
        };
        format!("'{}'", String::from_iter(word.chars().flat_map(doubled)))
    } else if is_plain && !is_like_a_parameter {
        word
    } else {
        format!("\"{word}\"")
    }
}

/// Between double quotes, cmd.exe still expands `%`, and PowerShell acts on the others.
fn needs_powershell(word: &str) -> bool {
    word.contains(['%', '$', '`', '"', '“', '”', '„'])
}

fn is_plain(word: &str, marks: &str) -> bool {
    !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_alphanumeric() || marks.contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_posix_word_stays_one_word() {
        assert_eq!(posix_word("zoë.b-1"), "zoë.b-1");
        assert_eq!(posix_word("it's $(here)"), r"'it'\''s $(here)'");
    }

    #[test]
    fn a_windows_command_suits_both_shells_or_says_which() {
        for (word, printed) in [
            (r".\beavis\", "./beavis/"),
            (r"C:\Users\Zoë O'Neil\a&b", r#""C:/Users/Zoë O'Neil/a&b""#),
            (r"\\?\C:\long\", r#""\\?\C:\long""#),
            ("a,b", "a,b"),
            ("a,", r#""a,""#),
            ("-a.b", r#""-a.b""#),
            ("", r#""""#),
            ("%PATH%", "'%PATH%' # in PowerShell"),
            ("it's $5’", "'it''s $5’’' # in PowerShell"),
        ] {
            assert_eq!(
                windows_command(&["--dir", word]),
                format!("--dir {printed}")
            );
        }
        assert_eq!(windows_command(&["$a", "b"]), "'$a' b # in PowerShell");
    }
}
