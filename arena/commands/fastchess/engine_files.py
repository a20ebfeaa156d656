"""This module finds the files that an engine expects, so that its sandbox can show them.

A whole folder is not mounted unasked: it may be a home, or hold files that change during the match.
"""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from arena.process import system
from arena.process.mounts import checked_mount

_DATA = re.compile(r"(?i)[^.].*\.(nnue|nn|net|network|weights|bin|pb|pb\.gz|onnx|pt|book|so[.\d]*)")
_SCRIPT = re.compile(r"(?i)[^.].*\.(py|js|mjs|jar|sh)")
_DATA_FOLDER = re.compile(r"(?i)nets?|networks?|nnue|weights|models?|evals?|resources|libs?")
_PATH_OPTION = re.compile(r"(?i)path|file|dir|folder|book|net|weights")
_LIKE_A_PATH = re.compile(r"[/\\]|\.[A-Za-z]")
_MOST_BYTES = 2**30  # Anything larger is training data, which would take long to hash.
_MOST_NEIGHBOURS = 100


class EngineFiles:
    """This gathers the mounts of one engine, which runs in `folder`."""

    def __init__(self, program: Path, folder: Path) -> None:
        self._program, self._folder = program, folder
        self.mounts: list[Path] = []

    @property
    def shows_folder(self) -> bool:
        """Tell whether the engine's working folder exists in its sandbox."""
        return any(path.is_relative_to(self._folder) for path in (self._program, *self.mounts))

    def add(self, text: str) -> str:
        """Mount a file or a folder, and return its whole path. Raise ValueError if that fails."""
        path = checked_mount(self._folder / text)
        if path not in self.mounts:
            self.mounts.append(path)
        return str(path)

    def in_option(self, name: str, value: str) -> str:
        """Mount each path that an option's value lists, and return the value with whole paths."""
        if not (_PATH_OPTION.search(name) or _LIKE_A_PATH.search(value)):
            return value
        return os.pathsep.join(map(self._if_present, value.split(os.pathsep)))

    def in_argument(self, word: str) -> str:
        """Mount the path in an argument such as `--weights=net.pb`, and return it made whole."""
        name, equals, value = word.rpartition("=")
        return name + equals + self.in_option(name, value)

    def _if_present(self, text: str) -> str:
        with suppress(ValueError, OSError):
            return self.add(text) if text else text
        return text

    def add_neighbours(self) -> None:
        """Mount the networks and libraries beside the engine and in its working folder.

        An engine that is a script also gets the scripts there.
        """
        scripts = [path for path in (self._program, *self.mounts) if _SCRIPT.fullmatch(path.name)]
        patterns = (_DATA, _SCRIPT) if scripts else (_DATA,)
        homes = [path.parent for path in (self._program, self._program.resolve(), *scripts)]
        found = [
            file
            for folder in dict.fromkeys([*homes, self._folder])
            if not folder.is_relative_to("/usr")  # Every sandbox shows that.
            for file in _files_near(folder)
            if any(pattern.fullmatch(file.name) for pattern in patterns) and _is_fit(file)
        ]
        for file in found[:_MOST_NEIGHBOURS]:
            if file != self._program:
                self._if_present(str(file))


def _files_near(folder: Path) -> Iterator[Path]:
    """Yield what lies in a folder, and in those of its folders whose names suggest networks."""
    with suppress(OSError):
        for name in sorted(os.listdir(folder)):
            if _DATA_FOLDER.fullmatch(name) and (folder / name).is_dir():
                yield from sorted((folder / name).iterdir())
            else:
                yield folder / name


def _is_fit(file: Path) -> bool:
    """Tell whether a file is of a network's size at most, and a sandbox's user can read it."""
    try:
        status = file.stat()
    except OSError:
        return False
    is_readable = status.st_mode & stat.S_IROTH if system.is_root() else os.access(file, os.R_OK)
    return bool(is_readable) and stat.S_ISREG(status.st_mode) and status.st_size <= _MOST_BYTES
