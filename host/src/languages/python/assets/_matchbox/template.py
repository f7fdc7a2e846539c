"""On Linux, a process that confines itself and then only forks: `system/linux/template.rs`, in Python.

Its standard input is a socket to the host, which sends the mailbox once and then a bundle for each child.
"""

import _socket
import ctypes
import gc
import os
import resource
import struct
import time
from typing import Any, NoReturn

from _matchbox.mailbox import Mailbox
from _matchbox.worker import Worker

_READY, _CANNOT_CONFINE = 0, -(1 << 31)
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _SECCOMP_FILTER, _SIGKILL = 1, 22, 2, 9
_PROT_READ_WRITE, _MAP_SHARED = 3, 1
_CAPABILITIES_VERSION = 0x20080522
_LANDLOCK_ALL_FILES = (1 << 13) - 1

_libc = ctypes.PyDLL(None, use_errno=True)
_libc.mmap.restype = ctypes.c_ssize_t
_host = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, 0)


def run(facts: dict[str, int], rules: bytes, game: Any) -> NoReturn:
    """`rules` are the filter of system calls."""
    parent = os.getppid()
    os.closerange(3, min(resource.getrlimit(resource.RLIMIT_NOFILE)[0], 1 << 20))
    file = _receive_file()
    address = _libc.mmap(None, ctypes.c_size_t(facts["size"]), _PROT_READ_WRITE, _MAP_SHARED, file, ctypes.c_long(0))
    if address == -1:
        _end(-ctypes.get_errno())
    os.close(file)
    mailbox = Mailbox(address, facts)
    worker = Worker(mailbox, game)
    # A child's collections then leave the pages that it shares alone.
    gc.collect()
    gc.freeze()
    _confine(facts, rules)
    _report(_READY)

    descriptor = ctypes.c_int()
    fork = facts["clone"], ctypes.c_long(facts["fork_flags"]), None, ctypes.byref(descriptor), None, None
    while True:
        bundle, forked_at = _receive_file(), time.monotonic_ns()
        child = _libc.syscall(*fork)
        if child == 0:
            _become_child(parent)
            mailbox.note_idle_wait(forked_at)
            worker.serve(lambda: _read(bundle))  # noqa: B023
        os.close(bundle)
        if child < 0:
            _report(-ctypes.get_errno())
        else:
            os.close(descriptor.value)


def _confine(facts: dict[str, int], rules: bytes) -> None:
    with open("/proc/self/statm", "rb") as sizes:
        room = facts["memory"] + int(sizes.read().split()[0]) * resource.getpagesize()
    most = resource.getrlimit(resource.RLIMIT_AS)[1]
    if most != resource.RLIM_INFINITY and most < room:
        _end(-facts["no_memory"])
    resource.setrlimit(resource.RLIMIT_AS, (room, room))
    # The filter alone keeps a strategy in. This stands behind it, where the system has it.
    nothing = _libc.syscall(facts["landlock_create"], struct.pack("Q", _LANDLOCK_ALL_FILES), ctypes.c_size_t(8), 0)
    if nothing >= 0:
        _libc.syscall(facts["landlock_restrict"], nothing, 0)
        os.close(nothing)
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITIES_VERSION, 0))
    code = ctypes.create_string_buffer(rules)
    program = struct.pack("HP", len(rules) // 8, ctypes.addressof(code))
    if _libc.syscall(facts["capset"], header, bytes(24)) != 0:
        _end(_CANNOT_CONFINE)
    if _libc.prctl(_PR_SET_SECCOMP, ctypes.c_ulong(_SECCOMP_FILTER), program, None, None) != 0:
        _end(_CANNOT_CONFINE)


def _become_child(parent: int) -> None:
    """With no descriptors allowed, the one fork that the filter admits fails."""
    if _libc.prctl(_PR_SET_PDEATHSIG, _SIGKILL) != 0 or os.getppid() != parent:
        os._exit(0)
    resource.setrlimit(resource.RLIMIT_NOFILE, (0, 0))
    # No student's code has run yet, so the host can believe this.
    _report(os.getpid())
    os.close(_host.detach())


def _read(file: int) -> bytes:
    parts = []
    while part := os.read(file, 1 << 15):
        parts.append(part)
    os.close(file)
    return b"".join(parts)


def _receive_file() -> int:
    attached = _host.recvmsg(1, _socket.CMSG_SPACE(4))[1]
    if not attached:
        os._exit(0)
    file: int = struct.unpack_from("i", attached[0][2])[0]
    return file


def _report(number: int) -> None:
    _host.send(struct.pack("i", number))


def _end(number: int) -> NoReturn:
    _report(number)
    os._exit(0)
