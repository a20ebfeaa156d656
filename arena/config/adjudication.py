"""These readers turn the settings under `adjudicate` into an `Adjudication`."""

from arena.common.fields import Fields
from arena.common.text import parse_switch, slug, unknown
from arena.config import ranges
from arena.measures import MEASURES
from arena.records.terms import Adjudication, GameSpec

ADJUDICATION_KEYS = ("resign", "draw", "max_moves", "as")
_COUNTINGS = ("arena", "fastchess")


def read_adjudication(fields: Fields, game: GameSpec) -> Adjudication | None:
    """Return the rules for ending a game early, or None if none is set."""
    section = fields.section("adjudicate", ADJUDICATION_KEYS)
    as_fastchess = section.get("as", _parse_counting, "arena") == "fastchess"
    if as_fastchess and game.reference != "chess":
        section.complain("as", f"fastchess referees only chess, not {game.name}")
    least = ranges.NOT_NEGATIVE if as_fastchess else ranges.POSITIVE
    resign, is_twosided = _read_resign_rule(section, least)
    if is_twosided is not None and not as_fastchess:
        section.complain(
            "resign",
            f"{section.spell('twosided')} needs {section.spell('as')} to be fastchess;"
            " arena's own count always asks both sides",
        )
    adjudication = Adjudication(
        resign=resign,
        draw=_read_draw_rule(section, least),
        max_moves=section.get("max_moves", ranges.MAX_MOVES.parse, None),
        as_fastchess=as_fastchess,
        is_twosided=bool(is_twosided),
    )
    if not any(adjudication):
        return None
    if MEASURES[game.rank_by].needs_points:
        refuse_adjudication(fields, game)
    elif (adjudication.resign or adjudication.draw) and game.players != 2:
        cause = f"{section.spell('resign')} and {section.spell('draw')} need a game of two seats"
        fields.complain("adjudicate", cause)
    return adjudication


def refuse_adjudication(fields: Fields, game: GameSpec) -> None:
    """Record the mistake of adjudicating games that are ranked by their points."""
    fields.complain("adjudicate", f"a game of {game.name} that is cut short would have no points")


def _parse_counting(text: str) -> str:
    """Return the name of the program whose way of counting is to be followed."""
    if slug(text) not in _COUNTINGS:
        raise ValueError(unknown("value", text, _COUNTINGS))
    return slug(text)


def _read_resign_rule(
    adjudicate: Fields, allowed: ranges.Range
) -> tuple[tuple[int, int] | None, bool | None]:
    """Return the score that loses a game with its number of moves, and `twosided` if it is set."""
    if "resign" not in adjudicate.nodes:
        if "twosided" in adjudicate.nodes:  # As a flag, it stands on its own.
            adjudicate.complain("twosided", f"this needs {adjudicate.spell('resign')}")
        return None, None
    rule = adjudicate.section("resign", ("score", "moves", "twosided"))
    rule.require("score", "in centipawns")
    limits = rule.get("score", allowed.parse, 0), rule.get("moves", allowed.parse, 1)
    return limits, rule.get("twosided", parse_switch, None)


def _read_draw_rule(adjudicate: Fields, allowed_moves: ranges.Range) -> tuple[int, int, int] | None:
    """Return the score within which a game is drawn, for how many moves, and from which move."""
    if "draw" not in adjudicate.nodes:
        return None
    rule = adjudicate.section("draw", ("score", "moves", "after"))
    rule.require("score", "in centipawns")
    return (
        rule.get("score", ranges.NOT_NEGATIVE.parse, 0),
        rule.get("moves", allowed_moves.parse, 1),
        rule.get("after", ranges.NOT_NEGATIVE.parse, 0),
    )
