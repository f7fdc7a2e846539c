//! Keeps a worker thread and its children on one core, where a round trip costs half as much.

use rustix::thread::{self, CpuSet};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};

/// A claim on a core, which every host on the machine can see, and which ends with its holder.
pub(super) struct Core {
    _claim: UnixDatagram,
}

impl Core {
    /// Moves this thread to the core with the fewest claims, preferring the one it is on.
    pub fn claim() -> Option<Self> {
        let allowed = thread::sched_getaffinity(None).ok()?;
        let here = thread::sched_getcpu();
        let cores = (here..CpuSet::MAX_CPU)
            .chain(0..here)
            .filter(|&core| allowed.is_set(core));
        let (core, claim) = (0..64)
            .flat_map(|turn| cores.clone().map(move |core| (core, turn)))
            .find_map(|(core, turn)| {
                // A name in the abstract namespace is a lock that needs no file. Nothing is sent to it.
                let name =
                    SocketAddr::from_abstract_name(format!("matchbox-core-{core}-{turn}")).ok()?;
                Some((core, UnixDatagram::bind_addr(&name).ok()?))
            })?;
        let mut only = CpuSet::new();
        only.set(core);
        thread::sched_setaffinity(None, &only).ok()?;
        Some(Self { _claim: claim })
    }
}
