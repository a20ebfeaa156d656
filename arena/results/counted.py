"""Which stored games count."""

from typing import NamedTuple

from arena.formats import format_of
from arena.formats.base import Format
from arena.records.manifest import Division
from arena.results.leads import StoredLeads
from arena.store.reader import Store, StoredTable


class CountedTable(NamedTuple):
    table: StoredTable
    rounds: range


def stored_format(store: Store, division: Division) -> Format:
    return format_of(division, store.picks(division.context), StoredLeads(store, division))


def counted_tables(store: Store, format: Format) -> list[CountedTable]:
    """In an order that does not depend on when they were played."""
    tables = store.tables(format.division.context)
    tables.sort(key=lambda table: [bot.name for bot in table.bots])
    counted = [CountedTable(table, range(format.rounds_counted(table.bots))) for table in tables]
    return [one for one in counted if one.rounds]
