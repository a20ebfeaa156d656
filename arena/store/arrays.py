"""Many games at once, as arrays. No record is made for a game, since there may be millions."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from arena.stats.rounds import Floats, Ints
from arena.store.encoding import ResultKind
from arena.store.reader import ROWS_AT_ONCE, Store, StoredTable
from arena.store.schema import NUMBER_BITS

# Joining in SQLite is several times quicker than making a Python tuple for every game.
_SUMMARIES = """
    SELECT count(*), group_concat(id - ?), group_concat(way), group_concat(plies),
    group_concat(fingerprint), CASE WHEN count(points) THEN group_concat(ifnull(points, ?)) END
    FROM games WHERE id >= ? AND id < ?
"""

Wanted = Sequence[tuple[StoredTable, range]]  # Tables, each with some of its rounds.


def _numbers(texts: list[str], dtype: type = np.int64) -> Any:
    return np.fromstring(",".join(texts), dtype, sep=",")


class GameArrays:
    """A row for each game, in the order of the tables and then of the games' numbers."""

    def __init__(self, store: Store, tables: Wanted, seats: int) -> None:
        found = [
            (n, some) for n, one in enumerate(tables) for some in _summaries(store, *one, seats)
        ]
        sizes = np.array([some[0] for _, some in found], np.int64)
        self.table: Ints = np.repeat(np.array([index for index, _ in found], np.int64), sizes)
        self.number, kind_ids, self.plies, self.fingerprint = (
            _numbers([some[field] for _, some in found]) for field in range(1, 5)
        )
        used, kind = np.unique(kind_ids, return_inverse=True)
        known = {row[0]: ResultKind._make(row[1:]) for row in store.query("SELECT * FROM ways")}
        kinds = [known[id] for id in used.tolist()]
        faults = np.full((len(kinds), seats), None, object)
        for row, one in enumerate(kinds):
            for seat, fault in one.faults:
                faults[row, seat] = fault
        # These are by game and seat. A seating is each bot's place at its table.
        self.seating: Ints = _numbers([one.seating for one in kinds]).reshape(-1, seats)[kind]
        scores = _numbers([one.scores for one in kinds], float)
        self.scores: Floats = scores.reshape(-1, seats)[kind]
        self.fault_kind, self.at_fault = faults[kind], faults.astype(bool)[kind]
        self.points: Floats | None = None  # NaN for a game that has none.
        if any(some[5] for _, some in found):
            texts = [some[5] or ",".join(["nan"] * seats * some[0]) for _, some in found]
            self.points = _numbers(texts, float).reshape(-1, seats)
        self.ending = np.array([one.ending for one in kinds], object)[kind]
        self.sandboxed = {bool(one.sandboxed) for one in kinds}

    def __len__(self) -> int:
        return len(self.number)


def _summaries(store: Store, table: StoredTable, rounds: range, seats: int) -> Iterator[Any]:
    no_points = ",".join(["nan"] * seats)
    ids = table.row_ids(rounds)
    if len(ids) > ROWS_AT_ONCE:  # It may be far more than has been played.
        last = store.query("SELECT max(id) FROM games WHERE id < ?", ids.stop)[0][0]
        ids = range(ids.start, (last or 0) + 1)
    for start in ids[::ROWS_AT_ONCE]:
        stop = min(start + ROWS_AT_ONCE, ids.stop)
        if (some := store.query(_SUMMARIES, table.id << NUMBER_BITS, no_points, start, stop)[0])[0]:
            yield some


class MoveTimes(NamedTuple):
    """A row for each move that a bot chose."""

    table: Ints
    place: Ints  # The bot's, at that table.
    seconds: Floats


def move_times(store: Store, tables: Wanted) -> Iterator[MoveTimes]:
    games: list[tuple[int, str, bytes, bytes]] = []
    for index, (table, rounds) in enumerate(tables):
        for rows in store.chunks("seating, opening, movers, times", table, rounds):
            games += [(index, row[1], row[3][row[2] :], row[4][4 * row[2] :]) for row in rows]
            if len(games) > ROWS_AT_ONCE // 2:
                yield _unpack_times(games)
                games = []
    if games:
        yield _unpack_times(games)


def _unpack_times(games: list[tuple[int, str, bytes, bytes]]) -> MoveTimes:
    tables, seatings, movers, times = zip(*games, strict=True)
    game = np.repeat(np.arange(len(games)), list(map(len, movers)))
    seat = np.frombuffer(b"".join(movers), np.uint8)
    place = _numbers(list(seatings)).reshape(len(games), -1)[game, seat]
    seconds = np.frombuffer(b"".join(times), "<f4").astype(float)
    chosen = ~np.isnan(seconds)  # Not by a stand-in.
    return MoveTimes(np.array(tables)[game][chosen], place[chosen], seconds[chosen])
