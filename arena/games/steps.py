"""These functions treat any game as a series of steps, in each of which one or more seats move.

A step is given as `{seat: move}`, so callers need not ask whether a state is simultaneous.
"""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from arena.games.base import Game, SimultaneousState, State
from arena.games.chance import Luck, dealing, dice_of, give_dice
from arena.games.traits import traits_of


def start(game: Game, setup: str, luck: Luck) -> State:
    """Return a game's first position. In a game with chance, its dice follow `luck`."""
    if not traits_of(game).has_chance:
        return game.start(setup)
    with dealing(luck):
        state = game.start(setup)
        if not dice_of(state):  # The game has returned a copy of some other state.
            give_dice(state, luck)
    return state


def movers(state: State) -> list[int]:
    """Return the seats that move in the next step, lowest first."""
    return sorted(state.movers()) if isinstance(state, SimultaneousState) else [state.seat]


def legal_moves(state: State, seat: int) -> list[str]:
    """Return the legal moves of `seat`, which must be one of the movers."""
    legal = state.legal_moves(seat) if isinstance(state, SimultaneousState) else state.legal_moves()
    return list(legal or ())


def random_move(game: Game, state: State, seat: int, rng: Random) -> str:
    """Return a random legal move for `seat`, whether or not the game lists its moves."""
    if traits_of(game).lists_moves:
        legal = legal_moves(state, seat)
        return legal[int(rng.random() * len(legal))]
    # The method may be written on the game in place of its state.
    if type(state).random_move is State.random_move and hasattr(game, "random_move"):
        move: str = game.random_move(seat, rng)
        return move
    return state.random_move(seat, rng)


def random_moves(game: Game, state: State, rng: Random) -> dict[int, str]:
    """Return a random legal move for each mover, without playing it."""
    return {seat: random_move(game, state, seat, rng) for seat in movers(state)}


def play(state: State, moves: Mapping[int, str]) -> dict[int, str]:
    """Make a step, and return its moves as the game spells them.

    If the game's `play` returns no spelling, the moves are returned as they were given.
    """
    if isinstance(state, SimultaneousState):
        played = state.play(dict(moves))
        return {seat: played[seat] for seat in moves} if isinstance(played, dict) else dict(moves)
    ((seat, move),) = moves.items()
    spelt = state.play(move)
    return {seat: spelt if spelt and isinstance(spelt, str) else move}


def steps_of(state: State, moves: Sequence[str]) -> Iterator[dict[int, str]]:
    """Play a record's `moves` on `state`, and yield each step just before it is played."""
    made = 0
    while made < len(moves):
        seats = movers(state)
        # Taking at least one move makes a state without movers raise, and not loop for ever.
        step = dict(zip(seats, moves[made : made + max(1, len(seats))], strict=True))
        yield step
        play(state, step)
        made += len(step)


def position(game: Game, setup: str, luck: Luck, moves: Sequence[str]) -> State:
    """Return the state that `moves` lead to from the start of a game."""
    state = start(game, setup, luck)
    for _ in steps_of(state, moves):
        pass
    return state
