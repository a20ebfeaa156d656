"""This module reads a bot's opinion of its position from an `info` line in UCI's style."""

import re
from functools import lru_cache
from typing import NamedTuple

_MATE_CENTIPAWNS = 1_000_000
# A pattern that starts with its word is found several times faster than one that starts with `\b`.
_SCORE = re.compile(r"score(?<!\wscore)\s+(cp|mate)\s+([+-]?\d{1,9})\b(?!\s+(?:lower|upper)bound)")
_BOUND = re.compile(r"\bscore\s+(cp|mate)\s+([+-]?\d{1,9})\s+(?:lower|upper)bound")
_DEPTH = re.compile(r"depth(?<!\wdepth)\s+(\d{1,4})\b")


class Evaluation(NamedTuple):
    """An evaluation is how good a bot thinks a position is for itself, as it makes a move."""

    amount: int  # The score in centipawns or, for a mate, the moves until it.
    is_mate: bool
    depth: int | None  # How deep the bot searched, if it said.

    @property
    def centipawns(self) -> int:
        """Return the score, with a mate as a vast one. `mate 0` means that the bot is mated."""
        if not self.is_mate:
            return self.amount
        return _MATE_CENTIPAWNS if self.amount > 0 else -_MATE_CENTIPAWNS


@lru_cache(maxsize=1024)  # A game's replay and its notation each read every move's.
def evaluation_in(info: str) -> Evaluation | None:
    """Return the last exact score in a move's `info`, or None if it has none."""
    return _last_score(_SCORE, info)


def score_in(info: str) -> Evaluation | None:
    """Return the last exact score in a move's `info`, or else the last that is only a bound."""
    return evaluation_in(info) or _last_score(_BOUND, info)


def _last_score(pattern: re.Pattern[str], info: str) -> Evaluation | None:
    if not (scores := pattern.findall(info)):
        return None
    kind, amount = scores[-1]
    depths = _DEPTH.findall(info)
    return Evaluation(int(amount), kind == "mate", int(depths[-1]) if depths else None)
