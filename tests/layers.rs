//! Imports point down the map in `docs/architecture.md`.

use crate::support::root;
use std::fs;
use walkdir::WalkDir;

/// The folders of `host/src`, from the top down, as the map lists them.
fn layers() -> Vec<String> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let map = page.split_once("host/src/\n").unwrap().1;
    let inside = map.lines().map_while(|line| line.strip_prefix("  "));
    let folders = inside.filter_map(|line| line.split(' ').next()?.strip_suffix('/'));
    folders.map(String::from).collect()
}

#[test]
fn the_map_lists_every_folder() {
    let found = fs::read_dir(root().join("host/src")).unwrap();
    let folders = found.map(Result::unwrap).filter(|one| one.path().is_dir());
    let mut folders = Vec::from_iter(folders.map(|one| one.file_name().into_string().unwrap()));
    let mut listed = layers();
    folders.sort();
    listed.sort();
    assert_eq!(listed, folders);
}

#[test]
fn no_folder_imports_from_one_above_it() {
    let layers = layers();
    let mut upward = Vec::new();
    for (depth, layer) in layers.iter().enumerate() {
        for file in WalkDir::new(root().join("host/src").join(layer)) {
            let path = file.unwrap().into_path();
            if path.extension().is_none_or(|extension| extension != "rs") {
                continue;
            }
            let source = fs::read_to_string(&path).unwrap();
            for name in imported_folders(&source) {
                if layers[..depth].iter().any(|above| above == name) {
                    upward.push(format!("{} imports {name}", path.display()));
                }
            }
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

/// The first word of each path that starts with `crate::`, those in a list in braces too.
fn imported_folders(source: &str) -> Vec<&str> {
    let mut paths = Vec::new();
    for rest in source.split("crate::").skip(1) {
        match rest.strip_prefix('{') {
            Some(list) => paths.extend(list.split(';').next().unwrap().split(',')),
            None => paths.push(rest),
        }
    }
    let ends_a_word = |c: char| !c.is_alphanumeric() && c != '_';
    let words = paths.iter().map(|path| path.trim().split(ends_a_word));
    words.filter_map(|mut words| words.next()).collect()
}
