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
# This signal asks a late process where it is. The sandbox, like most programs, ignores it.
WHERE_SIGNAL = signal.SIGWINCH
CELL_NAMES = ("<cell ", "<ipython-input-")  # The code of a notebook's cell has such a file name.
NO_INPUT = "input() and sys.stdin cannot be used, since nobody is there to type"
EXIT_NOTE = "SystemExit: this line ends the program"
_SDK_FILES = ("/arena/sdk/loop.py", "/arena/sdk/turn.py")  # These speak for the harness.
_ENTRANT, _HARNESS, _LIBRARY = "entrant", "harness", "library"


class _Owners(dict):  # type: ignore[type-arg]
    """This maps a file of code to its owner, and works each out when it is first wanted."""

    def __init__(self, folder: str, harness_files: list[str]) -> None:
        self._folder = os.path.join(os.path.realpath(folder), "")
        self._harness_files = {self._folder + name for name in harness_files}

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
    # The process then exits, or a loop that prints would push its lines out of the log.
    signal.signal(WHERE_SIGNAL, lambda *_: os._exit(1))
    faulthandler.register(WHERE_SIGNAL, all_threads=False, chain=True)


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
