"""A bot is marked for a game by a comment that starts `A bot for GAME.`, as a starter is."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from arena.common.paths import in_order
from arena.common.text import slug
from arena.config.bots import BOT_FILE
from arena.records.bots import Bot, Command

_CHARACTERS_SKIMMED = 50_000
_MOST_FILES_SKIMMED = 100
# An indented comment describes only a part of the bot, so it is no mark.
_MARK = re.compile(r"""(?m)^(?:"{3}|'{3}|//|/\*\*?| \*|#|--|;|%) ?A bot for (.{1,100}?)\.(?!\w)""")
_PROSE_SUFFIXES = (".md", ".txt", ".rst")


def skim(file: Path) -> str:
    """Return the start of a file's text, or no text if it cannot be read."""
    if not (file.is_file() and os.access(file, os.R_OK)):
        return ""
    with file.open(encoding="utf-8-sig", errors="replace") as text:
        return text.read(_CHARACTERS_SKIMMED)


def marks_in(code: str) -> list[str]:
    """Return what stands for GAME in each mark. It need not be the name of a game."""
    return _MARK.findall(code)


def marked_games(bot: Bot, copy: Path, games: Sequence[str]) -> list[str]:
    """Return those of `games` that a bot is marked for. `copy` is the folder with its files."""
    # A harness's mark says nothing of one entry.
    files = (
        [copy / bot.fitting.entry] if bot.fitting else [copy / BOT_FILE, *_main_files(bot, copy)]
    )
    marks = {slug(mark) for file in files for mark in marks_in(skim(file))}
    return [game for game in games if slug(game) in marks]


def _main_files(bot: Bot, copy: Path) -> list[Path]:
    """Return the sources whose marks speak for the whole bot.

    Those are the first source that its command names, and the first that its build names. A mark
    in another file may be that of a helper, or of a starter that was left in the folder.
    """
    files = {
        path.relative_to(copy).as_posix(): path
        for path in in_order(copy.rglob("*"))
        if path.is_file() and path.name != BOT_FILE and path.suffix.lower() not in _PROSE_SUFFIXES
    }
    firsts = [_first_source(command, files) for command in (bot.command, bot.build) if command]
    if named := [file for file in firsts if file]:
        return named
    # A tool such as make or cargo finds the sources by itself.
    near_top = [path for path in files.values() if path.parent in (copy, copy / "src")]
    mains = [path for path in near_top if path.stem.lower() in ("main", "bot") and path.suffix]
    return (mains or near_top)[:_MOST_FILES_SKIMMED]


def _first_source(command: Command, files: dict[str, Path]) -> Path | None:
    """Return the first of `files` that a command names, other than a compiled program."""
    words = re.split(r"""[\s;&|'"]+""", command) if isinstance(command, str) else command
    for name in dict.fromkeys(word.replace("\\", "/").removeprefix("./") for word in words):
        if name in files and "\0" not in skim(files[name]):
            return files[name]
    return None
