"""These records say which of a bot's parameters are tuned, and how the search went."""

from collections.abc import Sequence
from decimal import Decimal
from math import floor, log10
from typing import NamedTuple

Values = tuple[float, ...]  # A value for each parameter, in order.


class Parameter(NamedTuple):
    """A parameter is a number that a bot takes, with the range in which it is tuned."""

    name: str
    start: float
    low: float
    high: float
    is_whole: bool

    def rounded(self, value: float) -> float:
        """Return the nearest value within the range that has no more digits than matter."""
        digits = 0 if self.is_whole else 4 - floor(log10(2 * (self.high - self.low)))
        return min(self.high, max(self.low, round(value, digits))) + 0.0  # This avoids -0.0.

    def spell(self, value: float) -> str:
        """Return a value as text with no exponent, since argparse takes -1e-05 for a flag."""
        return str(int(value)) if self.is_whole else format(Decimal(repr(value)), "f")


def spell_values(parameters: Sequence[Parameter], values: Values) -> dict[str, str]:
    """Return each value as the bot is given it, under its parameter's name."""
    pairs = zip(parameters, values, strict=True)
    return {parameter.name: parameter.spell(value) for parameter, value in pairs}


class Tuning(NamedTuple):
    """A tuning records the course of a search for a bot's best values, for the report."""

    parameters: tuple[Parameter, ...]
    # Each step has the number of games played so far, and the values that then seemed best.
    path: tuple[tuple[int, Values], ...]
    # Each try has the number of games played so far, its values, and whether the bot failed.
    tried: tuple[tuple[int, Values, bool], ...]
    # Each table of the search has its key, its first round and the round after its last.
    tables: tuple[tuple[str, int, int], ...] = ()
