"""This module puts bots in a league's submissions folder: either all of them, or none."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from arena.common import held_files
from arena.common.errors import ArenaError, MachineError
from arena.common.file_names import legal_name
from arena.common.interrupts import deferred_interrupts
from arena.common.text import slug
from arena.config import bot_paths
from arena.handins.places import copy_with_date, require_place
from arena.process.files import list_files

_HIDDEN_LENGTH = 15  # This allows for the hidden folder's name, and a draft's number.


class NewEntry(NamedTuple):
    """A new entry is a bot that is to be put in the submissions folder, for one game."""

    files: Path  # The bot's file or folder, which is copied.
    game: str
    file_name: str  # The name that the copy gets, in a spelling that every system allows.
    former_names: Sequence[str] = ()  # The names of earlier entries that it also replaces.
    in_harness: bool = False  # True if the game has a harness, whose entries may be data files.


class Entry(NamedTuple):
    """An entry is a bot that has been put in the submissions folder, for one game."""

    game: str
    path: Path
    replaced: bool  # True if it took the place of an earlier entry.


class _Rename(NamedTuple):
    old: Path
    new: Path


def entries_by_name(submissions: Path, game: str, in_harness: bool) -> dict[str, list[Path]]:
    """Return the paths of a game's entries, by the case-folded name of the bot.

    Names are folded because some file systems take Bot.py and bot.py for one file.
    """
    entries: dict[str, list[Path]] = {}
    for path in bot_paths.submitted_paths(submissions, game, in_harness=in_harness):
        name = bot_paths.default_name(path, as_data=in_harness)
        entries.setdefault(name.casefold(), []).append(path)
    return entries


def enter(
    submissions: Path,
    new: Sequence[NewEntry],
    files: dict[str, str] | None = None,
    removed: Sequence[Path] = (),
) -> list[Entry]:
    """Put bots in the submissions folder, in place of any earlier entries of the same names.

    `files` are texts, by file name, to write at the top of the folder in the same step, and
    `removed` are other entries to delete. If anything cannot be written, ArenaError is raised and
    no entry changes.
    """
    try:
        submissions.mkdir(parents=True, exist_ok=True)
        with _hidden_folder(submissions) as hidden:
            drafts = _Drafts(submissions, hidden)
            entries = drafts.add_bots(new)
            for name, text in (files or {}).items():
                drafts.add_text(name, text)
            drafts.remove(removed)
            drafts.put_in_place()
    except OSError as error:
        # A ladder tries an upload again after a MachineError, which would not cure a bad name.
        is_bad_name = isinstance(error, FileExistsError) or error.errno == errno.ENAMETOOLONG
        kind = ArenaError if is_bad_name else MachineError
        raise kind(f"cannot write to {submissions}: {error}; nothing was entered") from None
    return entries


@contextmanager
def _hidden_folder(submissions: Path) -> Iterator[Path]:
    """Give a folder that is deleted afterwards, with any read-only files in it.

    It is not the temporary folder itself. On Windows, whatever is made in that stays private.
    """
    with tempfile.TemporaryDirectory(
        prefix=".", dir=submissions, ignore_cleanup_errors=True
    ) as trash:
        (hidden := Path(f"{trash}+")).mkdir()
        try:
            yield hidden
        finally:
            with suppress(OSError):
                held_files.replace(hidden, Path(trash, "hidden"))


def require_room(submissions: Path, bot: NewEntry) -> None:
    """Raise BotError if a path in a bot's folder would be too long in the submissions folder."""
    folder = submissions / ("_" * max(len(slug(bot.game)), _HIDDEN_LENGTH))
    for name in list_files(bot.files):
        require_place(folder / legal_name(bot.file_name), name)


class _Drafts:
    """This class gathers copies in a hidden folder, so that entering them takes only renames.

    Whatever they replace is moved into the hidden folder, and is deleted with it.
    """

    def __init__(self, submissions: Path, hidden: Path) -> None:
        self._submissions = submissions
        self._hidden = hidden
        self._removals: list[_Rename] = []
        self._arrivals: list[_Rename] = []

    def add_bots(self, new: Sequence[NewEntry]) -> list[Entry]:
        """Copy the bots to the hidden folder, and return the entries that they will become."""
        games = {bot.game: bot.in_harness for bot in new}
        present = {game: entries_by_name(self._submissions, game, games[game]) for game in games}
        entries = []
        for number, bot in enumerate(new):
            target = self._folder_of(bot.game) / legal_name(bot.file_name)
            draft = self._hidden / str(number) / target.name
            draft.parent.mkdir()
            if bot.files.is_dir():
                shutil.copytree(bot.files, draft, copy_function=copy_with_date)
            else:
                shutil.copy(bot.files, draft)
            replaced: list[Path] = []
            for name in (bot_paths.default_name(draft), *bot.former_names):
                replaced += present[bot.game].pop(name.casefold(), [])
            for index, path in enumerate(replaced):
                self._removals.append(_Rename(old=path, new=draft.with_name(f".{index}")))
            self._arrivals.append(_Rename(old=draft, new=target))
            entries.append(Entry(game=bot.game, path=target, replaced=bool(replaced)))
        return entries

    def add_text(self, name: str, text: str) -> None:
        """Draft a text file that will go at the top of the submissions folder."""
        draft = self._hidden / name
        target = self._submissions / name
        draft.write_bytes(text.encode())
        if target.exists():
            self._removals.append(_Rename(old=target, new=self._hidden / f".{name}"))
        self._arrivals.append(_Rename(old=draft, new=target))

    def remove(self, entries: Sequence[Path]) -> None:
        """Have entries deleted, although no new bot has their names."""
        for number, path in enumerate(entries):
            self._removals.append(_Rename(old=path, new=self._hidden / f".removed-{number}"))

    def put_in_place(self) -> None:
        """Move the replaced files out and the drafts in, without being interrupted."""
        with deferred_interrupts():
            _rename_all(self._removals + self._arrivals)

    def _folder_of(self, game: str) -> Path:
        """Return the subfolder for a game's entries, and make it if there is none."""
        existing = bot_paths.submission_folders(self._submissions, game)
        folder = existing[0] if existing else self._submissions / slug(game)
        folder.mkdir(exist_ok=True)
        return folder


def _rename_all(renames: list[_Rename]) -> None:
    """Make the renames in order, overwriting nothing. If one fails, undo the others and raise."""
    done: list[_Rename] = []
    try:
        for rename in renames:
            if os.path.lexists(rename.new):
                raise FileExistsError(f"{rename.new.name} is in the way")
            held_files.replace(rename.old, rename.new)
            done.append(rename)
    except OSError as error:
        is_held = held_files.is_held(error)
        cause = held_files.cause_of(error)
        for rename in reversed(done):
            held_files.replace(rename.new, rename.old)
        if is_held:
            raise OSError(f"{Path(error.filename).name}: {cause}") from None
        raise
