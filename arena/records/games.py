"""These records say what happened in a game, and what went wrong with its bots."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

# These are the endings that the referee gives. Any other ending is the game's own word.
FAULT_ENDING = "fault"
ADJUDICATED = "adjudication"
RESIGNED = "resignation"
# Each kind of fault has a phrase that says what the bot did.
FAULT_KINDS = {
    "timeout": "did not answer in time",
    "illegal": "sent a move that is not legal",
    "crash": "stopped before the game was over",
    "memory": "used more memory than allowed",
    "flood": "wrote over 1 MB to stdout for one move",
    "forfeit": "was reported for a fault by the game's own referee",
}


class Problem(NamedTuple):
    """A problem is something that went wrong with a bot, before a game or during one.

    `cause` is in arena's words alone, so it may be published where the bot's own words may not.
    """

    kind: str  # One of `FAULT_KINDS`, or "build" or "start".
    cause: str  # What happened.
    quote: str = ""  # The bot's own words that show it, such as its error message.
    hint: str = ""  # Advice for the bot's author.
    last_input: str = ""  # The last lines that the bot was sent.
    output: str = ""  # The bot's log.
    answer: str = ""  # The line that held an illegal move.

    @property
    def detail(self) -> str:
        """Return the cause, the quote and the hint as one message."""
        text = f"{self.cause}: {self.quote}" if self.quote else self.cause
        return f"{text.rstrip('.')}. {self.hint}" if self.hint else text


class BotError(Exception):
    """A bot could not be copied, built or started, or made a fault."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.detail)
        self.problem = problem


class Fault(NamedTuple):
    """A fault is a bot's breach of the rules during a game, such as a late or an illegal move."""

    seat: int
    problem: Problem
    # How many moves had been made. If play went on, a stand-in made the seat's later ones.
    ply: int


class Note(NamedTuple):
    """A note is long text that a bot gave with a move, such as a model's reasoning."""

    seat: int
    ply: int | None  # The move that it came with, or None if that was never played, as at a fault.
    text: str


class GameRecord(NamedTuple):
    """A game record holds all that happened in one game, which is enough to replay it.

    A seat is a player's position in the game, and a place is a bot's position at its table. A round
    has one game for each place, all on one deal, with the bots moving round the seats. Under
    `repeat: false` it has only the first. A ply is one move by one seat, counted from 0.
    """

    number: int  # The game's position at its table: `round * places + rotation`.
    seating: tuple[int, ...]  # The place of each seat's bot.
    seeds: Sequence[int]  # The random seed that each seat's bot was given.
    setup: str  # The text from which the game built its first position.
    opening: int  # How many of the first moves were made for the bots, at random or from a book.
    moves: Sequence[str]
    movers: Sequence[int]  # The seat that made each move.
    # The time charged for each move, in single precision. A stand-in's is NaN.
    seconds: Sequence[float]
    scores: Sequence[float]  # Each seat's share of the win.
    ending: str  # How the game ended, in a word or two.
    faults: Sequence[Fault]
    infos: Mapping[int, str]  # What the bots said about their moves, by ply.
    logs: Mapping[int, str]  # What the bots wrote, by seat.
    # What each seat's greeting settled, where that was not as usual.
    dialects: Mapping[int, Sequence[str]]
    sandboxed: bool  # True if the bots ran in the sandbox.
    points: Sequence[float] | None = None  # Each seat's points, if the game gave any.
    # Each outcome of chance, with the number of moves made before it.
    chance: Sequence[tuple[int, str]] = ()
    # A hosted game's fingerprint. Its setup is only a seed, which it may never have used.
    checksum: int | None = None
    # The name and the compressed contents of each file of a hosted game. The store keeps them
    # apart, so a record that is read from there has none.
    attachments: Sequence[tuple[str, bytes]] = ()
    # When the game reached the store, in Unix seconds. That is within about a second of its end.
    # It is None in a referee's record, so that equal games are equal, and in formats 1 and 2.
    ended_at: int | None = None
    notes: Sequence[Note] = ()
    # Each seat's counters by name, such as `tokens`. It is empty if no bot counted anything.
    counts: Sequence[Mapping[str, float]] = ()
    # How often each seat's bot was unavailable, and was asked again. It is empty if none was.
    waits: Sequence[int] = ()

    @property
    def fault(self) -> Fault | None:
        """Return the game's first fault, if it had any."""
        return self.faults[0] if self.faults else None

    @property
    def round(self) -> int:
        """Return the number of the game's round at its table, from 0."""
        return self.number // (max(self.seating) + 1)

    @property
    def fingerprint(self) -> int:
        """Return a checksum that games share if they have the same setup, moves and luck."""
        if self.checksum is not None:
            return self.checksum
        return crc32(f"{self.setup}{' '.join(self.moves)}{self.chance or ''}".encode())

    @property
    def outputs(self) -> dict[int, str]:
        """Return what each seat's bot wrote, for the seats whose bots wrote anything."""
        at_fault = {fault.seat: fault.problem.output for fault in self.faults}
        return {seat: log for seat, log in sorted({**self.logs, **at_fault}.items()) if log.strip()}


def game_numbers(rounds: range, places: int) -> range:
    """Return the numbers of the games in these rounds, at a table of so many places."""
    return range(rounds.start * places, rounds.stop * places)


def deal_id(table_key: str, round_number: int) -> str:
    """Return the public id of a round's deal. It counts rounds from 1."""
    return f"{table_key}-{round_number + 1}"


def game_id(table_key: str, number: int, places: int) -> str:
    """Return the public id of a game: its table's key, its round and its rotation, both from 1."""
    return f"{deal_id(table_key, number // places)}-{number % places + 1}"
