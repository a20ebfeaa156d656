"""This module sets up IPython for a bot, whose input and output belong to the referee."""

import os
import subprocess
import sys
import traceback
from contextlib import AbstractContextManager, nullcontext
from importlib import invalidate_caches
from pathlib import Path
from typing import Any, cast

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

# These install packages, draw, show help or wait for a person, and no bot needs that.
_SKIPPED_MAGICS = "pip conda mamba micromamba uv matplotlib pinfo pinfo2 psearch debug pdb".split()


class BotShell(InteractiveShell):  # type: ignore[misc]
    """This shell installs nothing, keeps no history, and lets no command read the bot's input."""

    @classmethod
    def start(cls, folder: Path) -> "BotShell":
        """Return the process's shell, which keeps its own files in `folder`."""
        os.environ["PIP_NO_INDEX"] = "1"  # A `%%bash` cell may call pip.
        config = Config(HistoryManager=Config(enabled=False))
        shell = cast(BotShell, cls.instance(config=config, ipython_dir=str(folder)))
        for name in _SKIPPED_MAGICS:
            shell.register_magic_function(lambda line: None, "line", name)
        timeit = shell.find_line_magic("timeit")

        def time_if_wanted(line: str, cell: str | None = None) -> object:
            """Skip a timing, which takes seconds, unless `-o` asks for its result."""
            return timeit(line, cell) if "-o" in line.split() else None

        shell.register_magic_function(time_if_wanted, "line_cell", "timeit")
        return shell

    def run_or_exit(self, cell: str) -> None:
        """Run a cell, and end the bot if its Python fails. A magic or a script may fail."""
        invalidate_caches()  # The cell before may have written a module.
        result = self.run_cell(cell, store_history=True)
        error = result.error_before_exec or result.error_in_exec
        if isinstance(error, SystemExit):
            raise error
        if error and not isinstance(error, UsageError | subprocess.CalledProcessError):
            sys.exit(1)

    def system(self, command: str) -> None:
        """Run a `!` line, with its output in the bot's log."""
        if "install" not in command.split():
            command = self.var_expand(command, depth=1)
            done = subprocess.run(command, shell=True, stdin=subprocess.DEVNULL, stdout=2)
            self.user_ns["_exit_code"] = done.returncode
            invalidate_caches()

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Print an error as Python does, to stderr."""
        if not isinstance(sys.exception(), SystemExit):
            traceback.print_exc()

    showsyntaxerror = showtraceback

    def ask_exit(self) -> None:
        sys.exit()

    def enable_gui(self, gui: str | None = None) -> None:
        """Do nothing, since a bot has no windows."""

    def _tee(self, channel: str) -> AbstractContextManager[None]:
        """Keep no copy of a cell's output, which would grow with every move."""
        return nullcontext()
