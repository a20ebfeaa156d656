"""This module reads many games as arrays. It makes no records, since there may be millions."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from arena.stats.rounds import Floats, Ints
from arena.store.database import ROWS_AT_ONCE
from arena.store.encoding import ResultKind
from arena.store.reader import Store, StoredTable
from arena.store.schema import NUMBER_BITS

# Joining in SQLite is several times quicker than making a Python tuple for every game.
_SUMMARY = f"""
    SELECT (
        SELECT count(*) || ';' || group_concat(id & {2**NUMBER_BITS - 1})
        || ';' || group_concat(way) || ';' || group_concat(plies)
        || ';' || group_concat(fingerprint) || ';' ||
        CASE WHEN count(points) THEN group_concat(ifnull(points, 'NO_POINTS')) ELSE '' END
        FROM games WHERE id >= column1 AND id < column2
    ) FROM {{ranges}}
"""
_TIMES = f"""
    SELECT games.id >> {NUMBER_BITS}, seating, opening, movers, times
    FROM {{ranges}} CROSS JOIN games ON games.id >= column1 AND games.id < column2
    CROSS JOIN details ON details.id = games.id CROSS JOIN ways ON ways.id = way
"""

TableRounds = Sequence[tuple[StoredTable, range]]  # Tables, each with the rounds to read.


class _Summary(NamedTuple):
    """A summary holds a stretch of one table's games, with each column joined by commas."""

    table: int  # The table's position among those that are read.
    games: int
    numbers: str
    kind_ids: str
    plies: str
    fingerprints: str
    points: str  # Each game's points by seat. It is empty if no game here has any.


class GameArrays:
    """These arrays have a row for each stored game, in the order of `tables` and then of numbers.

    `table` is the position of each game's table in `tables`. `seating`, `scores`, `points`,
    `fault_kind` and `at_fault` have a column for each seat.
    """

    def __init__(self, store: Store, tables: TableRounds, seats: int) -> None:
        summaries = list(_summaries(store, tables, seats))
        self.table: Ints = np.repeat(
            np.array([summary.table for summary in summaries], np.int64),
            np.array([summary.games for summary in summaries], np.int64),
        )
        self.number = _parse_numbers([summary.numbers for summary in summaries])
        self.plies = _parse_numbers([summary.plies for summary in summaries])
        self.fingerprint = _parse_numbers([summary.fingerprints for summary in summaries])
        self.points = _points(summaries, seats)
        # The rest is worked out once for each kind of result, and then spread over the games.
        kind_ids = _parse_numbers([summary.kind_ids for summary in summaries])
        used_ids, kind_of_game = np.unique(kind_ids, return_inverse=True)
        kinds = _result_kinds(store, used_ids.tolist())
        seatings = _parse_numbers([kind.seating for kind in kinds]).reshape(-1, seats)
        scores = _parse_numbers([kind.scores for kind in kinds], float).reshape(-1, seats)
        faults = _fault_kinds(kinds, seats)
        self.seating: Ints = seatings[kind_of_game]  # The place at the table of each seat's bot.
        self.scores: Floats = scores[kind_of_game]
        self.fault_kind = faults[kind_of_game]
        self.at_fault = faults.astype(bool)[kind_of_game]
        self.ending = np.array([kind.ending for kind in kinds], object)[kind_of_game]
        self.sandboxed = {bool(kind.sandboxed) for kind in kinds}  # The values that occur.

    def __len__(self) -> int:
        return len(self.number)


def _parse_numbers(texts: list[str], dtype: type = np.int64) -> Any:
    """Return one flat array of the numbers in texts that are separated by commas."""
    return np.fromstring(",".join(texts), dtype, sep=",")


def _stretches(store: Store, tables: TableRounds) -> Iterator[tuple[int, range]]:
    """Yield each table's position with the row ids of its games, `ROWS_AT_ONCE` at most."""
    for position, (table, rounds) in enumerate(tables):
        ids = table.row_ids(rounds)
        if len(ids) > ROWS_AT_ONCE:  # Far more rounds may be asked for than have been played.
            last = store.query("SELECT max(id) FROM games WHERE id < ?", ids.stop)[0][0]
            ids = range(ids.start, (last or 0) + 1)
        for start in ids[::ROWS_AT_ONCE]:
            yield position, range(start, min(start + ROWS_AT_ONCE, ids.stop))


