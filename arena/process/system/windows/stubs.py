"""A stub is a small .exe, which names its streams over a pipe so that the worker can copy them.

Only a .exe can be started by every referee. It is made as pip makes a command: of pip's launcher,
the path of Python and a zipped script. The launcher ends that Python if it is killed itself.
"""

import _winapi
import ctypes
import io
import msvcrt
import os
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from arena.common.errors import ArenaError
from arena.process.system.windows import kernel, pipes

if TYPE_CHECKING:
    from arena.process.launcher import Launcher

assert sys.platform == "win32"

# Python reports a write to a closed pipe as an invalid argument, and Java in Windows' own words.
BROKEN_PIPE = r"BrokenPipe|EPIPE|\[Errno 22\]|pipe is being closed|pipe has been ended"
_STUB = Path(__file__).with_name("bot_stub.py")
_LAUNCHERS = {"win32": "t32.exe", "win-arm64": "t64-arm.exe"}
_MAX_REQUEST_BYTES = 2**16  # No command line is longer.
_LAST_READS = 16
_COPY_END_AND_WAIT = 0x100041  # These are rights over a process.


class Handover(NamedTuple):
    """A handover is one stub's request that a bot be started."""

    seat: int
    args: tuple[str, ...]  # The words that the referee has put after the bot's program.
    stdin: int
    stdout: int
    stub: int  # This becomes readable when the stub has been killed.
    process: int  # The handle of the stub's process.
    maker_of_stdout: int  # The id of the process that made that pipe.

    def shares_output(self, pipe: int) -> bool:
        """Tell whether this worker made the stub's stdout, which may then be the referee's own."""
        return self.maker_of_stdout == os.getpid()

    def may_get_input(self) -> bool:
        """Tell whether the referee can still write to the stdin of a bot that has been killed."""
        handle = msvcrt.get_osfhandle(self.stdin)
        try:
            for _ in range(_LAST_READS):  # A pipe is not seen to be broken until it is empty.
                if not (unread := _winapi.PeekNamedPipe(handle)[-2]):
                    break
                _winapi.ReadFile(handle, int(unread))
        except OSError:  # It is broken, or is no pipe.
            return False
        return True

    def is_abandoned(self) -> bool:
        """Tell whether the stub has been killed, by a referee that had finished with the bot."""
        return _winapi.WaitForSingleObject(self.process, 0) == _winapi.WAIT_OBJECT_0

    def close(self, status: int) -> None:
        """Let go of the streams, and have the stub exit as a bot with this status has."""
        os.close(self.stdin)
        os.close(self.stdout)
        with suppress(OSError):
            _winapi.TerminateProcess(self.process, status % 2**32)
        _winapi.CloseHandle(self.process)
        pipes.close(self.stub)


class Listener(NamedTuple):
    """The stubs of one game arrive at a listener."""

    pipe: int  # This becomes readable when one has arrived.

    def accept(self) -> Handover | None:
        """Return the request of a stub that has arrived, or None if it has been killed since."""
        request = pipes.read(self.pipe, _MAX_REQUEST_BYTES)
        pipes.await_next_writer(self.pipe)
        try:
            return _handover_for(request.decode("utf-16-le", "surrogatepass").split("\0"))
        except (OSError, ValueError):
            return None


def _handover_for(words: list[str]) -> Handover:
    """Take what a stub's request names from its process."""
    pid, stdin, stdout, maker, seat = map(int, words[:5])
    with ExitStack() as on_failure:
        process = _winapi.OpenProcess(_COPY_END_AND_WAIT, False, pid)
        on_failure.callback(_winapi.CloseHandle, process)
        on_failure.callback(os.close, stdin := _copied_stream(process, stdin))
        on_failure.callback(os.close, stdout := _copied_stream(process, stdout))
        # Only the stub holds the far end of this pipe, which so breaks when the stub dies.
        near, far = pipes.open_pipe(to_child=False)
        on_failure.callback(pipes.close, near)
        try:
            _copy_handle(msvcrt.get_osfhandle(far), _winapi.GetCurrentProcess(), process)
        finally:
            os.close(far)
        on_failure.pop_all()
    return Handover(seat, tuple(words[5:]), stdin, stdout, near, process, maker)


def _copy_handle(handle: int, source: int, target: int) -> int:
    return _winapi.DuplicateHandle(source, handle, target, 0, False, _winapi.DUPLICATE_SAME_ACCESS)


def _copied_stream(process: int, handle: int) -> int:
    """Return a stream of another process's as an open file. If it has none, that is NUL."""
    if not handle:
        return os.open(os.devnull, os.O_RDWR)
    copy = _copy_handle(handle, process, _winapi.GetCurrentProcess())
    return msvcrt.open_osfhandle(copy, os.O_NOINHERIT)


class Stubs:
    """This is one worker's folder of stubs, with a stub for each seat."""

    def __init__(self, launcher: "Launcher") -> None:
        self.folder = _short(tempfile.mkdtemp(prefix="", dir=launcher.scratch.folder))
        # The folder's path may still have blanks, so the referee finds the stubs by its PATH.
        self.variables = {"PATH": f"{self.folder};{os.environ.get('PATH', '')}"}
        self._address = pipes.new_name()

    def program(self, seat: int) -> str:
        """Return the name of the stub for a seat, which is one plain word."""
        if not (path := self.folder / f"arena-player{seat + 1}.exe").exists():
            script = f"{_STUB.read_text('utf-8')}\nmain({self._address!r}, {seat})\n"
            path.write_bytes(_as_program(script))
            _try_out(path)
        return path.name

    @contextmanager
    def listening(self) -> Iterator[Listener]:
        """Yield the listener for one game."""
        pipe = pipes.listen(self._address)
        try:
            yield Listener(pipe)
        finally:
            pipes.close(pipe)


def _short(path: str) -> Path:
    """Return a path in plain ASCII, if its drive keeps such short names.

    Java cannot be given a path with a letter that the system's code page lacks.
    """
    short = ctypes.create_unicode_buffer(2**15)
    with suppress(OSError):
        kernel.GetShortPathName(path, short, len(short))
    return Path(short.value or path)


def _as_program(script: str) -> bytes:
    """Return the contents of a .exe that runs a script, with no venv's python.exe in between."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("__main__.py", script)
    python = vars(sys)["_base_executable"]
    return _pips_launcher() + f'#!"{python}" -I -S\n'.encode() + packed.getvalue()


def _pips_launcher() -> bytes:
    """Return the launcher from the pip that comes with Python, which a venv need not have."""
    name = f"pip/_vendor/distlib/{_LAUNCHERS.get(sysconfig.get_platform(), 't64.exe')}"
    for wheel in Path(sysconfig.get_path("stdlib"), "ensurepip/_bundled").glob("pip-*.whl"):
        with suppress(KeyError), zipfile.ZipFile(wheel) as archive:
            return archive.read(name)
    raise ArenaError(
        "a referee needs the module ensurepip, which this Python lacks; install Python from"
        " python.org"
    )


def _try_out(stub: Path) -> None:
    """Run a new stub while nobody listens, so that a virus scan of it is on no bot's clock."""
    try:
        subprocess.run(
            [stub], input=b"", capture_output=True, creationflags=subprocess.CREATE_NO_WINDOW
        )
    except OSError as error:
        raise ArenaError(
            f"a referee needs a temporary folder in which programs may run ({error.strerror});"
            " set TEMP to one"
        ) from None
