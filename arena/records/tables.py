"""These records say which bots meet, and in which games."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.records.bots import Bot
from arena.records.terms import Opening, Terms


class Table(NamedTuple):
    """A table is a group of bots that play rounds together, under one division's terms."""

    key: str  # The table's identity, which may be published.
    secret: bytes  # What the deals are drawn from, which may not be published.
    context: str  # The key that all tables of its division share.
    terms: Terms
    bots: tuple[Bot, ...]  # The bot in each place. One bot may fill several.
    book_secret: bytes = b""  # What the order of a book's lines is drawn from.

    def game_numbers(self, rounds: range) -> range:
        """Return the numbers of these rounds' games. Without repeats, each has only its first."""
        places = len(self.bots)
        return range(
            rounds.start * places, rounds.stop * places, 1 if self.terms.repeat else places
        )


class GameRange(NamedTuple):
    """A game range names some games of one table, by their numbers there."""

    table: Table
    numbers: Sequence[int]


Lines = Mapping[int, Opening]  # The book's opening for each round, by the round's number.
