//! What a library's bytes say about it. Reading them runs nothing.

use crate::seats::Role;
use memchr::memmem;
use object::elf::FileHeader64;
use object::read::elf::{FileHeader, ProgramHeader};
use std::env::consts::{ARCH, OS};

const LABEL_START: &[u8] = b"\x01matchbox-plugin\x01";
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

/// Why this file cannot play this role here, if its bytes show that it cannot: the rest of a
/// sentence that starts with the file's name, and a remedy on the next line.
pub fn objection(bytes: &[u8], role: Role) -> Option<String> {
    if bytes.is_empty() {
        return Some("is empty.\nBuild it and copy it again.".into());
    }
    let Some(binary) = Binary::read(bytes) else {
        return Some("is not a library, whatever its name says.\nBuild it with crate-type = [\"cdylib\"], or hand in the .rs source instead.".into());
    };
    let port = "Hand in the .rs source instead, or build it on a machine like this one.";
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
         Build it again with the plugin-api that `host new` writes, or hand in the .rs source instead."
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
    /// The system and the CPU are told from the first bytes alone, so that a damaged file has them too.
    fn read(bytes: &[u8]) -> Option<Self> {
        let short = |at: usize| Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?).into());
        let long = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
        let cpu = |code: Option<u32>, known: [u32; 2]| {
            let code = code?;
            let place = known.iter().position(|&known| known == code);
            Some(place.map_or("neither x86_64 nor aarch64", |at| ["x86_64", "aarch64"][at]))
        };
        let (system, cpu, cut_short) = match bytes {
            [0x7f, b'E', b'L', b'F', rest @ ..] => {
                let is_32_bit = rest.starts_with(&[1]);
                let is_whole = is_32_bit || elf_is_whole(bytes).unwrap_or(false);
                ("Linux", cpu(short(18), [62, 183]), !is_whole)
            }
            [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] => {
                ("macOS", cpu(long(4), [0x0100_0007, 0x0100_000c]), false)
            }
            [0xca, 0xfe, 0xba, 0xbe, ..] => ("macOS", None, false),
            [b'M', b'Z', ..] => {
                let machine = long(0x3c).and_then(|header| short(header as usize + 4));
                ("Windows", cpu(machine, [0x8664, 0xaa64]), machine.is_none())
            }
            _ => return None,
        };
        Some(Self {
            system,
            cpu,
            cut_short,
        })
    }
}

/// Whether it holds all that its headers point to. Mapping a shorter file would crash its loader.
fn elf_is_whole(bytes: &[u8]) -> object::Result<bool> {
    let header = FileHeader64::<object::Endianness>::parse(bytes)?;
    let endian = header.endian()?;
    header.section_headers(endian, bytes)?;
    let mut segments = header.program_headers(endian, bytes)?.iter();
    Ok(segments.all(|segment| segment.data(endian, bytes).is_ok()))
}
