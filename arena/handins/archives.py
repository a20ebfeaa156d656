"""Unpacking a stranger's zip, within limits and within its place."""

import lzma
import shutil
import stat
import zlib
from dataclasses import dataclass
from errno import EDQUOT, ENOSPC
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from arena.common.housekeeping import LITTER
from arena.common.text import megabytes, shorten
from arena.process.files import MAX_DEPTH, MAX_FILES


class BadArchive(Exception):
    """The message goes on from the archive's name."""


@dataclass
class Allowance:
    """For an archive together with any inside it."""

    max_bytes: int = 256 * 2**20
    max_files: int = MAX_FILES
    size: int = 0
    files: int = 0

    def spend(self, size: int, files: int) -> None:
        self.size, self.files = self.size + size, self.files + files
        if self.size > self.max_bytes or self.files > self.max_files:
            limit = f"{megabytes(self.max_bytes)} or {self.max_files:,} files"
            raise BadArchive(f"unpacks to more than the limit of {limit}")


def _open(file: Path) -> ZipFile:
    try:
        return ZipFile(file, metadata_encoding="utf-8")  # macOS does not mark its names as UTF-8.
    except UnicodeDecodeError:
        return ZipFile(file)


def _wanted(archive: ZipFile) -> dict[PurePosixPath, ZipInfo]:
    """All but litter and virtual environments."""
    members = {PurePosixPath(one.filename.replace("\\", "/")): one for one in archive.infolist()}
    environments = {path.parent for path in members if path.name == "pyvenv.cfg" and path.parts[1:]}
    wanted = {}
    for path, member in members.items():
        shown = repr(shorten(member.filename, 80))
        if path.is_absolute() or ".." in path.parts or str(path)[1:3] == ":/":
            raise BadArchive(f"holds a path that leads out of it: {shown}")
        if len(path.parts) > MAX_DEPTH:
            raise BadArchive(f"holds folders over the limit of {MAX_DEPTH} deep")
        if LITTER.isdisjoint(path.parts) and not (
            environments and environments & {path, *path.parents}
        ):
            if stat.S_ISLNK(member.external_attr >> 16):
                raise BadArchive(f"holds a link, {shown}; remove it")
            if member.flag_bits & 1:
                raise BadArchive("needs a password; zip it without one")
            wanted[path] = member
    return wanted


def unpack(file: Path, target: Path, allowance: Allowance) -> None:
    """A zip gives no more than the sizes that it states, so those are checked first."""
    try:
        with _open(file) as archive:
            members = _wanted(archive)
            allowance.spend(sum(member.file_size for member in members.values()), len(members))
            target.mkdir(parents=True)
            for path, member in members.items():
                is_folder = member.filename.endswith(("/", "\\"))
                (target / path if is_folder else (target / path).parent).mkdir(
                    parents=True, exist_ok=True
                )
                if not is_folder:
                    with archive.open(member) as packed, (target / path).open("wb") as unpacked:
                        shutil.copyfileobj(packed, unpacked)
    except (
        BadZipFile,
        EOFError,
        ValueError,
        NotImplementedError,
        zlib.error,
        lzma.LZMAError,
    ) as error:
        raise BadArchive(f"is not a zip that can be read ({error})") from None
    except OSError as error:
        if error.errno in (ENOSPC, EDQUOT):
            raise
        raise BadArchive(f"cannot be unpacked ({error.strerror or error})") from None
