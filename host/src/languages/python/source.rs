//! What a source's text says about it, before it is compiled.

use crate::languages::Helper;
use crate::languages::text::{self, Refused};
use crate::seats::Role;

pub const REFUSED: [Refused; 3] = [
    ("files", &["open(", "os.listdir", "numpy.load", "np.load"]),
    ("other processes", &["os.system", "os.fork", "os.popen"]),
    ("environment variables", &["os.environ", "os.getenv"]),
];

/// The class of `matchbox` that a role's derives from.
pub fn base_of(role: Role) -> &'static str {
    role.kind().map_or(role.name(), |_| "Critter")
}

/// Those of its classes. A critter is a Wolf unless its name ends in another animal.
pub fn roles(text: &str) -> Vec<Role> {
    let role = |statement: &String| {
        let (name, rest) = statement.strip_prefix("class ")?.split_once('(')?;
        let bases = rest.split(')').next()?.split(',');
        let bases = Vec::from_iter(bases.filter_map(|base| base.trim().rsplit('.').next()));
        let mut fitting = Role::ALL
            .into_iter()
            .filter(|&role| bases.contains(&base_of(role)));
        fitting
            .clone()
            .find(|role| name.trim().ends_with(role.name()))
            .or(fitting.next_back())
    };
    let mut roles = Vec::from_iter(statements(text).iter().filter_map(role));
    roles.sort();
    roles.dedup();
    roles
}

/// Each module that it imports, and the packages around those, in case they are the student's own.
pub fn imports(path: &str, text: &str) -> Vec<Helper> {
    let mut found = Vec::new();
    for statement in statements(text) {
        for module in modules(&statement) {
            let name = module.trim_start_matches('.');
            let mut place = match module.len() - name.len() {
                0 if name.split('.').next() == Some("matchbox") => continue,
                0 => String::new(),
                dots => text::folder_of(path).to_owned() + &"../".repeat(dots - 1),
            };
            for part in name.split('.').filter(|part| !part.is_empty()) {
                place += part;
                found.push(Helper::Possible(vec![
                    format!("{place}/__init__.py"),
                    format!("{place}.py"),
                ]));
                place.push('/');
            }
        }
    }
    found
}

/// What follows `from a import` may be a module too.
fn modules(statement: &str) -> Vec<String> {
    let names = |list: &str| {
        let each = list.split(',').filter_map(|one| {
            one.trim_matches(['(', ')', ' '])
                .split(' ')
                .next()
                .map(String::from)
        });
        Vec::from_iter(each)
    };
    if let Some(list) = statement.strip_prefix("import ") {
        return names(list);
    }
    let Some((package, list)) = statement
        .strip_prefix("from ")
        .and_then(|rest| rest.split_once(" import"))
    else {
        return Vec::new();
    };
    let (package, dot) = (
        package.trim(),
        if package.trim().ends_with('.') {
            ""
        } else {
            "."
        },
    );
    names(list)
        .iter()
        .map(|name| format!("{package}{dot}{name}"))
        .collect()
}

/// Those that may be a class or an import, each on one line and with single spaces.
fn statements(text: &str) -> Vec<String> {
    let code = text::without_line_comments(text, "#").replace("\\\n", " ");
    let (mut all, mut lines) = (Vec::new(), code.split(['\n', ';']));
    while let Some(line) = lines.next() {
        let line = line.trim().trim_start_matches("try:").trim_start();
        if !["import", "from", "class"]
            .iter()
            .any(|word| line.starts_with(word))
        {
            continue;
        }
        let mut words = Vec::from_iter(line.split_whitespace());
        let mut is_open = line.contains('(') && !line.contains(')');
        while is_open && let Some(line) = lines.next() {
            words.extend(line.split_whitespace());
            is_open = !line.contains(')');
        }
        all.push(words.join(" "));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_import_names_its_files() {
        let text = "import a.b as c, d  # import no\nfrom matchbox import *\ndef f():\n    from . import (\n  e,\n  g as h)\nfrom ..i import j";
        let files = imports("p/q/m.py", text)
            .into_iter()
            .filter_map(|one| match one {
                Helper::Possible(mut places) => places.pop(),
                _ => None,
            });
        let files = Vec::from_iter(files);
        assert_eq!(
            files,
            [
                "a.py",
                "a/b.py",
                "d.py",
                "p/q/e.py",
                "p/q/g.py",
                "p/q/../i.py",
                "p/q/../i/j.py"
            ]
        );
    }

    #[test]
    fn a_class_says_which_role_it_plays() {
        let text = "class A(Base, matchbox.Offense):\n# class B(Defense):\nclass MyFrog(\n  Critter\n):\nclass Hunter(Critter): pass\nclass Node:";
        assert_eq!(roles(text), [Role::Offense, Role::Frog, Role::Wolf]);
    }
}
