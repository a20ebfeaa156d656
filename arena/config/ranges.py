"""The ranges of the settings that are whole numbers.

The league file's readers enforce them, and `--help` shows them, so this module stays light.
"""

from typing import NamedTuple

from arena.common.text import parse_whole


class Range(NamedTuple):
    """The lowest and highest values that a setting may have."""

    low: int
    high: int | None = None

    def parse(self, text: str) -> int:
        """Return the whole number in `text`. Raise ValueError unless it is in this range."""
        return parse_whole(text, self.low, self.high)


POSITIVE = Range(low=1)
NOT_NEGATIVE = Range(low=0)
BOOK_PLIES = NOT_NEGATIVE
BOOK_START = Range(low=1, high=10**15)
CORES = Range(low=1, high=1024)
ENTRANTS = Range(low=1, high=100_000)
MAX_MOVES = Range(low=1, high=10**15)
OPENINGS = Range(low=0, high=1000)
PAIRINGS = Range(low=1, high=200)
ROUNDS = Range(low=1, high=10**9)
GAMES = ROUNDS
SEARCH_LIMIT = Range(low=1, high=10**15)  # An engine's `nodes` or `depth`.
TEAM_SIZE = Range(low=1, high=20)
WORKERS = Range(low=1, high=1024)
