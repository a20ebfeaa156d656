"""This module reads one division of a league file, and checks that its format suits it."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.common.fields import Fields, parse_name
from arena.common.text import slug, unknown
from arena.config import ranges
from arena.config.adjudication import refuse_adjudication
from arena.config.anchor import Anchor, read_anchor
from arena.config.book import Book
from arena.config.harnesses import HARNESS_KEYS, keeping_out
from arena.config.lineup import check_playable, check_qualifiers, read_lineup
from arena.config.terms import read_terms, with_allowances
from arena.config.units import parse_moment
from arena.formats import LEAGUE_FORMATS
from arena.formats.gauntlet import Gauntlet
from arena.formats.round_robin import RoundRobin
from arena.formats.swiss import Swiss, most_pairings
from arena.measures import MEASURES
from arena.players.setup_warnings import endless_search
from arena.records.bots import BotSource, Engine, Harness
from arena.records.terms import GameSpec, Terms

DIVISION_KEYS = (
    *("name", "game", "bots", "rules", "players", "teams", "format", "rounds", "games"),
    *("openings", "time", "time_bank", "time_margin", "startup", "memory", "cores"),
    *("anchor", "rank_by", "against", "deals", "repeat", "book_order", "book_start"),
    *("protocol", "nodes", "depth", "book", "book_plies", "adjudicate", "pairings", "from"),
    "at",
    *HARNESS_KEYS,
)
_DEFAULT_ROUNDS = 10
_DEFAULT_GAMES = 200


class DivisionConfig(NamedTuple):
    """This is one division as the league file describes it."""

    terms: Terms
    format: str
    rounds: int
    games: int
    anchor: Anchor
    rank_by: str
    bots: tuple[BotSource, ...]  # Submissions come last, and may repeat a name.
    against: tuple[str, ...] = ()  # The names of the reference bots among `bots`.
    book: Book | None = None
    engine: Engine = Engine()  # How a submission is spoken to.
    pairings: int | None = None  # How many times a Swiss pairs its bots.
    sources: tuple[tuple[str, int], ...] = ()  # Each division in `from`, and how many it sends.
    harness: Harness | None = None  # What runs a submission, if it is only an entry.
    at: float | None = None  # When a ladder plays it as a cup, in seconds since 1970.

    @property
    def harnesses(self) -> list[Harness]:
        """Return each harness that the division or one of its bots names."""
        named = (self.harness, *(bot.harness for bot in self.bots))
        return list(dict.fromkeys(filter(None, named)))


def read_division(
    fields: Fields, folder: Path, submissions: Path | None, *, playable: bool
) -> DivisionConfig | None:
    """Return a division, or None if its game is missing or wrong.

    Paths are relative to `folder`. If it must be `playable`, too few bots is a mistake.
    """
    fields.require("game", "which game to play")
    terms, book = read_terms(fields, folder)
    name = fields.get("name", parse_name, None)
    format_name = _read_format(fields)
    rounds = read_rounds(fields) or _DEFAULT_ROUNDS
    games = fields.get("games", ranges.GAMES.parse, _DEFAULT_GAMES)
    pairings = _read_pairings(fields, format_name)
    anchor = read_anchor(fields)
    wants_common_deals = fields.get("deals", _parse_deals, "table") == "common"
    lineup = read_lineup(fields, folder, submissions, terms.game if terms else None, format_name)
    if not terms:
        return None

    game = terms.game
    if playable:
        may_play_itself = not terms.repeat and format_name == RoundRobin.name
        check_playable(fields, lineup, game, anchor.name, may_play_itself=may_play_itself)
    check_qualifiers(fields, lineup, game)
    try:
        lineup = lineup._replace(bots=tuple(with_allowances(bot, terms) for bot in lineup.bots))
    except ValueError as error:
        fields.complain("bots", f"{error}, so none has a `time`")
    for bot in lineup.bots:
        if not bot.submitted and (cause := endless_search(bot, terms.limits.time)):
            fields.complain("bots", f"{bot.name} {cause}")
    _check_pairings(fields, pairings, lineup.known_size(playable=playable))
    _check_format(fields, format_name, game)
    if not terms.repeat and (need := LEAGUE_FORMATS[format_name].why_repeat):
        fields.complain("repeat", f"`format: {format_name}` needs `repeat: true`, since {need}")
    rank_by = fields.get("rank_by", partial(_parse_rank_by, game=game), game.rank_by)
    # The terms have been checked against the game's own measure already.
    if terms.adjudicate and rank_by != game.rank_by and MEASURES[rank_by].needs_points:
        refuse_adjudication(fields, game)
    return DivisionConfig(
        terms=terms._replace(
            division=name or game.name,
            common_deals=wants_common_deals and not game.has_one_side,
        ),
        format=format_name,
        rounds=rounds,
        games=games,
        anchor=anchor,
        rank_by=rank_by,
        bots=lineup.bots,
        against=lineup.against,
        book=book,
        engine=lineup.engine,
        pairings=pairings,
        sources=lineup.sources,
        harness=lineup.harness,
        at=fields.get("at", parse_moment, None),
    )


def keeping_private(division: DivisionConfig, paths: list[Path | None]) -> DivisionConfig:
    """Return a division whose harnesses are copied without `paths`, even if those lie in one."""
    bots = tuple(bot._replace(harness=keeping_out(bot.harness, paths)) for bot in division.bots)
    return division._replace(bots=bots, harness=keeping_out(division.harness, paths))


def read_rounds(fields: Fields) -> int | None:
    """Return how many rounds each table plays, or None if that is left to the default."""
    return fields.get("rounds", ranges.ROUNDS.parse, None)


def _read_format(fields: Fields) -> str:
    """Return the format's name. A division with reference bots is a gauntlet by default."""
    default = Gauntlet.name if "against" in fields.nodes else RoundRobin.name
    return fields.get("format", _parse_format, default)


