"""What every format answers. By default, each of its tables plays the division's `rounds`."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar

from arena.records.manifest import Division, Pick
from arena.records.terms import BotId
from arena.stats.rounds import Ints, Rounds

Bots = tuple[BotId, ...]  # Those at one table.

_FIRST_BLOCK = 20
_LARGEST_BLOCK = 2500


class Format(ABC):
    name: ClassVar[str]
    size_key: ClassVar[str] = "rounds"  # The division's key that says how much is played.
    fewest_sides: ClassVar[int] = 2
    is_staged: ClassVar[bool] = False  # Whether results decide what is played next.

    def __init__(self, division: Division, picks: Sequence[Pick]) -> None:
        """`picks` are all that `next_picks` ever gave under the division's terms, in order."""
        self.division = division
        self.playing = division.playing
        self._is_playing = set(self.playing).issuperset
        self.picks = [pick for pick in picks if self._is_playing(pick.bots)]

    @abstractmethod
    def planned_rounds(self) -> int:
        """Of all tables together, where there are bots enough."""

    @property
    def references(self) -> tuple[str, ...]:
        """The names of the bots that all others are measured against."""
        return ()

    @property
    def subject(self) -> str | None:
        """The name of the one bot that the games are about."""
        return None

    def obstacle(self) -> str | None:
        """Why nothing can be played."""
        return "too few bots are left to play" if len(self.playing) < self.division.places else None

    def advice(self) -> str | None:
        """What the organiser should know before the games start."""
        return None

    def planned_games(self) -> int:
        return 0 if self.obstacle() else self.planned_rounds() * self.division.places

    def tables(self, at_hand: int) -> Iterable[Bots]:
        """One at a time, in stretches that need only `at_hand` bots running."""
        return ()

    def schedule(self, at_hand: int) -> Iterator[tuple[Bots, range]]:
        """All rounds that are called for so far, in a good order to play them."""
        for rounds in round_blocks(self.division.rounds):
            yield from ((bots, rounds) for bots in self.tables(at_hand))

    def next_picks(self, played: Rounds) -> list[Pick]:
        """What a staged format plays once its schedule is done; nothing when it is over."""
        return []

    def rounds_counted(self, bots: Bots) -> int:
        """How many of a stored table's first rounds count."""
        return self.division.rounds if self._is_playing(bots) and len(set(bots)) == len(bots) else 0

    def stages(self, tables: Sequence[Bots], rounds: Ints) -> tuple[Ints, int]:
        """When each played round was due, and how many stages give all bots a game."""
        return rounds, 1

    def placings(self, strengths: Mapping[str, float]) -> dict[str, int]:
        """The rated bots' ranks by name, the best first. Equal bots share one."""
        order = sorted((-strength, name) for name, strength in strengths.items())
        return {name: bisect_left(order, (rating,)) + 1 for rating, name in order}


def round_blocks(rounds: int | None) -> Iterator[range]:
    """Stretches of rounds that each table plays before the next stretch starts. Short ones give
    every table results early; long ones spare starting bots."""
    start, size = 0, _FIRST_BLOCK
    while start != rounds:
        stop = start + size if rounds is None else min(start + size, rounds)
        yield range(start, stop)
        start, size = stop, min(5 * size, _LARGEST_BLOCK)
