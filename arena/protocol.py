"""Version 1 of the bot protocol: lines to values and back, with no I/O."""

import re
from collections.abc import Iterable, Mapping

GREETING = "arena 1\n"
QUIT = "quit\n"
SECRET_MOVE = "?"
RESERVED_KEYS = ("seat", "players", "seed")

MAX_FREE_MOVE = 100_000

_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x85\u2028\u2029]")
_ENCODED = re.compile(r"[%\s]")


def spell(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def encode_pairs(pairs: Mapping[str, object]) -> str:
    return " ".join(f"{key}={_ENCODED.sub(_percent, spell(item))}" for key, item in pairs.items())


def _percent(found: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in found[0].encode())


def decode_pairs(words: Iterable[str]) -> dict[str, str]:
    pairs = {}
    for word in words:
        key, _, value = word.partition("=")
        if "%" in value:
            from urllib.parse import unquote  # Slow to import, and few games need it.

            value = unquote(value)
        pairs[key] = value
    return pairs


def game_line_parts(
    name: str, seat: int, players: int, rules: Mapping[str, object]
) -> tuple[str, str]:
    """The text of a `game` line before and after its seed, which alone changes between games."""
    return (
        f"game {name} seat={seat} players={players} seed=",
        f" {encode_pairs(rules)}".rstrip() + "\n",
    )


def go_line(time_ms: int, increment_ms: int | None, moves_to_go: int | None = None) -> str:
    if increment_ms is None:
        return f"go time={time_ms}\n"
    moves = f" moves={moves_to_go}" if moves_to_go else ""
    return f"go time={time_ms} increment={increment_ms}{moves}\n"


def score_text(score: float) -> str:
    return str(int(score)) if score == int(score) and abs(score) < 1e18 else repr(float(score))


def chance_line(value: str) -> str:
    return f"chance {_ENCODED.sub(_percent, value)}\n"


def points_line(points: Iterable[float]) -> str:
    return f"points {' '.join(map(score_text, points))}\n"


def flaw_in_free_move(move: str) -> str:
    """Why a free-form move cannot be passed on. Some languages end a line at a control code."""
    if len(move) > MAX_FREE_MOVE:
        return f"a move may have {MAX_FREE_MOVE:,} characters"
    return "a move may hold no control character" if _CONTROL.search(move) else ""


def result_line(scores: Iterable[float]) -> str:
    return f"result {' '.join(map(score_text, scores))}\n"
