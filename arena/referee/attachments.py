"""A hosted game's positions and files are gathered here, since it cannot be played again.

A bot can often make a game's output as large as it likes. So whatever is past a limit is left out,
with a note, and is never an error.
"""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence

from arena.common.text import megabytes, shorten
from arena.games import Drawing

# These are the names of what arena keeps among the files. No file's name starts with a dot.
POSITIONS = ".positions"  # A JSON list of `[ply, text]` or `[ply, [width, height, *shapes]]`.
NOTES = ".notes"  # Sentences on what was left out, one on each line.
INPUT = ".input {seat}"  # All that a seat was sent, if it made a fault.

MAX_FILES = 20
MAX_BYTES = 64 * 2**20  # This is for one file, and for all of a game's together.
MAX_PACKED = 16 * 2**20  # This is for the same, once they are compressed.
MAX_NAME = 100
MAX_POSITIONS = 10_000
MAX_POSITION_TEXT = 20_000
MAX_SHOWN = 16 * 2**20  # The characters in all of a game's positions.
MAX_INPUT = 32 * 2**20  # The characters that are remembered of one seat's input.

Position = str | list[float | str]


def _packed(data: str | bytes) -> bytes:
    return zlib.compress(data.encode(errors="replace") if isinstance(data, str) else data, 1)


def _plain_name(name: str) -> str:
    """Return a name that no system takes for a path. A long one keeps its end, with the suffix."""
    return re.sub(r"^[. -]|[^\w. -]", "_", name[-MAX_NAME:]) or "_"


class Attachments:
    """This holds what one game has shown and attached, and what its bots were sent."""

    def __init__(self) -> None:
        self._positions: list[tuple[int, Position]] = []
        self._shown = 0  # The characters in all positions so far.
        self._past_limit: tuple[int, Position] | None = None  # The latest one that had no room.
        self._files: dict[str, bytes] = {}  # The contents are compressed.
        self._sizes: dict[str, int] = {}  # The files' sizes before that.
        self._notes: dict[str, str] = {}  # By the name of what each is about.
        self._prompts: dict[int, list[str]] = defaultdict(list)  # By seat.
        self._sent: dict[int, int] = defaultdict(int)  # The characters in those.

    def show(self, ply: int, position: str | Drawing) -> None:
        """Add a position, which follows `ply` moves. Past the limits, only the last is kept."""
        kept: Position
        if isinstance(position, Drawing):
            kept = [float(position.width), float(position.height), *position.shapes]
            size = sum(map(len, position.shapes))
        else:
            kept = shorten(position, MAX_POSITION_TEXT)
            size = len(kept)
        self._shown += size
        if self._shown <= MAX_SHOWN and len(self._positions) < MAX_POSITIONS:
            self._positions.append((ply, kept))
            return
        if self._past_limit or size > MAX_SHOWN:
            self._notes[POSITIONS] = "The game showed too much, so some late positions are missing."
        if size <= MAX_SHOWN:
            self._past_limit = ply, kept

    def attach(self, name: str, data: str | bytes) -> None:
        """Add a file, in place of any of the same name."""
        name = _plain_name(name)
        for by_name in (self._files, self._sizes, self._notes):
            by_name.pop(name, None)
        if len(self._files) >= MAX_FILES or len(self._notes) >= MAX_FILES:
            self._notes[NOTES] = f"Only the first {MAX_FILES} files of a game are kept."
            return
        contents = data.encode(errors="replace") if isinstance(data, str) else data
        if len(contents) + sum(self._sizes.values()) > MAX_BYTES:
            limit = megabytes(MAX_BYTES)
        elif len(packed := _packed(contents)) + sum(map(len, self._files.values())) > MAX_PACKED:
            limit = f"{megabytes(MAX_PACKED)} when compressed"
        else:
            self._files[name], self._sizes[name] = packed, len(contents)
            return
        self._notes[name] = f"{name} was not kept, since a game's files may have {limit}."

    def note_prompt(self, seat: int, prompt: str) -> None:
        """Remember what a seat was sent, in case it makes a fault. Nothing is copied until then."""
        self._sent[seat] += len(prompt)
        if self._sent[seat] <= MAX_INPUT:
            self._prompts[seat].append(prompt)
        else:
            self._prompts.pop(seat, None)

    def packed(
        self, plies: Sequence[int], game_lines: Mapping[int, str]
    ) -> tuple[tuple[str, bytes], ...]:
        """Return the name and the compressed contents of all that is to be stored.

        `plies` renumbers the positions' plies. `game_lines` has the `game` line of each seat whose
        input is to be kept.
        """
        files = dict(self._files)
        if positions := [*self._positions, *filter(None, [self._past_limit])]:
            files[POSITIONS] = _packed(json.dumps([(plies[ply], kept) for ply, kept in positions]))
        for seat, game_line in game_lines.items():
            if prompts := self._prompts.get(seat):
                # The first prompt may begin with the end of an earlier game, or lack the line.
                first = prompts[0].rpartition(game_line)[2]
                files[INPUT.format(seat=seat)] = _packed("".join([game_line, first, *prompts[1:]]))
        if self._notes:
            files[NOTES] = _packed("\n".join(self._notes.values()))
        return tuple(files.items())
