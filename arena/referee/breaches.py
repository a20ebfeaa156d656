"""What the referee checks before it blames a bot, and before it records a game."""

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

_LISTINGS = 20  # Enough to catch a list that is drawn at random.


def is_word(text: object) -> bool:
    return isinstance(text, str) and text.split() == [text]


def movers(game: Game, state: State) -> list[int]:
    seats = steps.movers(state)
    if seats and len({*seats} & {*range(game.players)}) == len(seats):
        return seats
    if isinstance(state, SimultaneousState):
        raise Breach(
            state, "movers", f"gave {seats}; until the `outcome` it must give seats, each once"
        )
    raise Breach(state, "apply", f"left `seat` at {state.seat!r}, which is not a seat")


def choices(game: Game, state: State) -> dict[int, list[str]]:
    """By mover, the moves of a position in which bots can be asked to move. Where the game lists
    none, there is one of its random ones."""
    found = {}
    for seat in movers(game, state):
        lists_moves = traits_of(game).lists_moves
        found[seat] = (
            _legal_moves(state, seat)
            if lists_moves
            else [random_move(game, state, seat, Random(0))]
        )
        if "\n" in state.view_text(seat):
            raise Breach(state, "view", "has a line break in a key; each must be one word")
    return found


def _legal_moves(state: State, seat: int) -> list[str]:
    if not (legal := steps.legal_moves(state, seat)):
        raise Breach(state, "legal_moves", "gave no move, but the game has no `outcome`")
    for move in legal:
        if not is_word(move):
            shown = shorten(repr(move), 60)
            raise Breach(state, "legal_moves", f"gave {shown}; each move must be text of one word")
    return legal


def random_move(game: Game, state: State, seat: int, rng: Random) -> str:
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


def play_own_moves(game: Game, state: State, moves: Mapping[int, str]) -> dict[int, str]:
    """Make a step that the game itself has offered."""
    try:
        return steps.play(state, moves)
    except IllegalMove as error:
        if traits_of(game).lists_moves and not state.outcome:
            _check_listing(game, state)
        raise _refused(game, state, " and ".join(moves.values()), error) from None


def play_at_random(game: Game, state: State, rng: Random) -> dict[int, str]:
    moves = {seat: random_move(game, state, seat, rng) for seat in movers(game, state)}
    return play_own_moves(game, state, moves)


def _refused(game: Game, state: State, move: str, error: Exception) -> Breach:
    trace = "".join(format_exception(error)[-2:]).rstrip()
    source = "legal" if traits_of(game).lists_moves else "random"
    return Breach(state, "apply", f"refused its own {source} move {shorten(move, 60)}\n{trace}")


def _check_listing(game: Game, state: State) -> dict[int, list[str]]:
    found = choices(game, state)
    for seat, legal in found.items():
        if any(set(steps.legal_moves(state, seat)) != set(legal) for _ in range(_LISTINGS)):
            raise Breach(state, "legal_moves", "gives other moves each time in one position")
    return found


def check_refusal(game: Game, state: State, seat: int, move: str, error: Exception) -> str:
    """In a game that lists its moves, playing one raised `error`. That is a bot's fault only if
    the move is not legal. Returns the reason."""
    if move in _check_listing(game, state)[seat]:
        raise _refused(game, state, move, error) if isinstance(error, IllegalMove) else error
    return str(error) if isinstance(error, IllegalMove) else "it is not one of the legal moves"


@lru_cache(maxsize=1024)
def _flaw_in_outcome(scores: tuple[float, ...], ending: str, players: int) -> str:
    if len(scores) != players or min(scores) < 0 or not abs(sum(scores) - 1) < 1e-6:
        return f"set the scores {scores}, which are not {players} shares that sum to 1"
    return "" if isinstance(ending, str) else f"set the ending {ending!r}, which is not text"


def check_record(game: Game, state: State, setup: str, moves: Sequence[str]) -> None:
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
        if not points and traits.rank_by == "points":
            raise Breach(
                state, "apply", "must end with Outcome.from_points: the game ranks by points"
            )
        if flaw := _flaw_in_outcome(tuple(outcome.scores), outcome.ending, game.players):
            raise Breach(state, "apply", flaw)
    if not isinstance(setup, str):
        raise Breach(game, "deal", f"must return text, not {shorten(repr(setup), 60)}")
    if not traits.lists_moves:
        if flaw := next(filter(None, map(flaw_in_free_move, moves)), ""):
            raise Breach(state, "play", f"returned a move that cannot be sent: {flaw}")
    elif " ".join(moves).count(" ") > max(0, len(moves) - 1):
        raise Breach(state, "apply", "took a move of several words; each must be one")
