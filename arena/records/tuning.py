"""What is tuned, and how that went."""

from collections.abc import Sequence
from decimal import Decimal
from math import floor, log10
from typing import NamedTuple

Values = tuple[float, ...]  # One for each parameter.


class Parameter(NamedTuple):
    name: str
    start: float
    low: float
    high: float
    is_whole: bool

    def rounded(self, value: float) -> float:
        """To a value that the bot can be given, with no more digits than matter."""
        digits = 0 if self.is_whole else 4 - floor(log10(2 * (self.high - self.low)))
        return min(self.high, max(self.low, round(value, digits))) + 0.0

    def spell(self, value: float) -> str:
        """With no exponent, since argparse takes -1e-05 for a flag."""
        return str(int(value)) if self.is_whole else format(Decimal(repr(value)), "f")


def spell_values(parameters: Sequence[Parameter], values: Values) -> dict[str, str]:
    return {one.name: one.spell(value) for one, value in zip(parameters, values, strict=True)}


class Tuning(NamedTuple):
    parameters: tuple[Parameter, ...]
    path: tuple[tuple[int, Values], ...]  # After so many games, the values that seemed best.
    tried: tuple[tuple[int, Values, bool], ...]  # Likewise, and whether they made the bot fail.
