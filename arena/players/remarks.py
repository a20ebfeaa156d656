"""A bot's notes, counters and waits are gathered during a game, and added to its record after."""

from collections.abc import Callable, Mapping
from math import isnan
from operator import attrgetter

from arena.protocol import MAX_COUNTERS, flaw_in_count
from arena.records.games import GameRecord, Note

MOVE_NOTE_BYTES = 50_000
GAME_NOTE_BYTES = 2_000_000  # For each seat.
_CUT = f"\n[cut: a move's note keeps {MOVE_NOTE_BYTES:,} bytes]"
_NOT_KEPT = f"[not kept: a game keeps {GAME_NOTE_BYTES:,} bytes of a seat's notes]"


class Remarks:
    """Remarks are what one seat's bot has said in one game, besides its moves and its log.

    A turn is the number of moves that the bot has been asked for in the game, this one included.
    """

    def __init__(self, spend: Callable[[str, float], None]) -> None:
        """Start with no remarks. `spend` is told of each count as it comes."""
        self.counts: dict[str, float] = {}
        self.waits = 0
        self._spend = spend
        self._notes: dict[int, str] = {}  # The finished notes, by turn.
        self._room = GAME_NOTE_BYTES
        self._turn = 0  # The turn whose note is being written.
        self._draft = bytearray()  # That note, with a line break after each line.
        self._is_cut = False

    def add_note_line(self, turn: int, line: str, is_whole: bool) -> None:
        """Add a line to a turn's note. It must be masked already, since it may be cut here."""
        if turn != self._turn:
            self._finish_note()
            self._turn = turn
        if not self._is_cut:
            self._draft += f"{line}\n".encode()
            self._is_cut = not is_whole or len(self._draft) > MOVE_NOTE_BYTES + 1

    def has_note_for(self, turn: int) -> bool:
        """Tell whether the present turn, whose number is given, has a note."""
        return turn == self._turn and bool(self._draft.strip())

    def _finish_note(self, *, is_always_kept: bool = False) -> None:
        """Put the draft among the finished notes, within the limits for a move and for a game."""
        note = self._draft[:-1]
        if self._is_cut:
            note = note[: MOVE_NOTE_BYTES - len(_CUT)] + _CUT.encode()
        if note.strip():
            self._room -= len(note)
            is_kept = is_always_kept or self._room >= 0
            # The cut may have split a character.
            self._notes[self._turn] = note.decode(errors="ignore") if is_kept else _NOT_KEPT
        self._draft.clear()
        self._is_cut = False

    def add_count(self, words: str, mask: Callable[[str], str]) -> bool:
        """Add the name and number in `words` to the counters. Return False if they are refused."""
        try:
            name, number = words.split()
            amount = float(number)
        except ValueError:
            return False
        if flaw_in_count(name, amount):
            return False
        name = mask(name)
        if name not in self.counts and len(self.counts) == MAX_COUNTERS:
            return False
        self.counts[name] = self.counts.get(name, 0.0) + amount
        self._spend(name, amount)
        return True

    def notes_in(self, record: GameRecord, seat: int) -> list[Note]:
        """Return the notes of a finished game, each with the ply of the move that it came with."""
        # The bot was asked neither for the opening's moves nor for a stand-in's.
        plies = [
            ply
            for ply, mover in enumerate(record.movers)
            if mover == seat and ply >= record.opening and not isnan(record.seconds[ply])
        ]
        by_turn = dict(enumerate(plies, 1))
        # The note of a move that was never played may explain a fault.
        self._finish_note(is_always_kept=self._turn not in by_turn)
        return [Note(seat, by_turn.get(turn), text) for turn, text in self._notes.items()]


def with_remarks(record: GameRecord, by_seat: Mapping[int, Remarks]) -> GameRecord:
    """Return the record with its bots' notes, counters and waits added."""
    notes = []
    counts: list[Mapping[str, float]] = [{} for _ in record.seating]
    waits = [0 for _ in record.seating]
    for seat, remarks in sorted(by_seat.items()):
        notes += remarks.notes_in(record, seat)
        counts[seat] = remarks.counts
        waits[seat] = remarks.waits
    played = sorted((note for note in notes if note.ply is not None), key=attrgetter("ply"))
    return record._replace(
        notes=(*played, *(note for note in notes if note.ply is None)),
        counts=tuple(counts) if any(counts) else (),
        waits=tuple(waits) if any(waits) else (),
    )
