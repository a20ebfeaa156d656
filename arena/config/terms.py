"""These readers turn settings into `Terms`: the game, its limits, openings and adjudication.

A division of a league file and a command's flags both go through `read_terms`.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from arena.common.document import Node
from arena.common.errors import ArenaError
from arena.common.fields import Fields, text_of
from arena.common.quantities import parse_duration
from arena.common.text import counted, listed, one_line, parse_switch, slug, unknown
from arena.config import ranges
from arena.config.adjudication import ADJUDICATION_KEYS, read_adjudication
from arena.config.book import Book, read_book
from arena.config.bot_paths import checked_path
from arena.config.teams import with_teams
from arena.config.typed_paths import why_miswritten
from arena.config.units import parse_margin, parse_memory, parse_time
from arena.games import HostedGame
from arena.games.blame import blaming
from arena.games.folders import is_index
from arena.games.hooks import hooks_class_of, hooks_of
from arena.games.spec import GameChoice, load_game
from arena.records.bots import Bot, BotSource
from arena.records.terms import GameSpec, Limits, Terms
from arena.records.time_control import REFEREES_TIME, TimeControl
from arena.referee.hosted_trials import lists_first_moves

_BOOK_ORDERS = ("random", "sequential")

_AnyBot = TypeVar("_AnyBot", BotSource, Bot)


def read_terms(
    fields: Fields, folder: Path, find_game: Callable[[str, Path], GameChoice] = GameChoice
) -> tuple[Terms | None, Book | None]:
    """Return the terms, named after their game, and the opening book if there is one.

    Paths are relative to `folder`. The terms are None if the game is missing or wrong. A caller
    that keeps the games that it has found passes its own `find_game`.
    """
    limits = _read_limits(fields)
    openings = fields.get("openings", ranges.OPENINGS.parse, None)
    game = _read_game(fields, lambda name: find_game(name, folder))
    usual_time = hooks_of(load_game(game)).time_control() if game else limits.time
    # A referee's clocks apply even where the league gives a `time` for its other divisions.
    time = usual_time if usual_time == REFEREES_TIME else _read_time(fields, usual_time)
    limits = limits._replace(time=time)
    if not game:
        return None, None
    if openings is None:
        openings = load_game(game).openings
    # A game of one side has no other seats to play a deal from.
    repeat = fields.get("repeat", parse_switch, True) or game.has_one_side
    terms = Terms(division=game.name, game=game, openings=openings, limits=limits, repeat=repeat)
    if isinstance(hosted := load_game(game), HostedGame):
        _check_hosted(fields, hosted, openings)
        return terms, None
    adjudication = read_adjudication(fields, game)
    if adjudication and adjudication.as_fastchess:
        game = game._replace(ends_as_fastchess=game.reference == "chess")
    book = _read_book(fields, folder, game)
    terms = terms._replace(
        game=game,
        openings=0 if book else openings,
        book=book.id if book else None,
        adjudicate=adjudication,
    )
    return terms, book


def with_allowances(bot: _AnyBot, terms: Terms) -> _AnyBot:
    """Return a bot whose own time, if it has one, comes with the bank and margin of `terms`.

    Raise ValueError if it has one, but the game's referee keeps the clocks.
    """
    if not bot.time:
        return bot
    if terms.limits.time == REFEREES_TIME:
        raise ValueError(f"the referee of {terms.game.name} keeps the clocks itself")
    return bot._replace(time=bot.time.with_allowances_of(terms.limits.time))


def _read_limits(fields: Fields) -> Limits:
    """Return the limits on start-up, memory and cores. The time's default depends on the game."""
    defaults = Limits()
    return Limits(
        startup_ms=fields.get("startup", parse_duration, defaults.startup_ms),
        memory=fields.get("memory", parse_memory, defaults.memory),
        cores=fields.get("cores", ranges.CORES.parse, defaults.cores),
    )


def _read_time(fields: Fields, usual: TimeControl) -> TimeControl:
    """Return the time control. `time` and `time_bank` each default to their part of `usual`."""
    time = fields.get("time", parse_time, usual)
    bank_ms = fields.get("time_bank", partial(parse_duration, least=0), usual.bank_ms)
    if time.is_game_clock and bank_ms and fields.sets("time_bank"):
        fields.complain(
            "time_bank", f"it adds to a limit for each move, and {time} is a game clock"
        )
    margin_ms = fields.get("time_margin", parse_margin, None)
    return time.with_allowances_of(usual._replace(bank_ms=bank_ms, margin_ms=margin_ms))


def _check_hosted(fields: Fields, game: HostedGame, openings: int) -> None:
    """Record a mistake for each setting that a hosted game cannot serve."""
    refusal = f"{game.name} is a hosted game, which"
    if "book" in fields.nodes:
        fields.complain("book", f"{refusal} cannot start from an opening book")
    if any(key in fields.nodes for key in ("adjudicate", "twosided", *ADJUDICATION_KEYS)):
        fields.complain("adjudicate", f"{refusal} cannot be adjudicated, since it ends itself")
    if hooks_of(game).keeps_clocks:
        for key in filter(fields.sets, ("time", "time_bank", "time_margin")):
            fields.complain(key, f"the referee of {game.name} keeps the clocks itself")
    with blaming(game.name):
        has_no_choices = openings and not lists_first_moves(game)
    if has_no_choices:
        fields.complain("openings", f"{refusal} does not list its moves, so none can be drawn")


