"""This module keeps the compiled SDK in the user's cache, so that a worker need not compile it."""

import hashlib
import os
import pickle
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from arena.common.errors import ArenaError
from arena.common.housekeeping import cache_folder

# A file is kept with its date in nanoseconds, since bytecode is valid only for its source's date.
_Files = dict[str, tuple[bytes, int]]


class LibraryCache:
    """This cache holds one library for each pair of a Python and an install of arena.

    The library is used for as long as neither that Python nor any of the `sources` changes. The
    cache only saves time, so one that is damaged, full or read-only is no error.
    """

    def __init__(self, python: Path, package: Path, sources: Iterable[Path]) -> None:
        self._name = hashlib.sha256(os.fsencode(f"{python}\0{package}")).hexdigest()[:16]
        self._stamps = {str(file): _stamp(file) for file in (python, *sources)}

    def restore(self, library: Path) -> bool:
        """Write the kept files into the new folder `library`, or return False if there are none."""
        files = self._read()
        if not files:
            return False
        innermost = {Path(folder) for folder in set(map(os.path.dirname, files))}
        for folder in sorted(innermost.union(*(folder.parents for folder in innermost))):
            (library / folder).mkdir(exist_ok=True)
            (library / folder).chmod(0o755)  # A sandbox may run as a user of its own.
        for name, (contents, date) in files.items():
            with open(os.path.join(library, name), "wb") as file:
                file.write(contents)
                file.flush()
                os.chmod(file.fileno(), 0o644)
                os.utime(file.fileno(), ns=(date, date))
        return True

    def save(self, library: Path) -> None:
        """Keep the files of a `library` that has just been compiled."""
        with suppress(ArenaError, OSError):
            files: _Files = {
                str(path.relative_to(library)): (path.read_bytes(), path.stat().st_mtime_ns)
                for path in library.rglob("*.py*")
            }
            folder = cache_folder("sdk")
            # The file is replaced in one step, since other workers may be reading it.
            with tempfile.TemporaryDirectory(dir=folder) as drafts:
                draft = Path(drafts, self._name)
                draft.write_bytes(pickle.dumps((self._stamps, files)))
                draft.replace(folder / self._name)

    def _read(self) -> _Files:
        """Return the kept files, or none if they are missing, damaged or out of date."""
        files: _Files
        try:
            stamps, files = pickle.loads((cache_folder("sdk") / self._name).read_bytes())
        except Exception:  # A damaged pickle can raise almost anything.
            return {}
        return files if stamps == self._stamps else {}


def _stamp(file: Path) -> tuple[int, ...]:
    """Return figures that change whenever a file is edited or replaced."""
    status = file.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
