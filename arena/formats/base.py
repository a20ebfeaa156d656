"""This module defines the questions that every format answers, with the usual answers."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import ClassVar

import numpy as np

from arena.records.bots import BotId
from arena.records.manifest import Division, Pick
from arena.stats.rounds import Floats, Ints, Rounds

Bots = tuple[BotId, ...]  # The bots at one table.
# This function returns by how much the first bot led the second in each of their games, in order.
# A lead is in points where the division ranks by points, and otherwise in shares of the win.
Leads = Callable[[BotId, BotId], Floats]
# A span gives a tie's rounds at its table: the round that they stop before, and the tie's stage.
Span = tuple[int, int]

_FIRST_BLOCK = 20  # These are numbers of rounds. See `round_blocks`.
_LARGEST_BLOCK = 2500


class Format(ABC):
    """A format says which rounds a division plays, which stored ones count, and who ranks where.

    By default, each of its `tables` plays the division's `rounds`. A staged format also goes by
    results: `picks` are all that `next_picks` ever gave under the division's terms, in order, and
    `leads` tells it how stored games went. To take in later results, make a new format.
    """

    name: ClassVar[str]
    size_key: ClassVar[str] = "rounds"  # The division's key that says how much is played.
    fewest_sides: ClassVar[int] = 2  # The fewest bots that it can have at a table.
    most_sides: ClassVar[int | None] = None
    is_staged: ClassVar[bool] = False  # True if results decide what is played next.
    why_repeat: ClassVar[str] = ""  # Why it cannot do with one game on each deal, if it cannot.

    def __init__(self, division: Division, picks: Sequence[Pick], leads: Leads) -> None:
        self.division = division
        self.leads = leads
        self.playing = division.playing
        self._is_playing = set(self.playing).issuperset
        self.picks = [pick for pick in picks if self._is_playing(pick.bots)]

    @abstractmethod
    def planned_rounds(self) -> int:
        """Return the number of rounds at all tables together, if there is no `obstacle`."""

    @property
    def references(self) -> tuple[str, ...]:
        """Return the names of the bots that all others are measured against."""
        return ()

    @property
    def subject(self) -> str | None:
        """Return the name of the one bot that the games are about, if there is one."""
        return None

    def obstacle(self) -> str | None:
        """Return why nothing can be played, or None if play is possible."""
        if len(self.playing) < self.division.places:
            return "too few bots are left to play"
        return None

    def advice(self) -> str | None:
        """Return anything that the organiser should know before the games start."""
        return None

    def planned_games(self) -> int:
        """Return the number of games that the division calls for in all."""
        return (
            0 if self.obstacle() else self.planned_rounds() * self.division.terms.games_in_a_round
        )

    def tables(self, at_hand: int) -> Iterable[Bots]:
        """Yield each table once, in stretches that need only `at_hand` bots to be running."""
        return ()

    def schedule(self, at_hand: int) -> Iterator[tuple[Bots, range]]:
        """Yield all the rounds that are called for so far, in a good order to play them."""
        for rounds in round_blocks(self.division.rounds):
            yield from ((bots, rounds) for bots in self.tables(at_hand))

    def next_picks(self, played: Rounds) -> list[Pick]:
        """Choose further rounds, once all of the schedule has been played.

        Only a format whose choices must be stored needs this. An event works its ties out again.
        """
        return []

    def rounds_counted(self, bots: Bots) -> int:
        """Return how many of the first rounds at a stored table of these bots count."""
        return self.division.rounds if self._is_playing(bots) and len(set(bots)) == len(bots) else 0

    def stages(self, tables: Sequence[Bots], rounds: Ints) -> tuple[Ints, int]:
        """Put played rounds in order of time, for the history of the ratings.

        `tables` and `rounds` give each round's bots and number. Return the stage in which each was
        due, and how many stages it takes for every bot to have a game.
        """
        return rounds, 1

    def spans(self, bots: Bots) -> list[Span]:
        """Return the spans of the ties that these bots play, in order. Only an event has any."""
        return []

    def placings(self, strengths: Mapping[str, float]) -> dict[str, int]:
        """Return the rank of each bot by name, the best first. Equal bots share a rank.

        `strengths` has the rating of each rated bot. A format may place unrated bots too.
        """
        order = sorted((-strength, name) for name, strength in strengths.items())
        return {name: bisect_left(order, (negated,)) + 1 for negated, name in order}


class Waiting(Format):
    """This stands in for the format of a division that cannot start yet, and calls for nothing."""

    name = "waiting"

    def planned_rounds(self) -> int:
        return 0

    @property
    def references(self) -> tuple[str, ...]:
        """Return the names of the bots that all others will be measured against."""
        return self.division.against

    def obstacle(self) -> str:
        """Return why nothing can be played yet."""
        return f"it waits for {self.division.waits_for}"

    def rounds_counted(self, bots: Bots) -> int:
        """Count no stored round towards the results while the division waits."""
        return 0


def nothing_played(first: BotId, second: BotId) -> Floats:
    """Return the leads of two bots that have played no game."""
    return np.empty(0)


def stage_in(spans: Sequence[Span], round_number: int) -> int | None:
    """Return the stage that a table's round belongs to, or None if it is in none of `spans`."""
    return next((stage for stop, stage in spans if round_number < stop), None)


def round_blocks(rounds: int | None) -> Iterator[range]:
    """Split so many rounds, or endless ones for None, into blocks that grow longer.

    Each table plays one block before any starts the next. Short blocks give every table results
    early, and long ones spare starting bots.
    """
    start = 0
    size = _FIRST_BLOCK
    while start != rounds:
        stop = start + size if rounds is None else min(start + size, rounds)
        yield range(start, stop)
        start = stop
        size = min(5 * size, _LARGEST_BLOCK)
