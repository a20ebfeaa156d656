"""This module defines what the runner asks of anything that wants games played."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

from arena.config.book import Book
from arena.records.games import GameRecord
from arena.records.tables import GameRange, Lines, Table
from arena.runner.turns import Turns


class RoundSource(ABC):
    """A source decides which rounds are played. It is a league, a ladder, a test or a tuning."""

    is_over = False  # A source sets this to end the play early.
    lookahead = 10_000  # How many tables may be played in another order, to spare starting bots.
    follows_games = False  # True to hear of each game's start, and to take it as soon as it ends.
    # A source that shares out the play by time puts its games here, and `rounds` yields only None.
    turns: Turns | None = None

    def prepare(self) -> None:  # noqa: B027
        """Do what must come before the first game. `Runner.play` calls this first."""

    @abstractmethod
    def rounds(self) -> Iterator[tuple[Table, range] | GameRange | None]:
        """Yield the rounds to play, each with its table. The runner skips any stored games.

        A `GameRange` names single games, and so their seating. They are played even if stored.
        After a None, the runner asks for no more until all earlier games have been taken.
        """

    @abstractmethod
    def take(self, table: Table, records: list[GameRecord]) -> None:
        """Receive finished games. They come in any order."""

    def begin(self, table: Table) -> None:  # noqa: B027
        """Hear that this table's games, and perhaps more of its division's, are about to start."""

    def hear_start(self, table: Table, number: int) -> None:  # noqa: B027
        """Hear that a game starts now. Only a source that `follows_games` does."""

    def wants(self, table: Table) -> bool:
        """Return whether a table's remaining games should still be played."""
        return True

    def refresh(self, is_busy: Callable[[str], bool]) -> bool:
        """Return whether there is more to play, which cuts short the wait after a None.

        The runner calls this often. `is_busy` says whether the division of that name has games
        that were given out and have not yet been taken.
        """
        return False

    def book_of(self, table: Table) -> Book | None:
        """Return the opening book that a table plays from, if it has one."""
        return None

    def lines_for(self, games: GameRange) -> Lines | None:
        """Return the book lines that these games start from, so that no worker needs the book."""
        table = games.table
        if not (book := self.book_of(table)):
            return None
        rounds = {number // len(table.bots) for number in games.numbers}
        return {number: book.line_for(table.book_secret, number) for number in rounds}

    def save(self) -> None:  # noqa: B027
        """Store what depends on the games taken so far, which have just been committed."""
