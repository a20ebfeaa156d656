"""This module unpacks a stranger's zip or .tar.gz, within limits and only into its own folder."""

import lzma
import os
import shutil
import stat
import tarfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from errno import EDQUOT, ENOSPC
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile

from arena.common.housekeeping import LITTER
from arena.common.text import megabytes, shorten
from arena.config.bot_paths import is_tarball
from arena.handins.places import is_unfit_stray, place_in_download
from arena.process import system
from arena.process.files import MAX_DEPTH, MAX_FILES

_ENCRYPTED_FLAG = 1
_UNREADABLE = (
    BadZipFile,
    tarfile.TarError,
    EOFError,
    ValueError,
    NotImplementedError,
    zlib.error,
    lzma.LZMAError,
)


class BadArchive(Exception):
    """An archive is refused. The message is the rest of a sentence that starts with its name."""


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


class _Member(NamedTuple):
    """This is one file or folder in an archive."""

    name: str
    size: int
    open: Callable[[], IO[bytes] | None]
    is_folder: bool
    is_link: bool
    time: float | None = None  # It may be all that shows which of two partners handed in later.
    is_encrypted: bool = False
    is_executable: bool = False


def _open_zip(file: Path) -> ZipFile:
    """Open a zip, and read its names as UTF-8 if they can be. macOS does not mark them as such."""
    try:
        return ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return ZipFile(file)


def _zip_members(archive: ZipFile) -> Iterator[_Member]:
    for member in archive.infolist():
        time = None
        with suppress(ValueError):
            time = datetime(*member.date_time).timestamp()
        yield _Member(
            name=member.filename,
            size=member.file_size,
            open=partial(archive.open, member),
            is_folder=member.filename.endswith(("/", "\\")),
            is_link=stat.S_ISLNK(member.external_attr >> 16),
            time=time,
            is_encrypted=bool(member.flag_bits & _ENCRYPTED_FLAG),
        )


def _tar_members(archive: tarfile.TarFile) -> Iterator[_Member]:
    for member in archive:
        if member.size < 0:
            raise tarfile.ReadError("a file's size is negative")
        yield _Member(
            name=member.name,
            size=member.size,
            open=partial(archive.extractfile, member),
            is_folder=member.isdir(),
            is_link=not (member.isfile() or member.isdir()),  # A device is no better than a link.
            is_executable=bool(member.mode & stat.S_IXUSR),  # An agent may start its own program.
        )


def _members_to_unpack(all_members: Iterable[_Member]) -> dict[PurePosixPath, _Member]:
    """Return an archive's members by path, without litter and virtual environments.

    Raise BadArchive if a path leads outside or too deep, or if a member is a link or encrypted.
    """
    members = {PurePosixPath(member.name.replace("\\", "/")): member for member in all_members}
    environments = {
        path.parent for path in members if path.name == "pyvenv.cfg" and len(path.parts) > 1
    }
    wanted = {}
    for path, member in members.items():
        quoted_name = repr(shorten(member.name, 80))
        has_drive_letter = str(path)[1:3] == ":/"
        if path.is_absolute() or ".." in path.parts or has_drive_letter:
            raise BadArchive(f"holds a path that leads out of it: {quoted_name}")
        if len(path.parts) > MAX_DEPTH:
            raise BadArchive(f"holds folders over the limit of {MAX_DEPTH} deep")
        if not LITTER.isdisjoint(path.parts):
            continue
        if environments and not environments.isdisjoint((path, *path.parents)):
            continue
        if member.is_link:
            raise BadArchive(f"holds a link, {quoted_name}; remove it")
        if member.is_encrypted:
            raise BadArchive("needs a password; zip it without one")
        wanted[path] = member
    return wanted


def _extract(member: _Member, target: Path) -> None:
    """Write one file or folder of an archive at `target`."""
    if member.is_folder:
        target.mkdir(parents=True, exist_ok=True)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    packed = member.open()
    assert packed, "only a link has no contents"
    with packed, target.open("wb") as unpacked:
        shutil.copyfileobj(packed, unpacked)
    if member.is_executable:
        target.chmod(0o755)
    if member.time is not None:
        os.utime(target, (member.time, member.time))


def _extract_exactly(member: _Member, folder: Path, path: PurePosixPath) -> None:
    if is_unfit_stray(folder, str(path)):
        return
    if flaw := system.path_flaw(folder, str(path)):
        raise BadArchive(f"holds {shorten(member.name, 80)!r}, but {flaw}")
    _extract(member, folder / path)


def _extract_or_disguise(member: _Member, folder: Path, path: PurePosixPath) -> None:
    place, has_room = place_in_download(folder, path)
    if has_room:
        _extract(member, place)
    else:
        place.parent.mkdir(parents=True, exist_ok=True)
        place.touch()


def unpack(file: Path, target: Path, allowance: Allowance, is_download: bool = False) -> None:
    """Unpack a zip or a .tar.gz into the new folder `target`, or raise BadArchive.

    A name that this system cannot hold is refused too, unless it is a stray file's, or the archive
    `is_download` of many people's work. A full disk is not the archive's fault, and raises OSError.
    """
    extract = _extract_or_disguise if is_download else _extract_exactly
    try:
        with tarfile.open(file) if is_tarball(file) else _open_zip(file) as archive:
            members = _members_to_unpack(
                _zip_members(archive) if isinstance(archive, ZipFile) else _tar_members(archive)
            )
            # A member never yields more than its stated size, so the limit can be checked first.
            allowance.spend(sum(member.size for member in members.values()), len(members))
            target.mkdir(parents=True)
            for path, member in members.items():
                extract(member, target, path)
    except UnicodeEncodeError:
        cure = "run arena in a UTF-8 locale, such as LC_ALL=C.UTF-8"
        raise BadArchive(f"has a file whose name this locale cannot spell; {cure}") from None
    except _UNREADABLE as error:
        kind = ".tar.gz" if is_tarball(file) else "zip"
        reason = str(error).partition(":\n")[0]  # tarfile goes on to list all that it has tried.
        raise BadArchive(f"is not a {kind} that can be read ({reason})") from None
    except OSError as error:
        if error.errno in (ENOSPC, EDQUOT):
            raise
        raise BadArchive(f"cannot be unpacked ({error.strerror or error})") from None
