"""A duel is one bot against one other, as `arena versus` and `arena tune` play them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.config.book import Book
from arena.formats.versus import Versus
from arena.measures import MEASURES, Measure
from arena.measures.base import DuelGame, DuelScorer
from arena.records.bots import Bot
from arena.records.games import GameRecord
from arena.records.identity import Context
from arena.records.manifest import Division, Manifest
from arena.records.tables import Table
from arena.records.terms import GameSpec, Terms
from arena.results.finality import describe_frozen
from arena.runner.copies import entrant_of
from arena.runner.division import as_stored
from arena.runner.versions import Versions
from arena.store.reader import Store
from arena.store.writer import Writer
from arena.version import VERSION


class PlayedGame(NamedTuple):
    """A finished game, with the table that it was played at."""

    table: Table
    record: GameRecord

    def bot_in(self, seat: int) -> Bot:
        return self.table.bots[self.record.seating[seat]]


def games_in_a_round(game: GameSpec) -> int:
    """Return how many games a duel plays on one deal. With one side, each bot has one."""
    return max(2, game.places)


class DuelSetup(NamedTuple):
    """All that the duels of one command share."""

    store: Writer
    context: Context
    book: Book | None
    is_seeded: bool  # Whether the user gave the seed.
    observer: Observer

    @property
    def game(self) -> GameSpec:
        return self.context.terms.game

    @property
    def measure(self) -> Measure:
        return MEASURES[self.game.rank_by]

    def manifest(self, title: str, new: Bot, old: Bot) -> Manifest:
        """Return the manifest to store before any round of a duel has been played."""
        division = Division(
            terms=self.context.terms,
            context=self.context.key,
            format=Versus.name,
            rounds=0,
            games=0,
            anchor=old.name,
            entrants=(entrant_of(new), entrant_of(old)),
            rank_by=self.measure.name,
        )
        return Manifest(
            name=title,
            arena_version=VERSION,
            seeded=self.is_seeded,
            publish_logs=True,
            pin=True,
            divisions=(division,),
        )


def open_duel(
    store: Writer,
    terms: Terms,
    versions: Versions,
    observer: Observer,
    *,
    seed: str | None,
    book: Book | None,
    is_tuning: bool = False,
) -> DuelSetup:
    """Return the setup for duels whose games go into `store`.

    Raises ArenaError if the store holds another kind of results, or frozen ones.
    """
    if before := store.last_manifest():
        advice = "choose another folder"
        if before.divisions[0].format != Versus.name:
            raise ArenaError(f"{store.folder} holds a league's results; {advice}")
        if bool(before.tuning) != is_tuning:
            kind = "a tuning" if before.tuning else "a versus test"
            raise ArenaError(f"{store.folder} holds {kind}'s results; {advice}")
    if store.finality().is_frozen:
        raise ArenaError(f"nothing can be played, since {describe_frozen(store.folder)}")
    secret = seed or store.secret_seed()
    context = Context(secret, as_stored(versions.counted_terms(terms), secret, store))
    return DuelSetup(store, context, book, is_seeded=bool(seed), observer=observer)


class Duel:
    """The tables of NEW against OLD. Games finish in any order, and it puts them into rounds."""

    def __init__(self, context: Context, new: Bot, old: Bot, first_round: int = 0) -> None:
        game = context.terms.game
        if game.has_one_side:
            self.tables = [context.table([new]), context.table([old])]
        else:
            self.tables = [context.table([new, *[old] * (game.places - 1)])]
        self.new, self.old = new, old
        self._game = game
        self._next_round = first_round
        self._waiting: dict[int, list[PlayedGame]] = {}  # The games of later rounds, by round.

    def stored(self, store: Store, rounds: range) -> Iterator[PlayedGame]:
        """Yield the games of `rounds` that are already stored."""
        for table in self.tables:
            if stored := store.table(table.key):
                yield from (PlayedGame(table, record) for record in store.records(stored, rounds))

    def take(self, table: Table, records: Sequence[GameRecord]) -> Iterator[list[PlayedGame]]:
        """Take in finished games, and yield the whole rounds that are now next in order."""
        for record in records:
            self._waiting.setdefault(record.round, []).append(PlayedGame(table, record))
        while len(self._waiting.get(self._next_round, ())) == games_in_a_round(self._game):
            games = self._waiting.pop(self._next_round)
            self._next_round += 1
            yield sorted(games, key=lambda game: (game.record.number, game.table.key))

    def shares_of_new(self, games: Sequence[PlayedGame]) -> list[float]:
        """Return NEW's share of each game of a round."""
        sides, new = self._game.sides, self.new.name
        return [
            sum(game.record.scores[seat] for seat in side)
            for game in games
            for side in sides
            if game.bot_in(side[0]).name == new
        ]

    def score(self, games: Sequence[PlayedGame], scorer: DuelScorer, clear_win: float) -> float:
        """Return NEW's result in one round."""
        sides, new = self._game.sides, self.new.name
        scored = [
            DuelGame(game.record, [game.bot_in(side[0]).name == new for side in sides])
            for game in games
        ]
        return scorer.score_round(scored, clear_win)
