"""This module packs the arena that is running into a wheel, since no index has it to download.

The wheel has no house bots and no example games. A league may be using one of those as an opponent
that it does not share, or as a game with private files.
"""

import io
import re
import subprocess
import tomllib
import zipfile
from base64 import urlsafe_b64encode
from contextlib import suppress
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import arena
from arena.common.errors import ArenaError
from arena.common.shipped import shipped
from arena.version import VERSION

_PACKAGE = Path(arena.__file__).parent
_NAME = "arena-tournament"
_STEM = f"arena_tournament-{VERSION}"
FILE_NAME = f"{_STEM}-py3-none-any.whl"
# These are the kinds of file that arena is made of, by their names in the wheel.
_OWN_FILE = re.compile(
    r"arena/(?!house_bots/|example_games/)"
    r"((\w+/)*\w+\.py|py\.typed|process/(\w+/)*\w+\.c"
    r"|starters/[\w.-]+\.txt|starters/[\w-]+\.yaml"
    r"|(report|server)/(\w+/)+[\w.-]+\.(html|css|js)|docs/[\w-]+\.md)"
)
_UNIX = 3
_IN_EXTRA = re.compile(r"""(.*?)\s*;\s*extra == ['"](.*)['"]""")


class Needs(NamedTuple):
    """These are the versions of Python and the libraries that arena needs."""

    python: str
    always: list[str]
    by_extra: dict[str, list[str]]


def needs() -> Needs:
    """Return what arena needs, from its clone's pyproject.toml or else from its installation."""
    with suppress(OSError, KeyError, ValueError):
        project = tomllib.loads((_PACKAGE.parent / "pyproject.toml").read_text("utf-8"))["project"]
        if project["name"] == _NAME:
            extras = project["optional-dependencies"]
            return Needs(project["requires-python"], project["dependencies"], extras)
    try:
        installed = metadata.distribution(_NAME)
    except metadata.PackageNotFoundError:
        raise ArenaError(
            "arena cannot tell which libraries it needs; install it with pip"
        ) from None
    found = Needs(installed.metadata["Requires-Python"], [], {})
    for line in installed.requires or ():
        if match := _IN_EXTRA.fullmatch(line):
            found.by_extra.setdefault(match[2], []).append(match[1])
        else:
            found.always.append(line)
    return found


def _known_files() -> set[Path]:
    """Return the files that pip has installed as arena, or that git tracks. It may be neither."""
    listings = []
    for installed in metadata.distributions(name=_NAME, path=[str(_PACKAGE.parent)]):
        listings.append([str(file) for file in installed.files or ()])
    with suppress(OSError):
        command = ["git", "ls-files", "-z", "arena", "docs"]
        said = subprocess.run(command, cwd=_PACKAGE.parent, capture_output=True).stdout
        listings.append(said.decode(errors="replace").split("\0"))
    names = next((names for names in listings if "arena/__init__.py" in names), [])
    return {_PACKAGE.parent / name for name in names}


def own_files() -> dict[str, Path]:
    """Return arena's files by their names in a wheel, without what merely lies among them."""
    files = {f"arena/{path.relative_to(_PACKAGE).as_posix()}": path for path in _PACKAGE.rglob("*")}
    files |= {f"arena/docs/{path.name}": path for path in shipped("docs", "docs").iterdir()}
    known = _known_files()
    return {
        name: path
        for name, path in sorted(files.items())
        if _OWN_FILE.fullmatch(name) and (path in known or not known) and path.is_file()
    }


def _metadata() -> str:
    python, always, by_extra = needs()
    lines = ["Metadata-Version: 2.1", f"Name: {_NAME}", f"Version: {VERSION}"]
    lines += [f"Requires-Python: {python}", *(f"Requires-Dist: {line}" for line in always)]
    for extra, libraries in by_extra.items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f"Requires-Dist: {line}; extra == '{extra}'" for line in libraries]
    return "\n".join([*lines, ""])


def zip_member(name: str, *, is_program: bool = False) -> zipfile.ZipInfo:
    """Return a zip's entry for a file or a folder, which is the same on every system."""
    member = zipfile.ZipInfo(name)
    member.create_system = _UNIX  # Otherwise `unzip` ignores the mode.
    mode = 0o40755 if member.is_dir() else 0o100755 if is_program else 0o100644
    member.external_attr = mode << 16
    return member


def build_wheel(own: dict[str, Path]) -> bytes:
    """Return a wheel of these files of arena's, by their names in it."""
    files = {name: path.read_bytes() for name, path in own.items()}
    about = f"{_STEM}.dist-info"
    files[f"{about}/METADATA"] = _metadata().encode()
    files[f"{about}/entry_points.txt"] = b"[console_scripts]\narena = arena.cli:main\n"
    files[f"{about}/WHEEL"] = (
        b"Wheel-Version: 1.0\nGenerator: arena\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    )
    record = [
        f"{name},sha256={urlsafe_b64encode(sha256(data).digest()).decode().rstrip('=')},{len(data)}"
        for name, data in files.items()
    ]
    files[f"{about}/RECORD"] = "\n".join([*record, f"{about}/RECORD,,", ""]).encode()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as wheel:
        for name, data in files.items():
            # The kit's zip compresses it. Systems' compressors do not all give the same bytes.
            wheel.writestr(zip_member(name), data)
    return packed.getvalue()
