"""One division of a league file."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.common.text import counted, listed, parse_whole, slug, unknown
from arena.config import bot_paths
from arena.config.book import Book
from arena.config.bots import read_bots
from arena.config.engines import read_adjudication, read_book, read_engine
from arena.config.fields import Fields, parse_name, text_of
from arena.config.units import parse_duration, parse_memory, parse_time
from arena.formats import LEAGUE_FORMATS
from arena.formats.gauntlet import Gauntlet
from arena.formats.round_robin import RoundRobin
from arena.formats.swiss import Swiss, most_pairings
from arena.games.outcome import points_of
from arena.games.spec import GameChoice, load_game
from arena.records.terms import BotSource, Engine, GameSpec, Limits, Terms
from arena.referee.vetting import random_outcome

DIVISION_KEYS = (
    *("name", "game", "bots", "rules", "players", "format", "rounds", "games"),
    *("openings", "time", "startup", "memory", "anchor", "rank_by", "against", "deals"),
    *("protocol", "nodes", "depth", "book", "book_plies", "adjudicate", "pairings", "from"),
)
MAX_ROUNDS = 10**9
MAX_OPENINGS = 1000
MAX_PAIRINGS = 200


class DivisionConfig(NamedTuple):
    terms: Terms
    format: str
    rounds: int
    games: int
    anchor: str | None
    rank_by: str
    bots: tuple[BotSource, ...]  # Submissions come last, and may repeat a name.
    against: tuple[str, ...] = ()  # Those of `bots` that are references.
    book: Book | None = None
    engine: Engine = Engine()  # How a submission is run.
    pairings: int | None = None
    sources: tuple[tuple[str, int], ...] = ()  # Its `from`.


def read_division(
    fields: Fields, folder: Path, submissions: Path | None, *, playable: bool
) -> DivisionConfig | None:
    """None if the game is not known. With `playable`, too few bots is a mistake."""
    fields.require("game", "which game to play")
    game = _read_game(fields, folder)
    usual = Limits()
    limits = Limits(
        fields.get("time", parse_time, usual.time),
        fields.get("startup", parse_duration, usual.startup_ms),
        fields.get("memory", parse_memory, usual.memory),
    )
    name = fields.get("name", parse_name, None)
    form = fields.get(
        "format", _parse_format, Gauntlet.name if "against" in fields.nodes else RoundRobin.name
    )
    rounds = fields.get("rounds", partial(parse_whole, low=1, high=MAX_ROUNDS), 10)
    games = fields.get("games", partial(parse_whole, low=1, high=MAX_ROUNDS), 200)
    openings = fields.get("openings", partial(parse_whole, low=0, high=MAX_OPENINGS), None)
    anchor = fields.get("anchor", parse_name, None)
    is_common = fields.get("deals", _parse_deals, False)
    pairings = fields.get("pairings", partial(parse_whole, low=1, high=MAX_PAIRINGS), None)
    if "pairings" in fields.given and pairings and form != Swiss.name:
        fields.complain("pairings", f"this needs `format: swiss`, not {form}")
    sources = _read_sources(fields)
    if is_stage := "from" in fields.nodes:
        submissions = None
    bots, complete = ([], False) if is_stage else read_bots(fields, folder, game)
    against, are_all_there = _read_references(fields, folder, game, form, bots)
    bots, complete = [*against, *bots], complete and are_all_there
    if not (submissions or is_stage or "from" in fields.misspelt):
        fields.require("bots", "a list of bot files or folders")
    if not game:
        return None
    engine = read_engine(fields, Engine())
    for path in bot_paths.submitted_paths(submissions, game.name) if submissions else ():
        bots.append(BotSource(bot_paths.default_name(path), path, submitted=True, engine=engine))
    if complete and playable and ("bots" in fields.nodes or submissions):
        names = [bot.name for bot in bots]
        if against and len(bots) == len(against):
            advice = "`arena import` enters them" if submissions else "list them under `bots`"
            fields.complain("against", f"no bot is there to meet these; {advice}")
        elif len(bots) < game.places and not against:
            table = counted(game.places, "team" if game.teams else "seat")
            cause = f"{counted(len(bots), 'bot')} cannot fill {table}; add more"
            fields.complain("bots", cause)
        elif anchor and anchor not in names:
            fields.complain("anchor", unknown("bot", anchor, names))
    if sources and (taken := sum(count for _, count in sources)) < game.places and not against:
        fields.complain("from", f"{counted(taken, 'bot')} cannot fill a table of {game.places}")
    field = sum(count for _, count in sources) or len(bots) * (
        complete and (playable or not submissions)
    )
    if form == Swiss.name and pairings and field > 1 and pairings > most_pairings(field):
        fields.complain(
            "pairings",
            f"{field} bots have all met after {most_pairings(field)}; lower this, or use"
            " `format: round-robin` with more `rounds`",
        )
    if game.places > (LEAGUE_FORMATS[form].most_sides or game.places):
        fields.complain("format", f"{form} needs two sides, and this game has {game.places}")
    if game.places < LEAGUE_FORMATS[form].fewest_sides:
        fields.complain(
            "format",
            f"in {game.name} bots do not meet, so each plays every deal; leave this key out",
        )
    rank_by = fields.get("rank_by", partial(_parse_rank_by, game=game), game.rank_by)
    openings = load_game(game).openings if openings is None else openings
    if book := read_book(fields, folder, game):
        openings = 0
    terms = Terms(
        name or game.name, game, openings, limits, common_deals=is_common and game.places > 1
    )
    terms = terms._replace(
        book=book.id if book else None, adjudicate=read_adjudication(fields, game)
    )
    return DivisionConfig(
        terms,
        form,
        rounds,
        games,
        anchor,
        rank_by,
        tuple(bots),
        tuple(bot.name for bot in against),
        book,
        engine,
        pairings if form == Swiss.name else None,
        sources,
    )


def _read_sources(fields: Fields) -> tuple[tuple[str, int], ...]:
    if "from" not in fields.nodes:
        return ()
    if "bots" in fields.given and not fields.given["bots"].is_empty:
        fields.complain("from", "it takes the place of `bots`; keep one of the two")
    if not isinstance(given := fields.nodes["from"].value, dict) or not given:
        fields.complain("from", "name each division and how many it sends, as in {Open: 8}")
        return ()
    sources = []
    for name, node in given.items():
        try:
            sources.append((parse_name(name), parse_whole(text_of(node), low=1)))
        except ValueError as error:
            fields.mistakes.add(node.line, f"from: {name}: {error}")
    return tuple(sources)


def _read_references(
    fields: Fields, folder: Path, game: GameSpec | None, form: str, bots: list[BotSource]
) -> tuple[list[BotSource], bool]:
    """Those that are also in `bots`, as a glob may have them, are taken out of it."""
    if "against" in fields.nodes and form != Gauntlet.name:
        if "against" in fields.given or "format" not in fields.given:  # Not merely inherited.
            fields.complain("against", f"reference bots need `format: gauntlet`, not {form}")
        return [], True
    references, complete = read_bots(fields, folder, game, "against")
    for reference in references:
        for bot in [bot for bot in bots if bot.name == reference.name]:
            bots.remove(bot)
            if bot.path.resolve() != reference.path.resolve():
                fields.complain(
                    "against", f"another bot is named {bot.name!r} too; give one a `name`"
                )
    return references, complete


def _parse_deals(text: str) -> bool:
    if slug(text) not in ("table", "common"):
        raise ValueError(unknown("value", text, ("table", "common")))
    return slug(text) == "common"


def _parse_format(text: str) -> str:
    if slug(text) not in LEAGUE_FORMATS:
        raise ValueError(unknown("format", text, LEAGUE_FORMATS))
    return slug(text)


def _parse_rank_by(text: str, game: GameSpec) -> str:
    if (measure := slug(text)) not in ("elo", "points"):
        raise ValueError(unknown("measure", text, ("elo", "points")))
    if measure == "elo" and game.places == 1:
        raise ValueError(f"in {game.name} bots do not meet, so it ranks by points")
    if (
        measure == "points" != game.rank_by
        and (ended := random_outcome(game))
        and not points_of(ended)
    ):
        raise ValueError(
            f"{game.name} has no points; it would have to end with Outcome.from_points"
        )
    return measure


def _read_game(fields: Fields, folder: Path) -> GameSpec | None:
    choice = fields.get("game", partial(GameChoice, folder=folder), None)
    players = fields.get("players", partial(parse_whole, low=1), None)
    given = fields.mapping("rules")
    if not choice:
        return None
    league = fields.mistakes.path.resolve()
    if (
        choice.folder
        and league.is_relative_to(choice.folder)
        and not league.is_relative_to(choice.folder / "private")
    ):
        fields.complain(
            "game", "every bot can read a game's folder, so the league must lie outside it"
        )
    if players and players not in choice.kind.seats:
        seats = listed(choice.kind.seats, "or")
        fields.complain("players", f"{choice.kind.name} is for {seats} players, not {players}")
        players = None
    rules = {}
    for key, node in given.nodes.items():
        try:
            rules[key] = choice.kind.parse_option(key, text_of(node))
        except ValueError as error:
            fields.mistakes.add(given.key_lines[key], str(error))
    try:
        return choice.specify(players, rules)
    except ValueError as error:
        fields.complain("rules" if rules else "game", str(error))
        return None
