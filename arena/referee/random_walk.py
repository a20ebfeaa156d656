"""A random walk is one game of random moves, played to learn about a game without any bot."""

import re
from collections.abc import Iterator
from contextlib import suppress
from random import Random

from arena.common.text import shorten
from arena.games import Game, IllegalMove, State, steps
from arena.games.chance import Luck
from arena.referee import breaches

_NONSENSE = ("", "?", "no such move", "%s \"'", "-1", "0.5", "nan", "²", "9" * 5000)


class RandomWalk:
    """This plays one game at random. A subclass adds its checks by overriding `choose_step`."""

    def __init__(self, game: Game, rng: Random) -> None:
        self.game = game
        self.rng = rng
        self.chosen: list[str] = []  # The moves as they were chosen, even if they then failed.
        self.played: list[str] = []  # The moves that were made, as the game spells them.

    def positions(self, setup: str, luck: Luck) -> Iterator[State]:
        """Yield the state at the start and after each step, until the game has ended.

        It is the same state each time, changed in place. This raises Breach, or the game's own
        exception, if the game cannot go on.
        """
        state = steps.start(self.game, setup, luck)
        yield state
        while not state.outcome:
            step = self.choose_step(state)
            self.chosen += step.values()
            self.played += breaches.play_own_moves(self.game, state, step).values()
            yield state

    def choose_step(self, state: State) -> dict[int, str]:
        """Return the next move of each mover, without playing it."""
        return breaches.random_step(self.game, state, self.rng)


def try_nonsense(state: State, step: dict[int, str]) -> None:
    """Check that a game of free-form moves raises nothing but IllegalMove, whatever it is given.

    A bot may send any text, and must not be able to stop the league with it. Each text is tried
    on a copy of `state`, in place of the first move of the legal `step`.
    """
    seat, move = next(iter(step.items()))
    near_misses = (f"{move} {move}", move[:-1], move.upper(), re.sub(r"\d+", "99999999", move))
    for text in (*_NONSENSE, *near_misses):
        copy = breaches.copy(state)
        try:
            with suppress(IllegalMove):
                steps.play(copy, step | {seat: text})
        except Exception as error:
            error.add_note(
                f"play() may raise only IllegalMove, and was given {shorten(text, 40)!r}"
            )
            raise
