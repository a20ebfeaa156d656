"""This module runs a user's game file or folder as Python modules.

A folder's modules are put in a package of their own, so that they never clash with modules of the
same names that belong to another game or to a bot.
"""

import builtins
import linecache
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source
from types import ModuleType
from typing import Any
from zlib import crc32

from arena.common.paths import with_slashes
from arena.games.blame import FILE_MODULE


def _print_to_stderr(*values: object, **options: Any) -> None:
    """Stand in for `print` in a game's code, since in a search bot stdout is the protocol's."""
    options.setdefault("file", sys.stderr)
    print(*values, **options)


def _execute(module: ModuleType, source: bytes, shown_as: str) -> None:
    """Run `source` as the body of `module`. Tracebacks give `shown_as` as its file."""
    vars(module)["print"] = _print_to_stderr
    # Tracebacks show the lines that ran, even where the file is absent or has changed.
    lines = decode_source(source).splitlines(keepends=True)
    linecache.cache[shown_as] = (len(source), None, lines, shown_as)
    exec(compile(source, shown_as, "exec"), vars(module))


def run_file(path: str, source: bytes) -> ModuleType:
    """Run the `source` of the game file at `path`, and return its module."""
    module = ModuleType(f"{FILE_MODULE}{crc32(source):x}")
    sys.modules[module.__name__] = module
    _execute(module, source, path)
    return module


def run_folder(folder: str, shown_as: str) -> ModuleType:
    """Run the `game.py` in `folder`, and return its module.

    Tracebacks give `shown_as`, which ends in a slash, as the folder's path.
    """
    importer = _FolderImporter(os.path.abspath(folder), shown_as)
    if importer.package not in sys.modules:
        sys.modules[importer.package] = package = ModuleType(importer.package)
        package.__path__ = [importer.folder]
        sys.meta_path.insert(0, importer)
    return import_module(f"{importer.package}.game")


class _FolderImporter:
    """This finds and loads the modules of one game folder, for Python's import system."""

    def __init__(self, folder: str, shown_as: str) -> None:
        self.folder = folder
        self._shown_as = shown_as
        self.package = f"{FILE_MODULE}{crc32(os.fsencode(folder)):x}"

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        """Find a module of this folder's package, and take over the loading of its source."""
        spec = PathFinder.find_spec(name, path) if name.startswith(f"{self.package}.") else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to Python to make the module in the usual way."""

    def exec_module(self, module: ModuleType) -> None:
        """Run one of the folder's modules, whose `import` statements look in the folder first."""
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        path = str(module.__file__)
        name = with_slashes(os.path.relpath(path, self.folder))
        with open(path, "rb") as file:
            _execute(module, file.read(), self._shown_as + name)

    def _holds(self, name: str) -> bool:
        """Say whether the folder has a module or a package called `name`.

        As in Python, a subfolder of mere data does not hide a library of the same name.
        """
        spec = PathFinder.find_spec(name, [self.folder])
        if spec is None:
            return False
        has_code = bool(spec.origin)
        return has_code or not (name in sys.modules or PathFinder.find_spec(name))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """Stand in for `__import__`, and take a name that the folder holds from its package."""
        top = name.partition(".")[0]
        if level or not self._holds(top):
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{self.package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self.package}.{top}"]
