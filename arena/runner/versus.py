"""A sequential test as a source of rounds. They finish in any order, and are weighed in order."""

from collections import Counter
from collections.abc import Iterator, Sequence

from arena.config.book import Book
from arena.errors import ArenaError
from arena.formats.base import round_blocks
from arena.formats.versus import Versus
from arena.observer import Observer
from arena.records.games import GameRecord, game_id
from arena.records.identity import Context
from arena.records.manifest import Division, Manifest
from arena.records.terms import Bot, Table, Terms
from arena.runner.copies import entrant_of
from arena.runner.division import as_stored
from arena.runner.duel import Duel
from arena.runner.runner import RoundSource
from arena.runner.timeouts import TimeoutStreaks
from arena.stats.sequential import Hypotheses, PointsTest
from arena.store.writer import Writer
from arena.version import VERSION

_FINGERPRINTS_KEPT = 100_000
_ROUNDS_IN_TURN = 20


class VersusRounds(RoundSource):
    """Creating one weighs the games that are stored."""

    def __init__(
        self,
        store: Writer,
        bots: Sequence[Bot],
        terms: Terms,
        seed: str | None,
        hypotheses: Hypotheses,
        max_games: int | None,
        observer: Observer,
        book: Book | None = None,
    ) -> None:
        self._book = book
        if (before := store.last_manifest()) and before.divisions[0].format != Versus.name:
            raise ArenaError(f"{store.folder} holds a league's results; choose another folder")
        (new, old), secret = bots, seed or store.secret_seed()
        self.terms = terms = as_stored(terms, secret, store)
        context, game = Context(secret, terms), terms.game
        entrants = (entrant_of(new), entrant_of(old))
        self._division = Division(
            terms, context.key, Versus.name, 0, 0, old.name, entrants, game.rank_by
        )
        self._manifest = Manifest(
            f"{new.name} versus {old.name}", VERSION, bool(seed), True, True, ()
        )
        seated = [[new], [old]] if game.places == 1 else [[new, *[old] * (game.places - 1)]]
        self._tables = list(map(context.table, seated))
        self._duel = Duel(game, new.name, hypotheses)
        self.test = self._duel.test
        self._store, self._observer = store, observer
        self._round_size = max(2, game.places)
        self._max_rounds = max_games and max_games // self._round_size
        self._early: dict[int, list[tuple[Table, GameRecord]]] = {}  # By round: not yet weighed.
        self._streaks = TimeoutStreaks({})
        self._fingerprints: set[object] = set()
        self.games = self.repeats = 0
        self.hanging: str | None = None
        self.faults: Counter[tuple[str, str]] = Counter()  # By bot and kind.
        self.first_faults: dict[tuple[str, str], tuple[str, str]] = {}  # Its id and its detail.
        for table in self._tables:
            for record in (
                store.records(stored, range(2**35)) if (stored := store.table(table.key)) else ()
            ):
                self.take(table, [record])

    def rounds(self) -> Iterator[tuple[Table, range] | None]:
        self.save()
        for rounds in round_blocks(self._max_rounds):
            size = len(rounds) if len(self._tables) == 1 else _ROUNDS_IN_TURN
            for start in range(0, len(rounds), size):
                yield from ((table, rounds[start : start + size]) for table in self._tables)

    def book_of(self, table: Table) -> Book | None:
        return self._book

    def take(self, table: Table, records: list[GameRecord]) -> None:
        for record in () if self.is_over else records:
            self._early.setdefault(record.round, []).append((table, record))
        test = self.test
        while not self.is_over and len(self._early.get(test.rounds, ())) == self._round_size:
            games = sorted(
                self._early.pop(test.rounds), key=lambda one: (one[1].number, one[0].key)
            )
            self._duel.weigh(games)
            for one, game in games:
                self._note(one, game)
                for bot in filter(self._streaks.is_out, self._streaks.count(one, [game])):
                    self.hanging = bot.name
            decided = test.verdict != "undecided"
            self.is_over = decided or test.rounds == self._max_rounds or bool(self.hanging)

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
        division = self._division._replace(rounds=self.test.rounds)
        self._store.save_manifest(self._manifest._replace(divisions=(division,)))
        remark = ""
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
