"""A build that failed is remembered, so that no later run spends minutes on it again."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.process.installs import toolchains_for_builds
from arena.process.machine import out_of_memory_kills
from arena.process.sandbox import SYSTEM_PATH
from arena.process.staging import digest
from arena.process.system import KILLED, spell_status
from arena.records.games import BotError, Problem

_HINT = "This build failed earlier, and was not run again; `arena check BOT` or `--redo` runs it."
# Installing a program, a header or a library changes the date of one of these.
_INSTALL_FOLDERS = (*SYSTEM_PATH.split(":"), "/usr/include", "/usr/local/include", "/usr/local/lib")
_SIGHUP, _SIGINT, _SIGTERM = 1, 2, 15
_KILLED_FROM_OUTSIDE = tuple(map(spell_status, (KILLED, -_SIGHUP, -_SIGINT, -_SIGTERM)))
_SHORTAGE = re.compile(
    "No space left on device|Disk quota exceeded|Input/output error|Cannot allocate memory"
    "|Resource temporarily unavailable|Too many open files in system"
    "|Network is unreachable|Temporary failure in name resolution|Could not resolve host",
    re.IGNORECASE,
)
_NEARLY_FULL = 2**24  # A disk with fewer free bytes may have been full during the build.


class FailedBuild:
    """This is the cache's note of how a build failed, with the software that is installed now.

    `folder` is where the cache keeps that build, and so already stands for the bot and its
    compilers.
    """

    def __init__(self, folder: Path) -> None:
        folders = [install.program.parent for install in toolchains_for_builds()]
        folders += map(Path, _INSTALL_FOLDERS)
        dates = [path.stat().st_mtime for path in folders if os.path.isdir(path)]
        self._file = folder / f"failed-{digest(dates)}.json"

    def recall(self) -> Problem | None:
        """Return the problem that the build had, or None if none is remembered."""
        try:
            problem = Problem(**json.loads(self._file.read_bytes()))
        except (OSError, ValueError, TypeError):  # A note that was cut short is no note.
            return None
        return problem._replace(hint=f"{problem.hint} {_HINT}".strip())

    @contextmanager
    def remembering(self, work_folder: Path) -> Iterator[None]:
        """Note how the build in the block fails, unless the machine may be at fault."""
        kills_before = out_of_memory_kills()
        try:
            yield
        except BotError as error:
            problem = error.problem
            with suppress(OSError):  # The build's own problem is the one to report.
                if out_of_memory_kills() == kills_before and _is_bots_fault(problem, work_folder):
                    self._file.parent.mkdir(exist_ok=True)
                    self._file.write_text(json.dumps(problem._asdict()))
            raise


def _is_bots_fault(problem: Problem, work_folder: Path) -> bool:
    """Tell whether a build failed with no sign of a kill, or of a shortage on the machine."""
    return not (
        problem.cause.endswith(_KILLED_FROM_OUTSIDE)
        or _SHORTAGE.search(problem.output)
        or shutil.disk_usage(work_folder).free < _NEARLY_FULL
    )
