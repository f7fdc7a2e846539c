//! What a library's bytes say about it. Reading them runs nothing.

use crate::seat::Role;
use memchr::memmem;
use std::env::consts::{ARCH, OS};

pub const MAX_LIBRARY_BYTES: u64 = 256 << 20;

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
    fn read(bytes: &[u8]) -> Option<Self> {
        let number = |offset: u64, size: u64| {
            let start = usize::try_from(offset).ok()?;
            let field = bytes.get(start..start.checked_add(size as usize)?)?;
            Some(
                field
                    .iter()
                    .rev()
                    .fold(0, |number, &byte| number << 8 | u64::from(byte)),
            )
        };
        let cpu = |code: Option<u64>, x86_64, aarch64| {
            code.map(|code| {
                if code == x86_64 {
                    "x86_64"
                } else if code == aarch64 {
                    "aarch64"
                } else {
                    "neither x86_64 nor aarch64"
                }
            })
        };
        Some(match bytes {
            [0x7f, b'E', b'L', b'F', ..] => Self {
                system: "Linux",
                cpu: cpu(number(18, 2), 62, 183),
                cut_short: number(4, 1) != Some(1)
                    && elf_size(number).is_none_or(|size| size > bytes.len() as u64),
            },
            [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] => Self {
                system: "macOS",
                cpu: cpu(number(4, 4), 0x0100_0007, 0x0100_000c),
                cut_short: false,
            },
            [0xca, 0xfe, 0xba, 0xbe, ..] => Self {
                system: "macOS",
                cpu: None,
                cut_short: false,
            },
            [b'M', b'Z', ..] => {
                let machine = number(0x3c, 4).and_then(|header| number(header + 4, 2));
                Self {
                    system: "Windows",
                    cpu: cpu(machine, 0x8664, 0xaa64),
                    cut_short: machine.is_none(),
                }
            }
            _ => return None,
        })
    }
}

/// The size that a 64-bit ELF file's headers imply. Mapping a shorter file would crash its loader.
fn elf_size(number: impl Fn(u64, u64) -> Option<u64>) -> Option<u64> {
    let sections = number(0x28, 8)?.checked_add(number(0x3a, 2)? * number(0x3c, 2)?)?;
    let (table, entry_size) = (number(0x20, 8)?, number(0x36, 2)?);
    (0..number(0x38, 2)?).try_fold(sections, |size, index| {
        let entry = table.checked_add(index * entry_size)?;
        let end =
            number(entry.checked_add(8)?, 8)?.checked_add(number(entry.checked_add(32)?, 8)?)?;
        Some(size.max(end))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn junk_behind_a_real_magic_number_is_refused(
            magic in prop::sample::select(vec![&b"\x7fELF\x02"[..], b"MZ", b"\xcf\xfa\xed\xfe", LABEL_START]),
            junk in prop::collection::vec(any::<u8>(), 0..200),
        ) {
            prop_assert!(objection(&[magic, &junk].concat(), Role::Offense).is_some());
        }
    }
}
