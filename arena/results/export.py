"""Games and standings in their public formats."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

from arena.common.errors import ArenaError
from arena.common.text import one_line, printable, shorten
from arena.formats.base import stage_in
from arena.records.games import Fault
from arena.records.manifest import Division, Manifest
from arena.results.counted import counted_tables, stored_format
from arena.results.moves import MOVE_COLUMNS, exported_moves
from arena.results.notations import EXPORT_NOTATIONS
from arena.store.reader import Store, StoredGame

GAME_COLUMNS = (
    *("id", "division", "game", "deal", "bots"),
    *("scores", "ending", "fault", "setup", "moves", "points", "faults", "stage", "counts"),
)
LONGEST_CELL = 32_000  # Excel spills a cell of over 32,767 characters into the next rows.


class _Lines(str):
    """This text keeps its line breaks and tabs in a CSV cell."""


def counted_games(store: Store, division: Division) -> Iterator[StoredGame]:
    """Yield every game that counts in a division, table by table."""
    format = stored_format(store, division)
    for table, rounds in counted_tables(store, format):
        spans = format.spans(table.bots)
        for record in store.records(table, rounds):
            yield StoredGame(division.terms, table, record, stage_in(spans, record.round))


def league_games(store: Store, manifest: Manifest) -> Iterator[StoredGame]:
    """Yield every game that counts in a league, division by division."""
    for division in manifest.divisions:
        yield from counted_games(store, division)


def exported_game(game: StoredGame) -> dict[str, Any]:
    """Return a game as `arena export` prints it, with `GAME_COLUMNS` as its keys."""
    terms, record = game.terms, game.record
    return {
        "id": game.id,
        "division": terms.division,
        "game": terms.game.name,
        "deal": game.deal,
        "bots": [bot.name for bot in game.seated],
        "scores": record.scores,
        "ending": record.ending,
        "fault": exported_fault(record.fault) if record.fault else None,
        "setup": record.setup,
        "moves": list(map(list, zip(record.movers, record.moves, strict=True))),
        "points": record.points,
        "faults": list(map(exported_fault, record.faults)),
        "stage": game.stage,
        "counts": record.counts or [{} for _ in record.seating],
    }


def exported_games(store: Store, manifest: Manifest) -> Iterator[dict[str, Any]]:
    """Yield every game that counts in a league, as `arena export` prints it."""
    return map(exported_game, league_games(store, manifest))


def league_moves(store: Store, manifest: Manifest) -> Iterator[tuple[object, ...]]:
    """Yield the `MOVE_COLUMNS` of each move that counts in a league, reading a game at a time."""
    games = league_games(store, manifest)
    return exported_moves(map(store.with_notes, games) if store.has_any("notes") else games)


def notated_games(store: Store, form: str) -> Iterator[str]:
    """Yield the games that a notation such as `pgn` is for, each in that notation."""
    game, write = EXPORT_NOTATIONS[form]
    divisions = [
        division for division in store.manifest().divisions if division.terms.game.reference == game
    ]
    if not divisions:
        raise ArenaError(f"{store.folder} has no division of {game}, which {form.upper()} is for")
    for division in divisions:
        yield from map(write, counted_games(store, division))


def write_export(file: TextIO, store: Store, form: str, *, by_move: bool = False) -> None:
    """Write what `arena export` prints, as it is read: the games, or with `by_move` their moves."""
    if form in EXPORT_NOTATIONS:
        if by_move:
            raise ArenaError(f"--moves makes a table, so use it with jsonl or csv, and not {form}")
        file.writelines(notated_games(store, form))
        return
    manifest, columns = store.manifest(), MOVE_COLUMNS if by_move else GAME_COLUMNS
    rows: Iterable[Iterable[object]]
    if not by_move:
        rows = (game.values() for game in exported_games(store, manifest))
    elif form == "jsonl":
        rows = league_moves(store, manifest)
    else:
        rows = (_with_note_cell(row, form) for row in league_moves(store, manifest))
    if form == "jsonl":
        file.writelines(f"{json.dumps(dict(zip(columns, row, strict=True)))}\n" for row in rows)
    else:
        write_rows(file, columns, rows, form)


def _with_note_cell(move: tuple[object, ...], form: str) -> tuple[object, ...]:
    """Return a move's row with its note, which comes last, made ready for `csv` or `excel`."""
    if not move[-1]:
        return move
    note = printable(str(move[-1]))
    return *move[:-1], _Lines(shorten(note, LONGEST_CELL) if form == "excel" else note)


def exported_fault(fault: Fault) -> dict[str, object]:
    return {"seat": fault.seat, "kind": fault.problem.kind, "detail": fault.problem.detail}


def _write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(csv_cell, columns))
    writer.writerows(map(csv_cell, row) for row in rows)


def csv_cell(value: object) -> object:
    """Return a value as a CSV cell: lists as JSON, and text that a spreadsheet leaves as text."""
    if isinstance(value, list | dict | bool):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    text = value if type(value) is _Lines else one_line(value)
    # A spreadsheet would run such text as a formula.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def write_rows(
    file: TextIO, columns: Sequence[str], rows: Iterable[Iterable[object]], form: str
) -> None:
    """Write rows as `csv`, as `excel` (CSV with a byte-order mark), or as a `json` list."""
    if form == "json":
        json.dump([dict(zip(columns, row, strict=True)) for row in rows], file, indent=1)
        file.write("\n")
        return
    if form == "excel":
        file.write("\N{BYTE ORDER MARK}")
    _write_csv(file, columns, rows)
