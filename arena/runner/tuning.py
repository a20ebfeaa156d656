"""The search for a bot's best values, as a source of rounds.

Each wave follows from the stored games before it, so a stopped run comes by the same way again.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, count
from math import ceil

from arena.common.observer import Observer
from arena.config.book import Book
from arena.process.staging import digest
from arena.records.games import BotError, GameRecord, Problem
from arena.records.identity import Context
from arena.records.manifest import Manifest
from arena.records.terms import Bot, Table
from arena.records.tuning import Parameter, Tuning, Values, spell_values
from arena.runner.duel import Measure, games_in_a_round
from arena.runner.source import RoundSource
from arena.runner.tuning_match import TuningMatch
from arena.runner.versus import pair_manifest
from arena.stats.matches import PointsLeads, ScoreLeads
from arena.stats.search import Comparison, Search, plan_wave
from arena.store.writer import Writer
from arena.workers.process_cache import processes_for_a_place

_FIRST_ROUND = 10**9  # Far from the final test's, whose deals must be fresh.
_FIRST_MATCH_ROUNDS = 25
_MOVES_FOR_A_START = 450  # At 1 ms each, they take well over four times as long as it.
_MOST_FAILURES = 24  # While no try has been sound.


class TunedBot:
    """One copy of a bot's files, with any values."""

    def __init__(self, plain: Bot, parameters: Sequence[Parameter]) -> None:
        self.plain, self.parameters = plain, tuple(parameters)
        self.start = self.with_values(tuple(one.start for one in parameters), "start")

    def with_values(self, values: Values, label: str) -> Bot:
        bot, options = self.plain, spell_values(self.parameters, values).items()
        if bot.engine.protocol == "uci":
            bot = bot._replace(engine=bot.engine._replace(options=(*bot.engine.options, *options)))
        else:
            bot = bot._replace(
                args=(*bot.args, *chain(*((f"--{key}", one) for key, one in options)))
            )
        version = digest(bot.version, list(options))
        return bot._replace(name=f"{bot.name} ({label})", version=version, origin=bot.version)


class TuningRounds(RoundSource):
    def __init__(
        self,
        store: Writer,
        bot: TunedBot,
        against: Bot | None,
        context: Context,
        rounds: int,
        is_seeded: bool,
        observer: Observer,
        book: Book | None,
    ) -> None:
        self._store, self._bot, self._against, self._context = store, bot, against, context
        self._rounds, self._is_seeded, self._observer, self._book = (
            rounds,
            is_seeded,
            observer,
            book,
        )
        self._game = game = context.terms.game
        self._measure = Measure(game)
        self._leads = PointsLeads() if self._measure.by_points else ScoreLeads(self._measure.seats)
        self.search = Search(bot.parameters, int(context.key, 16))
        self._wave: dict[str, TuningMatch] = {}  # By table.
        self._tries, self._next_round = count(1), _FIRST_ROUND
        self.games = self._moves = self._successes = 0  # Of the waves that are over.
        self._path = [(0, self.search.best)]
        self._tried: list[tuple[int, Values, bool]] = []
        self.failures: list[tuple[Values, Problem]] = []

    @property
    def tuned(self) -> Bot:
        return self._bot.with_values(self.search.best, "tuned")

    @property
    def manifest(self) -> Manifest:
        title, bots = f"Tuning {self._bot.plain.name}", (self.tuned, self._bot.start)
        tuning = Tuning(self._bot.parameters, tuple(self._path), tuple(self._tried))
        return pair_manifest(title, self._context, bots, self._is_seeded)._replace(tuning=tuning)

    def rounds(self) -> Iterator[tuple[Table, range] | None]:
        while left := self._rounds - self.games // games_in_a_round(self._game):
            matches = self._plan(left)
            self._wave = {table.key: match for match in matches for table in match.duel.tables}
            for match in matches:
                for table, record in match.duel.stored(self._store, match.rounds):
                    match.take(table, [record])
            if todo := [
                one
                for one in matches
                if len(one.results) < len(one.rounds) and not one.is_abandoned
            ]:
                self._store.save_manifest(self.manifest)
                self.save()
                yield from ((table, one.rounds) for one in todo for table in one.duel.tables)
                yield None
            self._wave = {}
            self._learn(matches)

    def _match_rounds(self) -> int:
        """Enough that starting a try's processes is a small part of its time."""
        if not self._moves:
            return _FIRST_MATCH_ROUNDS
        game = self._game
        games_for_a_process = game.places // processes_for_a_place(self._context.terms)
        moves = self._moves / self.games / game.players * games_for_a_process
        return ceil(_MOVES_FOR_A_START / moves)

    def _plan(self, left: int) -> list[TuningMatch]:
        sizes = plan_wave(self._rounds, left, len(self._bot.parameters), self._match_rounds())
        proposed = self.search.propose(len(sizes) // 2 + 1 if self._against else len(sizes))
        values, matches = chain(*proposed), []

        def next_try() -> tuple[Bot, Values | None]:
            return self._bot.with_values(one := next(values), f"try {next(self._tries)}"), one

        for size in sizes:
            sides = [next_try(), (self._against, None) if self._against else next_try()]
            rounds = range(self._next_round, self._next_round + size)
            matches.append(
                TuningMatch(self._context, sides, rounds, self._measure, self._leads.clear_win)
            )
            self._next_round = rounds.stop
        return matches

    def _learn(self, matches: list[TuningMatch]) -> None:
        sound, failed, unblamed = [], [], []
        for match in matches:
            self.games, self._moves = self.games + match.games, self._moves + match.moves
            problems = [match.failure_of(bot) for bot, _ in match.sides]
            for (bot, values), problem in zip(match.sides, problems, strict=True):
                if values is not None:
                    self._tried.append((self.games, values, bool(problem)))
                    failed += [(values, problem)] if problem else []
                    unblamed += [values] if any(problems) and match.is_unblamed(bot) else []
                elif problem and match.is_abandoned:
                    raise BotError(
                        problem._replace(cause=f"{bot.name} cannot play: {problem.cause}")
                    )
            if not any(problems):
                sound.append(match)
                self._leads.add(match.results)
        self.failures += failed
        self._successes += len(sound) + len(unblamed)
        if len(self.failures) >= _MOST_FAILURES and not self._successes:
            problem = self.failures[-1][1]
            cause = f"{self._bot.plain.name} fails whatever its values: {problem.cause}"
            raise BotError(problem._replace(cause=cause))
        comparisons = [
            Comparison(one.sides[0][1] or (), one.sides[1][1], *self._leads.lead(one.results))
            for one in sound
        ]
        self.search.learn(comparisons, [values for values, _ in failed], unblamed)
        self._path.append((self.games, self.search.best))

    def wants(self, table: Table) -> bool:
        return table.key in self._wave and not self._wave[table.key].is_abandoned

    def take(self, table: Table, records: list[GameRecord]) -> None:
        if match := self._wave.get(table.key):
            match.take(table, records)

    def book_of(self, table: Table) -> Book | None:
        return self._book

    def save(self) -> None:
        values = spell_values(self._bot.parameters, self.search.best)
        remark = " ".join(f"{name}={value}" for name, value in values.items())
        done = self.games + sum(match.games for match in set(self._wave.values()))
        total = self._rounds * games_in_a_round(self._game)
        if self._wave or done == total:
            self._observer.progress("tuning", min(done, total - bool(self._wave)), total, remark)
