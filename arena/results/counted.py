"""Which stored games count."""

from typing import NamedTuple

from arena.records.manifest import Division
from arena.schedule.formats import rounds_called_for
from arena.store.reader import Store, StoredTable


class CountedTable(NamedTuple):
    table: StoredTable
    rounds: int

    @property
    def slots(self) -> range:
        return range(self.rounds * len(self.table.members))


def counted_tables(store: Store, division: Division) -> list[CountedTable]:
    """In an order that does not depend on when they were played."""
    tables = store.tables(division.context)
    members = {table.id: table.members for table in tables}
    called = rounds_called_for(division, members, store.picks(division.context))
    tables.sort(key=lambda table: [member.name for member in table.members])
    return [CountedTable(table, called[table.id]) for table in tables if table.id in called]


def count_games(store: Store, division: Division) -> int:
    return sum(store.count(one.table.id, one.slots) for one in counted_tables(store, division))
