"""`arena submit` checks a bot, and then enters it in a league's submissions folder."""

import re
from collections.abc import Sequence
from math import inf
from pathlib import Path, PurePosixPath
from time import time
from typing import NamedTuple
from unicodedata import category, normalize

from arena.commands.check import CheckResult, examine_all, open_starter
from arena.commands.entry_forms import becomes_folder, form_for, forms_by_game
from arena.commands.guess_game import meant_for
from arena.commands.marks import marked_games
from arena.common.errors import ArenaError
from arena.common.fields import parse_name
from arena.common.observer import Observer
from arena.common.text import listed, slug, unknown
from arena.config import bot_paths, imports
from arena.config.division import DivisionConfig
from arena.config.groups import Group
from arena.config.league import League, read_league
from arena.handins.entering import Entry, NewEntry, enter, entries_by_name
from arena.handins.held_entries import hold_entries
from arena.process.system import locked_folder
from arena.records.bots import Bot, BotSource
from arena.records.terms import Terms
from arena.runner.copies import BotCopies

_SAFE_NAME = re.compile(r"\w[\w .,'\u2019()+\u00b7\u30fb-]{0,99}(?<![ ,-])")
_ADDRESS = re.compile(r"(localhost|[\w.-]+:\d+|[\w.-]+\.(?!ya?ml\b|json\b)\w+)(/.*)?")


class Submission(NamedTuple):
    """This is what came of submitting a bot."""

    name: str
    results: list[CheckResult]
    entries: list[Entry]  # One for each game that the bot was entered for.
    kept_by_game: dict[str, list[Path]]  # The earlier entries of its name that stay.
    versions: tuple[str, ...] = ()  # The bot's version under each engine and harness in the league.
    marked_for: tuple[str, ...] = ()  # The games of its mark, if that kept it out of others.
    notes: tuple[str, ...] = ()  # Each choice that was made among its files.

    @property
    def kept(self) -> list[Path]:
        """Return the earlier entries of its name that stay, in all games."""
        return [path for paths in self.kept_by_game.values() for path in paths]


class _NoteTaker(Observer):
    """This observer passes on what it is told, and keeps the notes."""

    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self.notes: list[str] = []

    def note(self, text: str) -> None:
        self.notes.append(text)
        self._observer.note(text)

    def warn(self, text: str) -> None:
        self._observer.warn(text)


def submit(
    source: BotSource, file: Path, name: str | None, game: str | None, observer: Observer
) -> Submission:
    """Submit a bot to the league in `file`, under `name` or else its own."""
    if not Path(*file.parts[:1]).exists() and _ADDRESS.fullmatch(file.as_posix()):
        raise ArenaError(
            f"there is no league file {file.as_posix()}. For a ladder, give its whole address:"
            f" --to http://{file.as_posix()} (or https://)"
        )
    league = read_league(file, playable=False)
    submissions_of(league, file)  # This refuses a league that takes no submissions.
    name = normalize("NFC", source.name if name is None else name)
    group = _group_for(league, name)
    name = group.entry if group else entry_name(league, name)
    in_harness = any(division.harness for division in league.divisions)
    file_name = _file_name(source, name, in_harness, is_safe=bool(group))
    if group:
        observer.note(f"{name} is the entry of {listed(league.groups.own_entries(group))}")
    return check_and_enter(source, league, name, file_name, game, observer)


def _group_for(league: League, name: str) -> Group | None:
    """Return the group that a name means, which may be a member's name. Raise if it is unclear."""
    if not (group := league.groups.with_entry(name)):
        return league.groups.shared_by(name)
    others = [person for person in league.roster.numbered(name) if person not in group.members]
    if others and name != group.entry:
        choices = listed(map(repr, (group.entry, *map(league.roster.entry_name, others))), "or")
        raise ArenaError(f"{name!r} is both a group and an id; use --name {choices}")
    return group


def check_and_enter(
    source: BotSource,
    league: League,
    name: str,
    file_name: str,
    game: str | None,
    observer: Observer,
    began: float = inf,
) -> Submission:
    """Check a bot in the divisions of its games, and enter it for the games that it passes.

    Its games are `game`, or else those that it is marked for, or else all. The entry is called
    `name` in the standings, and `file_name` in the submissions folder unless a harness runs it.
    `began` is when an upload began to arrive. Any other bot counts from when it is entered.
    """
    source = source._replace(name=parse_name(name))
    divisions = divisions_for(league, game)
    _require_free_name(divisions, source.name)
    divisions = _without_past_cups(divisions, min(began, time()))
    with BotCopies(taken := _NoteTaker(observer)) as copies:
        forms, refusals = forms_by_game(source, file_name, divisions, copies)
        if not forms:
            kept = _entries_that_stay(league, name, entered_games=[])
            return Submission(name=name, results=refusals[:1], entries=[], kept_by_game=kept)
        # The mark is read from a copy, since a zip or a notebook is unwrapped there.
        first_copy = next(bot for form in forms.values() for bot in form.bots.values())
        if marked_for := _narrowed_games(first_copy, copies, divisions):
            forms = {game: form for game, form in forms.items() if game in marked_for}
            refusals = [result for result in refusals if result.terms.game.name in marked_for]
            observer.note(
                f"{name} is marked as a bot for {listed(marked_for)}, so it enters no other"
                " game; --game chooses another"
            )
        terms_by_bot: dict[Bot, list[Terms]] = {}
        for terms in (division.terms for division in divisions):
            if form := forms.get(terms.game.name):
                terms_by_bot.setdefault(form.bots[terms.division], []).append(terms)
        with open_starter(league.hosting, copies, observer) as starter:
            results = [
                result
                for bot, all_terms in terms_by_bot.items()
                for result in examine_all(bot, all_terms, starter, observer)
            ]
        results += refusals
        failed_games = {result.terms.game.name for result in results if result.problem}
        passed_games = sorted({result.terms.game.name for result in results} - failed_games)
        if meant_for(source) in failed_games:  # Then it is broken, and not merely a specialist.
            results = [result for result in results if result.problem]
            passed_games = []
        entries = _enter(league, name, [forms[game].entry for game in passed_games], began)
    return Submission(
        name=name,
        results=results,
        entries=entries,
        kept_by_game=_entries_that_stay(league, name, passed_games),
        versions=tuple(bot.version for bot in terms_by_bot),
        marked_for=marked_for,
        notes=tuple(dict.fromkeys(note.removeprefix(f"{source.name}: ") for note in taken.notes)),
    )


