"""Public luck in mid-game. Only the referee's own state knows what is to come."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from random import Random
from typing import TypeVar, cast

T = TypeVar("T")
Luck = bytes | Sequence[str]  # A secret that fixes every choice, or the choices that were made.

guesses = Random()  # Whatever a copy or a sample draws.
_luck_of_new_states: ContextVar[Luck | None] = ContextVar("luck", default=None)


class Dice:
    """One state's source of chance."""

    def __init__(self, luck: Luck, state: object) -> None:
        self.owner = id(state)
        self.rolled: list[str] = []
        self._past = () if isinstance(luck, bytes) else luck
        self._rng = Random(luck) if isinstance(luck, bytes) else guesses

    def __deepcopy__(self, _: object) -> None:
        return None

    def roll(self, options: Sequence[T]) -> T:
        chosen = _pick(options, self._rng)
        for text in self._past[len(self.rolled) : len(self.rolled) + 1]:
            chosen = _option_called(text, options, chosen)
        self.rolled.append(str(chosen))
        return chosen


def _pick(options: Sequence[T], rng: Random) -> T:
    return options[int(rng.random() * len(options))]


def _option_called(text: str, options: Sequence[T], otherwise: T) -> T:
    if isinstance(options, range) and text.lstrip("-").isdigit() and int(text) in options:
        return cast(T, int(text))  # It may be far too long to go through.
    return next((option for option in options if str(option) == text), otherwise)


def dice_of(state: object) -> Dice | None:
    """None for a copy, however it was made."""
    if "_dice" not in vars(state) and (luck := _luck_of_new_states.get()) is not None:
        vars(state)["_dice"] = Dice(luck, state)
    dice: Dice | None = vars(state).get("_dice")
    return dice if dice and dice.owner == id(state) else None


def choose(state: object, options: Iterable[T]) -> T:
    if not (options := options if isinstance(options, Sequence) else list(options)):
        raise ValueError("chance() needs at least one option")
    return dice.roll(options) if (dice := dice_of(state)) else _pick(options, guesses)


@contextmanager
def dealing(luck: Luck) -> Iterator[None]:
    """States that are made meanwhile get `luck`. They may roll before they are returned."""
    token = _luck_of_new_states.set(luck)
    try:
        yield
    finally:
        _luck_of_new_states.reset(token)
