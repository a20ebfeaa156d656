"""This module finds the place for a file whose name a stranger chose, perhaps on another system.

A bot with a name that this system cannot hold is refused, since leaving the file out would make
another bot of it. A whole download is not: there, such a file gets a disguised name, by which the
one hand-in that holds it is refused later. Only a stray file, which no bot needs, is left out.
"""

import re
import shutil
from pathlib import Path, PurePosixPath

from arena.common import held_files
from arena.common.file_names import flaw_on_windows
from arena.common.text import shorten
from arena.process import system
from arena.process.files import refusal

# Unicode leaves the letters from here on for private use. A disguise moves a letter up among them.
_SHIFT = 0xF0000
_DISGUISED, _LEFT_OUT = chr(_SHIFT + 0xFFF0), chr(_SHIFT + 0xFFF1)
_SHIFTED = re.compile(f"[{chr(_SHIFT)}-{chr(_SHIFT + 0xFFEF)}]")
_HINT = "Rename it, or leave it out."
# WSL and macOS's Finder leave the first two unseen. The others are pictures and documents.
_STRAY = re.compile(r"(?is).*:Zone\.Identifier|Icon\r|.*\.(png|jpe?g|gif|heic|pdf|docx?|odt|md)")


def is_unfit_stray(folder: Path, name: str) -> bool:
    """Tell whether a file is of a kind that no bot needs, and has a name that is forbidden here."""
    own_name = PurePosixPath(name).name
    is_stray = _STRAY.fullmatch(own_name) and flaw_on_windows(own_name)
    return bool(is_stray and system.path_flaw(folder, name))


def require_place(folder: Path, name: str) -> Path:
    """Return the path for a bot's file, or raise BotError if this system cannot give it that."""
    flaw = system.path_flaw(folder, name)
    if name.startswith("/") or ".." in name.split("/"):  # A disguise may have hidden that.
        flaw = "the path leads out of its folder"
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
    """Copy a file with its date and mode. On Windows, `copy2` would copy hidden streams too."""
    shutil.copyfile(file, copy)
    shutil.copystat(file, copy)


def place_in_download(folder: Path, path: PurePosixPath) -> tuple[Path, bool]:
    """Return the path for a download's file, and whether the file itself can be written there.

    If its path is too long even in disguise, an empty file with a marked name is to stand for it.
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


def _needs_shift(letter: str) -> bool:
    is_capital = letter != letter.lower() and letter < "\ufff0"
    return is_capital or "\0" < letter < " " or letter in '<>:"|?*'


def _disguise(name: str) -> str:
    """Return a name that Windows allows, and that no other name gets, even in another case."""
    letters = [chr(_SHIFT + ord(letter)) if _needs_shift(letter) else letter for letter in name]
    if letters[-1] in ". ":
        letters[-1] = chr(_SHIFT + ord(letters[-1]))
    return _DISGUISED + "".join(letters)


def undisguised(text: str) -> str:
    """Return a name or a path from an unpacked download as the download had it."""
    if _DISGUISED not in text:
        return text
    return _SHIFTED.sub(_shifted_back, text.replace(_DISGUISED, ""))


def _shifted_back(shifted: re.Match[str]) -> str:
    """Undo a disguise's shift. A stranger's own letter must not become another, such as `/`."""
    letter = chr(ord(shifted[0]) - _SHIFT)
    return letter if _needs_shift(letter) or letter in ". " else shifted[0]
