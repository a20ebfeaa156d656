"""A test of NEW against OLD, as a source of rounds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.config.book import Book
from arena.formats.base import round_blocks
from arena.records.bots import Bot
from arena.records.games import GameRecord, game_id
from arena.records.manifest import Manifest, Verdict
from arena.records.tables import Table
from arena.runner.duel import Duel, DuelSetup, PlayedGame, games_in_a_round
from arena.runner.source import RoundSource
from arena.runner.timeouts import TimeoutStreaks
from arena.stats.counts import Counts
from arena.stats.sequential import Hypotheses
from arena.store.reader import ALL_ROUNDS

_FINGERPRINTS_KEPT = 100_000
_ROUNDING = 1e-9  # The shares of a team's seats may not add up exactly.
_ROUNDS_IN_TURN = 20  # With a table for each bot, neither gets further ahead than this.


class FaultTally(NamedTuple):
    """The games that one bot lost by one kind of fault. These names are keys of `--json`."""

    bot: str
    kind: str
    games: int
    example: str  # The id of the first such game.
    detail: str  # What happened in that game.


class PairTally:
    """This counts how NEW fared in the rounds of a game with two sides."""

    def __init__(self) -> None:
        self.points = 0.0  # The sum of NEW's shares.
        self.has_fractions = False  # Whether some share was neither 0, a half nor 1.
        self._pairs: Counter[tuple[float, float]] = Counter()  # By the two results: 0, 0.5 or 1.

    def add(self, first: float, second: float) -> None:
        """Count a round in which NEW got these two shares."""
        self.points += first + second
        results = _result_of(first), _result_of(second)
        self._pairs[results] += 1
        if abs(first - results[0]) + abs(second - results[1]) > _ROUNDING:
            self.has_fractions = True

    @property
    def counts(self) -> Counts:
        total = Counts()
        for results, rounds in self._pairs.items():
            total = total.plus(Counts(*(rounds * count for count in Counts.of_pair(*results))))
        return total


def _result_of(share: float) -> float:
    """Return 1 for the larger share of a game, 0 for the smaller, and 0.5 for an equal one."""
    return 0.5 if abs(share - 0.5) < _ROUNDING else float(share > 0.5)


class DuelWatch:
    """This notices what makes a test's result suspect: faults, repeats and identical play."""

    def __init__(self) -> None:
        self.games = self.repeats = 0
        self.is_mirrored = True  # Both bots have played the same moves on every deal so far.
        self.hanging: str | None = None  # The name of a bot that times out in game after game.
        self._fault_counts: Counter[tuple[str, str]] = Counter()  # By bot's name and kind.
        self._first_faults: dict[tuple[str, str], FaultTally] = {}
        self._streaks = TimeoutStreaks({})
        self._seen: set[object] = set()

    @property
    def faults(self) -> list[FaultTally]:
        """Return a tally for each bot and kind of fault, the commonest first."""
        return [
            self._first_faults[key]._replace(games=games)
            for key, games in self._fault_counts.most_common()
        ]

    def add_round(self, games: Sequence[PlayedGame]) -> None:
        if self.is_mirrored and len({game.record.fingerprint for game in games}) > 1:
            self.is_mirrored = False
        for game in games:
            self.games += 1
            self._count_faults(game)
            self._count_repeat(game)
            for bot in self._streaks.count(game.table, [game.record]):
                if self._streaks.is_out(bot):
                    self.hanging = bot.name

    def _count_faults(self, game: PlayedGame) -> None:
        table, record = game
        # OLD may fill several seats, and a game counts once however many of them failed.
        problems = {
            (game.bot_in(fault.seat).name, fault.problem.kind): fault.problem
            for fault in record.faults
        }
        for (bot, kind), problem in problems.items():
            self._fault_counts[bot, kind] += 1
            example = game_id(table.key, record.number, len(table.bots))
            tally = FaultTally(bot, kind, games=1, example=example, detail=problem.detail)
            self._first_faults.setdefault((bot, kind), tally)

    def _count_repeat(self, game: PlayedGame) -> None:
        table, record = game
        course = (table.key, record.seating, record.fingerprint)
        if course in self._seen:
            self.repeats += 1
        elif not record.faults and len(self._seen) < _FINGERPRINTS_KEPT:
            self._seen.add(course)


