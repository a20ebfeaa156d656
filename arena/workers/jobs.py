"""What workers are asked, what they answer, and the interface of a pool of them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.records.games import GameRecord, Problem
from arena.records.terms import Bot, GameRange, Lines, Terms


class Trial(NamedTuple):
    """Build a bot and see that it says `ready`. Its process is kept for its games."""

    bot: Bot
    terms: Terms
    rebuild: bool = False
    rotation: int = 0  # Whose games, where each rotation has its own processes.


class Batch(NamedTuple):
    """Games to play. A worker that finds them slow stops early, and leaves the rest to others."""

    ranges: list[GameRange]
    lines: Sequence[Lines | None] = ()  # For each range.


Job = Trial | Batch


class Played(NamedTuple):
    index_in_batch: int
    records: list[GameRecord]
    seconds: float  # Spent playing, without starting bots.

    def __reduce__(self) -> tuple[object, ...]:
        # Plain tuples pickle several times faster than named ones.
        return _played, (self.index_in_batch, list(map(tuple, self.records)), self.seconds)


def _played(index: int, rows: list[tuple[object, ...]], seconds: float) -> Played:
    return Played(index, [tuple.__new__(GameRecord, row) for row in rows], seconds)


class Reply(NamedTuple):
    """News of a job. Whatever is unplayed when its final reply comes is given out again."""

    final: bool
    played: tuple[Played, ...] = ()
    warnings: tuple[str, ...] = ()
    unfit: Problem | None = None  # Why the bot of a trial failed.
    failure: str | None = None  # The machine or the worker failed; another try may work.
    error: ArenaError | None = None  # The run cannot go on.


class Pool(ABC):
    @abstractmethod
    def free_workers(self) -> list[str]:
        """The names of those that can take another job, the freest first."""

    @abstractmethod
    def submit(self, number: int, job: Job, worker: str) -> None: ...

    @abstractmethod
    def collect(self, timeout: float) -> list[tuple[int, Reply]]:
        """The replies that have come, by job number. Waits up to `timeout` for the first."""

    @abstractmethod
    def close(self, *, patiently: bool = False) -> list[tuple[int, Reply]]:
        """Stop all games at once, and return the last replies. With `patiently`, bots that learn
        have time for their last results."""
