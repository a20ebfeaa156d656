"""This module reads the figures of a search from a move's `info`, which is in UCI's style."""

from itertools import pairwise

from arena.records.evaluation import Evaluation

_MATED = 32_767  # EPD's standard gives a mate this score, less the plies until it.
_MAX_DIGITS = 18  # A longer number would not fit a table's column.


class Search:
    """A search holds what a bot said of one move. Where it said a thing twice, the last counts."""

    __slots__ = ("_info", "_word_after")

    def __init__(self, info: str) -> None:
        self._info = info
        self._word_after = dict(pairwise(info.split()))

    def count(self, name: str) -> int | None:
        """Return the whole number that follows a word such as `nodes`, if there is one."""
        word = self._word_after.get(name, "")
        return int(word) if word.isdecimal() and len(word) <= _MAX_DIGITS else None

    def variation(self) -> str:
        """Return the moves that follow the last `pv`, to the end of that line."""
        _, found, rest = f" {self._info}".rpartition(" pv ")
        return rest.partition("\n")[0] if found else ""


def plies_to_mate(evaluation: Evaluation) -> int:
    """Return the single moves until the mate that an evaluation gives in whole moves."""
    return 2 * evaluation.amount - 1 if evaluation.amount > 0 else -2 * evaluation.amount


def as_number(evaluation: Evaluation) -> int:
    """Return an evaluation in centipawns for the mover, with a mate as EPD's standard has it."""
    if not evaluation.is_mate:
        return evaluation.amount
    size = max(_MATED - plies_to_mate(evaluation), 32_001)
    return size if evaluation.amount > 0 else -size
