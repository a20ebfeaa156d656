"""What the runner asks of whatever wants games played."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

from arena.config.book import Book
from arena.records.games import GameRecord
from arena.records.terms import GameRange, Lines, Table


class RoundSource(ABC):
    """Whatever wants games played: a league, a sequential test, a tuning or a ladder."""

    is_over = False  # True ends the play early.
    lookahead = 10_000  # How many tables may be played in another order, to spare starting bots.

    @abstractmethod
    def rounds(self) -> Iterator[tuple[Table, range] | None]:
        """Those to play, unless they are stored. None waits until all before it are."""

    @abstractmethod
    def take(self, table: Table, records: list[GameRecord]) -> None:
        """Hear of finished games. They come in any order."""

    def begin(self, table: Table) -> None:  # noqa: B027
        """Its games, and those that follow in its division, are about to be played."""

    def wants(self, table: Table) -> bool:
        """False drops a table's remaining games."""
        return True

    def refresh(self, is_busy: Callable[[str], bool]) -> bool:
        """Called often, with whether a division has games given out that are not yet taken. True
        ends a wait of `rounds` at once, since there is more to play."""
        return False

    def book_of(self, table: Table) -> Book | None:
        return None

    def lines_for(self, games: GameRange) -> Lines | None:
        """A book stays with the runner, which sends only the lines that are played."""
        if not (book := self.book_of(table := games.table)):
            return None
        rounds = {number // len(table.bots) for number in games.numbers}
        return {number: book.line_for(table.secret, number) for number in rounds}

    def save(self) -> None:  # noqa: B027
        """Store what depends on the games taken so far, which have just been committed."""
