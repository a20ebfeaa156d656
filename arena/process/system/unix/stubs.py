"""A stub is a shell script, which sends its streams to the worker over a socket."""

import os
import re
import select
import shlex
import shutil
import socket
import stat
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from arena.common.errors import ArenaError

if TYPE_CHECKING:
    from arena.process.launcher import Launcher
    from arena.process.scratch import Scratch

assert sys.platform != "win32"

BROKEN_PIPE = "BrokenPipe|Broken pipe|EPIPE"  # Runtimes report a write to a closed pipe so.
# A referee may split a bot's command at blanks, or give it to a shell. A socket's path is short.
_PLAIN_AND_SHORT = re.compile(r"[\w./-]{,57}", re.ASCII)
_OTHER_TEMP_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm")
_STUB = Path(__file__).with_name("bot_stub.py")
_MAX_REQUEST_BYTES = 2**17


class Handover(NamedTuple):
    """A handover is one stub's request that a bot be started."""

    seat: int
    args: tuple[str, ...]  # The words that the referee has put after the bot's program.
    stdin: int
    stdout: int
    stub: int  # This becomes readable when the stub has been killed.

    def shares_output(self, pipe: int) -> bool:
        """Tell whether the stub's stdout is the referee's own, which arena reads at `pipe`."""
        return os.path.sameopenfile(self.stdout, pipe)

    def may_get_input(self) -> bool:
        """Tell whether the referee can still write to the bot's stdin. A file's is all written."""
        mode = os.fstat(self.stdin).st_mode
        poller = select.poll()
        poller.register(self.stdin, select.POLLHUP | getattr(select, "POLLRDHUP", 0))
        return (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)) and not poller.poll(0)

    def is_abandoned(self) -> bool:
        """Tell whether the stub has been killed, by a referee that had finished with the bot."""
        poller = select.poll()
        poller.register(self.stub, select.POLLIN)
        return bool(poller.poll(0))

    def close(self, status: int) -> None:
        """Let go of the streams, and have the stub exit as a bot with this status has."""
        os.close(self.stdin)
        os.close(self.stdout)
        with suppress(OSError):
            os.write(self.stub, bytes([status if status >= 0 else 128 - status]))
        os.close(self.stub)


class Listener:
    """The stubs of one game arrive at a listener."""

    def __init__(self, server: socket.socket) -> None:
        self._server = server
        self.pipe = server.fileno()  # This becomes readable when one has arrived.

    def accept(self) -> Handover | None:
        """Return the request of a stub that has arrived, or None if it was killed first."""
        stub, _ = self._server.accept()
        stub.settimeout(10)  # The request follows at once, unless the referee has paused the stub.
        try:
            request, (stdin, stdout), _, _ = socket.recv_fds(stub, _MAX_REQUEST_BYTES, 2)
        except (OSError, ValueError):
            stub.close()
            return None
        if stat.S_ISREG(os.fstat(stdin).st_mode):
            stdin = _swapped_for_copy(stdin)
        seat, *args = request.decode(errors="surrogateescape").split("\0")
        return Handover(int(seat), tuple(args), stdin, stdout, stub.detach())


class Stubs:
    """This is one worker's folder of stubs, with a stub for each seat."""

    def __init__(self, launcher: "Launcher") -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="", dir=_scratch_for_stubs(launcher).folder))
        self.variables: dict[str, str] = {}  # Those that a referee needs to find the stubs.
        self._address = self.folder / "socket"
        self._stub = _compiled_stub(self.folder) or (sys.executable, "-IS", _STUB)

    def program(self, seat: int) -> str:
        """Return the path of the stub for a seat, which is one plain word."""
        if not (path := self.folder / f"player{seat + 1}").exists():
            words = shlex.join(map(str, (*self._stub, self._address, seat)))
            path.write_text(f'#!/bin/sh\nexec {words} "$@"\n')
            path.chmod(0o700)
        return str(path)

    @contextmanager
    def listening(self) -> Iterator[Listener]:
        """Yield the listener for one game."""
        self._address.unlink(missing_ok=True)
        with socket.socket(socket.AF_UNIX) as server:
            server.bind(str(self._address))
            server.listen()
            yield Listener(server)


def _scratch_for_stubs(launcher: "Launcher") -> "Scratch":
    """Return the launcher's scratch folder or, if no stub could be run there, a new one."""
    if _suits_stubs(launcher.scratch.folder.parent):
        return launcher.scratch
    for parent in _OTHER_TEMP_FOLDERS:
        if _suits_stubs(Path(parent)):
            return launcher.scratch_in(parent)
    raise ArenaError(
        "a referee needs a temporary folder in which programs may run; set TMPDIR to one that is"
        " not mounted `noexec`, and has a short path with no blank"
    )


def _suits_stubs(folder: Path) -> bool:
    return (
        bool(_PLAIN_AND_SHORT.fullmatch(str(folder)))
        and os.access(folder, os.W_OK)
        and not os.statvfs(folder).f_flag & getattr(os, "ST_NOEXEC", 0)
    )


def _compiled_stub(folder: Path) -> tuple[Path] | None:
    """Return the command of a stub that is compiled in `folder`, or None if none can be."""
    if sys.platform != "linux":  # On macOS, `cc` may only offer to install a compiler.
        return None
    program = folder / "stub"
    try:
        command = ("cc", "-o", program, _STUB.with_suffix(".c"))
        subprocess.run(command, check=True, capture_output=True, timeout=60)
    except (OSError, subprocess.SubprocessError):
        return None
    return (program,)


def _swapped_for_copy(file: int) -> int:
    """Close an open file, and return a nameless copy of what was left to read in it.

    Through /proc, a bot could open the file itself again, and rewrite its referee's input.
    """
    with open(file, "rb") as original, tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(original, copy)
        copy.seek(0)
        os.fchmod(copy.fileno(), 0o444)  # A sandbox's own user must be able to open /dev/stdin.
        return os.dup(copy.fileno())