def _summaries(store: Store, tables: TableRounds, seats: int) -> Iterator[_Summary]:
    """Yield the stored games of `tables`, in stretches of at most `ROWS_AT_ONCE`."""
    stretches = list(_stretches(store, tables))
    sql = _SUMMARY.replace("NO_POINTS", ",".join(["nan"] * seats))
    rows = store.query_each(sql, [ids for _, ids in stretches])
    for (position, _), (text,) in zip(stretches, rows, strict=True):
        if text:
            games, *columns = text.split(";")
            yield _Summary(position, int(games), *columns)


def _points(summaries: list[_Summary], seats: int) -> Floats | None:
    """Return the points by game and seat, with NaN for a game without any, or None if none has."""
    if not any(summary.points for summary in summaries):
        return None
    texts = [summary.points or ",".join(["nan"] * seats * summary.games) for summary in summaries]
    points: Floats = _parse_numbers(texts, float).reshape(-1, seats)
    return points


def _result_kinds(store: Store, ids: list[int]) -> list[ResultKind]:
    """Return the kinds of result that have these ids, in the same order."""
    by_id = {id: ResultKind._make(fields) for id, *fields in store.query("SELECT * FROM ways")}
    return [by_id[id] for id in ids]


def _fault_kinds(kinds: list[ResultKind], seats: int) -> Any:
    """Return an array of the kind of fault, or None, for each kind of result and each seat."""
    faults = np.full((len(kinds), seats), None, object)
    for row, kind in enumerate(kinds):
        for seat, fault_kind in kind.faults:
            faults[row, seat] = fault_kind
    return faults


def counter_totals(store: Store, tables: TableRounds) -> dict[str, dict[str, float]]:
    """Return the total of each counter in these games, by the bot's name and then the counter's."""
    if not store.has_any("counts"):
        return {}
    bots_at = {table.id: table.bots for table, _ in tables}
    ranges = [ids for _, ids in _stretches(store, tables)]
    totals: dict[str, dict[str, float]] = {}
    for table, place, name, amount in store.counter_totals(ranges):
        of_bot = totals.setdefault(bots_at[table][place].name, {})
        of_bot[name] = of_bot.get(name, 0) + amount
    return totals


class MoveTimes(NamedTuple):
    """These arrays have a row for each move that a bot chose."""

    table: Ints  # The position of the game's table among those that were read.
    place: Ints  # The bot's place at that table.
    seconds: Floats


def move_times(store: Store, tables: TableRounds) -> Iterator[MoveTimes]:
    """Yield the time of each move after the opening, for some thousands of games at a time."""
    games: list[tuple[int, str, bytes, bytes]] = []
    position_of = {table.id: position for position, (table, _) in enumerate(tables)}
    rows = store.query_each(_TIMES, [ids for _, ids in _stretches(store, tables)])
    for table, seating, opening, movers, times in rows:
        # A time has 4 bytes.
        games.append((position_of[table], seating, movers[opening:], times[4 * opening :]))
        if len(games) > ROWS_AT_ONCE // 2:
            yield _unpack_times(games)
            games = []
    if games:
        yield _unpack_times(games)


def _unpack_times(games: list[tuple[int, str, bytes, bytes]]) -> MoveTimes:
    """Return the moves of games that are each a table, a seating, and packed movers and times."""
    tables, seatings, movers, times = zip(*games, strict=True)
    game = np.repeat(np.arange(len(games)), list(map(len, movers)))
    seat = np.frombuffer(b"".join(movers), np.uint8)
    place = _parse_numbers(list(seatings)).reshape(len(games), -1)[game, seat]
    seconds = np.frombuffer(b"".join(times), "<f4").astype(float)
    by_bot = ~np.isnan(seconds)  # A stand-in's moves have no time.
    return MoveTimes(
        table=np.array(tables)[game][by_bot], place=place[by_bot], seconds=seconds[by_bot]
    )
