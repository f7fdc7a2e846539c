"""The line to the host on Linux: shared memory. `system/linux/mailbox.rs` is the other side, and gives the facts."""

import _thread
import ctypes
import os
import time

_FUTEX_WAIT, _FUTEX_WAKE = 0, 1
_YIELDS = range(4)


class Mailbox:
    def __init__(self, address: int, facts: dict[str, int]) -> None:
        memory = memoryview((ctypes.c_char * facts["size"]).from_address(address)).cast("B")

        def field(name: str, size: int) -> memoryview:
            return memory[facts[name] : facts[name] + size]

        self._asked, self._answered = field("asked", 4).cast("I"), field("answered", 4).cast("I")
        self._host_is_asleep, self._is_asleep = field("host_is_asleep", 1), field("child_is_asleep", 1)
        self._may_yield = field("child_may_yield", 1)
        self._cap, self._printed = field("output_cap", 8).cast("Q"), field("printed", 8).cast("Q")
        self._roused_at = field("roused_at", 8).cast("Q")
        self._idle_wait, self._idle_naps = field("idle_wait", 8).cast("Q"), field("idle_naps", 8).cast("Q")
        self._attached_length = field("attached_length", 8).cast("Q")
        self._request = field("request", facts["request_size"])
        self._attached, self._output = memory[facts["attached"] :], memory[facts["output"] :]
        self._last_words = field("last_words", facts["last_words_size"])
        # Each is a length, the bytes, and how much had been printed before it.
        size = facts["reply_size"]
        slots = [memory[facts["replies"] + size * number :][:size] for number in range(2)]
        self._slots = [(slot.cast("Q"), slot[8:]) for slot in slots]
        self._requests = self._replies = 0
        # Taking a lock keeps the processor from reordering what is written around it.
        self._fence = _thread.allocate_lock()
        self._syscall = ctypes.PyDLL(None).syscall
        self._futex = facts["futex"]
        self._words = [ctypes.c_void_p(address + facts[name]) for name in ("asked", "answered")]

    def request(self) -> memoryview:
        asked, count = self._asked, self._requests
        for _ in _YIELDS:
            if asked[0] != count or not self._may_yield[0]:
                break
            since = time.monotonic_ns()
            os.sched_yield()
            self.note_idle_wait(since)
        if asked[0] == count:
            self._sleep()
        with self._fence:
            self._requests = count + 1 & 0xFFFFFFFF
        return self._request

    def attached(self) -> bytes:
        return bytes(self._attached[: self._attached_length[0]])

    def reply(self, data: bytes, more: bool) -> None:
        numbers, room = self._slots[self._replies & 1]
        room[: len(data)] = data
        numbers[0], numbers[-1] = len(data), self._printed[0]
        self._replies = self._replies + 1 & 0xFFFFFFFF
        with self._fence:
            self._answered[0] = self._replies
        if not more and self._host_is_asleep[0]:
            since = time.monotonic_ns()
            self._syscall(self._futex, self._words[1], _FUTEX_WAKE, 1)
            self.note_idle_wait(since)

    def print(self, data: bytes) -> None:
        start, ring = self._printed[0], self._last_words
        kept = data[: max(0, self._cap[0] - start)]
        self._output[start : start + len(kept)] = kept
        tail = data[-len(ring) :]
        at = (start + len(data) - len(tail)) % len(ring)
        head, rest = tail[: len(ring) - at], tail[len(ring) - at :]
        ring[at : at + len(head)], ring[: len(rest)] = head, rest
        self._printed[0] = start + len(data)

    def note_idle_wait(self, since: int) -> None:
        """It has its core again, having been between calls since then."""
        roused_at = self._roused_at[0]
        waited = time.monotonic_ns() - (since if since > roused_at else roused_at)
        if waited > 0:
            self._idle_wait[0] += waited

    def _sleep(self) -> None:
        self._is_asleep[0] = 1
        while self._asked[0] == self._requests:
            self._idle_naps[0] += 1
            since = time.monotonic_ns()
            self._syscall(self._futex, self._words[0], _FUTEX_WAIT, self._requests, None)
            self.note_idle_wait(since)
        self._is_asleep[0] = 0