class VersusRounds(RoundSource):
    """This asks for rounds of NEW against OLD until the test is decided or `max_games` are played.

    Without `hypotheses`, the test never stops early. `resume` must be called before it is played.
    """

    def __init__(
        self,
        setup: DuelSetup,
        new: Bot,
        old: Bot,
        manifest: Manifest,
        *,
        hypotheses: Hypotheses | None,
        max_games: int | None,
    ) -> None:
        self.setup, self._manifest = setup, manifest
        self.duel = Duel(setup.context, new, old)
        self._scorer = setup.measure.duel_scorer(setup.game)
        self.test = self._scorer.new_test(hypotheses or Hypotheses())
        self.watch = DuelWatch()
        self.pairs = PairTally()  # It stays empty unless the game has two sides.
        self._hypotheses = hypotheses
        self._max_games = max_games

    @property
    def _max_rounds(self) -> int | None:
        return self._max_games // games_in_a_round(self.setup.game) if self._max_games else None

    def resume(self) -> None:
        """Weigh the games that an earlier run has stored."""
        for table, record in self.duel.stored(self.setup.store, ALL_ROUNDS):
            self.take(table, [record])

    def rounds(self) -> Iterator[tuple[Table, range] | None]:
        self.save()
        tables = self.duel.tables
        for rounds in round_blocks(self._max_rounds):
            size = len(rounds) if len(tables) == 1 else _ROUNDS_IN_TURN
            for start in range(0, len(rounds), size):
                yield from ((table, rounds[start : start + size]) for table in tables)

    def book_of(self, table: Table) -> Book | None:
        return self.setup.book

    def take(self, table: Table, records: list[GameRecord]) -> None:
        if self.is_over:
            return
        test, has_two_sides = self.test, self.setup.game.places == 2
        for games in self.duel.take(table, records):
            test.add(self.duel.score(games, self._scorer, test.clear_win))
            self.watch.add_round(games)
            if has_two_sides:
                self.pairs.add(*self.duel.shares_of_new(games))
            is_decided = self._hypotheses is not None and test.verdict != "undecided"
            if is_decided or test.rounds == self._max_rounds or self.watch.hanging:
                self.is_over = True
                return

    @property
    def manifest(self) -> Manifest:
        """Return the manifest under which exactly the rounds weighed so far count."""
        division = self._manifest.divisions[0]._replace(rounds=self.test.rounds)
        return self._manifest._replace(divisions=(division,), verdict=self._verdict)

    @property
    def _verdict(self) -> Verdict | None:
        """Return how the test stands. It has no verdict without bounds, or if a bot cannot play."""
        if (bounds := self._hypotheses) is None or self.watch.hanging:
            return None
        return Verdict(self.test.verdict, bounds.elo0, bounds.elo1, self.test.bounds_unit)

    def save(self) -> None:
        """Store which rounds count, and show how the test stands."""
        self.setup.store.save_manifest(self.manifest)
        if self._hypotheses is not None:
            self.setup.observer.progress("versus", self.watch.games, None, self._describe_test())
        else:
            self.setup.observer.progress("final test", self.watch.games, self._max_games)

    def _describe_test(self) -> str:
        """Say how the test stands, for its line of progress."""
        test, remark = self.test, ""
        if test.rounds:
            lead = self.setup.measure.spell_lead_so_far(*test.lead())
            verdict = "accepting" if test.llr > 0 else "rejecting"
            remark = f"{lead}, LLR {test.llr:.2f}, {min(1, test.progress):.0%} towards {verdict}"
        if faults := sum(tally.games for tally in self.watch.faults):
            remark += f", FAULTS: {faults:,}"
        return remark
