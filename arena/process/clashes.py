"""This module tells which of an entry's files would take the place of a harness's.

The answer decides what a bot's copy holds, so it is part of the version of a bot in a harness.
"""

import sys
from collections.abc import Iterable
from pathlib import PurePosixPath

_SOURCE_SUFFIXES = (".py", ".js", ".java", ".c", ".cpp", ".cc")
_PYTHON_SUFFIXES = (".py", ".pyc", ".so")
# An import or a build may prefer a file of these kinds to a source file with the same stem.
_LOADED_SUFFIXES = (*_PYTHON_SUFFIXES, ".js", ".class", ".o")
_MAKEFILES = frozenset(("Makefile", "makefile", "GNUmakefile"))
_OWN_MODULES = sys.stdlib_module_names | {"arena"}


def _module_of(path: PurePosixPath) -> PurePosixPath:
    """Return the path by which code imports a file: `a/b` for `a/b.py` and `a/b/__init__.py`."""
    stem = path.name.partition(".")[0]
    return path.parent if stem == "__init__" else path.parent / stem


class Clashes:
    """This knows the names that a harness needs for itself. `names` are those of its files."""

    def __init__(self, names: Iterable[str]) -> None:
        self._files = {PurePosixPath(name) for name in names}
        self._folders = {folder for file in self._files for folder in file.parents}
        sources = [file for file in self._files if file.suffix in _SOURCE_SUFFIXES]
        self._modules = {_module_of(file) for file in sources}
        self._modules |= {folder for file in sources for folder in file.parents[:-1]}
        self._has_makefile = any(str(file) in _MAKEFILES for file in self._files)
        self._has_python = any(file.suffix == ".py" for file in sources)

    def reason(self, name: str) -> str:
        """Say why an entry's file cannot lie at `name` beside the harness's, or return ""."""
        path = PurePosixPath(name)
        if path in self._files:
            return "the harness has its own"
        if name == "bot.yaml" or (name in _MAKEFILES and self._has_makefile):
            return "the harness says how the bot is built and run"
        if path in self._folders or not self._files.isdisjoint(path.parents):
            return "the harness has a file or folder of that name"
        module = _module_of(path)
        if path.suffix in _LOADED_SUFFIXES and module in self._modules:
            return f"it would hide the harness's {module}"
        if self._has_python and path.suffix in _PYTHON_SUFFIXES and str(module) in _OWN_MODULES:
            return f"it would hide the module {module}, so give it another name"
        return ""
