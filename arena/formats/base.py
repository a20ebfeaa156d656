"""What every format answers. By default, each of its tables plays the division's `rounds`."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import ClassVar

import numpy as np

from arena.records.manifest import Division, Pick
from arena.records.terms import BotId
from arena.stats.rounds import Floats, Ints, Rounds

Bots = tuple[BotId, ...]  # Those at one table.
Leads = Callable[[BotId, BotId], Floats]  # As a `Tie` has them, for all games that the two have.
Span = tuple[int, int]  # A table's rounds below the first number are of the second's stage.

_FIRST_BLOCK = 20
_LARGEST_BLOCK = 2500


class Format(ABC):
    name: ClassVar[str]
    size_key: ClassVar[str] = "rounds"  # The division's key that says how much is played.
    fewest_sides: ClassVar[int] = 2
    most_sides: ClassVar[int | None] = None
    is_staged: ClassVar[bool] = False  # Whether results decide what is played next.
    layout: ClassVar[str | None] = None  # How an event's ties are shown.

    def __init__(self, division: Division, picks: Sequence[Pick], leads: Leads) -> None:
        """`picks` are all that `next_picks` ever gave under the division's terms, in order."""
        self.division, self.leads = division, leads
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
        """Further rounds, where only a stored choice can settle them, once the schedule is done."""
        return []

    def rounds_counted(self, bots: Bots) -> int:
        """How many of a stored table's first rounds count."""
        return self.division.rounds if self._is_playing(bots) and len(set(bots)) == len(bots) else 0

    def stages(self, tables: Sequence[Bots], rounds: Ints) -> tuple[Ints, int]:
        """When each played round was due, and how many stages give all bots a game."""
        return rounds, 1

    def spans(self, bots: Bots) -> list[Span]:
        return []

    def placings(self, strengths: Mapping[str, float]) -> dict[str, int]:
        """Ranks by name, the best first, for at least the rated bots. Equal bots share one."""
        order = sorted((-strength, name) for name, strength in strengths.items())
        return {name: bisect_left(order, (rating,)) + 1 for rating, name in order}


def nothing_played(first: BotId, second: BotId) -> Floats:
    return np.empty(0)


def stage_in(spans: Sequence[Span], round_number: int) -> int | None:
    return next((stage for stop, stage in spans if round_number < stop), None)


def round_blocks(rounds: int | None) -> Iterator[range]:
    """Stretches of rounds that each table plays before the next stretch starts. Short ones give
    every table results early; long ones spare starting bots."""
    start, size = 0, _FIRST_BLOCK
    while start != rounds:
        stop = start + size if rounds is None else min(start + size, rounds)
        yield range(start, stop)
        start, size = stop, min(5 * size, _LARGEST_BLOCK)
