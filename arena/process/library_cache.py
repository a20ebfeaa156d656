"""This module keeps the compiled SDK in the user's cache, so that a worker need not compile it."""

import hashlib
import os
import pickle
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from arena.common.errors import ArenaError
from arena.common.housekeeping import cache_folder
from arena.process.watchdog import remove_folder

# A file is kept with its date in nanoseconds, since bytecode is valid only for its source's date.
_Files = dict[str, tuple[bytes, int]]
_SEAL_BYTES = hashlib.sha256().digest_size
_SECONDS_KEPT = 30 * 24 * 3600


class LibraryCache:
    """This cache holds one library for each pair of a Python and an install of arena.

    The library is used for as long as neither that Python nor any of the `sources` changes. The
    cache only saves time, so it is no error if it is damaged, full or read-only.
    """

    def __init__(self, python: Path, package: Path, sources: Iterable[Path]) -> None:
        self._name = hashlib.sha256(os.fsencode(f"{python}\0{package}")).hexdigest()[:16]
        self._stamps = repr(sorted(map(_stamp, (python, *sources)))).encode()

    def restore(self, library: Path) -> bool:
        """Write the kept files into the new folder `library`, or return False if there are none."""
        files = self._read()
        if not files:
            return False
        folders = {Path(name).parent for name in files}
        folders |= {parent for folder in folders for parent in folder.parents}
        for folder in sorted(folders):  # Each folder comes before those that it holds.
            (library / folder).mkdir(exist_ok=True)
            (library / folder).chmod(0o755)  # A sandbox may run as a user of its own.
        for name, (contents, date) in files.items():
            path = os.path.join(library, name)
            with open(path, "wb") as file:
                file.write(contents)
            os.chmod(path, 0o644)
            os.utime(path, ns=(date, date))
        return True

    def save(self, library: Path) -> None:
        """Keep the files of a `library` that has just been compiled."""
        with suppress(ArenaError, OSError):
            files: _Files = {
                str(path.relative_to(library)): (path.read_bytes(), path.stat().st_mtime_ns)
                for path in library.rglob("*.py*")
            }
            contents = pickle.dumps(files)
            folder = cache_folder("sdk")
            # The file is replaced in one step, since other workers may be reading it.
            with tempfile.TemporaryDirectory(dir=folder) as drafts:
                draft = Path(drafts, self._name)
                draft.write_bytes(self._seal(contents) + contents)
                draft.replace(folder / self._name)
            _remove_old_entries(folder)

    def _read(self) -> _Files:
        """Return the kept files, or none if they are missing, damaged or out of date."""
        try:
            kept = (cache_folder("sdk") / self._name).read_bytes()
        except (ArenaError, OSError):
            return {}
        seal, contents = kept[:_SEAL_BYTES], kept[_SEAL_BYTES:]
        files: _Files = pickle.loads(contents) if seal == self._seal(contents) else {}
        return files

    def _seal(self, contents: bytes) -> bytes:
        """Return a hash that changes with `contents`, with the Python, and with any source."""
        return hashlib.sha256(self._stamps + contents).digest()


def _stamp(file: Path) -> tuple[str, int, int, int]:
    """Return a file's path, with figures that change whenever it is edited or replaced."""
    status = file.stat()
    return str(file), status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _remove_old_entries(folder: Path) -> None:
    """Remove old libraries and drafts. A library that is still wanted is compiled once more."""
    for entry in folder.iterdir():
        if entry.stat().st_mtime < time.time() - _SECONDS_KEPT:
            remove_folder(entry)
