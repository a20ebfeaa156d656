"""Putting bots in a league's submissions folder: all of them, or none."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.common.interrupts import deferred_interrupts
from arena.common.text import slug
from arena.config import bot_paths


class NewEntry(NamedTuple):
    files: Path
    game: str
    file_name: str
    former_name: str = ""  # An entry of this name goes too.


class Entry(NamedTuple):
    game: str
    path: Path
    replaced: bool


def entries_by_name(submissions: Path, game: str) -> dict[str, list[Path]]:
    """Some file systems take Bot.py and bot.py for one file, so names are case-folded."""
    found: dict[str, list[Path]] = {}
    for path in bot_paths.submitted_paths(submissions, game):
        found.setdefault(bot_paths.default_name(path).casefold(), []).append(path)
    return found


def enter(
    submissions: Path, new: Sequence[NewEntry], files: dict[str, str] | None = None
) -> list[Entry]:
    """Copy first and rename last. `files` are texts to put in `submissions` at the same time."""
    out: list[tuple[Path, Path]] = []
    into: list[tuple[Path, Path]] = []
    entries = []
    try:
        submissions.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory("", ".", submissions) as drafts:
            hidden = Path(drafts)
            present = {
                game: entries_by_name(submissions, game) for game in {one.game for one in new}
            }
            for number, (source, game, file_name, former_name) in enumerate(new):
                folder = [
                    *bot_paths.submission_folders(submissions, game),
                    submissions / slug(game),
                ][0]
                folder.mkdir(exist_ok=True)
                (draft := hidden / str(number) / file_name).parent.mkdir()
                (shutil.copytree if source.is_dir() else shutil.copy)(source, draft)
                names = (bot_paths.default_name(draft), former_name)
                earlier = [
                    path for name in names for path in present[game].pop(name.casefold(), ())
                ]
                out += [(path, draft.with_name(f".{n}")) for n, path in enumerate(earlier)]
                into.append((draft, folder / file_name))
                entries.append(Entry(game, folder / file_name, bool(earlier)))
            for name, text in (files or {}).items():
                (hidden / name).write_text(text, "utf-8")
                out += [(submissions / name, hidden / f".{name}")] * (submissions / name).exists()
                into.append((hidden / name, submissions / name))
            with deferred_interrupts():
                _rename_all(out + into)
    except OSError as error:
        raise ArenaError(f"cannot write to {submissions}: {error}; nothing was entered") from None
    return entries


def _rename_all(renames: list[tuple[Path, Path]]) -> None:
    for done, (old, new) in enumerate(renames):
        try:
            if os.path.lexists(new):
                raise FileExistsError(f"{new.name} is in the way")
            old.rename(new)
        except OSError:
            for earlier_old, earlier_new in reversed(renames[:done]):
                earlier_new.rename(earlier_old)
            raise
