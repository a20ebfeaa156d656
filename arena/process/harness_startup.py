"""Python runs this module as `sitecustomize` when a harness starts, to shield it from its entry.

A harness and its entry share one process, whose stdin and stdout belong to the referee. So what the
entrant's code prints goes to the log, and it is refused any input. The caller's frames show whose
code is running. The module imports nothing of arena's, since the league's Python may be older.
"""

from __future__ import annotations

import builtins
import faulthandler
import io
import os
import signal
import sys

TYPE_CHECKING = False  # Importing `typing` would slow every start.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import FrameType
    from typing import Any, TextIO

NAME_VARIABLE = "ARENA_ENTRY_NAME"  # The end of ARENA_ENTRY that follows the bot's folder.
HARNESS_FILES = "harness-files"  # This file lies beside the module, and has a name on each line.
WHERE_PIPE = r"\\.\pipe\arena-where-"  # On Windows, with a process's id after it.
CELL_NAMES = ("<cell ", "<ipython-input-")  # The code of a notebook's cell has such a file name.
NO_INPUT = "input() and sys.stdin cannot be used, since nobody is there to type"
EXIT_NOTE = "SystemExit: this line ends the program"
# These speak for the harness.
_SDK_FILES = tuple(os.path.join(os.sep, "arena", "sdk", name) for name in ("loop.py", "turn.py"))
_ENTRANT, _HARNESS, _LIBRARY = "entrant", "harness", "library"


class _Owners(dict):  # type: ignore[type-arg]
    """This maps a file of code to its owner, and works each out when it is first wanted."""

    def __init__(self, folder: str, harness_files: list[str]) -> None:
        self._folder = os.path.join(os.path.realpath(folder), "")
        self._harness_files = {self._folder + os.path.normpath(name) for name in harness_files}

    def __missing__(self, file: str) -> str:
        path = os.path.realpath(file)
        if file.startswith("<"):
            owner = _ENTRANT if file.startswith(CELL_NAMES) else _LIBRARY
        elif path in self._harness_files or path.endswith(_SDK_FILES):
            owner = _HARNESS
        else:
            owner = _ENTRANT if path.startswith(self._folder) else _LIBRARY
        self[file] = owner
        return owner

    def is_entrant_calling(self) -> bool:
        """Tell whether the entrant's code made the present call, itself or through a library.

        An entry that runs as the main program does not count, since it speaks the protocol itself.
        """
        frame: FrameType | None = sys._getframe(1)
        while frame and self[frame.f_code.co_filename] is _LIBRARY:
            frame = frame.f_back
        if not frame or self[frame.f_code.co_filename] is _HARNESS:
            return False
        if frame.f_code.co_filename.startswith("<"):  # IPython calls any cell's module `__main__`.
            while frame and frame.f_back:
                frame = frame.f_back
            return self[frame.f_code.co_filename] is not _ENTRANT
        main_file = getattr(sys.modules.get("__main__"), "__file__", None) or "<none>"
        return frame.f_globals.get("__name__") != "__main__" and self[main_file] is not _ENTRANT


class _Output(io.FileIO):
    """This is the file beneath `sys.stdout`. It sends the entrant's writes to stderr."""

    def __init__(self, owners: _Owners) -> None:
        super().__init__(1, "w", closefd=False)
        self.name = "<stdout>"
        self._is_entrant_calling = owners.is_entrant_calling

    def write(self, output: Any) -> int:
        return os.write(2 if self._is_entrant_calling() else 1, output)

    def close(self) -> None:
        """Stay open, since a wrapper that the entrant has dropped would close it for everybody."""


