//! Whether the limits that the host inherited, from a shell or a batch system, leave room for its own.
//!
//! Soft limits are raised when it starts, so only hard ones can be in the way.

use super::{BuildLimits, STACK_BYTES, os};

/// What `ulimit` can set, as far as it bounds a plugin or a compiler.
#[derive(Clone, Copy)]
pub(super) enum Limit {
    AddressSpace,
    Data,
    Stack,
    FileSize,
    Seconds,
}

/// For this program's own code and threads, in a plugin's process.
const BESIDE_PLUGIN: u64 = 256 << 20;
/// For the compiler's code, and what its allocator reserves.
const BESIDE_COMPILER: u64 = 1 << 30;

/// Why a plugin could not have this much memory and its stack, with the remedy.
pub fn withheld_from_plugins(memory: u64) -> Option<String> {
    shortfall(&[
        (Limit::AddressSpace, memory.saturating_add(BESIDE_PLUGIN)),
        (Limit::Data, memory.saturating_add(4 * STACK_BYTES)),
        (Limit::Stack, STACK_BYTES),
    ])
}

/// Why a compiler could not have all of these, with the remedy.
pub fn withheld_from_builds(limits: &BuildLimits) -> Option<String> {
    shortfall(&[
        (Limit::AddressSpace, limits.memory + BESIDE_COMPILER),
        (Limit::Data, limits.data()),
        (Limit::Stack, STACK_BYTES),
        (Limit::FileSize, limits.file_size),
        (Limit::Seconds, limits.time.as_secs()),
    ])
}

fn shortfall(needs: &[(Limit, u64)]) -> Option<String> {
    let mut lacks = Vec::new();
    for &(limit, needed) in needs {
        let Some(allowed) = os::hard_limit(limit).filter(|&allowed| allowed < needed) else {
            continue;
        };
        let (flag, what, unit, size) = match limit {
            Limit::AddressSpace => ('v', "address space", "KiB", 1024),
            Limit::Data => ('d', "data", "KiB", 1024),
            Limit::Stack => ('s', "stack", "KiB", 1024),
            Limit::FileSize => ('f', "file size", "KiB", 1024),
            Limit::Seconds => ('t', "CPU time", "s", 1),
        };
        lacks.push(format!(
            "{what} is limited to {} {unit} (ulimit -{flag}) where {} are needed",
            allowed / size,
            needed.div_ceil(size)
        ));
    }
    (!lacks.is_empty()).then(|| {
        format!(
            "{}.\nRaise that where it is set, in your shell's profile or the batch job's request, or use another machine.",
            crate::text::list(lacks)
        )
    })
}
