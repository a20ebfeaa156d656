"""Stored results with every name and text as the public may see it."""

from collections.abc import Collection, Iterator, Sequence

from arena.records.bots import BotId
from arena.records.games import GameRecord
from arena.records.history import History
from arena.records.manifest import Manifest, Pick
from arena.results.visibility import Visibility
from arena.store.ladder_names import read_new_names
from arena.store.reader import Store, StoredGame, StoredTable


class PublicStore(Store):
    """A view of an open store that passes all that it reads through a `Visibility`.

    It shares that store's connection, so it needs no closing of its own.
    """

    def __init__(self, store: Store, *, private: bool = False) -> None:
        vars(self).update(vars(store))
        self._store, self.real_manifest = store, store.manifest()
        self.visibility = Visibility(
            self.real_manifest, private=private, new_names=read_new_names(store.folder)
        )
        self._real_tables: dict[int, StoredTable] = {}  # The tables given out so far, by id.

    def last_manifest(self) -> Manifest:
        divisions = tuple(map(self.visibility.division, self.real_manifest.divisions))
        return self.real_manifest._replace(divisions=divisions, people=(), mark="", roster=None)

    def history(self) -> History:
        """Return only the keeps, and of bots only those of the league's present ones."""
        divisions = self.real_manifest.divisions
        present = {entrant.id.name for division in divisions for entrant in division.entrants}
        keeps = []
        for keep in self._store.history().keeps:
            if keep.kind == "game":
                keeps.append(keep)
            elif keep.name in present or self.real_manifest.tuning:
                keeps.append(keep._replace(name=self.visibility.name(keep.name)))
        return History(keeps=tuple(keeps))

    def _with_public_names(self, table: StoredTable) -> StoredTable:
        self._real_tables[table.id] = table
        return table._replace(bots=self.visibility.bots(table.bots))

    def _playing(self, context: str) -> set[BotId]:
        """Return the bots that play in a context now.

        Only their tables are given out. A bot that has left may have had a name that is now
        another's label, and its games would then seem to be that bot's.
        """
        return {
            bot
            for division in self.real_manifest.divisions
            if division.context == context
            for bot in division.playing
        }

    def tables(self, context: str) -> list[StoredTable]:
        playing, tables = self._playing(context), self._store.tables(context)
        return [
            self._with_public_names(table) for table in tables if playing.issuperset(table.bots)
        ]

    def table(self, key: str) -> StoredTable | None:
        table = self._store.table(key)
        return self._with_public_names(table) if table else None

    def picks(self, context: str) -> list[Pick]:
        playing, picks = self._playing(context), self._store.picks(context)
        return [
            pick._replace(bots=self.visibility.bots(pick.bots))
            for pick in picks
            if playing.issuperset(pick.bots)
        ]

    def records(self, table: StoredTable, rounds: range) -> Iterator[GameRecord]:
        real_table = self._real_tables[table.id]
        return (
            self.visibility.record(record, real_table.bots)
            for record in self._store.records(real_table, rounds)
        )

    def counter_totals(self, ranges: Sequence[range]) -> Iterator[tuple[int, int, str, float]]:
        for table, place, name, total in self._store.counter_totals(ranges):
            if self.visibility.shows_counter(self._real_tables[table].bots[place].name, name):
                yield table, place, name, total

    def with_notes(self, game: StoredGame) -> StoredGame:
        bots = self._real_tables[game.table.id].bots
        if not any(self.visibility.shows_output(bot.name, own=()) for bot in bots):
            return game
        notes = self.visibility.notes(self._store.with_notes(game).record, bots)
        return game._replace(record=game.record._replace(notes=notes))

    def with_attachments(self, game: StoredGame, *, and_notes: bool = True) -> StoredGame:
        real_game = game._replace(table=self._real_tables[game.table.id])
        real_game = self._store.with_attachments(real_game, and_notes=False)
        game = self.with_notes(game) if and_notes else game
        return game._replace(attached=self.visibility.attached(real_game))

    def as_owner_sees(self, game: StoredGame, own: Collection[str]) -> StoredGame:
        """Return a public game again, with the names and output of the `own` bots restored."""
        table = self._real_tables[game.table.id]
        records = {record.number: record for record in self._store.round(table, game.record.round)}
        real_game = StoredGame(game.terms, table, records[game.record.number])
        return self.visibility.game(self._store.with_attachments(real_game), own)
