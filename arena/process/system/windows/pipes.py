"""The pipes to a child act as Unix's non-blocking ones do, and a `Poller` waits for them.

Windows cannot wait for an ordinary pipe with a time limit. So these are named pipes, whose near
ends use overlapped I/O. The far ends block, as every program expects of its standard streams.
"""

import _winapi
import errno
import msvcrt
import os
import sys
from contextlib import suppress
from math import ceil
from time import perf_counter, sleep

from arena.process.system.windows import kernel

assert sys.platform == "win32"

READABLE = 1
_BUFFER_BYTES = 65536
_MOST_EVENTS = 60  # One wait takes no more. Further pipes are looked at when it ends.
_PIPE_ACCESS_OUTBOUND = 2
_PIPE_REJECT_REMOTE_CLIENTS = 8
_FILE_READ_ATTRIBUTES, _FILE_WRITE_ATTRIBUTES = 0x80, 0x100
_ERROR_IO_INCOMPLETE = 996


class _End:
    """This is arena's end of a pipe, which has at most one read or write under way."""

    def __init__(self, handle: int) -> None:
        self.handle = handle
        self.operation: _winapi.Overlapped | None = None
        self.arrived = b""  # What has been read from Windows, and not yet handed on.
        self.is_broken = False  # True once the far end has been closed.

    def is_busy(self) -> bool:
        """Tell whether an operation is still under way, and take the result of one that is not."""
        if not self.operation:
            return False
        try:
            _, error = self.operation.GetOverlappedResult(False)
        except OSError:
            self.is_broken = True
        else:
            if error == _ERROR_IO_INCOMPLETE:
                return True
            self.arrived = self.operation.getbuffer() or b""
        self.operation = None
        return False

    def is_readable(self) -> bool:
        """Tell whether bytes or the pipe's end have arrived. If not, a read is left under way."""
        if self.is_busy():
            return False
        # A read brings nothing after an empty write, or if the thread that began it has ended.
        if not (self.arrived or self.is_broken):
            try:
                self.operation, _ = _winapi.ReadFile(self.handle, _BUFFER_BYTES, overlapped=True)
            except OSError:
                self.is_broken = True
            if not (self.is_busy() or self.arrived or self.is_broken):
                return False
        return not self.operation


_ends: dict[int, _End] = {}  # By handle.


def new_name() -> str:
    """Return a name that no pipe has. It is ASCII, which older Pythons need."""
    return rf"\\.\pipe\arena-{os.urandom(16).hex()}"


def _create(name: str, direction: int) -> int:
    mode = direction | _winapi.FILE_FLAG_OVERLAPPED | _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE
    return _winapi.CreateNamedPipe(
        name, mode, _PIPE_REJECT_REMOTE_CLIENTS, 1, _BUFFER_BYTES, _BUFFER_BYTES, 0, _winapi.NULL
    )


def listen(name: str) -> int:
    """Return the near end of a new pipe, which others may open by its name and write to in turn."""
    near = _create(name, _winapi.PIPE_ACCESS_INBOUND)
    _await_writer(near)
    return near


def await_next_writer(pipe: int) -> None:
    """Hang up on the writer whose message has just been read from a pipe of `listen`'s."""
    kernel.DisconnectNamedPipe(pipe)
    _await_writer(pipe)


def _await_writer(pipe: int) -> None:
    # The wait ends as a read that brings nothing does, and so a real read follows it.
    end = _ends.setdefault(pipe, _End(pipe))
    end.is_broken = False
    with suppress(OSError):  # A writer has come and gone already.
        end.operation = _winapi.ConnectNamedPipe(pipe, overlapped=True)
        # If a writer came first, Python sets the event, but Windows never calls the wait complete.
        if _winapi.WaitForSingleObject(end.operation.event, 0) == _winapi.WAIT_OBJECT_0:
            finished, end.operation = end.operation, None
            finished.GetOverlappedResult(True)


def open_pipe(*, to_child: bool) -> tuple[int, int]:
    """Return a new pipe's near end, for this module's functions, and its far end, as a file."""
    name = new_name()
    near = _create(name, _PIPE_ACCESS_OUTBOUND if to_child else _winapi.PIPE_ACCESS_INBOUND)
    # Node and Cygwin's programs look at the mode of their streams, and set it.
    access = _FILE_READ_ATTRIBUTES | _FILE_WRITE_ATTRIBUTES
    access |= _winapi.GENERIC_READ if to_child else _winapi.GENERIC_WRITE
    try:
        far = _winapi.CreateFile(
            name, access, 0, _winapi.NULL, _winapi.OPEN_EXISTING, 0, _winapi.NULL
        )
    except OSError:
        _winapi.CloseHandle(near)
        raise
    _ends[near] = _End(near)
    return near, msvcrt.open_osfhandle(far, os.O_NOINHERIT)


def read(pipe: int, size: int) -> bytes:
    """Return up to `size` bytes, or b"" at the end. Raise BlockingIOError if none has arrived."""
    end = _ends[pipe]
    if not end.is_readable():
        raise BlockingIOError
    taken, end.arrived = end.arrived[:size], end.arrived[size:]
    return taken


def write(pipe: int, message: bytes) -> int:
    """Send all of `message`, and return its length.

    Raise BlockingIOError while an earlier one waits for room, and BrokenPipeError if nobody reads.
    """
    if is_full(pipe):
        raise BlockingIOError
    try:
        _ends[pipe].operation, _ = _winapi.WriteFile(pipe, message, overlapped=True)
    except OSError:
        raise BrokenPipeError from None
    return len(message)


def is_full(pipe: int) -> bool:
    """Tell whether the last message still waits for room in the pipe."""
    if pipe not in _ends:
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))
    return _ends[pipe].is_busy()


def close(pipe: int) -> None:
    """Close a near end. What has been written into the pipe can still be read from it."""
    end = _ends.pop(pipe)
    operation, end.operation = end.operation, None
    end.is_broken = True  # A poller that still has it must not read the handle's next owner.
    if operation:
        with suppress(OSError):
            operation.cancel()
            operation.GetOverlappedResult(True)  # Windows uses its buffer until then.
    _winapi.CloseHandle(pipe)


class Poller:
    """A poller waits until pipes can be read, as `select.poll` does on Unix."""

    def __init__(self) -> None:
        self._ends: dict[int, _End] = {}

    def register(self, pipe: int, _events: int) -> None:
        self._ends[pipe] = _ends[pipe]

    def unregister(self, pipe: int) -> None:
        del self._ends[pipe]

    def poll(self, milliseconds: float) -> list[tuple[int, int]]:
        """Wait for so long at most, and return each pipe that can be read, with READABLE."""
        deadline = perf_counter() + milliseconds / 1000
        while True:
            ready = [(pipe, READABLE) for pipe, end in self._ends.items() if end.is_readable()]
            if ready or (left := deadline - perf_counter()) <= 0:
                return ready
            events = [end.operation.event for end in self._ends.values() if end.operation]
            if not events:
                sleep(0 if self._ends else left)
            elif len(events) == len(self._ends):  # Otherwise one must be read again first.
                with suppress(InterruptedError):  # Ctrl-C is being held back.
                    _winapi.WaitForMultipleObjects(events[:_MOST_EVENTS], False, ceil(left * 1000))
