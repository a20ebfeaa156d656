"""This is the bot's side of the protocol: it reads the referee's lines, and answers them."""

import os
import random
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial

from arena.common.errors import ArenaError
from arena.games import Game, lookup
from arena.games.base import KAGGLE, PETTINGZOO
from arena.protocol import SDK_MARK, decode_pairs, unavailable_line
from arena.sdk.turn import GameSoFar, Result, Turn, send_line
from arena.sdk.unavailable import MAY_WAIT, Unavailable


def run(choose: Callable[[Turn], str], finished: Callable[[Result], object] | None = None) -> None:
    """Play games as a bot, on stdin and stdout, until the referee says `quit`.

    `choose` is called with a `Turn` for each move, and returns the move as text. `finished`, if it
    is given, is called with a `Result` after each game, and no move is charged for its time.
    """
    converse(sys.stdin, send_line, choose, finished, "ready sync=game" if finished else "ready")


def converse(
    lines: Iterable[str],
    send: Callable[[str], None],
    choose: Callable[[Turn], str],
    finished: Callable[[Result], object] | None = None,
    greeting: str = "ready",
) -> None:
    """Do as `run` does, but read the referee's `lines` and answer through `send`."""
    announced = _load_announced_game()
    _seed_for_entry(0)  # NumPy loads its generator at first use, which no move should pay for.
    view: dict[str, str] = {}
    legal: list[str] = []
    points: list[float] | None = None
    for line in lines:
        word, *rest = line.split() or [""]
        if word == "arena":
            send(greeting)
        elif word == "game":
            game_so_far = _take_seat(announced, rest[0], decode_pairs(rest[1:]))
            points = None
            if finished:
                send("ready")
        elif word == "played":
            # A free-form move is the rest of the line, with its own blanks.
            move = line.strip().partition(" ")[2].partition(" ")[2]
            game_so_far.history.append((int(rest[0]), move))
        elif word == "chance":
            # The choice is escaped as a pair's value is, so it is decoded under an empty key.
            game_so_far.chances.append(decode_pairs([f"={''.join(rest)}"])[""])
        elif word == "example":
            game_so_far.example = line.strip().partition(" ")[2]
            legal = []
        elif word == "view":
            view = decode_pairs(rest)
        elif word == "legal":
            legal = rest
        elif word == "go":
            clock = {key: int(text) for key, text in decode_pairs(rest).items() if text.isdigit()}
            increment = clock["increment"] / 1000 if "increment" in clock else None
            time, bank = clock["time"] / 1000, clock.get("bank", 0) / 1000
            # Saving the generator would slow a quick bot, and only some bots are asked again.
            rng_state = game_so_far.rng.getstate() if MAY_WAIT else None
            try:
                move = choose(
                    Turn(game_so_far, view, legal, time, increment, clock.get("moves", 0), bank)
                )
            except Unavailable as error:
                if rng_state:
                    game_so_far.rng.setstate(rng_state)
                send(SDK_MARK + unavailable_line(error.reason, error.retry_after))
                continue
            if not isinstance(move, str) or (not legal and "\n" in move.strip()):
                raise TypeError(
                    f"your function must return a move, as one line of text, not {move!r}"
                )
            send(f"move {move}")
            legal = []  # A hosted game may list no moves the next time.
        elif word == "points":
            points = list(map(float, rest))
        elif word == "result" and finished:
            result = Result(
                seat=game_so_far.seat,
                scores=list(map(float, rest)),
                points=points,
                history=game_so_far.history,
                memory=game_so_far.memory,
            )
            finished(result)
        elif word == "quit":
            return


def _load_announced_game() -> str | None:
    """Load the game that the environment names, if any, and return its reference.

    It is loaded before the bot says `ready`, while no move's clock is running.
    """
    reference = os.environ.get(lookup.GAME_VARIABLE)
    # Such an engine is slow to load, and has no rules that a bot could search.
    if reference and not reference.startswith((KAGGLE, PETTINGZOO)):
        if lookup.is_package(reference) and os.path.isfile(f"{reference}/game.py"):
            reference += "/"  # A person has named a folder without its slash.
        # The game may lack a file or a library, and this bot may never ask for its rules.
        with suppress(ArenaError):
            lookup.load_class(reference)
    return reference


def _take_seat(announced: str | None, name: str, pairs: dict[str, str]) -> GameSoFar:
    """Begin a game, given the name and the pairs on the referee's `game` line."""
    seat = int(pairs.pop("seat"))
    players = int(pairs.pop("players"))
    seed = int(pairs.pop("seed"))
    _seed_for_entry(seed)
    load_game = partial(_load_game, announced, name, players, tuple(pairs.items()))
    return GameSoFar(load_game, seat, players, seed)


def _seed_for_entry(seed: int) -> None:
    """In a harness, seed `random` and any NumPy, so that equal entries play equal games.

    An entry seldom sees `turn.rng`, and a course's own code never does.
    """
    if "ARENA_ENTRY" not in os.environ:
        return
    random.seed(f"entry {seed}")
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(random.getrandbits(32))


@cache
def _load_game(
    announced: str | None, name: str, players: int, pairs: tuple[tuple[str, str], ...]
) -> Game:
    """Return the announced game, or else the one called `name`, with its options from `pairs`."""
    game_class = lookup.load_class(announced or lookup.resolve(name))
    return game_class(players, {key: value for key, value in pairs if key in game_class.options})
