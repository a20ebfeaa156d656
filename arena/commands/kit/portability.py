"""One kit serves every system. This module finds the files that some system cannot use."""

from collections.abc import Iterator
from pathlib import Path

from arena.commands.kit.contents import Files
from arena.common.file_names import WINDOWS_PROGRAM_SUFFIXES, flaws_on_windows
from arena.common.text import listed_briefly

_SYSTEMS = {b"\x7fELF": "Linux", b"\xcf\xfa\xed\xfe": "macOS"}
_SCRIPT = b"#!"
_MOST_NAMED = 3


def _start_of(data: Path | bytes) -> bytes:
    if isinstance(data, bytes):
        return data[:4]
    with data.open("rb") as contents:
        return contents.read(4)


def is_program(data: Path | bytes) -> bool:
    """Tell whether a file is to be executable. Its contents decide, since Windows has no modes."""
    return _start_of(data).startswith((_SCRIPT, *_SYSTEMS))


def _system_of(name: str, data: Path | bytes) -> str | None:
    """Return the only system that can run a file, if it is a program for one."""
    if name.lower().endswith(WINDOWS_PROGRAM_SUFFIXES):
        return "Windows"
    return _SYSTEMS.get(_start_of(data))


def _some(names: list[str]) -> str:
    """Return the first few names as a list in words."""
    return listed_briefly([f"`{name}`" for name in names], _MOST_NAMED)


def obstacles(files: Files) -> Iterator[str]:
    """Yield a note for each way in which these files do not suit every system."""
    systems = {name: _system_of(name, files[name]) for name in sorted(files)}
    for system in sorted(set(filter(None, systems.values()))):
        names = [name for name in systems if systems[name] == system]
        yield (
            f"Only {system} can run {_some(names)}. On another system, a bot that needs such a"
            " program sits out, and a referee that needs one fails."
        )
    if unusable := list(flaws_on_windows(sorted(files))):
        yield f"Windows cannot unpack {_some(unusable)}. Ask the organiser for another name."
