"""Stored results with every name and text as the public may see it."""

from collections.abc import Collection, Iterator

from arena.records.games import GameRecord
from arena.records.manifest import Manifest, Pick
from arena.records.terms import BotId
from arena.results.visibility import Visibility
from arena.store.reader import Store, StoredGame, StoredTable


class PublicStore(Store):
    def __init__(self, store: Store, *, private: bool = False) -> None:
        vars(self).update(vars(store))
        self._store, self.real_manifest = store, store.manifest()
        self.visibility = Visibility(self.real_manifest, private=private)
        self._originals: dict[int, StoredTable] = {}

    def last_manifest(self) -> Manifest:
        divisions = tuple(map(self.visibility.division, self.real_manifest.divisions))
        return self.real_manifest._replace(divisions=divisions, people=())

    def _shown(self, table: StoredTable) -> StoredTable:
        self._originals[table.id] = table
        return table._replace(bots=self.visibility.bots(table.bots))

    def _playing(self, context: str) -> set[BotId]:
        """No others can count, and one of those may have been named what is now a label."""
        return {
            bot
            for one in self.real_manifest.divisions
            if one.context == context
            for bot in one.playing
        }

    def tables(self, context: str) -> list[StoredTable]:
        playing = self._playing(context)
        return [
            self._shown(one) for one in self._store.tables(context) if playing.issuperset(one.bots)
        ]

    def table(self, key: str) -> StoredTable | None:
        return self._shown(table) if (table := self._store.table(key)) else None

    def picks(self, context: str) -> list[Pick]:
        playing, picks = self._playing(context), self._store.picks(context)
        return [
            Pick(self.visibility.bots(bots), rounds)
            for bots, rounds in picks
            if playing.issuperset(bots)
        ]

    def records(self, table: StoredTable, rounds: range) -> Iterator[GameRecord]:
        original = self._originals[table.id]
        return (
            self.visibility.record(one, original.bots)
            for one in self._store.records(original, rounds)
        )

    def as_owner_sees(self, game: StoredGame, own: Collection[str]) -> StoredGame:
        table = self._originals[game.table.id]
        records = {record.number: record for record in self._store.round(table, game.record.round)}
        return self.visibility.game(StoredGame(game.terms, table, records[game.record.number]), own)
