"""These types say what workers are asked, what they answer, and how a pool of them is used."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.records.bots import Bot
from arena.records.games import GameRecord, Problem
from arena.records.tables import GameRange, Lines
from arena.records.terms import Terms


class Trial(NamedTuple):
    """A trial builds a bot and sees that it gets ready. The process is kept for its games."""

    bot: Bot
    terms: Terms
    rebuild: bool = False  # True to build the bot even if a build of it is cached.
    rotation: int = 0  # The rotation that gets the process, where each has its own.
    is_kept: bool = True  # False if the process is to be ended, since it has no games to come.
    rehearses: bool = False  # True if a process that is not kept must also get through a game.
    has_worked: bool = False  # True if the bot has passed its trial for an earlier stage.


class Batch(NamedTuple):
    """A batch holds games to play. A worker that finds them slow leaves the rest to others."""

    ranges: list[GameRange]
    lines: Sequence[Lines | None] = ()  # The opening book's lines for each range.
    is_followed: bool = False  # True if each game's start and end must be reported at once.


Job = Trial | Batch


class Played(NamedTuple):
    """These are finished games from one of a batch's ranges."""

    index_in_batch: int  # The position of that range in the batch.
    records: list[GameRecord]
    # The time that the games took. Starting a bot counts only if it failed, then or in the game.
    seconds: float

    def __reduce__(self) -> tuple[object, ...]:
        # Plain tuples pickle several times faster than named ones.
        return _unpickle_played, (self.index_in_batch, list(map(tuple, self.records)), self.seconds)


def _unpickle_played(index: int, rows: list[tuple[object, ...]], seconds: float) -> Played:
    """Make a `Played` again from the plain tuples that it was pickled as."""
    return Played(index, [tuple.__new__(GameRecord, row) for row in rows], seconds)


class Reply(NamedTuple):
    """A reply gives news of a job. Games that are unplayed at the final one are given out again."""

    final: bool  # True if the job is over.
    played: tuple[Played, ...] = ()
    warnings: tuple[str, ...] = ()
    unfit: Problem | None = None  # The reason why a bot failed its trial.
    failure: str | None = None  # A failure of the machine or the worker. Another try may work.
    error: ArenaError | None = None  # An error after which the run cannot go on.
    started: tuple[int, int] | None = None  # A game that starts now: its range's index and number.
    sizes: tuple[str, ...] = ()  # The threads and hash of a UCI engine that has passed its trial.
    # What bots have counted since the last reply: a bot's name, a counter and the amount.
    spent: tuple[tuple[str, str, float], ...] = ()


class Pool(ABC):
    """A pool hands jobs to workers, and brings back their replies."""

    queues_jobs = True  # False if a free worker always starts a job at once, even beside others.

    @abstractmethod
    def free_workers(self) -> list[str]:
        """Return the names of the workers that can take another job, the freest first."""

    @abstractmethod
    def submit(self, number: int, job: Job, worker: str) -> None:
        """Give a job to a free worker. Its replies will carry `number`."""

    @abstractmethod
    def collect(self, timeout: float) -> list[tuple[int, Reply]]:
        """Wait up to `timeout` seconds for replies, and return each with its job's number."""

    def interrupt(self, number: int) -> bool:
        """Have a batch end at once, and leave its games unplayed. Return whether it will."""
        return False

    @abstractmethod
    def close(self, *, patiently: bool = False) -> list[tuple[int, Reply]]:
        """Stop all games at once, and return the last replies.

        With `patiently`, bots that learn get time to work on their last results.
        """
