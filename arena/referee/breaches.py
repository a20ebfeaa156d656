"""The referee makes these checks of a game before it blames a bot, and before it stores a record.

Each function raises Breach where the game has not kept to the interface. Several are checked
forms of the functions of the same name in `arena.games.steps`.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import Random
from traceback import format_exception

from arena.common.text import shorten
from arena.games import Game, IllegalMove, SimultaneousState, State, steps
from arena.games.blame import Breach
from arena.games.outcome import points_of
from arena.games.traits import traits_of
from arena.protocol import flaw_in_free_move

_LISTINGS = 20  # Listing the moves this often is enough to catch a list that is drawn at random.


def is_word(text: object) -> bool:
    """Say whether `text` is a string of exactly one word, with no blank around it."""
    return isinstance(text, str) and text.split() == [text]


def movers(game: Game, state: State) -> list[int]:
    """Return the seats that move now, having checked that they exist and are all different."""
    seats = steps.movers(state)
    if seats and len({*seats} & {*range(game.players)}) == len(seats):
        return seats
    if isinstance(state, SimultaneousState):
        raise Breach(
            state, "movers", f"gave {seats}; until the `outcome` it must give seats, each once"
        )
    raise Breach(state, "apply", f"left `seat` at {state.seat!r}, which is not a seat")


def choices(game: Game, state: State) -> dict[int, list[str]]:
    """Check that bots can be asked to move in a position, and return each mover's moves.

    Where the game lists no moves, each mover gets one of the game's random moves.
    """
    lists_moves = traits_of(game).lists_moves
    moves_by_seat = {}
    for seat in movers(game, state):
        if lists_moves:
            moves_by_seat[seat] = _legal_moves(state, seat)
        else:
            moves_by_seat[seat] = [random_move(game, state, seat, Random(0))]
        if "\n" in state.view_text(seat):
            raise Breach(state, "view", "has a line break in a key; each must be one word")
    return moves_by_seat


def copy(state: State) -> State:
    """Return a copy of a state, having checked that its `copy` method works."""
    try:
        copied = state.copy()
    except Exception as error:
        trace = "".join(format_exception(error)[-2:]).rstrip()
        raise Breach(state, "copy", f"failed:\n{trace}") from None
    if copied is None:
        raise Breach(state, "copy", "must return the copy")
    return copied


def _legal_moves(state: State, seat: int) -> list[str]:
    """Return a mover's legal moves, having checked that there are some, of one word each."""
    if not (legal := steps.legal_moves(state, seat)):
        raise Breach(state, "legal_moves", "gave no move, but the game has no `outcome`")
    for move in legal:
        if not is_word(move):
            shown = shorten(repr(move), 60)
            raise Breach(state, "legal_moves", f"gave {shown}; each move must be text of one word")
    return legal


def random_move(game: Game, state: State, seat: int, rng: Random) -> str:
    """Return a random legal move for `seat`, having checked that the protocol can carry it."""
    if traits_of(game).lists_moves:
        legal = _legal_moves(state, seat)
        return legal[int(rng.random() * len(legal))]
    move = steps.random_move(game, state, seat, rng)
    if not isinstance(move, str) or move != move.strip() or flaw_in_free_move(move):
        shown = shorten(repr(move), 60)
        raise Breach(
            state,
            "random_move",
            f"gave {shown}; a move is one line of text, with no blank at its ends",
        )
    return move


def random_step(game: Game, state: State, rng: Random) -> dict[int, str]:
    """Return a random legal move for each mover, without playing it."""
    return {seat: random_move(game, state, seat, rng) for seat in movers(game, state)}


def play_own_moves(game: Game, state: State, moves: Mapping[int, str]) -> dict[int, str]:
    """Play moves that the game itself has offered, and return them as it spells them.

    If the game refuses them, that is its own breach.
    """
    try:
        return steps.play(state, moves)
    except IllegalMove as error:
        if traits_of(game).lists_moves and not state.outcome:
            _steady_choices(game, state)
        raise _refusal_breach(game, state, " and ".join(moves.values()), error) from None


def _refusal_breach(game: Game, state: State, move: str, error: Exception) -> Breach:
    """Return the Breach for a game that has refused its own `move` by raising `error`."""
    trace = "".join(format_exception(error)[-2:]).rstrip()
    source = "legal" if traits_of(game).lists_moves else "random"
    return Breach(state, "apply", f"refused its own {source} move {shorten(move, 60)}\n{trace}")


def _steady_choices(game: Game, state: State) -> dict[int, list[str]]:
    """Return each mover's moves, having checked that the game lists the same ones every time."""
    moves_by_seat = choices(game, state)
    for seat, legal in moves_by_seat.items():
        if any(set(steps.legal_moves(state, seat)) != set(legal) for _ in range(_LISTINGS)):
            raise Breach(state, "legal_moves", "gives other moves each time in one position")
    return moves_by_seat


def check_refusal(game: Game, state: State, seat: int, move: str, error: Exception) -> str:
    """Return the reason to give a bot whose `move` raised `error`, in a game that lists its moves.

    If the move is on the game's own list, the game is at fault, and this raises instead.
    """
    is_refusal = isinstance(error, IllegalMove)
    if move in _steady_choices(game, state)[seat]:
        raise _refusal_breach(game, state, move, error) if is_refusal else error
    return str(error) if is_refusal else "it is not one of the legal moves"


@lru_cache(maxsize=1024)
def flaw_in_outcome(scores: tuple[float, ...], ending: str, players: int) -> str:
    """Say what is wrong with an outcome's scores or its ending, or return "" if nothing is."""
    if len(scores) != players or min(scores) < 0 or not abs(sum(scores) - 1) < 1e-6:
        return f"set the scores {scores}, which are not {players} shares that sum to 1"
    return "" if isinstance(ending, str) else f"set the ending {ending!r}, which is not text"


def check_record(game: Game, state: State, setup: str, moves: Sequence[str]) -> None:
    """Check that a game's outcome, if it has one, and its setup and moves are fit to store."""
    traits = traits_of(game)
    if outcome := state.outcome:
        if not hasattr(outcome, "ending"):
            raise Breach(state, "apply", f"set `outcome` to {outcome!r}, which is no Outcome")
        if (points := points_of(outcome)) and len(points) != game.players:
            raise Breach(
                state,
                "apply",
                f"gave the points {points}, not one for each of {game.players} seats",
            )
        if not points and traits.ranks_by_points:
            raise Breach(
                state, "apply", "must end with Outcome.from_points: the game ranks by points"
            )
        if flaw := flaw_in_outcome(tuple(outcome.scores), outcome.ending, game.players):
            raise Breach(state, "apply", flaw)
    if not isinstance(setup, str):
        raise Breach(game, "deal", f"must return text, not {shorten(repr(setup), 60)}")
    if not traits.lists_moves:
        if flaw := next(filter(None, map(flaw_in_free_move, moves)), ""):
            raise Breach(state, "play", f"returned a move that cannot be sent: {flaw}")
    elif " ".join(moves).count(" ") > max(0, len(moves) - 1):
        raise Breach(state, "apply", "took a move of several words; each must be one")
