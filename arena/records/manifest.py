"""What the latest run's league file called for. It decides which stored games count."""

from typing import NamedTuple

from arena.records.played import Problem
from arena.records.terms import Bot, Terms, TimeControl


class Member(NamedTuple):
    """A bot's part in a round's identity."""

    name: str
    version: str
    time: TimeControl | None

    @classmethod
    def of(cls, bot: Bot) -> "Member":
        return cls(bot.name, bot.version, bot.time)


class Entrant(NamedTuple):
    member: Member
    runs: str = ""  # Its command line, for the report.
    left_out: Problem | None = None


class Division(NamedTuple):
    terms: Terms
    context: str  # A public hash of the seed and the terms.
    format: str
    rounds: int
    games: int
    anchor: str | None
    entrants: tuple[Entrant, ...]

    @property
    def name(self) -> str:
        return self.terms.division

    @property
    def players(self) -> int:
        return self.terms.game.players

    @property
    def playing(self) -> list[Member]:
        return [entrant.member for entrant in self.entrants if not entrant.left_out]

    def leaving_out(self, name: str, problem: Problem) -> "Division":
        return self._replace(
            entrants=tuple(
                entrant._replace(left_out=problem) if entrant.member.name == name else entrant
                for entrant in self.entrants
            )
        )


class Manifest(NamedTuple):
    name: str
    arena_version: str
    seeded: bool
    publish_logs: bool
    pin: bool
    divisions: tuple[Division, ...]
