//! Divides a download into uploads: the files that one person or team handed in together.
//!
//! A system's name marks an upload, at any depth. So does a folder that is named for someone, or
//! whose strategies all are. Any other is looked into, and there each file stands by itself.

use super::choose::Strategy;
use super::resolve::{Evidence, Owner, Resolver};
use super::tree::{self, Node, assignment, has_work};
use super::unpack::{Unpacked, without_endings};
use super::{page, words};
use crate::languages::{self, Tooling};
use crate::lms::identity::{self, Identity};
use crate::lms::systems::{Time, UploadTag, Uploader};
use crate::submissions::names;
use std::collections::BTreeMap;

/// How the uploader of files that lie loose begins.
const LOOSE: &str = "./";

#[derive(Default)]
pub struct Upload {
    pub uploader: Uploader,
    /// Whose work it is, where the download lists them.
    pub people: Vec<Identity>,
    pub files: Vec<Unpacked>,
    /// The latest, which may have left no file.
    pub attempt: Option<Time>,
    /// Whose it is by the name of its folder.
    pub by_path: Option<Owner>,
    /// Why its path settles nothing, if that names two people.
    pub doubt: Option<String>,
}

impl Upload {
    pub fn strategies(&self) -> impl Iterator<Item = (&Unpacked, &Strategy)> {
        let files = self.files.iter();
        files.filter_map(|file| Some((file, file.strategy.as_ref()?)))
    }

    /// What the download says of who handed it in.
    pub fn identity(&self) -> Identity {
        self.people
            .first()
            .cloned()
            .unwrap_or_else(|| self.uploader.identity())
    }
}

/// `files` are in order, and their paths all begin with the download's name.
pub fn sort(files: &[Unpacked], resolver: &Resolver) -> Result<Vec<Upload>, String> {
    let mut sorter = Sorter {
        resolver,
        uploads: BTreeMap::new(),
    };
    for root in tree::nodes(resolver, files, 0, 1, true)? {
        sorter.place(&root, None);
    }
    Ok(sorter.uploads.into_values().collect())
}

/// For an autograder, where all is one student's. Files named for several are kept apart.
pub fn sort_one_students(files: &[Unpacked], resolver: &Resolver) -> Vec<Upload> {
    let mut sorter = Sorter {
        resolver,
        uploads: BTreeMap::new(),
    };
    let first = resolver
        .named_in(files)
        .into_iter()
        .next()
        .unwrap_or(Owner::new("student", Evidence::Named));
    for file in files.chunks(1) {
        let owner = resolver.named_in(file).pop().unwrap_or(first.clone());
        let upload = sorter.add(Uploader::plain(&owner.user), file, 1, None);
        upload.by_path = Some(owner);
    }
    sorter.uploads.into_values().collect()
}

struct Sorter<'a> {
    resolver: &'a Resolver<'a>,
    uploads: BTreeMap<Uploader, Upload>,
}

