"""This module estimates how long a game's code takes, so that a search can be given fixed work.

The estimates count lines of Python, so they are the same on any machine and under any load. The
clock counts only for code that is far slower than its lines suggest, such as a library's.
"""

import gc
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random
from statistics import fmean
from time import perf_counter
from typing import Any, NamedTuple

from arena.games import Game, State, steps
from arena.games.chance import dice_of, guesses
from arena.games.traits import traits_of
from arena.referee.random_walk import RandomWalk
from arena.sdk.turn import sample_state

_SECONDS_A_LINE = 1e-7
_SLOW_MACHINE = 3  # A machine may be this many times slower before its clock counts.
_STEPS_WALKED = 1000
_STEPS_BETWEEN_MEASURES = 23  # A prime seldom falls on the same step of each game.


class Effort(NamedTuple):
    """These are means over random games."""

    steps: float  # The steps in a game.
    movers: float  # The seats that move in a step.
    moves: float  # The legal moves in a step, of all its movers together.
    step_seconds: float  # The time to list the moves and to play one.
    copy_seconds: float  # The time to copy a state.
    sample_seconds: float | None  # The time to make a state from a view, if the game can.


def effort_of(game: Game) -> Effort:
    """Play random games, the same ones each time, and measure the game's code on the way."""
    rng = Random(0)
    guesses.seed(0)
    games = walked = 0
    measures = []
    while walked < _STEPS_WALKED and games < _STEPS_WALKED:
        games += 1
        walk = RandomWalk(game, rng)
        for state in walk.positions(game.deal(rng), rng.randbytes(32)):
            if not state.outcome:
                if walked < _STEPS_WALKED and walked % _STEPS_BETWEEN_MEASURES == 0:
                    measures.append(_measure(game, state, walk.played))
                walked += 1
    _, movers, moves, step_seconds, copy_seconds, sample_seconds = zip(*measures, strict=True)
    return Effort(
        steps=walked / games,
        movers=fmean(movers),
        moves=fmean(moves),
        step_seconds=fmean(step_seconds),
        copy_seconds=fmean(copy_seconds),
        sample_seconds=None if None in sample_seconds else fmean(sample_seconds),
    )


def _measure(game: Game, state: State, played: list[str]) -> Effort:
    """Return the effort of the one step from `state`, which the moves `played` have led to."""
    rng = Random(0)
    movers = steps.movers(state)
    lists_moves = traits_of(game).lists_moves
    moves = sum(len(steps.legal_moves(state, seat)) if lists_moves else 2 for seat in movers)

    def step(twin: State) -> None:
        steps.play(twin, steps.random_moves(game, twin, rng))

    dice = dice_of(state)
    rolled = dice.rolled if dice else []
    sample = partial(sample_state, game, movers[0], state.view(movers[0]), played, rolled, rng)
    sample_seconds = None
    with suppress(NotImplementedError):
        sample_seconds = _seconds_of(lambda: sample)
    return Effort(
        steps=1,
        movers=len(movers),
        moves=moves,
        step_seconds=_seconds_of(lambda: partial(step, state.copy())),
        copy_seconds=_seconds_of(lambda: state.copy),
        sample_seconds=sample_seconds,
    )


def _seconds_of(prepare: Callable[[], Callable[[], object]]) -> float:
    """Estimate the time that an action takes. `prepare` returns it, ready to be called once."""
    timings = []
    for _ in range(3):  # The quickest of several is seldom one that another process held up.
        action = prepare()
        started = perf_counter()
        action()
        timings.append(perf_counter() - started)
    return max(_lines_run_by(prepare()) * _SECONDS_A_LINE, min(timings) / _SLOW_MACHINE)


def _lines_run_by(action: Callable[[], object]) -> int:
    """Call `action`, and return how many lines, calls and returns of Python it went through."""
    lines = 0

    def count(*_: object) -> Any:
        nonlocal lines
        lines += 1
        return count

    earlier, was_collecting = sys.gettrace(), gc.isenabled()
    gc.disable()  # A collection runs other objects' finalisers, whose lines would be counted.
    sys.settrace(count)
    try:
        action()
    finally:
        sys.settrace(earlier)
        if was_collecting:
            gc.enable()
    return lines
