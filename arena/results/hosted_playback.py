"""A hosted game is never played again. This module reads it back from what was stored."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.common.text import listed, megabytes
from arena.games import Drawing, Game, HostedGame, Outcome
from arena.games.hosted import Host
from arena.games.spec import load_game
from arena.players.protocols import is_opener
from arena.protocol import GREETING
from arena.referee.attachments import INPUT, MAX_INPUT, NOTES, POSITIONS, Position
from arena.store.attachments import ROOM
from arena.store.reader import StoredGame

_DROPPED = f"dropped, since the results keep only {megabytes(ROOM)} of hosted games' replays"


class Step(NamedTuple):
    """A step of a hosted game's replay has some moves, a position that follows them, or both."""

    plies: range
    position: str | Drawing | None


class _Uninstalled(HostedGame):
    """This stands for a hosted game whose code is missing, which a replay can do without."""

    name = "uninstalled"
    seats = tuple(range(1, 257))

    def run(self, host: Host) -> Outcome:
        raise ArenaError("the game is not installed")


def game_of(stored: StoredGame) -> Game:
    """Return the game that was played. Raise ArenaError if it is missing, unless it is hosted."""
    try:
        return load_game(stored.terms.game)
    except ArenaError:
        if not stored.is_hosted:
            raise
        return _Uninstalled(stored.terms.game.players)


def steps_of(stored: StoredGame) -> Iterator[Step]:
    """Yield the steps of a hosted game. The first has no moves, and no seat moves twice in one."""
    record = stored.record
    shown: dict[int, list[Position]] = defaultdict(list)
    for ply, position in json.loads(stored.attached.read(POSITIONS) or "[]"):
        shown[ply].append(position)
    stops = {0, len(record.moves), *shown, *(fault.ply for fault in record.faults)}
    start = 0
    for ply in range(len(record.moves) + 1):
        if ply in stops or record.movers[ply] in record.movers[start:ply]:
            first, *others = [*map(_unpacked, shown[ply])] or [None]
            yield Step(range(start, ply), first)
            yield from (Step(range(ply, ply), position) for position in others)
            start = ply


def _unpacked(position: Position) -> str | Drawing | None:
    if isinstance(position, str):
        return position
    width, height, *shapes = position
    drawing = Drawing(float(width), float(height))
    drawing.shapes = list(map(str, shapes))
    return drawing


def notes_on(stored: StoredGame) -> list[str]:
    """Return a sentence on each thing that a hosted game's replay lacks."""
    attached = stored.attached
    if attached.is_dropped:
        return [f"This game's positions and files were {_DROPPED}."]
    return [*attached.read(NOTES).decode().splitlines(), *filter(None, [attached.withheld])]


def file_of(stored: StoredGame, name: str) -> bytes:
    """Return a file that a game attached, or raise ArenaError."""
    if name in (names := stored.attached.file_names):
        return stored.attached.read(name)
    others = f"; it has {listed(names)}" if names else ""
    raise ArenaError(
        "\n".join([f"game {stored.id} has no file {name!r}{others}", *notes_on(stored)])
    )


def kept_input(stored: StoredGame, seat: int) -> str:
    """Return the input that a seat got in a hosted game, or raise ArenaError if none is kept."""
    if sent := stored.attached.read(INPUT.format(seat=seat)):
        return GREETING + sent.decode()
    problems = {fault.seat: fault.problem for fault in stored.record.faults}
    if seat not in problems:
        here = f"which here is seat {listed(problems)}" if problems else "and none did here"
        why = f"a hosted game keeps only the input of a seat that made a fault, {here}"
    elif is_opener(problems[seat].last_input):  # The bot failed to start.
        return problems[seat].last_input
    elif stored.attached.is_dropped:
        why = f"it was {_DROPPED}. The bot's earliest faults are the last to lose theirs"
    elif seat in stored.record.movers[stored.record.opening :]:
        why = f"the seat was sent over {megabytes(MAX_INPUT)}"
    else:
        why = "arena never asked it for a move. A referee command talks to the bots itself"
    raise ArenaError(f"game {stored.id} has no transcript for seat {seat}: {why}")
