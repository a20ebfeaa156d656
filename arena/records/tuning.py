"""These records say which of a bot's parameters are tuned, and how the search went."""

from collections.abc import Sequence
from decimal import Decimal
from math import floor, log10
from typing import NamedTuple

Values = tuple[float, ...]  # A value for each parameter, in order.
# A tuning of more parameters than this is large: it uses SPSA, and is shown more briefly.
MOST_IN_A_SMALL_TUNING = 40
# A search's rounds start here. The final test starts at round 0, and its deals must be fresh.
FIRST_SEARCH_ROUND = 10**9
TUNED_FILE = "tuned.txt"  # The report's file of the best values.
_MOST_PLOTS = 12  # The report of a large tuning draws the paths of only so many parameters.


class Parameter(NamedTuple):
    """A parameter is a number that a bot takes, with the range in which it is tuned."""

    name: str
    start: float
    low: float
    high: float
    is_whole: bool
    # SPSA's last perturbation and last learning rate, if a file of parameters gives them.
    c_end: float | None = None
    r_end: float | None = None

    def change(self, value: float) -> float:
        """Return how far above the start a value lies, as a share of the range."""
        return (value - self.start) / (self.high - self.low)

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


def is_large(parameters: Sequence[Parameter]) -> bool:
    return len(parameters) > MOST_IN_A_SMALL_TUNING


def furthest_moved(parameters: Sequence[Parameter], values: Values, count: int) -> list[int]:
    """Return the numbers of the `count` parameters that have changed most, the first most."""
    changes = list(map(Parameter.change, parameters, values))
    return sorted(range(len(changes)), key=lambda axis: -abs(changes[axis]))[:count]


class Tuning(NamedTuple):
    """A tuning records the course of a search for a bot's best values, for the report."""

    parameters: tuple[Parameter, ...]
    # Each step has the number of games played so far, and the values that then seemed best.
    path: tuple[tuple[int, Values], ...]
    # Each try has the number of games played so far, its values, and whether the bot failed.
    # A large tuning has thousands of tries and tables, and lists neither.
    tried: tuple[tuple[int, Values, bool], ...]
    # Each table of the search has its key, its first round and the round after its last.
    tables: tuple[tuple[str, int, int], ...] = ()

    @property
    def plotted(self) -> list[int]:
        """Return the numbers of the parameters whose paths the report draws."""
        if is_large(self.parameters):
            return furthest_moved(self.parameters, self.path[-1][1], _MOST_PLOTS)
        return list(range(len(self.parameters)))

    @property
    def best_as_file(self) -> str:
        """Return the values that seemed best last, as the lines that OpenBench gives."""
        values = spell_values(self.parameters, self.path[-1][1])
        return "".join(f"{name}, {value}\n" for name, value in values.items())
