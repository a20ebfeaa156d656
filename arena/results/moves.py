"""This module makes the table that has a row for each move, of any game."""

from collections.abc import Iterable, Iterator
from math import isnan

from arena.records.evaluation import evaluation_in
from arena.records.search import Search, as_number
from arena.store.reader import StoredGame

MOVE_COLUMNS = tuple("id ply seat bot move seconds info evaluation depth nodes note".split())
_NO_FIGURES = (None, None, None)


def exported_moves(games: Iterable[StoredGame]) -> Iterator[tuple[object, ...]]:
    """Yield the `MOVE_COLUMNS` of each move. A move that no bot chose has no `seconds`.

    The games must come with their notes.
    """
    for game in games:
        id, record, names = game.id, game.record, [bot.name for bot in game.seated]
        moves = zip(record.movers, record.moves, record.seconds, strict=True)
        notes = {note.ply: note.text for note in record.notes}
        for ply, (seat, move, seconds) in enumerate(moves):
            taken = None if ply < record.opening or isnan(seconds) else round(seconds, 6)
            info = record.infos.get(ply, "")
            figures = _figures(info) if info else _NO_FIGURES
            yield id, ply, seat, names[seat], move, taken, info, *figures, notes.get(ply, "")


def _figures(info: str) -> tuple[int | None, int | None, int | None]:
    """Return the evaluation, the depth and the nodes that a bot gave for a move."""
    evaluation, search = evaluation_in(info), Search(info)
    amount = as_number(evaluation) if evaluation else None
    return amount, search.count("depth"), search.count("nodes")
