"""A bot's opinion of its position, which it gives in an `info` line as UCI does."""

import re
from typing import NamedTuple

_MATE = 1_000_000
_SCORE = re.compile(r"\bscore (cp|mate) ([+-]?\d{1,9})\b(?! (?:lower|upper)bound)")
_DEPTH = re.compile(r"\bdepth (\d{1,4})\b")


class Evaluation(NamedTuple):
    """For the seat that moves."""

    amount: int  # Centipawns or, for a mate, moves.
    is_mate: bool
    depth: int | None

    @property
    def centipawns(self) -> int:
        """`mate 0` is being mated."""
        return (_MATE if self.amount > 0 else -_MATE) if self.is_mate else self.amount


def evaluation_in(info: str) -> Evaluation | None:
    if not (scores := _SCORE.findall(info)):
        return None
    (kind, amount), depths = scores[-1], _DEPTH.findall(info)
    return Evaluation(int(amount), kind == "mate", int(depths[-1]) if depths else None)
