"""`arena submit` checks a bot, and then enters it in a league's submissions folder."""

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
    """This is what came of submitting a bot."""

    name: str
    results: list[CheckResult]
    entries: list[Entry]  # One for each game that the bot was entered for.
    kept: list[Path]  # Earlier entries of its name, for games that it does not play.
    versions: tuple[str, ...] = ()  # The bot's version under each engine setting in the league.


def submit(
    source: BotSource, file: Path, name: str | None, game: str | None, observer: Observer
) -> Submission:
    """Submit a bot to the league in `file`, under `name` or else its own."""
    league = read_league(file, playable=False)
    submissions_of(league, file)  # This refuses a league that takes no submissions.
    name = entry_name(league, normalize("NFC", source.name if name is None else name))
    return check_and_enter(source, league, name, _file_name(source, name), game, observer)


def check_and_enter(
    source: BotSource,
    league: League,
    name: str,
    file_name: str,
    game: str | None,
    observer: Observer,
) -> Submission:
    """Check a bot in each division, or in those of `game`, and enter it for the games it passes.

    The entry is called `name` in the standings, and `file_name` in the submissions folder.
    """
    assert league.submissions
    source = source._replace(name=parse_name(name))
    terms_by_engine = _terms_by_engine(league, game, source.name)
    with BotCopies(observer) as copies:
        try:
            bots = [copies.take(source._replace(engine=engine)) for engine in terms_by_engine]
        except BotError as error:
            first_terms = divisions_for(league, game)[0].terms
            result = CheckResult(terms=first_terms, problem=error.problem)
            return Submission(name=name, results=[result], entries=[], kept=[])
        with open_starter(league.hosting, copies, observer) as starter:
            results = [
                result
                for bot, terms in zip(bots, terms_by_engine.values(), strict=True)
                for result in examine_all(bot, terms, starter, observer)
            ]
        failed_games = {result.terms.game.name for result in results if result.problem}
        passed_games = sorted({result.terms.game.name for result in results} - failed_games)
        if meant_for(source) in failed_games:  # Then it is broken, and not merely a specialist.
            results = [result for result in results if result.problem]
            passed_games = []
        # The copy that was checked is the one that is entered.
        checked_copy = copies.folder / bots[0].files
        if not _becomes_folder(source):
            checked_copy /= source.path.name
        entries = _enter_for_games(league, checked_copy, name, file_name, passed_games)
    kept = [
        path
        for failed_game in sorted(failed_games)
        for path in entries_by_name(league.submissions, failed_game).get(name.casefold(), ())
    ]
    versions = tuple(bot.version for bot in bots)
    return Submission(name=name, results=results, entries=entries, kept=kept, versions=versions)


def _enter_for_games(
    league: League, files: Path, name: str, file_name: str, games: list[str]
) -> list[Entry]:
    """Enter a bot for each game, and clear any problem that `arena import` noted for its entry."""
    assert league.submissions
    if not games:
        return []
    ledger = [
        record._replace(problem="") if record.entry == name and record.game in games else record
        for record in league.imported
    ]
    ledger_file = {imports.FILE: imports.encode(ledger)} if ledger else {}
    new_entries = [NewEntry(files=files, game=game, file_name=file_name) for game in games]
    return enter(league.submissions, new_entries, ledger_file)


def _becomes_folder(source: BotSource) -> bool:
    """Tell whether a bot is entered as a folder, as one in a zip or a notebook is too."""
    return source.path.is_dir() or is_wrapped(source)


def entry_name(league: League, name: str) -> str:
    """Return the roster's name for a person's entry, or `name` itself if it is not on the roster.

    Raise ArenaError if it fits several people.
    """
    roster = league.roster
    if len(people := roster.named(name)) > 1:
        choices = listed((repr(roster.entry_name(person)) for person in people), "or")
        raise ArenaError(f"the roster has several people called {name!r}; use --name {choices}")
    return roster.entry_name(person) if (person := roster.find(name)) else name


def _file_name(source: BotSource, name: str) -> str:
    """Return the name of an entry's file or folder. Raise ArenaError unless `name` suits one."""
    is_folder = _becomes_folder(source)
    file_name = name if is_folder else name + source.path.suffix
    unaccented = "".join(letter for letter in name if not category(letter).startswith("M"))
    keeps_name = is_folder or Path(file_name).stem == name
    if not (
        _SAFE_NAME.fullmatch(unaccented) and keeps_name and bot_paths.could_be_bot(Path(file_name))
    ):
        raise ArenaError(
            f"{name!r} cannot be a bot's name; choose one with --name: up to 100 letters, digits,"
            " spaces and _ . , ' ( ) + -, with a letter or digit first"
        )
    return file_name


class UnknownGame(ArenaError):
    """A league does not play the game that was asked for. `cause` says so without naming a flag."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"--game: {cause}")
        self.cause = cause


def divisions_for(league: League, game: str | None) -> list[DivisionConfig]:
    """Return the divisions of a game, or all if it is None. Raise UnknownGame if it has none."""
    divisions = [
        division
        for division in league.divisions
        if game is None
        or slug(game) in (slug(division.terms.game.name), slug(division.terms.game.reference))
    ]
    if game and not divisions:
        names = sorted({division.terms.game.name for division in league.divisions})
        raise UnknownGame(unknown("game in this league", game, names))
    return divisions


def submissions_of(league: League, file: Path) -> Path:
    """Return the league's submissions folder. Raise ArenaError, naming `file`, if it has none."""
    if not league.submissions:
        raise ArenaError(f"{file} takes no submissions; add a line such as `submissions: entries`")
    return league.submissions


def _terms_by_engine(league: League, game: str | None, name: str) -> dict[Engine, list[Terms]]:
    """Return the terms to check a bot under, grouped by how their divisions speak to it.

    Raise ArenaError if one of those divisions lists a bot that is called `name`.
    """
    terms: dict[Engine, list[Terms]] = {}
    for division in divisions_for(league, game):
        terms.setdefault(division.engine, []).append(division.terms)
        if any(bot.name == name and not bot.submitted for bot in division.bots):
            raise ArenaError(
                f"the league has its own bot named {name!r}; choose another with --name"
            )
    return terms
