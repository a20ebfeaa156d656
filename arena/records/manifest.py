"""What the latest run's league file called for. It decides which stored games count."""

from typing import NamedTuple

from arena.records.games import Problem
from arena.records.terms import BotId, Terms
from arena.records.tuning import Tuning


class Person(NamedTuple):
    """Somebody who enters bots, or should have. Only a name is sure to be there."""

    name: str
    id: str = ""
    alias: str = ""
    ids: tuple[str, ...] = ()  # Every number that a course site may know them by.
    columns: tuple[tuple[str, str], ...] = ()  # The rest of their row in the roster.
    bots: tuple[str, ...] = ()  # What their bots are named in the league.
    problems: tuple[tuple[str, str], ...] = ()  # By game: why their latest hand-in was not entered.


class Entrant(NamedTuple):
    """A bot in a division."""

    id: BotId
    runs: str = ""  # Its command line, for the report.
    left_out: Problem | None = None
    file: str | None = None  # What its file or folder is called, if the league renames it.
    label: str = ""
    network: bool = False
    seed: int = 0  # Its place in `bots` or `from`. Public lists have another order.
    withdrew: bool = False  # It was left out after it had played, so an event keeps its slot.


class Division(NamedTuple):
    terms: Terms
    context: str  # A public hash of the seed and the terms.
    format: str
    rounds: int
    games: int
    anchor: str | None
    entrants: tuple[Entrant, ...]
    rank_by: str = "elo"
    against: tuple[str, ...] = ()
    pairings: int | None = None
    sources: tuple[tuple[str, int], ...] = ()  # Its `from`.
    waits_for: str = ""  # What must happen before it starts.

    @property
    def name(self) -> str:
        return self.terms.division

    @property
    def places(self) -> int:
        return self.terms.game.places

    @property
    def playing(self) -> list[BotId]:
        return [entrant.id for entrant in self.entrants if not entrant.left_out]

    @property
    def by_seed(self) -> list[BotId | None]:
        """An event's slots, the best seed first."""
        entrants = sorted(self.entrants, key=lambda entrant: entrant.seed)
        return [
            None if one.left_out else one.id for one in entrants if one.withdrew or not one.left_out
        ]

    def leaving_out(self, name: str, problem: Problem) -> "Division":
        return self._replace(
            entrants=tuple(
                entrant._replace(left_out=problem) if entrant.id.name == name else entrant
                for entrant in self.entrants
            )
        )


class Pick(NamedTuple):
    """Further rounds for a table, which a format chose from the results so far."""

    bots: tuple[BotId, ...]
    rounds: int


class Manifest(NamedTuple):
    name: str
    arena_version: str
    seeded: bool
    publish_logs: bool
    pin: bool
    divisions: tuple[Division, ...]
    anonymous: bool = False
    people: tuple[Person, ...] | None = None  # None: each bot but the references is somebody's.
    takes_submissions: bool = False
    tuning: Tuning | None = None
