"""The bot's side of the protocol."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

from arena.common.errors import ArenaError
from arena.games import Game, lookup
from arena.protocol import decode_pairs
from arena.sdk.result import Result
from arena.sdk.turn import Seating, Turn


def run(choose: Callable[[Turn], str], finished: Callable[[Result], object] | None = None) -> None:
    """Play until the referee says `quit`, calling `choose` for each move, and `finished` after
    each game. No move is charged for `finished`."""
    if announced := os.environ.get(lookup.GAME_VARIABLE):
        if lookup.is_package(announced) and os.path.isfile(f"{announced}/game.py"):
            announced += "/"
        with suppress(ArenaError):  # It may lack a file or a library, and this bot may not need it.
            lookup.load_class(announced)  # Now, while no move's clock is running.
    view: dict[str, str] = {}
    legal: list[str] = []
    points: list[float] | None = None
    for line in sys.stdin:
        word, *rest = line.split() or [""]
        if word == "arena":
            _send("ready sync=game" if finished else "ready")
        elif word == "game":
            seating = _seat(announced, rest[0], decode_pairs(rest[1:]))
            points = None
            if finished:
                _send("ready")
        elif word == "played":
            seating.history.append((int(rest[0]), line.strip().partition(" ")[2].partition(" ")[2]))
        elif word == "chance":
            seating.chances.append(decode_pairs([f"={''.join(rest)}"])[""])
        elif word == "example":
            seating.example, legal = line.strip().partition(" ")[2], []
        elif word == "view":
            view = decode_pairs(rest)
        elif word == "legal":
            legal = rest
        elif word == "go":
            clock = {key: int(ms) / 1000 for key, ms in decode_pairs(rest).items() if ms.isdigit()}
            move = choose(
                Turn(
                    seating,
                    view,
                    legal,
                    clock["time"],
                    clock.get("increment"),
                    round(1000 * clock.get("moves", 0)),
                )
            )
            if not isinstance(move, str) or (not legal and "\n" in move.strip()):
                raise TypeError(
                    f"your function must return a move, as one line of text, not {move!r}"
                )
            _send(f"move {move}")
        elif word == "points":
            points = list(map(float, rest))
        elif word == "result" and finished:
            scores = list(map(float, rest))
            finished(Result(seating.seat, scores, points, seating.history, seating.memory))
        elif word == "quit":
            return


def _send(line: str) -> None:
    # The leading line break ends any debug output that was printed without one.
    sys.stdout.write(f"\n{line}\n")
    sys.stdout.flush()


def _seat(announced: str | None, name: str, keys: dict[str, str]) -> Seating:
    seat, players, seed = int(keys.pop("seat")), int(keys.pop("players")), int(keys.pop("seed"))
    load_game = partial(_game, announced, name, players, tuple(keys.items()))
    return Seating(load_game, seat, players, seed)


@cache
def _game(
    announced: str | None, name: str, players: int, keys: tuple[tuple[str, str], ...]
) -> Game:
    kind = lookup.load_class(announced or lookup.resolve(name))
    return kind(players, {key: value for key, value in keys if key in kind.options})
