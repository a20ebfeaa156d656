"""`arena submit`: check a bot, then enter it in a league's submissions folder."""

import os
import re
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from arena.commands.arguments import meant_for
from arena.commands.check import CheckResult, examine_all, open_starter
from arena.config import bot_paths
from arena.config.fields import parse_name
from arena.config.league import League, read_league
from arena.errors import ArenaError
from arena.interrupts import deferred_interrupts
from arena.observer import Observer
from arena.records.games import BotError
from arena.records.terms import BotSource, Terms
from arena.runner.copies import BotCopies
from arena.text import slug, unknown

_SAFE_NAME = re.compile(r"\w([\w .+-]{0,58}[\w+])?")


class Entry(NamedTuple):
    game: str
    path: Path
    replaced: bool


class Submission(NamedTuple):
    name: str
    results: list[CheckResult]
    entries: list[Entry]
    kept: list[Path]  # Earlier entries of its name, for games that it does not play.


def submit(
    source: BotSource, file: Path, name: str | None, game: str | None, observer: Observer
) -> Submission:
    league = read_league(file, playable=False)
    if not (folder := league.submissions):
        raise ArenaError(f"{file} takes no submissions; add a line such as `submissions: entries`")
    name = source.name if name is None else name
    file_name = _file_name(source.path, name)
    source = source._replace(name=parse_name(name))
    candidates = _candidates(league, game, source.name)
    with BotCopies(observer) as copies:
        try:
            bot = copies.take(source)
        except BotError as error:
            return Submission(name, [CheckResult(candidates[0], error.problem)], [], [])
        with open_starter(league.hosting, copies, observer) as starter:
            results = examine_all(bot, candidates, starter, observer)
        failed = {result.terms.game.name for result in results if result.problem}
        games = sorted({result.terms.game.name for result in results} - failed)
        if meant_for(source) in failed:  # Then it is broken, and not merely a specialist.
            results, games = [result for result in results if result.problem], []
        # The copy that was checked is the one that is entered.
        checked = copies.folder / bot.files / ("" if source.path.is_dir() else source.path.name)
        entries = _enter(checked, folder, file_name, games) if games else []
    kept = [path for one in sorted(failed) for path in _entries_named(folder, one, source.name)]
    return Submission(name, results, entries, kept)


def _file_name(path: Path, name: str) -> str:
    file_name = name if path.is_dir() else name + path.suffix
    is_whole = path.is_dir() or Path(file_name).stem == name
    if not (_SAFE_NAME.fullmatch(name) and is_whole and bot_paths.could_be_bot(Path(file_name))):
        raise ArenaError(
            f"{name!r} cannot be a bot's name; choose one with --name: up to 60 letters, digits,"
            " spaces and _ . + -, with a letter or digit first"
        )
    return file_name


def _candidates(league: League, game: str | None, name: str) -> list[Terms]:
    divisions = [
        division
        for division in league.divisions
        if game is None or slug(game) in map(slug, division.terms.game[:2])
    ]
    if game and not divisions:
        names = sorted({division.terms.game.name for division in league.divisions})
        raise ArenaError(f"--game: {unknown('game in this league', game, names)}")
    for division in divisions:
        if any(bot.name == name and not bot.submitted for bot in division.bots):
            raise ArenaError(
                f"the league has its own bot named {name!r}; choose another with --name"
            )
    return [division.terms for division in divisions]


def _entries_named(submissions: Path, game: str, name: str) -> list[Path]:
    # Some file systems take Bot.py and bot.py for one file, so all do here.
    paths = bot_paths.submitted_paths(submissions, game)
    return [path for path in paths if bot_paths.default_name(path).casefold() == name.casefold()]


def _enter(checked: Path, submissions: Path, file_name: str, games: list[str]) -> list[Entry]:
    """Copy first and rename last, so that the bot is entered for all of `games` or for none."""
    renames: list[tuple[Path, Path]] = []
    entries = []
    try:
        with ExitStack() as drafts:
            for game in games:
                existing = bot_paths.submission_folders(submissions, game)
                folder = existing[0] if existing else submissions / slug(game)
                folder.mkdir(parents=True, exist_ok=True)
                hidden = Path(drafts.enter_context(tempfile.TemporaryDirectory("", ".", folder)))
                draft = hidden / file_name
                (shutil.copytree if checked.is_dir() else shutil.copy)(checked, draft)
                earlier = _entries_named(submissions, game, bot_paths.default_name(draft))
                renames += [(path, hidden / f".{n}") for n, path in enumerate(earlier)]
                renames.append((draft, folder / file_name))
                entries.append(Entry(game, folder / file_name, bool(earlier)))
            with deferred_interrupts():
                _rename_all(renames)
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
