"""The line to the host on any system. `system/portable.rs` is the other side of it."""

import os
import queue
import threading
from typing import BinaryIO

_MARKER = b"\xff\xfe\xc0reply\xc1"
_REQUEST_BYTES = 64


class Pipe:
    def __init__(self) -> None:
        self._requests: queue.SimpleQueue[tuple[bytes, bytes]] = queue.SimpleQueue()
        self._attached = b""
        self._output = os.fdopen(os.dup(1), "wb")
        # This thread sees the pipe close however the host ends, even while the strategy is stuck.
        threading.Thread(target=self._listen, args=[os.fdopen(os.dup(0), "rb")], daemon=True).start()

    def request(self) -> bytes:
        request, self._attached = self._requests.get()
        return request

    def attached(self) -> bytes:
        return self._attached

    def reply(self, data: bytes, more: bool) -> None:
        self.print(_MARKER + len(data).to_bytes(2, "little") + data)

    def print(self, data: bytes) -> None:
        self._output.write(data)
        self._output.flush()

    def _listen(self, stream: BinaryIO) -> None:
        while len(start := stream.read(_REQUEST_BYTES + 4)) == _REQUEST_BYTES + 4:
            length = int.from_bytes(start[_REQUEST_BYTES:], "little")
            self._requests.put((start[:_REQUEST_BYTES], stream.read(length)))
        os._exit(0)
