"""Chance is public luck in mid-game, which a state draws through `State.chance`.

Only the referee's own state has dice that know what is to come. Copies and samples guess.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from random import Random
from typing import TypeVar, cast

T = TypeVar("T")
Luck = bytes | Sequence[str]  # A secret that fixes every choice, or the choices that were made.

guesses = Random()  # The source of whatever a copy or a sample draws.
_luck_of_new_states: ContextVar[Luck | None] = ContextVar("luck", default=None)
_DICE = "_dice"  # The key of a state's dice in its `__dict__`.


class Dice:
    """Dice are one state's source of chance. They follow a secret, or repeat past choices."""

    def __init__(self, luck: Luck, state: object) -> None:
        self.owner = id(state)  # A shallow copy of the state has these dice, but not this id.
        self.rolled: list[str] = []  # The choices so far, as text.
        self._past = () if isinstance(luck, bytes) else luck
        self._rng = Random(luck) if isinstance(luck, bytes) else guesses

    def __deepcopy__(self, _: object) -> None:
        """Return None, so that a deep copy of the state has no dice to see the future with."""

    def roll(self, options: Sequence[T]) -> T:
        """Choose an option: the one that was chosen before, or a random one once those run out."""
        chosen = _pick(options, self._rng)
        if len(self.rolled) < len(self._past):
            chosen = _option_called(self._past[len(self.rolled)], options, chosen)
        self.rolled.append(str(chosen))
        return chosen


def _pick(options: Sequence[T], rng: Random) -> T:
    """Choose with `random()`, which unlike `choice` repeats in every version of Python."""
    return options[int(rng.random() * len(options))]


def _option_called(text: str, options: Sequence[T], otherwise: T) -> T:
    """Return the option whose `str` is `text`, or `otherwise` if there is none."""
    if isinstance(options, range) and text.lstrip("-").isdigit() and int(text) in options:
        return cast(T, int(text))  # A range may be far too long to go through.
    return next((option for option in options if str(option) == text), otherwise)


def dice_of(state: object) -> Dice | None:
    """Return a state's dice, or None for a copy, however it was made.

    Inside `dealing`, a state that has never had dice is given some.
    """
    if _DICE not in vars(state) and (luck := _luck_of_new_states.get()) is not None:
        give_dice(state, luck)
    dice: Dice | None = vars(state).get(_DICE)
    return dice if dice and dice.owner == id(state) else None


def give_dice(state: object, luck: Luck) -> None:
    """Give a state new dice of its own, which follow `luck`."""
    vars(state)[_DICE] = Dice(luck, state)


def remove_dice(state: object) -> None:
    """Take a state's dice away for good, so that it guesses as a copy does."""
    vars(state)[_DICE] = None


def choose(state: object, options: Iterable[T]) -> T:
    """Return one of `options`, by the state's dice if it has any, and otherwise by a guess."""
    if not isinstance(options, Sequence):
        options = list(options)
    if not options:
        raise ValueError("chance() needs at least one option")
    dice = dice_of(state)
    return dice.roll(options) if dice else _pick(options, guesses)


@contextmanager
def dealing(luck: Luck) -> Iterator[None]:
    """Give `luck` to the states that are made in the block, which may roll as they are made."""
    token = _luck_of_new_states.set(luck)
    try:
        yield
    finally:
        _luck_of_new_states.reset(token)
