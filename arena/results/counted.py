"""Which stored games count."""

from typing import NamedTuple

from arena.formats import format_of
from arena.formats.base import Format
from arena.records.manifest import Division
from arena.results.leads import StoredLeads
from arena.store.reader import Store, StoredTable


class CountedTable(NamedTuple):
    """A stored table, with the rounds of it that count."""

    table: StoredTable
    rounds: range


def stored_format(store: Store, division: Division) -> Format:
    """Return a division's format, which knows the picks and the results that `store` holds."""
    return format_of(division, store.picks(division.context), StoredLeads(store, division))


def counted_tables(store: Store, format: Format) -> list[CountedTable]:
    """Return the stored tables that count, in an order that does not depend on when they played."""
    tables = store.tables(format.division.context)
    tables.sort(key=lambda table: [bot.name for bot in table.bots])
    return [
        CountedTable(table, range(rounds))
        for table in tables
        if (rounds := format.rounds_counted(table.bots))
    ]
