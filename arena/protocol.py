"""These functions turn values into lines of the bot protocol, version 1, and back, with no I/O."""

import re
from collections.abc import Iterable, Mapping

GREETING = "arena 1\n"
QUIT = "quit\n"
SECRET_MOVE = "?"  # What a bot is told in place of a move that it may not know.
RESERVED_KEYS = ("seat", "players", "seed")  # The keys of a `game` line that no rule may have.

MAX_FREE_MOVE = 100_000  # The most characters in a free-form move.

OPTIONAL_WORDS = ("note", "count", "unavailable")  # A bot opts into each with `ready uses=`.
# The SDK cannot opt in, since its bot may print such a word as debug output. It puts this before
# the word instead.
SDK_MARK = "\x1farena:"
NETWORK_VARIABLE = "ARENA_NETWORK"  # This is set for a bot with `network: true`.
MAX_COUNTERS = 20  # The most names that a bot may count in one game.
MAX_COUNT = 1e15  # The most that one count may add, so that no total can overflow.

_COUNTER_NAME = re.compile(r"[A-Za-z][\w.-]{0,39}", re.ASCII)
_RETRY_AFTER = re.compile(r"retry_after=(\d+\.?\d*)(?:\s+|$)", re.ASCII)
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x85\u2028\u2029]")
_UNSAFE = re.compile(r"[%\s]")


def spell(value: object) -> str:
    """Return a value as the protocol writes it, with `true` and `false` in lower case."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def encode_pairs(pairs: Mapping[str, object]) -> str:
    """Return the pairs as words of the form `key=value`, with blanks and `%` in values escaped."""
    return " ".join(f"{key}={_UNSAFE.sub(_escape, spell(value))}" for key, value in pairs.items())


def _escape(character: re.Match[str]) -> str:
    """Return a matched character as `%XX` for each of its bytes, as in a URL."""
    return "".join(f"%{byte:02X}" for byte in character[0].encode())


def decode_pairs(words: Iterable[str]) -> dict[str, str]:
    """Return the pairs in words of the form `key=value`. This undoes `encode_pairs`."""
    pairs = {}
    for word in words:
        key, _, value = word.partition("=")
        if "%" in value:
            from urllib.parse import unquote  # It is slow to import, and few games need it.

            value = unquote(value)
        pairs[key] = value
    return pairs


def game_line_parts(
    name: str, seat: int, players: int, rules: Mapping[str, object]
) -> tuple[str, str]:
    """Return a `game` line's text before and after its seed, which alone changes between games."""
    return (
        f"game {name} seat={seat} players={players} seed=",
        f" {encode_pairs(rules)}".rstrip() + "\n",
    )


def go_line(
    time_ms: int, increment_ms: int | None, moves_to_go: int | None = None, bank_ms: int = 0
) -> str:
    """Return the line that asks for a move. Only a game clock has an increment."""
    if increment_ms is None:
        return f"go time={time_ms} bank={bank_ms}\n" if bank_ms else f"go time={time_ms}\n"
    moves = f" moves={moves_to_go}" if moves_to_go else ""
    return f"go time={time_ms} increment={increment_ms}{moves}\n"


def score_text(score: float) -> str:
    """Return a score without loss of precision, and with no decimal point if it is whole."""
    return str(int(score)) if score == int(score) and abs(score) < 1e18 else repr(float(score))


def chance_line(value: str) -> str:
    return f"chance {_UNSAFE.sub(_escape, value)}\n"


def points_line(points: Iterable[float]) -> str:
    return f"points {' '.join(map(score_text, points))}\n"


def flaw_in_free_move(move: str) -> str:
    """Say why a free-form move cannot be passed on to other bots, or return "" if it can."""
    if len(move) > MAX_FREE_MOVE:
        return f"a move may have {MAX_FREE_MOVE:,} characters"
    # Some languages end a line at a control character.
    return "a move may hold no control character" if _CONTROL.search(move) else ""


def flaw_in_count(name: object, amount: float) -> str:
    """Say why `amount` cannot be added to the counter `name`, or return "" if it can."""
    if not (isinstance(name, str) and _COUNTER_NAME.fullmatch(name)):
        return (
            "a counter's name must start with a letter, and have at most 40 of A-Z, a-z, 0-9,"
            " `_`, `-` and `.`"
        )
    return "" if 0 <= amount <= MAX_COUNT else f"a count must be from 0 to {MAX_COUNT:g}"


def unavailable_line(reason: str, retry_after: float | None) -> str:
    """Return the line, without its line break, by which a bot says that its service is down."""
    pause = f" retry_after={min(retry_after, 1e9):.3f}" if retry_after and retry_after > 0 else ""
    return f"unavailable{pause} {encodable(' '.join(reason.split()))}"


def read_unavailable(rest: str) -> tuple[str, float]:
    """Return the reason and the seconds of pause in what follows the word `unavailable`."""
    pause = _RETRY_AFTER.match(rest)
    return (rest[pause.end() :], float(pause[1])) if pause else (rest, 0.0)


def encodable(text: str) -> str:
    """Return `text` with any lone surrogate spelt out. An answer that was cut off may hold one."""
    return text.encode(errors="backslashreplace").decode()


def result_line(scores: Iterable[float]) -> str:
    return f"result {' '.join(map(score_text, scores))}\n"
