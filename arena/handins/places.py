"""This module finds the place for a file whose name a stranger chose, perhaps on another system.

A bot with a name that this system cannot hold is refused, since leaving the file out would make
another bot of it. A whole download is not: there, such a file gets a disguised name, by which the
one hand-in that holds it is refused later.
"""

import re
import shutil
from pathlib import Path, PurePosixPath

from arena.common import held_files
from arena.common.text import shorten
from arena.process import system
from arena.process.files import refusal

# Unicode leaves the letters from here on for private use. A disguise shifts others up by so much.
_SHIFT = 0xF0000
_DISGUISED, _LEFT_OUT = chr(_SHIFT + 0xFFF0), chr(_SHIFT + 0xFFF1)
_SHIFTED = re.compile(f"[{chr(_SHIFT)}-{chr(_SHIFT + 0xFFEF)}]")
_HINT = "Rename it, or leave it out."


def require_place(folder: Path, name: str) -> Path:
    """Return the path for a bot's file, or raise BotError if this system cannot give it that."""
    flaw = system.path_flaw(folder, name)
    if _LEFT_OUT in name:
        name, flaw = f"{name.replace(_LEFT_OUT, '')}…", "the path is too long"
    if flaw:
        raise refusal("a file of it cannot be written", f"{shorten(name, 80)!r}: {flaw}", _HINT)
    return folder / name


def rename(file: Path, name: str) -> Path:
    """Give a file another name in its folder, as `require_place` allows, and return its path."""
    if name != file.name:
        if name.lower() != file.name.lower():
            require_place(file.parent, name)
        held_files.replace(file, file.parent / name)
    return file.parent / name


def write_text(folder: Path, name: str, text: str) -> None:
    """Write one of a bot's files, with the same bytes on every system."""
    file = require_place(folder, name)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode(errors="replace"))


def copy_with_date(file: str, copy: str) -> None:
    """Copy a file as `shutil.copy2` does on Linux. On Windows, that takes hidden streams too."""
    shutil.copyfile(file, copy)
    shutil.copystat(file, copy)


def place_in_download(folder: Path, path: PurePosixPath) -> tuple[Path, bool]:
    """Return where a download's file is unpacked, and whether it is.

    If it has no room even in disguise, the place is for an empty file that stands for it.
    """
    if not system.path_flaw(folder, str(path)):
        return folder / path, True
    top = folder
    for part in path.parts:
        names = (name for name in (part, _disguise(part)) if not system.path_flaw(folder, name))
        if not (name := next(names, "")):
            mark = _LEFT_OUT + re.sub(r"[^a-z0-9]", "_", part[:16].lower())
            while folder != top and system.path_flaw(folder, mark):
                folder = folder.parent
            return folder / mark, False
        folder /= name
    return folder, True


def _disguise(name: str) -> str:
    """Return a name that Windows allows, and that no other name gets, even in another case."""

    def needs_shift(letter: str) -> bool:
        is_capital = letter != letter.lower() and letter < "\ufff0"
        return is_capital or letter < " " or letter in '<>:"|?*'

    letters = [chr(_SHIFT + ord(letter)) if needs_shift(letter) else letter for letter in name]
    if letters[-1] in ". ":
        letters[-1] = chr(_SHIFT + ord(letters[-1]))
    return _DISGUISED + "".join(letters)


def undisguised(text: str) -> str:
    """Return a name or a path from an unpacked download as the download had it."""
    if _DISGUISED not in text:
        return text
    return _SHIFTED.sub(lambda letter: chr(ord(letter[0]) - _SHIFT), text.replace(_DISGUISED, ""))
