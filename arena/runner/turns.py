"""A ladder's bots take turns at the play, and this module says whose turn it is."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.records.tables import GameRange, Table
from arena.runner.paces import Paces

_LEAST_GAME_SECONDS = 0.0001

Owner = tuple[str, str]  # A division's name and a bot's.


class Due(NamedTuple):
    """A table lacks some games of its first `rounds`. They are played in its owner's turns."""

    table: Table
    rounds: int
    owner: Owner
    owners_games: int  # How many games the owner has.


@dataclass
class _Progress:
    """This is how far a table's games have been given out."""

    due: Due
    rounds_drawn: int = 0
    drawn: list[int] = field(default_factory=list)  # Games of those rounds that wait for a worker.

    @property
    def has_more(self) -> bool:
        return bool(self.drawn) or self.rounds_drawn < self.due.rounds


class _Lane:
    """A lane shares time among the owners of either the slow tables or the quick ones.

    Half of the time goes to the owner with the fewest games, so that a new bot is ranked soon. The
    rest is shared evenly, so that nobody can starve the others by uploading.
    """

    def __init__(self) -> None:
        self.queues: dict[Owner, deque[_Progress]] = {}
        self._lead = 0.0  # By how many seconds the first half is ahead of the even one.
        self._seconds: dict[Owner, float] = defaultdict(float)  # Each owner's part of the even one.
        self._least_seconds = 0.0  # An owner who has been away starts from here, with no savings.

    def next_owner(self, games: dict[Owner, int]) -> Owner:
        """Return whose turn it is, given how many games each owner has."""
        if self._lead <= 0:
            return min(self.queues, key=games.__getitem__)
        return min(self.queues, key=self._seconds.__getitem__)

    def charge(self, owner: Owner, seconds: float) -> None:
        """Count a turn of the owner whom `next_owner` has just named."""
        if self._lead <= 0:
            self._lead += seconds
        else:
            self._lead -= seconds
            self._least_seconds = max(self._least_seconds, self._seconds[owner])
            self._seconds[owner] = self._least_seconds + seconds


class Turns:
    """This class gives out the games that a ladder lacks, with slow tables apart from quick ones.

    `missing` returns the games of a table's rounds that are not stored, and `wants` says whether a
    table is still to be played.
    """

    def __init__(
        self, missing: Callable[[Table, range], GameRange], wants: Callable[[Table], bool]
    ) -> None:
        self.paces = Paces()
        self._missing = missing
        self._wants = wants
        self._tables: dict[str, _Progress] = {}  # By the table's key.
        self._games: dict[Owner, int] = {}  # Each owner's games, with those that are given out.
        self._slow, self._quick = _Lane(), _Lane()
        self._held: list[_Progress] = []  # The tables that left their lane for lack of room.
        self._sorted_at = 0  # The paces' count of changes when the tables were put in lanes.

    def load(self, dues: Iterable[Due]) -> None:
        """Go on with these tables alone. No game that has been given out is given out again."""
        earlier, self._tables = self._tables, {}
        for due in dues:
            progress = earlier.get(due.table.key) or _Progress(due)
            progress.due = due
            self._tables[due.table.key] = progress
            self._games[due.owner] = due.owners_games
        self._held = []
        self._sort(list(self._tables.values()))

    def _sort(self, tables: list[_Progress]) -> None:
        """Fill both lanes afresh with those of `tables` that have games to give out."""
        self._sorted_at = self.paces.changes
        self._slow.queues, self._quick.queues = {}, {}
        for progress in tables:
            if progress.has_more:
                self._queue_of(progress).append(progress)

    def _queue_of(self, progress: _Progress) -> deque[_Progress]:
        lane = self._slow if self.paces.is_slow(progress.due.table) else self._quick
        return lane.queues.setdefault(progress.due.owner, deque())

    def _lane(self, *, slow: bool) -> _Lane:
        """Return a lane, once any table whose pace has changed is in the right one."""
        if self._sorted_at != self.paces.changes:
            queues = [*self._quick.queues.values(), *self._slow.queues.values()]
            self._sort([progress for queue in queues for progress in queue])
        return self._slow if slow else self._quick

    def has_waiting(self, *, slow: bool) -> bool:
        """Tell whether any of the slow tables, or any of the quick ones, has games to give out."""
        return bool(self._lane(slow=slow).queues)

    @property
    def held_tables(self) -> Iterator[Table]:
        """Yield the tables that `take` has set aside, since they had no room."""
        return (progress.due.table for progress in self._held)

    def release(self, room: Callable[[Table], int]) -> None:
        """Make each table that was set aside its owner's next, if it now has room."""
        held, self._held = self._held, []
        for progress in reversed(held):
            if room(progress.due.table):
                self._queue_of(progress).appendleft(progress)
            else:
                self._held.append(progress)
        self._held.reverse()

    def take(self, seconds: float, room: Callable[[Table], int], *, slow: bool) -> GameRange | None:
        """Give out the next turn's games: as many of one table's as fit `seconds`, or else one.

        `room` returns the most games that a table may be given now.
        """
        lane = self._lane(slow=slow)
        while lane.queues:
            owner = lane.next_owner(self._games)
            queue = lane.queues[owner]
            progress = queue.popleft()
            table = progress.due.table
            if not (most := room(table)):
                self._held.append(progress)
                if not queue:
                    del lane.queues[owner]
                continue
            pace = max(self.paces.seconds_a_game(table), _LEAST_GAME_SECONDS)
            numbers = self._draw(progress, 1 if slow else min(most, max(1, int(seconds / pace))))
            if progress.drawn:  # A round that has been begun is finished first.
                queue.appendleft(progress)
            elif progress.has_more:
                queue.append(progress)
            elif not queue:
                del lane.queues[owner]
            if numbers:
                self._games[owner] += len(numbers)
                lane.charge(owner, pace * len(numbers))
                return GameRange(table, numbers)
        return None

    def _draw(self, progress: _Progress, size: int) -> list[int]:
        """Remove and return up to `size` of the games that a table lacks."""
        table, rounds = progress.due.table, progress.due.rounds
        if not self._wants(table):
            progress.drawn, progress.rounds_drawn = [], rounds
        elif not progress.drawn:
            places = len(table.bots)
            missing = self._missing(table, range(progress.rounds_drawn, rounds)).numbers
            rounds = missing[:size][-1] // places + 1 if missing else rounds
            progress.rounds_drawn = rounds
            progress.drawn = [game for game in missing[: size + places] if game // places < rounds]
            size += places if size > 1 else 0  # Quick games go out in whole rounds.
        numbers, progress.drawn = progress.drawn[:size], progress.drawn[size:]
        return numbers

    def give_back(self, games: GameRange) -> None:
        """Take back games that a worker has left unplayed. They are their table's next."""
        if progress := self._tables.get(games.table.key):
            if not progress.has_more:
                self._queue_of(progress).appendleft(progress)
            progress.drawn = sorted({*progress.drawn, *games.numbers})
            self._games[progress.due.owner] -= len(games.numbers)
