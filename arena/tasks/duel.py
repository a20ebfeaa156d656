"""The games of a sequential test. They finish in any order, and are weighed in the schedule's."""

from collections import Counter
from collections.abc import Iterator
from time import monotonic

from arena.records.manifest import Manifest, Member
from arena.records.played import GameRecord, Remarks, game_id
from arena.records.terms import Stint, Table
from arena.schedule.formats import round_blocks
from arena.stats.sequential import BOUND, SequentialTest
from arena.store.writer import Writer
from arena.tasks.observer import Observer
from arena.tasks.strikes import Strikes

_SHOW_EVERY = 0.5
_FINGERPRINTS_KEPT = 100_000


class Duel:
    """The campaign of `arena versus`. NEW is the table's first bot."""

    def __init__(
        self,
        store: Writer,
        manifest: Manifest,
        table: Table,
        test: SequentialTest,
        max_rounds: int | None,
        observer: Observer,
    ) -> None:
        self._store = store
        self._manifest = manifest
        self._context = manifest.divisions[0].context
        self._table = table
        self._members = list(map(Member.of, table.bots))
        self._test = test
        self._max_rounds = max_rounds
        self._observer = observer
        self._early: dict[int, GameRecord] = {}  # Finished before their turn to be weighed.
        self._strikes = Strikes({})
        self._shown = 0.0
        self._fingerprints: set[tuple[str, int]] = set()
        self.repeats = 0
        self.hanging: str | None = None
        self.faults: Counter[tuple[str, str]] = Counter()  # By bot and kind.
        self.first_faults: dict[tuple[str, str], tuple[str, str]] = {}  # Its id and its detail.

    @property
    def games(self) -> int:
        return self._test.rounds * self._test.seats

    @property
    def is_over(self) -> bool:
        decided = self._test.verdict != "undecided"
        return decided or self._test.rounds == self._max_rounds or bool(self.hanging)

    def resume(self) -> None:
        for stored in self._store.tables(self._context):
            if stored.key == self._table.key:
                for record in self._store.records(stored.id, range(2**35)):
                    self._weigh([record])

    def stints(self) -> Iterator[Stint | None]:
        for rounds in round_blocks(self._max_rounds):
            stint = self._store.missing(self._table, rounds)
            if stint.slots:
                yield stint

    def wants(self, table: Table) -> bool:
        return True

    def take(self, table: Table, records: list[GameRecord]) -> None:
        self._store.add(self._context, table, records)
        self._weigh(records)

    def tick(self) -> bool:
        if monotonic() > self._shown + _SHOW_EVERY:
            self.save()
            self._show()
        return not self.is_over

    def save(self) -> None:
        """Store the games, and that exactly those weighed so far count."""
        self._store.commit()
        division = self._manifest.divisions[0]._replace(rounds=self._test.rounds)
        self._store.save_manifest(self._manifest._replace(divisions=(division,)))

    def _weigh(self, records: list[GameRecord]) -> None:
        if not self.is_over:
            self._early.update((record.slot, record) for record in records)
        seats = self._test.seats
        while not self.is_over:
            slots = range(self.games, self.games + seats)
            if not all(slot in self._early for slot in slots):
                break
            games = [self._early.pop(slot) for slot in slots]
            self._test.add(sum(game.shares[game.members.index(0)] for game in games))
            for game in games:
                self._note(game)
            for member in self._strikes.count(self._members, games):
                self.hanging = member.name if self._strikes.is_out(member) else self.hanging

    def _note(self, game: GameRecord) -> None:
        if game.fault_seat is None:
            self.repeats += (game.seating, game.fingerprint) in self._fingerprints
            if len(self._fingerprints) < _FINGERPRINTS_KEPT:
                self._fingerprints.add((game.seating, game.fingerprint))
        elif problem := Remarks.decode(game.remarks).problem:
            key = (self._members[game.members[game.fault_seat]].name, problem.kind)
            self.faults[key] += 1
            id = game_id(self._table.key, game.slot, self._test.seats)
            self.first_faults.setdefault(key, (id, problem.detail))

    def _show(self) -> None:
        self._shown = monotonic()
        remark = ""
        if self._test.rounds:
            elo, margin = self._test.estimate()
            llr = self._test.llr
            remark = (
                f"{elo:+.0f} ±{margin:.0f} Elo,"
                f" {min(1, abs(llr) / BOUND):.0%} towards {'accepting' if llr > 0 else 'rejecting'}"
            )
        if self.faults:
            remark += f", FAULTS: {self.faults.total():,}"
        self._observer.progress("versus", self.games, None, remark)