class _Input:
    """This stands in for `sys.stdin`, or for its buffer, and lets only the harness read."""

    def __init__(self, stream: TextIO, owners: _Owners) -> None:
        self._stream = stream
        self._is_entrant_calling = owners.is_entrant_calling
        if hasattr(stream, "buffer"):
            self.buffer = _Input(stream.buffer, owners)  # type: ignore[arg-type]

    def _for_reading(self) -> TextIO:
        if self._is_entrant_calling():
            raise EOFError(NO_INPUT)
        return self._stream

    def read(self, size: int = -1) -> str:
        return self._for_reading().read(size)

    def readline(self, size: int = -1) -> str:
        return self._for_reading().readline(size)

    def readlines(self, hint: int = -1) -> list[str]:
        return self._for_reading().readlines(hint)

    def __iter__(self) -> Iterator[str]:
        return iter(self._for_reading())  # A loop over the lines then costs nothing more.

    def __next__(self) -> str:
        return next(self._for_reading())

    def __enter__(self) -> _Input:
        return self

    def __exit__(self, *_: object) -> None:
        self._stream.close()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def _showing_its_line(end: Callable[[Any], object], owners: _Owners) -> Callable[..., None]:
    """Return a function like `end` that logs where the entrant called it, as an error would."""

    def exit(code: object = None) -> None:
        if owners.is_entrant_calling():
            import traceback

            stack = "".join(traceback.format_stack(sys._getframe(1)))
            note = f"{EXIT_NOTE}: {code}" if isinstance(code, str) else EXIT_NOTE
            sys.stderr.write(f"Traceback (most recent call last):\n{stack}{note}\n")
        end(code)

    return exit


def _shield_harness(entry: str, entry_name: str) -> None:
    """Take over the standard streams and the ways to exit, and let a stuck process show where."""
    with open(os.path.join(os.path.dirname(__file__), HARNESS_FILES), "rb") as file:
        harness_files = os.fsdecode(file.read()).split("\n")
    owners = _Owners(entry[: len(entry) - len(entry_name)], harness_files)
    stdout = io.TextIOWrapper(
        _Output(owners), sys.stdout.encoding, sys.stdout.errors, write_through=True
    )
    stdin = _Input(sys.stdin, owners)
    vars(sys).update(stdout=stdout, __stdout__=stdout, stdin=stdin, __stdin__=stdin)
    end = _showing_its_line(sys.exit, owners)
    vars(sys).update(exit=end)
    vars(builtins).update(exit=end, quit=end)
    faulthandler.enable(all_threads=False)
    show_where_when_asked()


def show_where_when_asked() -> None:
    """Log the main thread's stack when arena asks where this process is.

    The process then exits, or a loop that prints would push those lines out of the log.
    """
    if sys.platform == "win32":
        import _thread
        import _winapi

        def answer(main_thread: int) -> None:
            """Wait until arena opens this process's pipe, and then write as faulthandler does."""
            name = f"{WHERE_PIPE}{os.getpid()}"
            pipe = _winapi.CreateNamedPipe(name, _winapi.PIPE_ACCESS_INBOUND, 0, 1, 0, 0, 0, 0)
            try:
                _winapi.ConnectNamedPipe(pipe)
            finally:  # The call fails if arena has already closed the pipe again.
                lines = ["Stack (most recent call first):\n"]
                frame = sys._current_frames().get(main_thread)
                while frame:
                    file, function = frame.f_code.co_filename, frame.f_code.co_name
                    lines.append(f'  File "{file}", line {frame.f_lineno} in {function}\n')
                    frame = frame.f_back
                os.write(2, "".join(lines[:100]).encode(errors="replace"))
                os._exit(1)

        _thread.start_new_thread(answer, (_thread.get_ident(),))
    else:  # The sandbox, like most programs, ignores this signal.
        signal.signal(signal.SIGWINCH, lambda *_: os._exit(1))
        faulthandler.register(signal.SIGWINCH, all_threads=False, chain=True)


def _run_hidden_namesake() -> None:
    """Import the `sitecustomize` that this one hides, if the league's Python has one."""
    this_module = sys.modules.pop(__name__)
    sys.path.remove(os.path.dirname(__file__))
    try:
        __import__(__name__)
    except ImportError:
        pass
    finally:
        sys.modules[__name__] = this_module


if __name__ == "sitecustomize":
    _run_hidden_namesake()
    if "ARENA_ENTRY" in os.environ and NAME_VARIABLE in os.environ:
        _shield_harness(os.environ["ARENA_ENTRY"], os.environ[NAME_VARIABLE])