def _found_game(find_game: Callable[[str], GameChoice], name: str) -> GameChoice:
    """Return the game that a user calls `name`. An error says if a backslash is its cause."""
    try:
        return find_game(name)
    except ArenaError as error:
        if cause := why_miswritten(name):
            raise ArenaError(f"{one_line(str(error))}; {cause}") from None
        raise


def _read_game(fields: Fields, find_game: Callable[[str], GameChoice]) -> GameSpec | None:
    """Return the game with its `players` and `rules`, or None if it cannot be played so."""
    rule_fields = fields.section("rules")
    choice = fields.get("game", partial(_found_game, find_game), None)
    players = fields.get("players", ranges.POSITIVE.parse, None)
    if not choice:
        return None
    if _shows_to_bots(choice, fields.mistakes.file):
        reason = "every bot can read a game's folder"
        if is_index(choice.source):
            reason = "a change to any file in a referee's folder makes it a new game"
        fields.complain("game", f"{reason}, so the league must lie outside it")
    has_fixed_seats = not hooks_class_of(choice.game_class).rules_are_keywords
    if players and has_fixed_seats and players not in choice.game_class.seats:
        seats = listed(choice.game_class.seats, "or")
        fields.complain(
            "players", f"{choice.game_class.name} is for {seats} players, not {players}"
        )
        players = None
    rules = _read_rules(rule_fields, choice)
    try:
        game = choice.specify(players, rules)
    except ValueError as error:
        fields.complain("rules" if rules else "game", str(error))
        return None
    return with_teams(fields, game)


def _shows_to_bots(choice: GameChoice, league_file: Path | None) -> bool:
    """Tell whether the league file lies in the part of a game's folder that bots can read."""
    if not (league_file and choice.folder):
        return False
    path = league_file.resolve()
    return path.is_relative_to(choice.folder) and not path.is_relative_to(choice.folder / "private")


def _read_rules(rule_fields: Fields, choice: GameChoice) -> dict[str, object]:
    """Return the values of the game's options that are set, without those that it refuses."""
    rules = {}
    are_keywords = hooks_class_of(choice.game_class).rules_are_keywords
    read = _text_or_json if issubclass(choice.game_class, HostedGame) else text_of
    for name, node in (rule_fields.given if are_keywords else rule_fields.nodes).items():
        with blaming(choice.game_class.name):
            try:
                rules[name] = choice.game_class.parse_option(name, read(node))
            except ValueError as error:
                rule_fields.mistakes.add(rule_fields.key_lines[name], str(error))
    return rules


def _text_or_json(node: Node) -> str:
    """Return a hosted game's rule as text: a single value as typed, and any other as JSON."""
    is_typed = isinstance(node.value, str) and (node.quoted or not node.is_empty)
    return text_of(node) if is_typed else json.dumps(_typed_value(node))


def _typed_value(node: Node) -> object:
    """Return what a node holds, with numbers, switches and nulls in place of their text."""
    if isinstance(node.value, list):
        return list(map(_typed_value, node.value))
    if isinstance(node.value, dict):
        return {key: _typed_value(item) for key, item in node.value.items()}
    if not node.quoted:
        with suppress(ValueError):
            return None if node.is_empty else json.loads(node.value.lower())
    return node.value


def _read_book(fields: Fields, folder: Path, game: GameSpec) -> Book | None:
    """Return the opening book, unless there is none or `openings` overrides it."""
    plies = fields.get("book_plies", ranges.BOOK_PLIES.parse, None)
    if "book_plies" in fields.given and "book" not in fields.nodes:
        fields.complain("book_plies", f"there is no {fields.spell('book')} to cut short")
    is_sequential = fields.get("book_order", _parse_book_order, "random") == "sequential"
    start = fields.get("book_start", ranges.BOOK_START.parse, None)
    for key in filter(fields.sets, ("book_order", "book_start")):
        if "book" not in fields.nodes:
            fields.complain(key, f"there is no {fields.spell('book')} to take lines from")
    if "book" in fields.nodes and "openings" in fields.nodes:
        # A division's own key wins over one that it inherits.
        if ("book" in fields.given) == ("openings" in fields.given):
            fields.complain_of_clash("book", "openings")
        if "book" not in fields.given:
            return None
    read = partial(read_book, plies=plies, is_sequential=is_sequential, start=start)
    book = fields.get("book", lambda text: read(checked_path(text, folder), load_game(game)), None)
    if book and start and start > book.id.lines:
        size = counted(book.id.lines, "opening")
        fields.complain("book_start", f"{start} is past the end of the book, which has {size}")
    return book


def _parse_book_order(text: str) -> str:
    if slug(text) not in _BOOK_ORDERS:
        raise ValueError(unknown("order", text, _BOOK_ORDERS))
    return slug(text)
