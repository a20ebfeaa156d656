"""This module gives the runner a match's games, in fastchess's order and with its openings."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from operator import attrgetter

from arena.commands.fastchess.printer import Printer
from arena.commands.fastchess.schedule import BookOrder, Pairing
from arena.config.book import Book
from arena.records.bots import Bot
from arena.records.games import GameRecord
from arena.records.identity import Context
from arena.records.tables import GameRange, Lines, Table
from arena.runner.source import RoundSource
from arena.store.reader import StoredGame, StoredTable

_GAMES_AT_ONCE = 500


class MatchRounds(RoundSource):
    """Each pair of engines has a table, whose first place is White in the pair's first game."""

    lookahead = 1
    follows_games = True

    def __init__(
        self,
        context: Context,
        bots: Sequence[Bot],
        book: tuple[Book, BookOrder] | None,
        printer: Printer,
    ) -> None:
        self._printer = printer
        self._schedule = schedule = printer.schedule
        firsts = [schedule.nth_game(number, 0) for number in range(len(schedule.pairs))]
        self._tables = {
            first.pair: context.table([bots[first.white], bots[first.black]]) for first in firsts
        }
        self._pair_numbers = {table.key: n for n, table in enumerate(self._tables.values())}
        # Only two games on one opening, with colours changed, fill a round of arena's together.
        self._stride = 1 if schedule.games == 2 and schedule.alternates else 2
        self._book = book

    @property
    def rounds_played(self) -> int:
        """Return how many of arena's rounds it takes to cover every finished game."""
        last = self._schedule.pairing(max(1, len(self._printer.board.results)))
        games = (last.encounter // len(self._tables) + 1) * self._schedule.games
        return games * self._stride // 2

    def rounds(self) -> Iterator[GameRange]:
        schedule, board = self._schedule, self._printer.board
        unplayed = (id for id in range(1, schedule.total + 1) if not board.is_played(id))
        for pair, games in groupby(map(schedule.pairing, unplayed), attrgetter("pair")):
            numbers = (schedule.games_before(game) * self._stride for game in games)
            while some := list(islice(numbers, _GAMES_AT_ONCE)):
                yield GameRange(self._tables[pair], some)

    def _pairing(self, table: Table, number: int) -> Pairing:
        return self._schedule.nth_game(self._pair_numbers[table.key], number // self._stride)

    def lines_for(self, games: GameRange) -> Lines | None:
        if not self._book:
            return None
        book, order = self._book
        table, numbers = games
        encounters = {number // 2: self._pairing(table, number).encounter for number in numbers}
        return {
            round_number: book.line_for(table.book_secret, order.line_of(encounter))
            for round_number, encounter in encounters.items()
        }

    def _has_stopped(self) -> bool:
        """Tell whether the printer has stopped the match, and pass that on to the runner."""
        self.is_over = self._printer.is_decided or self._printer.is_cut_short
        return self.is_over

    def prepare(self) -> None:
        self._has_stopped()

    def hear_start(self, table: Table, number: int) -> None:
        if not self._has_stopped():
            self._printer.started(self._pairing(table, number))

    def take(self, table: Table, records: list[GameRecord]) -> None:
        stored = StoredTable(0, table.key, tuple(bot.id for bot in table.bots), table.context)
        for record in records:
            if not self.is_over:  # As in fastchess, a game that ends after the match is dropped.
                game = StoredGame(table.terms, stored, record)
                self._printer.finished(self._pairing(table, record.number), game)
                self._has_stopped()
