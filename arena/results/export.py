"""Games and standings in their public formats."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

from arena.records.manifest import Manifest
from arena.records.played import Remarks, deal_id, game_id
from arena.results.counted import counted_tables
from arena.store.reader import Store
from arena.text import one_line

GAME_COLUMNS = (
    *("id", "division", "game", "deal", "bots"),
    *("scores", "ending", "fault", "setup", "moves"),
)


def exported_games(store: Store, manifest: Manifest) -> Iterator[dict[str, Any]]:
    for division in manifest.divisions:
        for counted in counted_tables(store, division):
            table = counted.table
            for record in store.records(table.id, counted.slots):
                fault = None
                if record.fault_kind and (problem := Remarks.decode(record.remarks).problem):
                    fault = {
                        "seat": record.fault_seat,
                        "kind": problem.kind,
                        "detail": problem.detail,
                    }
                values = (
                    game_id(table.key, record.slot, division.players),
                    division.name,
                    division.terms.game.name,
                    deal_id(table.key, record.slot // division.players),
                    [table.members[member].name for member in record.members],
                    record.shares,
                    record.ending,
                    fault,
                    record.setup,
                    list(map(list, zip(record.movers, record.moves.split(), strict=True))),
                )
                yield dict(zip(GAME_COLUMNS, values, strict=True))


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(map(_cell, row) for row in rows)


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
    """Write rows as `csv`, or as a `json` list of objects."""
    if form == "csv":
        write_csv(file, columns, rows)
    else:
        json.dump([dict(zip(columns, row, strict=True)) for row in rows], file, indent=1)
        file.write("\n")
