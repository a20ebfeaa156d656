"""This module runs a notebook's cells as a bot. The script that arena makes of one calls it."""

import atexit
import builtins
import codeop
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from arena.common.cells import as_plain_python, file_written_by

_MAX_BYTES_COPIED = 100_000
_ADVICE = (
    "(this notebook may need IPython, which the league's Python lacks;"
    " install it with `pip install ipython`, or arena's `notebooks` extra)"
)


def run_cells(cells: list[str]) -> None:
    """Run cells in order, as Jupyter's "Run All" does, or as plain Python if IPython is missing."""
    if not find_spec("IPython"):
        _run_plainly(cells)
        return
    from arena.sdk.notebook_shell import BotShell

    shell = BotShell.start(_enter_writable_copy())
    for cell in cells:
        shell.run_or_exit(cell)
    # A notebook may only write its bot to a file, as Kaggle's do.
    written = [Path(file) for file in map(file_written_by, cells) if file.endswith(".py")]
    if scripts := [file for file in written if file.stem not in sys.modules]:
        shell.run_or_exit(scripts[-1].read_text("utf-8"))


def _enter_writable_copy() -> Path:
    """Move to a private copy of the bot's folder, since cells write files. Return its parent."""
    folder = Path.cwd()
    # Outside a sandbox, the bot's folder lies in one that arena clears up, even after a kill.
    place = folder.parent if os.access(folder.parent, os.W_OK) else None
    private = Path(tempfile.mkdtemp(prefix=".notebook-", dir=place))
    atexit.register(shutil.rmtree, private, ignore_errors=True)
    copy = private / "bot"
    shutil.copytree(folder, copy, copy_function=_copy_or_link)
    os.chdir(copy)
    sys.path[0] = str(copy)
    return private


def _copy_or_link(file: str, copy: str) -> None:
    """Copy a small file, and link to a large one, since a sandbox has little room."""
    if os.path.getsize(file) > _MAX_BYTES_COPIED:
        with suppress(OSError):  # Windows lets few users make links.
            os.symlink(file, copy)
    if not os.path.lexists(copy):
        shutil.copyfile(file, copy)


def _run_plainly(cells: list[str]) -> None:
    """Run cells without their `%` and `!` lines. If one fails, name IPython as the likely cure."""
    names = vars(sys.modules["__main__"])
    vars(builtins)["display"] = print
    compile_cell = codeop.Compile()  # This remembers what a cell imports from __future__.
    for number, cell in enumerate(cells, 1):
        try:
            exec(compile_cell(f"{as_plain_python(cell)}\n\n", f"<cell {number}>", "exec"), names)
        except (NameError, ImportError, SyntaxError, FileNotFoundError) as error:
            raise RuntimeError(f"{type(error).__name__}: {error} {_ADVICE}") from error