def _parse_format(text: str) -> str:
    if slug(text) not in LEAGUE_FORMATS:
        raise ValueError(unknown("format", text, LEAGUE_FORMATS))
    return slug(text)


def _check_format(fields: Fields, format_name: str, game: GameSpec) -> None:
    """Record a mistake if the game has too many sides for the format, or too few."""
    format_class = LEAGUE_FORMATS[format_name]
    if format_class.most_sides and game.places > format_class.most_sides:
        fields.complain("format", f"{format_name} needs two sides, and this game has {game.places}")
    if game.places < format_class.fewest_sides:
        fields.complain(
            "format",
            f"in {game.name} bots do not meet, so each plays every deal; leave this key out",
        )


def _read_pairings(fields: Fields, format_name: str) -> int | None:
    """Return a Swiss's `pairings`. Any other format may inherit the key, but not set it."""
    pairings = fields.get("pairings", ranges.PAIRINGS.parse, None)
    if format_name == Swiss.name:
        return pairings
    if pairings and "pairings" in fields.given:
        fields.complain("pairings", f"this needs `format: swiss`, not {format_name}")
    return None


def _check_pairings(fields: Fields, pairings: int | None, bot_count: int) -> None:
    """Record a mistake if a Swiss would go on after all of its bots have met."""
    if pairings and bot_count > 1 and pairings > most_pairings(bot_count):
        fields.complain(
            "pairings",
            f"{bot_count} bots have all met after {most_pairings(bot_count)}; lower this, or use"
            " `format: round-robin` with more `rounds`",
        )


def _parse_deals(text: str) -> str:
    """Return `table` if each table has deals of its own, or `common` if all share them."""
    if slug(text) not in ("table", "common"):
        raise ValueError(unknown("value", text, ("table", "common")))
    return slug(text)


def _parse_rank_by(text: str, game: GameSpec) -> str:
    """Return `elo` or `points`. Raise ValueError if the game cannot be ranked that way."""
    if (measure := slug(text)) not in MEASURES:
        raise ValueError(unknown("measure", text, MEASURES))
    MEASURES[measure].check_game(game)
    return measure
