"""A sequential test as a source of rounds. They finish in any order, and are weighed in order."""

from collections import Counter
from collections.abc import Iterator, Sequence

from arena.errors import ArenaError
from arena.formats.base import round_blocks
from arena.formats.versus import Versus
from arena.observer import Observer
from arena.records.games import GameRecord, game_id
from arena.records.identity import Context
from arena.records.manifest import Division, Manifest
from arena.records.terms import Bot, Table, Terms
from arena.runner.copies import entrant_of
from arena.runner.runner import RoundSource
from arena.runner.timeouts import TimeoutStreaks
from arena.stats.sequential import BOUND, SequentialTest
from arena.store.writer import Writer
from arena.version import VERSION

_FINGERPRINTS_KEPT = 100_000


class VersusRounds(RoundSource):
    """Creating one weighs the games that are stored."""

    def __init__(
        self,
        store: Writer,
        bots: Sequence[Bot],
        terms: Terms,
        seed: str | None,
        test: SequentialTest,
        max_rounds: int | None,
        observer: Observer,
    ) -> None:
        if (before := store.last_manifest()) and before.divisions[0].format != Versus.name:
            raise ArenaError(f"{store.folder} holds a league's results; choose another folder")
        new, old = bots
        context = Context(seed or store.secret_seed(), terms)
        entrants = (entrant_of(new), entrant_of(old))
        self._division = Division(terms, context.key, Versus.name, 0, 0, old.name, entrants)
        self._manifest = Manifest(
            f"{new.name} versus {old.name}", VERSION, bool(seed), True, True, ()
        )
        self._table = context.table([new, *[old] * (test.seats - 1)])
        self._store, self._test, self._observer = store, test, observer
        self._max_rounds = max_rounds
        self._early: dict[int, list[GameRecord]] = {}  # By round: not yet weighed.
        self._streaks = TimeoutStreaks({})
        self._fingerprints: set[tuple[tuple[int, ...], int]] = set()
        self.games = self.repeats = 0
        self.hanging: str | None = None
        self.faults: Counter[tuple[str, str]] = Counter()  # By bot and kind.
        self.first_faults: dict[tuple[str, str], tuple[str, str]] = {}  # Its id and its detail.
        if stored := store.table(self._table.key):
            for record in store.records(stored, range(2**35)):
                self.take(self._table, [record])

    def rounds(self) -> Iterator[tuple[Table, range] | None]:
        self.save()
        yield from ((self._table, rounds) for rounds in round_blocks(self._max_rounds))

    def take(self, table: Table, records: list[GameRecord]) -> None:
        for record in () if self.is_over else records:
            self._early.setdefault(record.round, []).append(record)
        test = self._test
        while not self.is_over and len(self._early.get(test.rounds, ())) == test.seats:
            games = sorted(self._early.pop(test.rounds), key=lambda game: game.number)
            test.add(sum(game.scores[game.seating.index(0)] for game in games))
            for game in games:
                self._note(game)
            for bot in filter(self._streaks.is_out, self._streaks.count(table, games)):
                self.hanging = bot.name
            decided = test.verdict != "undecided"
            self.is_over = decided or test.rounds == self._max_rounds or bool(self.hanging)

    def _note(self, game: GameRecord) -> None:
        self.games += 1
        if game.fault:
            key = (self._table.bots[game.seating[game.fault.seat]].name, game.fault.problem.kind)
            self.faults[key] += 1
            id = game_id(self._table.key, game.number, self._test.seats)
            self.first_faults.setdefault(key, (id, game.fault.problem.detail))
        elif (course := (game.seating, game.fingerprint)) in self._fingerprints:
            self.repeats += 1
        elif len(self._fingerprints) < _FINGERPRINTS_KEPT:
            self._fingerprints.add(course)

    def save(self) -> None:
        """Store that exactly the rounds weighed so far count, and show how the test stands."""
        division = self._division._replace(rounds=self._test.rounds)
        self._store.save_manifest(self._manifest._replace(divisions=(division,)))
        remark = ""
        if self._test.rounds:
            (elo, margin), llr = self._test.estimate(), self._test.llr
            remark = (
                f"{elo:+.0f} ±{margin:.0f} Elo,"
                f" {min(1, abs(llr) / BOUND):.0%} towards {'accepting' if llr > 0 else 'rejecting'}"
            )
        if self.faults:
            remark += f", FAULTS: {self.faults.total():,}"
        self._observer.progress("versus", self.games, None, remark)
