"""A test of NEW against OLD as a source of rounds."""

from collections import Counter
from collections.abc import Iterator, Sequence

from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.config.book import Book
from arena.formats.base import round_blocks
from arena.formats.versus import Versus
from arena.records.games import GameRecord, game_id
from arena.records.identity import Context
from arena.records.manifest import Division, Manifest
from arena.records.terms import Bot, Table, Terms
from arena.runner.copies import entrant_of
from arena.runner.division import as_stored
from arena.runner.duel import Duel, Measure, games_in_a_round
from arena.runner.source import RoundSource
from arena.runner.timeouts import TimeoutStreaks
from arena.stats.sequential import Hypotheses, PointsTest, SequentialTest
from arena.store.writer import Writer
from arena.version import VERSION

_FINGERPRINTS_KEPT = 100_000
_ROUNDS_IN_TURN = 20


def pair_manifest(title: str, context: Context, bots: Sequence[Bot], is_seeded: bool) -> Manifest:
    """That of a test of which no round counts yet."""
    terms, entrants = context.terms, tuple(map(entrant_of, bots))
    division = Division(
        terms, context.key, Versus.name, 0, 0, bots[1].name, entrants, terms.game.rank_by
    )
    return Manifest(title, VERSION, is_seeded, True, True, (division,))


def context_in(
    store: Writer, terms: Terms, seed: str | None, *, is_tuning: bool = False
) -> Context:
    """Raises ArenaError if the store holds another kind of results."""
    if before := store.last_manifest():
        is_league = before.divisions[0].format != Versus.name
        if is_league or bool(before.tuning) != is_tuning:
            kind = "a league" if is_league else "a tuning" if before.tuning else "a versus test"
            raise ArenaError(f"{store.folder} holds {kind}'s results; choose another folder")
    secret = seed or store.secret_seed()
    return Context(secret, as_stored(terms, secret, store))


class VersusRounds(RoundSource):
    """Creating one weighs the games that are stored. Without `hypotheses`, all are played."""

    def __init__(
        self,
        store: Writer,
        bots: Sequence[Bot],
        context: Context,
        manifest: Manifest,
        hypotheses: Hypotheses | None,
        max_games: int | None,
        observer: Observer,
        book: Book | None = None,
    ) -> None:
        self.bots, self.terms, self._manifest = bots, context.terms, manifest
        self._store, self._observer, self._book = store, observer, book
        self._duel, self._measure = Duel(context, bots[0], bots[1]), Measure(self.terms.game)
        self._is_sequential, hypotheses = bool(hypotheses), hypotheses or Hypotheses()
        self.test: PointsTest | SequentialTest = (
            PointsTest(hypotheses)
            if self._measure.by_points
            else SequentialTest(self._measure.seats, hypotheses)
        )
        self._max_games = max_games
        self._max_rounds = max_games and max_games // games_in_a_round(self.terms.game)
        self._streaks = TimeoutStreaks({})
        self._fingerprints: set[object] = set()
        self.games = self.repeats = 0
        self.is_mirrored = True  # Whether, on each deal, both have played the same moves.
        self.hanging: str | None = None
        self.faults: Counter[tuple[str, str]] = Counter()  # By bot and kind.
        self.first_faults: dict[tuple[str, str], tuple[str, str]] = {}  # Its id and its detail.
        for table, record in self._duel.stored(store, range(2**35)):
            self.take(table, [record])

    def rounds(self) -> Iterator[tuple[Table, range] | None]:
        self.save()
        tables = self._duel.tables
        for rounds in round_blocks(self._max_rounds):
            size = len(rounds) if len(tables) == 1 else _ROUNDS_IN_TURN
            for start in range(0, len(rounds), size):
                yield from ((table, rounds[start : start + size]) for table in tables)

    def book_of(self, table: Table) -> Book | None:
        return self._book

    def take(self, table: Table, records: list[GameRecord]) -> None:
        test = self.test
        for games in () if self.is_over else self._duel.take(table, records):
            clear_win = (test.deviation if isinstance(test, PointsTest) else 0) or 1
            test.add(self._measure.of(games, self.bots[0].name, clear_win))
            self.is_mirrored = self.is_mirrored and len({one.fingerprint for _, one in games}) == 1
            for one, game in games:
                self._note(one, game)
                for bot in filter(self._streaks.is_out, self._streaks.count(one, [game])):
                    self.hanging = bot.name
            decided = self._is_sequential and test.verdict != "undecided"
            self.is_over = decided or test.rounds == self._max_rounds or bool(self.hanging)
            if self.is_over:
                break

    def _note(self, table: Table, game: GameRecord) -> None:
        self.games += 1
        for key, fault in {
            (table.bots[game.seating[one.seat]].name, one.problem.kind): one for one in game.faults
        }.items():
            self.faults[key] += 1
            id = game_id(table.key, game.number, len(table.bots))
            self.first_faults.setdefault(key, (id, fault.problem.detail))
        if (course := (table.key, game.seating, game.fingerprint)) in self._fingerprints:
            self.repeats += 1
        elif not game.faults and len(self._fingerprints) < _FINGERPRINTS_KEPT:
            self._fingerprints.add(course)

    def save(self) -> None:
        """Store that exactly the rounds weighed so far count, and show how the test stands."""
        division = self._manifest.divisions[0]._replace(rounds=self.test.rounds)
        self._store.save_manifest(self._manifest._replace(divisions=(division,)))
        remark = ""
        if not self._is_sequential:
            self._observer.progress("final test", self.games, self._max_games)
            return
        if self.test.rounds:
            (elo, margin), llr = self.test.estimate(), self.test.llr
            lead = f"{elo:+.0f} ±{margin:.0f} Elo"
            if isinstance(self.test, PointsTest):
                lead = "{:+.3g} ±{:.2g} points".format(*self.test.lead())
            verdict = "accepting" if llr > 0 else "rejecting"
            remark = f"{lead}, {min(1, self.test.progress):.0%} towards {verdict}"
        if self.faults:
            remark += f", FAULTS: {self.faults.total():,}"
        self._observer.progress("versus", self.games, None, remark)
