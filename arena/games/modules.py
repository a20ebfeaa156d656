"""Running a user's game file or folder. A folder's helpers are kept under a name of its own, so
that no other game or bot gets them, or is got in their place."""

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

from arena.games.blame import FILE_MODULE


def _execute(module: ModuleType, source: bytes, shown_as: str) -> None:
    # In a bot that searches with the rules, stdout is the protocol's.
    vars(module)["print"] = lambda *words, **how: print(*words, **{"file": sys.stderr} | how)
    # Tracebacks show the lines that ran, even where the file is absent or has changed.
    linecache.cache[shown_as] = (
        len(source),
        None,
        decode_source(source).splitlines(True),
        shown_as,
    )
    exec(compile(source, shown_as, "exec"), vars(module))


def run_file(path: str, source: bytes) -> ModuleType:
    module = ModuleType(f"{FILE_MODULE}{crc32(source):x}")
    sys.modules[module.__name__] = module
    _execute(module, source, path)
    return module


def run_folder(folder: str, shown_as: str) -> ModuleType:
    importer = _FolderImporter(os.path.abspath(folder), shown_as)
    if importer.package not in sys.modules:
        sys.modules[importer.package] = package = ModuleType(importer.package)
        package.__path__ = [importer.folder]
        sys.meta_path.insert(0, importer)
    return import_module(f"{importer.package}.game")


class _FolderImporter:
    def __init__(self, folder: str, shown_as: str) -> None:
        self.folder, self._shown_as = folder, shown_as
        self.package = f"{FILE_MODULE}{crc32(os.fsencode(folder)):x}"

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(f"{self.package}.") else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        with open(path := str(module.__file__), "rb") as file:
            _execute(module, file.read(), self._shown_as + os.path.relpath(path, self.folder))

    def _holds(self, name: str) -> bool:
        """As in Python, a folder of data does not hide a library of its name."""
        spec = PathFinder.find_spec(name, [self.folder])
        return bool(
            spec and (spec.origin or not (name in sys.modules or PathFinder.find_spec(name)))
        )

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or not self._holds(top):
            return __import__(name, globals, locals, fromlist, level)
        found = __import__(f"{self.package}.{name}", globals, locals, fromlist)
        return found if fromlist else sys.modules[f"{self.package}.{top}"]
