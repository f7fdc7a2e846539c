//! A download as a tree of folders, archives and files, with what each one's name says of whose it is.

use super::resolve::{Owner, Resolver};
use super::unpack::{Unpacked, is_archive, without_endings};
use super::words;
use crate::lms::systems::{self, Listing, UploadTag, Uploader};
use crate::text;
use std::collections::{BTreeSet, HashSet};

/// A file, a folder or an archive.
pub struct Node<'a> {
    pub name: &'a str,
    /// Its place in the `parts` of its files.
    pub depth: usize,
    pub files: &'a [Unpacked],
    /// None below a tag.
    pub children: Vec<Node<'a>>,
    pub tag: Option<UploadTag>,
    /// Whom a folder is named for, or was said to belong to.
    pub owner: Option<Owner>,
    pub uploader: Uploader,
    /// Whether it holds all of the download's strategies.
    pub is_top: bool,
}

impl Node<'_> {
    pub fn is_file(&self) -> bool {
        self.children.is_empty() && !is_archive(self.name)
    }

    /// Whether anything below it that holds a strategy passes the test.
    pub fn holds(&self, test: &dyn Fn(&Node) -> bool) -> bool {
        self.children
            .iter()
            .any(|child| (test(child) && has_work(child.files)) || child.holds(test))
    }
}

/// What lies in one folder. A plain uploader is called by its path from the depth `base`.
pub fn nodes<'f>(
    resolver: &Resolver,
    files: &'f [Unpacked],
    depth: usize,
    base: usize,
    in_top: bool,
) -> Result<Vec<Node<'f>>, String> {
    let items = Item::each(files, depth);
    let tags = tags(resolver, &items, depth)?;
    let common = common_words(&items, depth);
    let is_alone = in_top && items.iter().filter(|item| has_work(item.files)).count() <= 1;
    let mut found = Vec::new();
    for (item, tag) in items.iter().zip(tags) {
        let path = item.files[0].parts[base.min(depth)..=depth].join("/");
        let mut node = Node {
            name: item.name,
            depth,
            files: item.files,
            children: Vec::new(),
            tag,
            owner: None,
            uploader: Uploader::plain(&path),
            is_top: is_alone && (depth == 0 || has_work(item.files)),
        };
        if item.is_folder() && node.tag.is_none() {
            let by_name = || resolver.in_name(without_endings(item.name), &common);
            node.owner = resolver.by_instructor(&node.uploader).or_else(by_name);
            if !item.is_leaf {
                let base = if node.is_top { depth + 1 } else { base };
                node.children = nodes(resolver, item.files, depth + 1, base, node.is_top)?;
            }
        }
        found.push(node);
    }
    Ok(found)
}

/// What each item's name says, if a course system gave it.
fn tags(
    resolver: &Resolver,
    items: &[Item],
    depth: usize,
) -> Result<Vec<Option<UploadTag>>, String> {
    let text = |at: usize| {
        let file = &items[at].files[0];
        if let Some(refusal) = &file.refusal {
            return Err(refusal.clone());
        }
        let bytes = file.contents().map_err(|error| error.to_string())?;
        Ok(text::decode(&bytes))
    };
    let names = Vec::from_iter(items.iter().map(|item| item.name));
    let readings = systems::read(&Listing {
        names: &names,
        text: &text,
    })?;
    let tagged = items
        .iter()
        .zip(&readings)
        .filter(|(_, all)| !all.is_empty());
    let tagged = Vec::from_iter(tagged.map(|(item, _)| item));
    // In a student's own folder, a picture's name may look like a system's.
    let is_download = depth <= 1 || tagged.iter().any(|item| has_work(item.files));
    // Canvas makes no folders, and any dated name, such as a whole download's, looks like its own.
    let is_sure = |item: &Item, tag: &UploadTag| {
        let is_upload =
            depth > 0 && is_archive(item.name) && (tagged.len() > 1 || !repeats_a_role(item.files));
        tag.number == 0
            || !item.is_folder()
            || is_upload
            || tag.late
            || resolver.support(&tag.uploader) == 2
    };
    let pick = |(item, all)| {
        resolver
            .pick(all)
            .filter(|tag| is_download && is_sure(item, tag))
    };
    Ok(items.iter().zip(readings).map(pick).collect())
}

/// One name in a folder's listing, with all the files below it.
struct Item<'a> {
    name: &'a str,
    files: &'a [Unpacked],
    /// Whether it is a file itself, or an archive that could not be opened.
    is_leaf: bool,
}

impl<'a> Item<'a> {
    fn each(files: &'a [Unpacked], depth: usize) -> Vec<Self> {
        let is_leaf = |file: &Unpacked| file.parts.len() == depth + 1;
        let groups = files.chunk_by(|a, b| a.parts[depth] == b.parts[depth] && !is_leaf(a));
        let item = |files: &'a [Unpacked]| Self {
            name: &files[0].parts[depth],
            files,
            is_leaf: is_leaf(&files[0]),
        };
        groups.map(item).collect()
    }

    fn is_folder(&self) -> bool {
        !self.is_leaf || is_archive(self.name)
    }
}

/// The words that say nothing of whose a folder is, since most have them or they are the assignment's.
fn common_words(items: &[Item], depth: usize) -> HashSet<String> {
    let folders = items
        .iter()
        .filter(|item| !item.is_leaf && has_work(item.files));
    let mut common = words::common(folders.map(|item| without_endings(item.name)));
    if depth > 0
        && let Some(name) = items
            .first()
            .and_then(|item| assignment(&item.files[0].parts[depth - 1]))
    {
        common.extend(words::each_word(name));
    }
    common
}

/// Whether any is a strategy, or an archive that could not be opened.
pub fn has_work(files: &[Unpacked]) -> bool {
    files
        .iter()
        .any(|file| file.strategy.is_some() || is_archive(file.name()))
}

fn repeats_a_role(files: &[Unpacked]) -> bool {
    let roles = files
        .iter()
        .flat_map(|file| &file.strategy)
        .flat_map(|strategy| &strategy.roles);
    let mut seen = BTreeSet::new();
    !roles.into_iter().all(|role| seen.insert(role))
}

pub fn assignment(folder: &str) -> Option<&str> {
    without_endings(folder)
        .strip_suffix("submissions")
        .filter(|start| start.ends_with('-'))
}
