"""The keys for engines, books and adjudication."""

import os
import shutil
from functools import partial
from pathlib import Path

from arena.common.text import one_line, parse_whole, slug, unknown
from arena.config.book import Book
from arena.config.bot_paths import locate
from arena.config.fields import Fields, text_of
from arena.games.spec import load_game
from arena.players.protocols import PROTOCOLS
from arena.records.terms import Adjudication, Engine, GameSpec

GAMES_FOLDER = "/usr/games"  # Debian puts engines there, and leaves it off root's PATH.
_positive = partial(parse_whole, low=1, high=10**15)


def parse_protocol(text: str) -> str:
    if slug(text) not in PROTOCOLS:
        raise ValueError(unknown("protocol", text, PROTOCOLS))
    return slug(text)


def installed_program(name: str) -> Path | None:
    path = os.pathsep.join([os.environ.get("PATH", os.defpath), GAMES_FOLDER])
    is_relative = "/" in name and not os.path.isabs(name)
    found = None if is_relative else shutil.which(name, path=path)
    return Path(found).absolute() if found else None


def checked_option(name: str, value: str) -> tuple[str, str]:
    if not name.strip() or one_line(name + value) != name + value:
        raise ValueError("an option needs a name, and may hold no line break")
    return name.strip(), value.strip()


def read_engine(fields: Fields, usual: Engine) -> Engine:
    options = []
    for name, node in fields.mapping("options").given.items():
        try:
            options.append(checked_option(name, text_of(node)))
        except ValueError as error:
            fields.mistakes.add(node.line, f"options: {name}: {error}")
    protocol = fields.get("protocol", parse_protocol, usual.protocol)
    limits = (
        fields.get("nodes", _positive, usual.nodes),
        fields.get("depth", _positive, usual.depth),
    )
    return Engine(protocol, tuple(options), *limits)


def read_book(fields: Fields, folder: Path, game: GameSpec) -> Book | None:
    plies = fields.get("book_plies", partial(parse_whole, low=0), None)
    if "book_plies" in fields.given and "book" not in fields.nodes:
        fields.complain("book_plies", "there is no `book` to cut short")
    if "book" in fields.nodes and "openings" in fields.nodes:
        if ("book" in fields.given) == ("openings" in fields.given):
            fields.complain("book", "it takes the place of `openings`; keep one of the two")
        if "book" not in fields.given:  # The division's own key wins.
            return None
    return fields.get("book", lambda text: Book(locate(text, folder), load_game(game), plies), None)


def read_adjudication(division: Fields, game: GameSpec) -> Adjudication | None:
    if "adjudicate" not in division.nodes:
        return None
    fields = Fields(
        division.nodes["adjudicate"], "`adjudicate`", Adjudication._fields, division.mistakes
    )

    def rule(name: str, **defaults: int | None) -> tuple[int, ...] | None:
        if name not in fields.nodes:
            return None
        given = Fields(fields.nodes[name], f"`{name}`", defaults, fields.mistakes)
        given.require("score", "in centipawns")
        least = {"score": int(name == "resign"), "moves": 1, "after": 0}
        return tuple(
            given.get(key, partial(parse_whole, low=least[key]), usual) or 0
            for key, usual in defaults.items()
        )

    resign, draw = rule("resign", score=None, moves=1), rule("draw", score=None, moves=1, after=0)
    rules = Adjudication(resign, draw, fields.get("max_moves", _positive, None))  # type: ignore[arg-type]
    if cause := cannot_adjudicate(rules, game):
        division.complain("adjudicate", cause)
    return rules if any(rules) else None


def cannot_adjudicate(rules: Adjudication, game: GameSpec) -> str | None:
    if any(rules) and game.rank_by == "points":
        return f"a game of {game.name} that is cut short would have no points"
    return (
        "`resign` and `draw` need a game of two seats"
        if (rules.resign or rules.draw) and game.players != 2
        else None
    )
