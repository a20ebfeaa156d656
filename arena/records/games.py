"""What happened in a game."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

FAULT_ENDING = "fault"
ADJUDICATED = "adjudication"
RESIGNED = "resignation"
FAULT_KINDS = {
    "timeout": "did not answer in time",
    "illegal": "sent a move that is not legal",
    "crash": "stopped before the game was over",
    "memory": "used more memory than allowed",
    "flood": "wrote over 1 MB to stdout for one move",
}


class Problem(NamedTuple):
    """What went wrong with a bot. Only `cause` is free of the bot's own words."""

    kind: str
    cause: str
    quote: str = ""
    hint: str = ""
    last_input: str = ""
    output: str = ""
    answer: str = ""  # The line that held an illegal move.

    @property
    def detail(self) -> str:
        told = f"{self.cause}: {self.quote}" if self.quote else self.cause
        return f"{told.rstrip('.')}. {self.hint}" if self.hint else told


class BotError(Exception):
    """A bot could not be copied, built or started, or made a fault."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.detail)
        self.problem = problem


class Fault(NamedTuple):
    seat: int
    problem: Problem
    ply: int  # How many moves had been made. A stand-in made the seat's later ones.


class GameRecord(NamedTuple):
    number: int  # At its table, from 0. A round has one game for each of the table's places.
    seating: tuple[int, ...]  # For each seat, its bot's place at the table.
    seeds: Sequence[int]  # By seat.
    setup: str
    opening: int  # How many of the moves were played for the bots.
    moves: Sequence[str]
    movers: Sequence[int]  # The seat that made each move.
    seconds: Sequence[float]  # Charged for each move. Single precision; NaN for a stand-in.
    scores: Sequence[float]  # By seat.
    ending: str
    faults: Sequence[Fault]
    infos: Mapping[int, str]  # By ply.
    logs: Mapping[int, str]  # By seat.
    dialects: Mapping[int, Sequence[str]]  # By seat: how its bot was spoken to, if not as usual.
    sandboxed: bool
    points: Sequence[float] | None = None  # By seat.
    chance: Sequence[tuple[int, str]] = ()  # Each choice, after so many moves.

    @property
    def fault(self) -> Fault | None:
        return self.faults[0] if self.faults else None

    @property
    def round(self) -> int:
        return self.number // (max(self.seating) + 1)

    @property
    def fingerprint(self) -> int:
        """Equal for equal games."""
        return crc32(f"{self.setup}{' '.join(self.moves)}{self.chance or ''}".encode())

    @property
    def outputs(self) -> dict[int, str]:
        """What each seat's bot wrote, where it wrote anything."""
        at_fault = {fault.seat: fault.problem.output for fault in self.faults}
        return {seat: log for seat, log in sorted({**self.logs, **at_fault}.items()) if log.strip()}


def game_numbers(rounds: range, places: int) -> range:
    return range(rounds.start * places, rounds.stop * places)


def deal_id(table_key: str, round_number: int) -> str:
    return f"{table_key}-{round_number + 1}"


def game_id(table_key: str, number: int, places: int) -> str:
    return f"{deal_id(table_key, number // places)}-{number % places + 1}"
