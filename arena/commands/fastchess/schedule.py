"""This module numbers a match's games, and gives out colours and openings, as fastchess does."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

_BITS = 2**64 - 1


class Pairing(NamedTuple):
    """A pairing is one game of the schedule. Engines are known by their order on the line."""

    id: int  # The game's number as it is printed, from 1.
    encounter: int  # The games of two engines on one opening share this number, from 0.
    pair: tuple[int, int]
    is_swapped: bool  # True if the second of the pair is White.

    @property
    def white(self) -> int:
        return self.pair[self.is_swapped]

    @property
    def black(self) -> int:
        return self.pair[not self.is_swapped]


class Schedule:
    """In each round, each pair of engines plays `games` games on an opening of its own."""

    def __init__(
        self, engines: int, seeds: int | None, rounds: int, games: int, noswap: bool, reverse: bool
    ) -> None:
        """Make a round-robin or, with `seeds`, a gauntlet of that many first engines."""
        pairs = combinations(range(engines), 2)
        self.pairs = [pair for pair in pairs if seeds is None or pair[0] < seeds]
        self.rounds, self.games = rounds, games
        self.total = len(self.pairs) * rounds * games
        self._noswap, self._reverse = noswap, reverse

    @property
    def shape(self) -> list[int]:
        """Return all that decides which engine has which colour in a game of a given number."""
        return [len(self.pairs), self.games, self._noswap, self._reverse]

    def pairing(self, id: int) -> Pairing:
        """Return the game that has this number."""
        encounter = (id - 1) // self.games
        is_swapped = (id % 2 == 0 and not self._noswap) != self._reverse
        return Pairing(id, encounter, self.pairs[encounter % len(self.pairs)], is_swapped)

    def nth_game(self, pair_number: int, earlier_games: int) -> Pairing:
        """Return the game that a pair plays after so many others."""
        round_number, game = divmod(earlier_games, self.games)
        return self.pairing((round_number * len(self.pairs) + pair_number) * self.games + game + 1)

    def games_before(self, pairing: Pairing) -> int:
        """Return how many games a pair plays before this one."""
        return pairing.encounter // len(self.pairs) * self.games + (pairing.id - 1) % self.games

    @property
    def alternates(self) -> bool:
        """Tell whether each pair changes colours after every game. If not, it never does."""
        return not self._noswap and (self.games == 2 or len(self.pairs) % 2 == 1)


class BookOrder:
    """This says which line of a book each encounter gets. With a `seed`, the book is shuffled.

    The shuffle is fastchess's own, since OpenBench gives its machines different parts of one order.
    """

    def __init__(self, lines: int, start: int, rounds: int, seed: int | None) -> None:
        self._lines, self._start, self._used = lines, start - 1, min(lines, rounds)
        self._draws = None if seed is None else _mersenne_twister(seed)
        self._settled = 0  # The shuffle has gone this far. It goes no further than is needed.
        self._moved: dict[int, int] = {}

    def line_of(self, encounter: int) -> int:
        """Return the position in the book's file, from 0, of an encounter's opening."""
        position = (self._start + encounter % self._used) % self._lines
        moved = self._moved
        while self._draws and self._settled <= position:
            here = self._settled
            there = here + next(self._draws) % (self._lines - here)
            moved[here], moved[there] = moved.get(there, there), moved.get(here, here)
            self._settled += 1
        return moved.get(position, position)


def _mersenne_twister(seed: int) -> Iterator[int]:
    """Yield the numbers of C++'s `mt19937_64`. Python and numpy have only the 32-bit generator."""
    state = [seed]
    for index in range(1, 312):
        state.append((6364136223846793005 * (state[-1] ^ state[-1] >> 62) + index) & _BITS)
    while True:
        for index in range(312):
            mixed = state[index] & 0xFFFFFFFF80000000 | state[index - 311] & 0x7FFFFFFF
            word = state[index - 156] ^ mixed >> 1 ^ (mixed & 1) * 0xB5026F5AA96619E9
            state[index] = word
            word ^= word >> 29 & 0x5555555555555555
            word ^= word << 17 & 0x71D67FFFEDA60000
            word ^= word << 37 & 0xFFF7EEE000000000
            yield word ^ word >> 43
