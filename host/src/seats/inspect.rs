//! What a library's bytes say about it. Reading them runs nothing.

use crate::seats::{Params, Role};
use memchr::memmem;
use object::{Architecture, Object, ObjectSegment};
use std::env::consts::{ARCH, OS};

const LABEL_START: &[u8] = b"\x01matchbox-plugin\x01";
const PARAM_START: &[u8] = b"\x01matchbox-param\x01";
const BOUNDARY_VERSION: &str = "1";

/// What `export!` wrote into a library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    version: String,
    pub crate_name: String,
    pub roles: Vec<Role>,
}

pub fn label(bytes: &[u8]) -> Option<Label> {
    memmem::find_iter(bytes, LABEL_START).find_map(|start| {
        let rest = &bytes[start + LABEL_START.len()..];
        let mut fields = rest[..rest.len().min(1024)]
            .split(|&byte| byte == 1)
            .map(|field| str::from_utf8(field).ok());
        let (version, module, roles) = (fields.next()??, fields.next()??, fields.next()??);
        Some(Label {
            version: version.into(),
            crate_name: module.split("::").next()?.into(),
            roles: roles.split(',').filter_map(Role::named).collect(),
        })
    })
}

/// The name of each `param!` in a library, and its default as it was written.
pub fn params(bytes: &[u8]) -> Params {
    let read = |start: usize| {
        let rest = &bytes[start + PARAM_START.len()..];
        let mut fields = rest[..rest.len().min(1024)].split(|&byte| byte == 1);
        let mut field = || Some(str::from_utf8(fields.next()?).ok()?.to_owned());
        field().zip(field())
    };
    memmem::find_iter(bytes, PARAM_START)
        .filter_map(read)
        .collect()
}

/// Why this file cannot play this role here, if its bytes show that it cannot: the rest of a
/// sentence that starts with the file's name, and a remedy on the next line.
pub fn why_unplayable(bytes: &[u8], role: Role) -> Option<String> {
    if bytes.is_empty() {
        return Some("is empty.\nBuild it and copy it again.".into());
    }
    let Some(binary) = Binary::read(bytes) else {
        return Some("is not a library, whatever its name says.\nBuild it with host build, or hand in its source instead.".into());
    };
    let port = "Hand in its source instead, or build it on a machine like this one.";
    let here = system_name(OS);
    if binary.system != here {
        return Some(format!(
            "was built for {}, and this machine runs {here}.\n{port}",
            binary.system
        ));
    }
    if let Some(cpu) = binary
        .cpu
        .filter(|&cpu| cpu != ARCH && matches!(ARCH, "x86_64" | "aarch64"))
    {
        return Some(format!(
            "was built for another CPU ({cpu}), and this machine's is {ARCH}.\n{port}"
        ));
    }
    if binary.cut_short {
        return Some(
            "is truncated: the end of the file is missing.\nCopy or upload it again.".into(),
        );
    }
    let key = role.name().to_lowercase();
    match label(bytes) {
        None => Some(format!(
            "is a library, but not a Matchbox plugin.\nEnd its source with export! {{ {key}: YourType }} and build it again."
        )),
        Some(label) if label.version != BOUNDARY_VERSION => {
            Some(incompatible("its interface is of another version"))
        }
        Some(label) if !label.roles.contains(&role) => Some(format!(
            "has no {role}, though its name promises one; it exports {}.\nWrite export! {{ {key}: YourType }}, or rename the file.",
            crate::text::list(&label.roles)
        )),
        Some(_) => None,
    }
}

/// The same kind of sentence, for a library from another version of the API.
pub fn incompatible(difference: &str) -> String {
    format!(
        "was built against an incompatible plugin-api: {difference}.\n\
         Build it again with the plugin-api that `host new` writes, or hand in its source instead."
    )
}

fn system_name(os: &str) -> &'static str {
    match os {
        "macos" => "macOS",
        "windows" => "Windows",
        _ => "Linux",
    }
}

struct Binary {
    system: &'static str,
    /// `None` if the header does not say, or names several.
    cpu: Option<&'static str>,
    cut_short: bool,
}

impl Binary {
    fn read(bytes: &[u8]) -> Option<Self> {
        // By the first bytes alone, so that a damaged file has one too.
        let (system, is_for_several_cpus) = match bytes {
            [0x7f, b'E', b'L', b'F', ..] => ("Linux", false),
            [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] => ("macOS", false),
            [0xca, 0xfe, 0xba, 0xbe, ..] => ("macOS", true),
            [b'M', b'Z', ..] => ("Windows", false),
            _ => return None,
        };
        let file = object::File::parse(bytes).ok();
        let cpu = file.as_ref().map(|file| match file.architecture() {
            Architecture::X86_64 => "x86_64",
            Architecture::Aarch64 => "aarch64",
            _ => "neither x86_64 nor aarch64",
        });
        // Mapping a file that lacks what its headers point to would crash its loader.
        let is_whole = file.is_some_and(|file| file.segments().all(|one| one.data().is_ok()));
        Some(Self {
            system,
            cpu,
            cut_short: !is_whole && !is_for_several_cpus,
        })
    }
}
