"""This module unpacks a stranger's zip, within limits of size and only into its own folder."""

import lzma
import os
import shutil
import stat
import zlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from errno import EDQUOT, ENOSPC
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from arena.common.housekeeping import LITTER
from arena.common.text import megabytes, shorten
from arena.process.files import MAX_DEPTH, MAX_FILES

_ENCRYPTED_FLAG = 1
_UNREADABLE = (BadZipFile, EOFError, ValueError, NotImplementedError, zlib.error, lzma.LZMAError)


class BadArchive(Exception):
    """A zip is refused. The message is the rest of a sentence that starts with the zip's name."""


@dataclass
class Allowance:
    """An allowance limits how much may be unpacked from a zip, together with any zips inside it."""

    max_bytes: int = 256 * 2**20
    max_files: int = MAX_FILES
    spent_bytes: int = 0
    spent_files: int = 0

    def spend(self, size: int, files: int) -> None:
        """Count `size` more bytes and some more files. Raise BadArchive if that passes a limit."""
        self.spent_bytes += size
        self.spent_files += files
        if self.spent_bytes > self.max_bytes or self.spent_files > self.max_files:
            limit = f"{megabytes(self.max_bytes)} or {self.max_files:,} files"
            raise BadArchive(f"unpacks to more than the limit of {limit}")


def _open_zip(file: Path) -> ZipFile:
    """Open a zip, and read its names as UTF-8 if they can be. macOS does not mark them as such."""
    try:
        return ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return ZipFile(file)


def _members_to_unpack(archive: ZipFile) -> dict[PurePosixPath, ZipInfo]:
    """Return a zip's members by path, without litter and virtual environments.

    Raise BadArchive if a path leads outside or too deep, or if a member is a link or encrypted.
    """
    members = {
        PurePosixPath(member.filename.replace("\\", "/")): member for member in archive.infolist()
    }
    environments = {
        path.parent for path in members if path.name == "pyvenv.cfg" and len(path.parts) > 1
    }
    wanted = {}
    for path, member in members.items():
        quoted_name = repr(shorten(member.filename, 80))
        has_drive_letter = str(path)[1:3] == ":/"
        if path.is_absolute() or ".." in path.parts or has_drive_letter:
            raise BadArchive(f"holds a path that leads out of it: {quoted_name}")
        if len(path.parts) > MAX_DEPTH:
            raise BadArchive(f"holds folders over the limit of {MAX_DEPTH} deep")
        if not LITTER.isdisjoint(path.parts):
            continue
        if environments and not environments.isdisjoint((path, *path.parents)):
            continue
        unix_mode = member.external_attr >> 16
        if stat.S_ISLNK(unix_mode):
            raise BadArchive(f"holds a link, {quoted_name}; remove it")
        if member.flag_bits & _ENCRYPTED_FLAG:
            raise BadArchive("needs a password; zip it without one")
        wanted[path] = member
    return wanted


def _extract(archive: ZipFile, member: ZipInfo, target: Path) -> None:
    """Write one file or folder of a zip at `target`."""
    if member.filename.endswith(("/", "\\")):
        target.mkdir(parents=True, exist_ok=True)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(member) as packed, target.open("wb") as unpacked:
        shutil.copyfileobj(packed, unpacked)
    # The date may be all that shows which of two partners handed in later.
    with suppress(ValueError):
        time = datetime(*member.date_time).timestamp()
        os.utime(target, (time, time))


def unpack(file: Path, target: Path, allowance: Allowance) -> None:
    """Unpack a zip into the new folder `target`, or raise BadArchive.

    A full disk is not the zip's fault, and so raises OSError.
    """
    try:
        with _open_zip(file) as archive:
            members = _members_to_unpack(archive)
            # A member never yields more than its stated size, so the limit can be checked first.
            allowance.spend(sum(member.file_size for member in members.values()), len(members))
            target.mkdir(parents=True)
            for path, member in members.items():
                _extract(archive, member, target / path)
    except UnicodeEncodeError:
        cure = "run arena in a UTF-8 locale, such as LC_ALL=C.UTF-8"
        raise BadArchive(f"has a file whose name this locale cannot spell; {cure}") from None
    except _UNREADABLE as error:
        raise BadArchive(f"is not a zip that can be read ({error})") from None
    except OSError as error:
        if error.errno in (ENOSPC, EDQUOT):
            raise
        raise BadArchive(f"cannot be unpacked ({error.strerror or error})") from None