def _without_past_cups(divisions: list[DivisionConfig], moment: float) -> list[DivisionConfig]:
    """Leave out the cups that a bot of this moment is too late for.

    They stay if a game's entries have no other way in, since they then say how an entry is run.
    """
    ahead = [division for division in divisions if (division.at or inf) >= moment]
    ways_in = [division for division in ahead if not division.sources]
    needed = set(_game_names(ahead)) - set(_game_names(ways_in))
    return [one for one in divisions if one in ahead or one.terms.game.name in needed] or divisions


def entry_without_check(
    source: BotSource, league: League, game: str, copies: BotCopies
) -> NewEntry:
    """Return the entry that a bot becomes for a game, or raise BotError if it can be none."""
    return form_for(source, source.name, divisions_for(league, game), copies).entry


def _game_names(divisions: Sequence[DivisionConfig]) -> list[str]:
    return sorted({division.terms.game.name for division in divisions})


def _narrowed_games(
    bot: Bot, copies: BotCopies, divisions: Sequence[DivisionConfig]
) -> tuple[str, ...]:
    """Return the divisions' games that a bot is marked for, unless those are all of them."""
    games = _game_names(divisions)
    marked = marked_games(bot, copies.folder / bot.files, games)
    return () if marked == games else tuple(marked)


def _entries_that_stay(
    league: League, name: str, entered_games: list[str]
) -> dict[str, list[Path]]:
    """Return a name's entries in each of the league's games but `entered_games`."""
    assert league.submissions
    entries = {
        game: entries_by_name(league.submissions, game, league.has_harness_for(game))
        for game in _game_names(league.divisions)
        if game not in entered_games
    }
    return {game: paths for game in entries if (paths := entries[game].get(name.casefold()))}


def _enter(league: League, name: str, new_entries: list[NewEntry], began: float) -> list[Entry]:
    """Enter a bot for each game, and clear any problem that `arena import` noted for its entry.

    It also joins the held entries of each cup that it `began` in time for.
    """
    assert league.submissions
    if not (games := [entry.game for entry in new_entries]):
        return []
    if group := league.groups.with_entry(name):
        own_entries = league.groups.own_entries(group)
        new_entries = [entry._replace(former_names=own_entries) for entry in new_entries]
    # Another check may have changed the ledger since the league was read.
    with locked_folder(league.submissions):
        for at, held in hold_entries(league).items():
            if began <= at:
                enter(held, new_entries)
        before = list(imports.read_imports(league.submissions))
        ledger = [
            record._replace(problem="") if record.entry == name and record.game in games else record
            for record in before
        ]
        ledger_file = {imports.FILE: imports.encode(ledger)} if ledger != before else {}
        return enter(league.submissions, new_entries, ledger_file)


def entry_name(league: League, name: str) -> str:
    """Return the roster's name for a person's entry, or `name` itself if it is not on the roster.

    Raise ArenaError if it fits several people.
    """
    roster = league.roster
    if len(people := roster.named(name)) > 1:
        choices = listed((repr(roster.entry_name(person)) for person in people), "or")
        raise ArenaError(f"the roster has several people called {name!r}; use --name {choices}")
    return roster.entry_name(person) if (person := roster.find(name)) else name


def _file_name(source: BotSource, name: str, in_harness: bool, *, is_safe: bool) -> str:
    """Return the name of an entry's file or folder. Raise ArenaError unless `name` suits one.

    `is_safe` says that arena made the name, so that it may have any punctuation.
    """
    is_folder = becomes_folder(source)
    file_name = name if is_folder else name + source.path.suffix
    unaccented = "".join(letter for letter in name if not category(letter).startswith("M"))
    keeps_name = is_folder or PurePosixPath(file_name).stem == name
    # An entry for a harness is stored in a folder, so its file may be of any kind.
    is_found = bot_paths.could_be_bot(Path(name if in_harness else file_name))
    if not ((is_safe or _SAFE_NAME.fullmatch(unaccented)) and keeps_name and is_found):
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
        raise UnknownGame(unknown("game in this league", game, _game_names(league.divisions)))
    return divisions


def submissions_of(league: League, file: Path) -> Path:
    """Return the league's submissions folder. Raise ArenaError, naming `file`, if it has none."""
    if not league.submissions:
        raise ArenaError(f"{file} takes no submissions; add a line such as `submissions: entries`")
    return league.submissions


def _require_free_name(divisions: Sequence[DivisionConfig], name: str) -> None:
    """Raise ArenaError if one of the divisions lists a bot that is called `name`."""
    bots = [bot for division in divisions for bot in division.bots]
    if any(bot.name == name and not bot.submitted for bot in bots):
        raise ArenaError(f"the league has its own bot named {name!r}; choose another with --name")
