"""Any game as a series of steps, in each of which one or several seats move."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any

from arena.games.base import Game, SimultaneousState, State
from arena.games.chance import Dice, Luck, dealing, dice_of
from arena.games.traits import traits_of


def start(game: Game, setup: str, luck: Luck) -> State:
    if not traits_of(game).has_chance:
        return game.start(setup)
    with dealing(luck):
        state = game.start(setup)
        if not dice_of(state):
            vars(state)["_dice"] = Dice(luck, state)
    return state


def movers(state: State) -> list[int]:
    return sorted(state.movers()) if isinstance(state, SimultaneousState) else [state.seat]


def legal_moves(state: State, seat: int) -> list[str]:
    legal = state.legal_moves(seat) if isinstance(state, SimultaneousState) else state.legal_moves()
    return list(legal or ())


def random_move(game: Game, state: State, seat: int, rng: Random) -> str:
    if not traits_of(game).lists_moves:
        owner: Any = (
            game
            if type(state).random_move is State.random_move and hasattr(game, "random_move")
            else state
        )
        move: str = owner.random_move(seat, rng)
        return move
    legal = legal_moves(state, seat)
    return legal[int(rng.random() * len(legal))]


def random_moves(game: Game, state: State, rng: Random) -> dict[int, str]:
    return {seat: random_move(game, state, seat, rng) for seat in movers(state)}


def play(state: State, moves: Mapping[int, str]) -> dict[int, str]:
    """Make a step, and return its moves as the game spells them."""
    if isinstance(state, SimultaneousState):
        played = state.play(dict(moves))
        return {seat: played[seat] for seat in moves} if isinstance(played, dict) else dict(moves)
    ((seat, move),) = moves.items()
    spelt = state.play(move)
    return {seat: spelt if spelt and isinstance(spelt, str) else move}


def steps_of(state: State, moves: Sequence[str]) -> Iterator[dict[int, str]]:
    """Each step of `moves`, just before it is played on `state`."""
    made = 0
    while made < len(moves):
        seats = movers(state)
        step = dict(zip(seats, moves[made : made + max(1, len(seats))], strict=True))
        yield step
        play(state, step)
        made += len(step)


def position(game: Game, setup: str, luck: Luck, moves: Sequence[str]) -> State:
    state = start(game, setup, luck)
    for _ in steps_of(state, moves):
        pass
    return state
