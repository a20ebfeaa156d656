"""`arena submit`: check a bot, then enter it in a league's submissions folder."""

import re
from pathlib import Path
from typing import NamedTuple
from unicodedata import category, normalize

from arena.commands.check import CheckResult, examine_all, open_starter
from arena.commands.guess_game import meant_for
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import listed, slug, unknown
from arena.config import bot_paths, imports
from arena.config.division import DivisionConfig
from arena.config.fields import parse_name
from arena.config.league import League, read_league
from arena.handins.entering import Entry, NewEntry, enter, entries_by_name
from arena.handins.programs import is_wrapped
from arena.records.games import BotError
from arena.records.terms import BotSource, Engine, Terms
from arena.runner.copies import BotCopies

_SAFE_NAME = re.compile(r"\w[\w .,'\u2019()+\u00b7\u30fb-]{0,99}(?<![ ,-])")


class Submission(NamedTuple):
    name: str
    results: list[CheckResult]
    entries: list[Entry]
    kept: list[Path]  # Earlier entries of its name, for games that it does not play.
    versions: tuple[str, ...] = ()


def submit(
    source: BotSource, file: Path, name: str | None, game: str | None, observer: Observer
) -> Submission:
    league = read_league(file, playable=False)
    submissions_of(league, file)
    name = entry_name(league, normalize("NFC", source.name if name is None else name))
    is_folder = source.path.is_dir() or is_wrapped(source)
    file_name = _file_name("" if is_folder else source.path.suffix, name, is_folder)
    return check_and_enter(source, league, name, file_name, game, observer)


def check_and_enter(
    source: BotSource,
    league: League,
    name: str,
    file_name: str,
    game: str | None,
    observer: Observer,
) -> Submission:
    assert league.submissions
    folder, source = league.submissions, source._replace(name=parse_name(name))
    candidates = _candidates(league, game, source.name)
    with BotCopies(observer) as copies:
        try:
            bots = [copies.take(source._replace(engine=engine)) for engine in candidates]
        except BotError as error:
            first = next(iter(candidates.values()))[0]
            return Submission(name, [CheckResult(first, error.problem)], [], [])
        with open_starter(league.hosting, copies, observer) as starter:
            results = [
                result
                for bot, terms in zip(bots, candidates.values(), strict=True)
                for result in examine_all(bot, terms, starter, observer)
            ]
        failed = {result.terms.game.name for result in results if result.problem}
        games = sorted({result.terms.game.name for result in results} - failed)
        if meant_for(source) in failed:  # Then it is broken, and not merely a specialist.
            results, games = [result for result in results if result.problem], []
        # The copy that was checked is the one that is entered.
        checked = (
            copies.folder
            / bots[0].files
            / ("" if source.path.is_dir() or is_wrapped(source) else source.path.name)
        )
        ledger = [
            one._replace(problem="") if one.entry == name and one.game in games else one
            for one in league.imported
        ]
        notes = {imports.FILE: imports.encode(ledger)} if ledger else {}
        new = [NewEntry(checked, one, file_name) for one in games]
        entries = enter(folder, new, notes) if new else []
    kept = [
        path
        for one in sorted(failed)
        for path in entries_by_name(folder, one).get(name.casefold(), ())
    ]
    return Submission(name, results, entries, kept, tuple(bot.version for bot in bots))


def entry_name(league: League, name: str) -> str:
    """Two people of one name are told apart by id."""
    roster = league.roster
    if len(people := roster.named(name)) > 1:
        choices = listed((repr(roster.entry_name(person)) for person in people), "or")
        raise ArenaError(f"the roster has several people called {name!r}; use --name {choices}")
    return roster.entry_name(person) if (person := roster.find(name)) else name


def _file_name(suffix: str, name: str, is_folder: bool) -> str:
    letters = "".join(one for one in name if category(one)[0] != "M")  # Without accents.
    is_whole = is_folder or Path(name + suffix).stem == name
    if not (
        _SAFE_NAME.fullmatch(letters) and is_whole and bot_paths.could_be_bot(Path(name + suffix))
    ):
        raise ArenaError(
            f"{name!r} cannot be a bot's name; choose one with --name: up to 100 letters, digits,"
            " spaces and _ . , ' ( ) + -, with a letter or digit first"
        )
    return name + suffix


def divisions_for(league: League, game: str | None) -> list[DivisionConfig]:
    divisions = [
        division
        for division in league.divisions
        if game is None or slug(game) in map(slug, division.terms.game[:2])
    ]
    if game and not divisions:
        names = sorted({division.terms.game.name for division in league.divisions})
        raise ArenaError(f"--game: {unknown('game in this league', game, names)}")
    return divisions


def submissions_of(league: League, file: Path) -> Path:
    if not league.submissions:
        raise ArenaError(f"{file} takes no submissions; add a line such as `submissions: entries`")
    return league.submissions


def _candidates(league: League, game: str | None, name: str) -> dict[Engine, list[Terms]]:
    candidates: dict[Engine, list[Terms]] = {}
    for division in divisions_for(league, game):
        candidates.setdefault(division.engine, []).append(division.terms)
        if any(bot.name == name and not bot.submitted for bot in division.bots):
            raise ArenaError(
                f"the league has its own bot named {name!r}; choose another with --name"
            )
    return candidates