impl Sorter<'_> {
    /// `within` is the owner of a folder around it, where its own name says that it is another's.
    fn place(&mut self, node: &Node, within: Option<&Owner>) {
        let doubt = within.map(|owner| {
            format!(
                "it lies among {}'s files, and is named for someone else",
                owner.user
            )
        });
        if let Some(tag) = &node.tag {
            if tag.uploader != Uploader::default() {
                let files = if tag.is_own_file { &[] } else { node.files };
                self.add(tag.uploader.clone(), files, node.depth, Some(tag))
                    .doubt = doubt;
            }
        } else if let Some(owner) = node
            .owner
            .as_ref()
            .filter(|owner| self.is_trusted(node, owner))
        {
            self.place_within(node, node, owner);
            let upload = self.add(node.uploader.clone(), &[], 0, None);
            (upload.by_path, upload.doubt) = (Some(owner.clone()), doubt);
        } else if let Some(owner) = self.as_one_upload(node) {
            let loose = owner
                .as_ref()
                .filter(|_| node.depth == 0)
                .map(|owner| Uploader::plain(&format!("{LOOSE}{}", owner.user)));
            let upload = self.add(
                loose.unwrap_or(node.uploader.clone()),
                node.files,
                node.depth.max(1),
                None,
            );
            (upload.by_path, upload.doubt) = (owner, doubt);
        } else {
            let page = node
                .children
                .iter()
                .find(|child| child.is_file() && page::is_page(&child.files[0]));
            for child in &node.children {
                let is_pictures = page.is_some()
                    && !has_work(child.files)
                    && !child.files.iter().any(page::is_page);
                if child.tag.is_none() && child.owner.is_none() && (child.is_file() || is_pictures)
                {
                    self.add(
                        self.loose(served_by(child, node), page),
                        child.files,
                        child.depth,
                        None,
                    )
                    .doubt
                    .clone_from(&doubt);
                } else {
                    self.place(child, within);
                }
            }
        }
    }

    /// Gives a node's files to the owner of the folder `top`, but for what a name inside says otherwise.
    fn place_within(&mut self, node: &Node, top: &Node, owner: &Owner) {
        if node.children.is_empty() {
            self.add(top.uploader.clone(), node.files, top.depth.max(1), None);
        }
        for child in &node.children {
            let is_another = |other: &Owner| self.resolver.differ(owner, other);
            let tagged = child
                .tag
                .as_ref()
                .map(|tag| self.resolver.tables.person(&tag.uploader.identity()));
            match (tagged.flatten(), &child.owner) {
                _ if owner.evidence == Evidence::Stated
                    && child
                        .owner
                        .as_ref()
                        .is_none_or(|other| other.evidence != Evidence::Stated) =>
                {
                    self.place_within(child, top, owner)
                }
                (Some(person), _) => self.place(
                    child,
                    Some(owner).filter(|_| is_another(&Owner::of_person(&person.who))),
                ),
                (_, Some(other))
                    if other.person.is_some() && is_another(other) && has_work(child.files) =>
                {
                    self.place(child, Some(owner))
                }
                _ => self.place_within(child, top, owner),
            }
        }
    }

    /// The folder of a whole class, a section or a lab group may have someone's name in it by chance.
    fn is_trusted(&self, node: &Node, owner: &Owner) -> bool {
        let is_shared = node.is_top
            || owner.group.is_some()
            || (owner.evidence == Evidence::Stated && words::is_nobody(without_endings(node.name)));
        if owner.evidence > Evidence::Named && !is_shared {
            return true;
        }
        let is_another = |other: &Owner| self.resolver.differ(owner, other);
        let marks_another = |inner: &Node| {
            inner.tag.is_some()
                || inner
                    .owner
                    .as_ref()
                    .is_some_and(|other| owner.group.is_some() || is_another(other))
        };
        let named = self.resolver.named_in(node.files);
        // A student may have kept the name of an example.
        let is_misnamed =
            named.len() == 1 && owner.evidence > Evidence::Named && owner.person.is_some();
        !node.holds(&marks_another) && (is_misnamed || !named.iter().any(is_another))
    }

    /// `Some` if a folder that no table names is one upload all the same, with its owner if that is known.
    fn as_one_upload(&self, node: &Node) -> Option<Option<Owner>> {
        if node.holds(&|inner| inner.tag.is_some() || inner.owner.is_some()) {
            return None;
        }
        let name = without_endings(node.name);
        let has = |test: fn(&Unpacked) -> bool| {
            node.children
                .iter()
                .any(|child| child.is_file() && test(&child.files[0]))
        };
        let is_students = |child: &&Node| {
            !child.is_file()
                && has_work(child.files)
                && !words::is_nobody(without_endings(child.name))
        };
        let folders = node.children.iter().filter(is_students).count();
        let named = self.resolver.named_in(node.files);
        let all_are_named = || {
            node.files
                .chunks(1)
                .all(|file| !has_work(file) || !self.resolver.named_in(file).is_empty())
        };
        let in_folders_name = |owner: &&Owner| {
            let all = Vec::from_iter(words::each_word(name));
            let wanted = Vec::from_iter(words::each_word(&owner.user));
            !wanted.is_empty() && all.windows(wanted.len()).any(|run| run == wanted)
        };
        let is_anybodys =
            words::is_nobody(name) && has_work(node.files) && name.contains(char::is_alphabetic);
        let is_one_upload = |owner: &Owner| Some(Some(owner.clone()));
        match (
            &named[..],
            &Vec::from_iter(named.iter().filter(in_folders_name))[..],
        ) {
            ([owner], [_]) if folders == 0 || !node.is_top => is_one_upload(owner),
            (_, [owner]) if !node.is_top => is_one_upload(owner),
            ([owner], _)
                if has(|file| languages::tooling(file.name()) == Some(Tooling::Manifest))
                    || has(|file| {
                        file.strategy
                            .as_ref()
                            .is_some_and(|one| !one.helpers.is_empty())
                    }) =>
            {
                is_one_upload(owner)
            }
            ([owner], _)
                if all_are_named()
                    && (!node.is_top
                        || (has(page::is_page) && has(|file| file.strategy.is_some()))) =>
            {
                is_one_upload(owner)
            }
            ([], _) if node.depth > 0 && folders <= usize::from(!node.is_top) && !is_anybodys => {
                // A clone is named ASSIGNMENT-LOGIN, inside ASSIGNMENT-submissions.
                let prefix = assignment(&node.files[0].parts[node.depth - 1]).unwrap_or_default();
                let user = names::normalise(identity::username(
                    name.strip_prefix(prefix).unwrap_or(name),
                ));
                // Further down, it may as well be one of a student's versions.
                let is_username =
                    !node.uploader.name.contains('/') && self.resolver.is_username(&user, false);
                Some(
                    (is_username && has_work(node.files))
                        .then(|| Owner::new(&user, Evidence::Named)),
                )
            }
            _ => None,
        }
    }

    /// A loose file goes only with those beside it that name the same student, or with a `page` that may use it.
    fn loose(&self, node: &Node, page: Option<&Node>) -> Uploader {
        let (file, path) = (&node.files[0], &node.uploader.name);
        let called = |name: &str| {
            Uploader::plain(&format!(
                "{LOOSE}{}{name}",
                &path[..path.len() - node.name.len()]
            ))
        };
        // What the instructor says of one loose Defense must not hold for the next of that name.
        let by_itself = |node: &Node| {
            let hash = blake3::hash(
                &[
                    node.uploader.name.as_bytes(),
                    &node.files[0].contents().unwrap_or_default(),
                ]
                .concat(),
            );
            Uploader {
                id: hash.to_hex()[..8].into(),
                ..called(node.name)
            }
        };
        // So that beavisOffense.js is known to be beavis's too.
        let in_name = names::user_before_role(file.name());
        match (self.resolver.named_in(node.files).first(), in_name) {
            (Some(owner), _) => called(&owner.user),
            _ if file.strategy.is_some() => by_itself(node),
            (_, Some(user)) if node.is_file() && !page::is_web_file(file.name()) => called(&user),
            _ => page.map_or(called(""), by_itself),
        }
    }

    /// Adds files to an upload, with their paths from `depth` on.
    fn add(
        &mut self,
        uploader: Uploader,
        files: &[Unpacked],
        depth: usize,
        tag: Option<&UploadTag>,
    ) -> &mut Upload {
        let upload = self.uploads.entry(uploader.clone()).or_default();
        upload.uploader = uploader;
        for mut file in files.iter().cloned() {
            file.parts.drain(..depth.min(file.parts.len() - 1));
            if let Some(tag) = tag {
                (file.attempt, file.number, file.late) = (tag.attempt, tag.number, tag.late);
                match &*tag.original {
                    "" if file.parts.len() > 1 => drop(file.parts.remove(0)),
                    "" => {}
                    original => file.parts[0] = original.into(),
                }
            }
            upload.files.push(file);
        }
        if let Some(tag) = tag {
            upload.attempt = upload.attempt.max(tag.attempt);
            upload.people.clone_from(&tag.people);
        }
        upload
    }
}

/// The strategy in this folder that has a loose file as a helper named for its author, or else that file itself.
fn served_by<'a>(file: &'a Node, folder: &'a Node) -> &'a Node<'a> {
    let uses_it = |user: String| {
        folder.children.iter().find(|other| {
            let strategy = other.files[0].strategy.as_ref().filter(|_| other.is_file());
            strategy.is_some_and(|one| {
                one.user.as_ref() == Some(&user) && one.helpers.contains_key(file.name)
            })
        })
    };
    let is_helper =
        file.is_file() && file.files[0].strategy.is_none() && languages::of(file.name).is_some();
    names::possible_authors(file.name)
        .filter(|_| is_helper)
        .find_map(uses_it)
        .unwrap_or(file)
}
