"""What happened in a game."""

import json
from collections.abc import Sequence
from struct import pack, unpack
from typing import NamedTuple

FAULT_ENDING = "fault"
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


class Remarks(NamedTuple):
    """The parts of a game's record that most games lack."""

    problem: Problem | None
    infos: dict[int, str]  # By ply.
    logs: dict[int, str]  # By seat.
    skips: dict[int, list[str]]  # By seat: the lines that its bot did without.

    def encode(self) -> str:
        return json.dumps(self, separators=(",", ":"))

    @classmethod
    def decode(cls, text: str | None) -> "Remarks":
        problem, *numbered = json.loads(text or "[null, {}, {}, {}]")
        return cls(
            problem and Problem(*problem),
            *({int(number): item for number, item in part.items()} for part in numbered),
        )


class GameRecord(NamedTuple):
    """One game, in the flat form in which it is sent and stored."""

    slot: int
    seating: str  # For each seat, the index of its bot in the table; joined by commas.
    scores: str  # By seat, joined by commas.
    ending: str
    fault_seat: int | None
    fault_kind: str | None
    sandboxed: bool
    plies: int
    fingerprint: int  # Equal for equal games.
    setup: str
    opening: int  # How many of the moves were played for the bots.
    moves: str  # Joined by blanks.
    movers: bytes  # The seat that made each move.
    times: bytes  # Seconds charged for each move, packed.
    seeds: bytes  # By seat, packed.
    remarks: str | None

    @property
    def members(self) -> list[int]:
        return [int(member) for member in self.seating.split(",")]

    @property
    def outputs(self) -> dict[int, str]:
        """What each seat's bot wrote, where it wrote anything."""
        problem, _, logs, _ = Remarks.decode(self.remarks)
        if problem and self.fault_seat is not None:
            logs[self.fault_seat] = problem.output
        return {seat: log for seat, log in sorted(logs.items()) if log.strip()}

    @property
    def shares(self) -> list[float]:
        return [json.loads(score) for score in self.scores.split(",")]


def pack_times(seconds: Sequence[float]) -> bytes:
    return pack(f"<{len(seconds)}f", *seconds)


def unpack_times(packed: bytes) -> tuple[float, ...]:
    return unpack(f"<{len(packed) // 4}f", packed)


def pack_seeds(seeds: Sequence[int]) -> bytes:
    return pack(f"<{len(seeds)}I", *seeds)


def unpack_seeds(packed: bytes) -> tuple[int, ...]:
    return unpack(f"<{len(packed) // 4}I", packed)


def deal_id(table_key: str, round_number: int) -> str:
    return f"{table_key}-{round_number + 1}"


def game_id(table_key: str, slot: int, players: int) -> str:
    return f"{deal_id(table_key, slot // players)}-{slot % players + 1}"
