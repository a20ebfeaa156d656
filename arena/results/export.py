"""Games and standings in their public formats."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

from arena.common.errors import ArenaError
from arena.common.text import one_line
from arena.formats.base import stage_in
from arena.records.games import Fault
from arena.records.manifest import Division, Manifest
from arena.results.counted import counted_tables, stored_format
from arena.results.notations import NOTATIONS
from arena.store.reader import Store, StoredGame

GAME_COLUMNS = (
    *("id", "division", "game", "deal", "bots"),
    *("scores", "ending", "fault", "setup", "moves", "points", "faults", "stage"),
)


def counted_games(store: Store, division: Division) -> Iterator[StoredGame]:
    format = stored_format(store, division)
    for table, rounds in counted_tables(store, format):
        spans = format.spans(table.bots)
        for record in store.records(table, rounds):
            yield StoredGame(division.terms, table, record, stage_in(spans, record.round))


def exported_game(game: StoredGame) -> dict[str, Any]:
    terms, record = game.terms, game.record
    values = (
        *(game.id, terms.division, terms.game.name),
        *(game.deal, [bot.name for bot in game.seated]),
        *(record.scores, record.ending, record.fault and exported_fault(record.fault)),
        *(record.setup, list(map(list, zip(record.movers, record.moves, strict=True)))),
        *(record.points, list(map(exported_fault, record.faults)), game.stage),
    )
    return dict(zip(GAME_COLUMNS, values, strict=True))


def exported_games(store: Store, manifest: Manifest) -> Iterator[dict[str, Any]]:
    for division in manifest.divisions:
        yield from map(exported_game, counted_games(store, division))


def notated_games(store: Store, form: str) -> Iterator[str]:
    game, write = NOTATIONS[form]
    divisions = [one for one in store.manifest().divisions if one.terms.game.reference == game]
    if not divisions:
        raise ArenaError(f"{store.folder} has no division of {game}, which {form.upper()} is for")
    for division in divisions:
        yield from map(write, counted_games(store, division))


def exported_fault(fault: Fault) -> dict[str, object]:
    return {"seat": fault.seat, "kind": fault.problem.kind, "detail": fault.problem.detail}


def _write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows(map(_cell, row) for row in rows)


def csv_line(values: Iterable[object]) -> str:
    csv.writer(line := io.StringIO(), lineterminator="\n").writerow(map(_cell, values))
    return line.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, list | dict | bool):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    text = one_line(value)
    # A spreadsheet would run such text as a formula.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def write_rows(
    file: TextIO, columns: Sequence[str], rows: Iterable[Iterable[object]], form: str
) -> None:
    """Write rows as `csv`, as `excel`, or as a `json` list of objects."""
    if form != "json":
        file.write("\N{BYTE ORDER MARK}" * (form == "excel"))
        _write_csv(file, columns, rows)
    else:
        json.dump([dict(zip(columns, row, strict=True)) for row in rows], file, indent=1)
        file.write("\n")
