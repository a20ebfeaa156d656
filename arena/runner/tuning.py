"""The search for a bot's best values, as a source of rounds.

Each wave of matches follows from the stored games before it. So a run that was stopped makes the
same choices again, finds their games stored, and goes on where it was.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from math import ceil

from arena.config.book import Book
from arena.process.staging import digest
from arena.records.bots import Bot
from arena.records.games import BotError, GameRecord, Problem
from arena.records.manifest import Manifest
from arena.records.tables import Table
from arena.records.tuning import (
    FIRST_SEARCH_ROUND,
    Parameter,
    Tuning,
    Values,
    furthest_moved,
    is_large,
    spell_values,
)
from arena.runner.duel import DuelSetup, games_in_a_round
from arena.runner.source import RoundSource
from arena.runner.tuning_match import Contender, TuningMatch
from arena.stats.search import Comparison, Search, plan_wave
from arena.stats.spsa import Spsa
from arena.workers.process_cache import processes_for_a_place

_FIRST_MATCH_ROUNDS = 25
_MOVES_FOR_A_START = 450  # At 1 ms each, these take well over four times as long as a start.
_MOST_FAILURES = 24  # The search gives up after so many, if no values have worked yet.
_MOST_FAILURES_IF_LARGE = 100  # SPSA has larger waves, and needs a few in which to retreat.
_STEPS_OF_A_LARGE_PATH = 40  # This keeps the manifest small, however many waves there are.
_MOST_VALUES_SHOWN = 8  # With more parameters, a line of progress names only a few.
_FEW_VALUES = 3


class TunedBot:
    """One copy of a bot's files, which can be run with any values of its parameters."""

    def __init__(self, plain: Bot, parameters: Sequence[Parameter]) -> None:
        self.plain, self.parameters = plain, tuple(parameters)
        self.start = self.with_values(tuple(parameter.start for parameter in parameters), "start")

    def with_values(self, values: Values, label: str) -> Bot:
        """Return the bot that gets `values` as arguments or UCI options, named with `label`."""
        bot, options = self.plain, spell_values(self.parameters, values).items()
        if bot.engine.protocol == "uci":
            bot = bot._replace(engine=bot.engine._replace(options=(*bot.engine.options, *options)))
        else:
            arguments = chain.from_iterable((f"--{name}", value) for name, value in options)
            bot = bot._replace(args=(*bot.args, *arguments))
        version = digest(bot.version, list(options))
        return bot._replace(name=f"{bot.name} ({label})", version=version, origin=bot.version)


@dataclass
class SearchHistory:
    """What the waves that are over have played and shown."""

    path: list[tuple[int, Values]]  # The values that seemed best after so many games.
    tried: list[tuple[int, Values, bool]] = field(default_factory=list)  # As in `Tuning`.
    failures: list[tuple[Values, Problem]] = field(default_factory=list)
    tables: list[tuple[str, int, int]] = field(default_factory=list)  # As in `Tuning`.
    games: int = 0
    moves: int = 0
    has_any_worked: bool = False  # Some values have played without failing.


class TuningRounds(RoundSource):
    """This asks for wave after wave of matches, until `rounds` rounds have been played.

    `resume` must be called before it is played.
    """

    def __init__(self, setup: DuelSetup, bot: TunedBot, against: Bot | None, rounds: int) -> None:
        self._setup, self._bot, self._against, self._rounds = setup, bot, against, rounds
        self._games = rounds * games_in_a_round(setup.game)
        self._scorer = setup.measure.duel_scorer(setup.game)
        self._leads = self._scorer.new_match_leads()
        self._is_large = is_large(bot.parameters)
        seed = int(setup.context.key, 16)
        self.search: Search | Spsa = (
            Spsa(bot.parameters, seed, rounds) if self._is_large else Search(bot.parameters, seed)
        )
        self.history = SearchHistory(path=[(0, self.search.best)])
        self._wave: dict[str, TuningMatch] = {}  # The matches under way, by their tables' keys.
        self._try_numbers, self._next_round = count(1), FIRST_SEARCH_ROUND

    @property
    def tuned(self) -> Bot:
        """Return the bot with the values that seem best so far."""
        return self._bot.with_values(self.search.best, "tuned")

    @property
    def manifest(self) -> Manifest:
        """Return the manifest of the final test, which also holds the course of the search."""
        bot, history = self._bot, self.history
        tuning = Tuning(
            bot.parameters,
            path=tuple(history.path),
            tried=tuple(history.tried),
            tables=tuple(history.tables),
        )
        manifest = self._setup.manifest(f"Tuning {bot.plain.name}", self.tuned, bot.start)
        return manifest._replace(tuning=tuning)

    def resume(self) -> None:
        """Learn from each next wave whose games are all stored, and stop at one that lacks some."""
        store, round_size = self._setup.store, games_in_a_round(self._setup.game)
        while rounds_left := self._rounds - self.history.games // round_size:
            matches = self._plan_wave(rounds_left)
            wave = {table.key: match for match in matches for table in match.duel.tables}
            if not self._is_large:
                for key, match in wave.items():
                    self.history.tables.append((key, match.rounds.start, match.rounds.stop))
            for match in matches:
                for table, record in match.duel.stored(store, match.rounds):
                    match.take(table, [record])
            if any(match.needs_games for match in matches):
                self._wave = wave
                return
            self._learn_from(matches)

    def rounds(self) -> Iterator[tuple[Table, range] | None]:
        while matches := list(dict.fromkeys(self._wave.values())):
            self._setup.store.save_manifest(self.manifest)
            self.save()
            for match in [match for match in matches if match.needs_games]:
                yield from ((table, match.rounds) for table in match.duel.tables)
            yield None
            self._wave = {}
            self._learn_from(matches)
            self.resume()

    def _rounds_for_a_match(self) -> int:
        """Return enough rounds that starting a match's processes is a small part of its time."""
        history, game = self.history, self._setup.game
        if not history.moves:
            return _FIRST_MATCH_ROUNDS
        games_for_a_process = game.places // processes_for_a_place(self._setup.context.terms)
        moves_in_a_round = history.moves / history.games / game.players * games_for_a_process
        return ceil(_MOVES_FOR_A_START / moves_in_a_round)

    def _plan_wave(self, rounds_left: int) -> list[TuningMatch]:
        """Return the next matches, between the values that the search proposes."""
        wanted = self._rounds_for_a_match()
        if isinstance(self.search, Spsa):
            sizes = self.search.plan_wave(rounds_left, wanted)
        else:
            sizes = plan_wave(self._rounds, rounds_left, len(self._bot.parameters), wanted)
        # The search proposes pairs of values, and a match with a fixed opponent needs only one.
        pairs = self.search.propose(len(sizes) // 2 + 1 if self._against else len(sizes))
        proposed, matches = chain(*pairs), []

        def next_try() -> Contender:
            values = next(proposed)
            return Contender(
                self._bot.with_values(values, f"try {next(self._try_numbers)}"), values
            )

        for size in sizes:
            first = next_try()
            second = Contender(self._against, None) if self._against else next_try()
            rounds = range(self._next_round, self._next_round + size)
            self._next_round = rounds.stop
            matches.append(
                TuningMatch(
                    self._setup.context,
                    first,
                    second,
                    rounds=rounds,
                    scorer=self._scorer,
                    clear_win=self._leads.clear_win,
                )
            )
        return matches

    def _learn_from(self, matches: list[TuningMatch]) -> None:
        """Tell the search how a wave went. Raises BotError if the search cannot go on."""
        history, earlier_failures = self.history, len(self.history.failures)
        sound: list[TuningMatch] = []
        unblamed: list[Values] = []  # These values played well against an opponent that failed.
        for match in matches:
            if self._record(match):
                sound.append(match)
                self._leads.add(match.results)
            else:
                unblamed += [
                    values
                    for bot, values in (match.first, match.second)
                    if values is not None and self._is_cleared(match, bot)
                ]
        history.has_any_worked |= bool(sound or unblamed)
        most_failures = _MOST_FAILURES_IF_LARGE if self._is_large else _MOST_FAILURES
        if len(history.failures) >= most_failures and not history.has_any_worked:
            _, problem = history.failures[-1]
            cause = f"{self._bot.plain.name} fails whatever its values: {problem.cause}"
            raise BotError(problem._replace(cause=cause))
        comparisons = [
            Comparison(
                match.first.values or (),
                match.second.values,
                *self._leads.lead(match.results),
                surplus=self._leads.surplus(match.results),
            )
            for match in sound
        ]
        failed = [values for values, _ in history.failures[earlier_failures:]]
        self.search.learn(comparisons, failed, unblamed)
        self._extend_path()

    def _is_cleared(self, match: TuningMatch, bot: Bot) -> bool:
        """Tell whether a side's values count as having worked, in a match that had a failure.

        SPSA's sides are opposites, so one bad value can spoil every match before the first move.
        """
        return not match.failure_of(bot) if self._is_large else match.played_without_fault(bot)

    def _extend_path(self) -> None:
        """Add the best values to the path. In a large tuning, they replace a step that was short.

        The first step always stays, since it shows whether a later run is the same tuning.
        """
        path = self.history.path
        if self._is_large and len(path) > 2:
            (earlier, _), (last, _) = path[-2:]
            if last - earlier < self._games / _STEPS_OF_A_LARGE_PATH:
                path.pop()
        path.append((self.history.games, self.search.best))

    def _record(self, match: TuningMatch) -> bool:
        """Add a match to the history, and tell whether both sides were able to play it."""
        history, is_sound = self.history, True
        history.games += match.games
        history.moves += match.moves
        for bot, values in (match.first, match.second):
            problem = match.failure_of(bot)
            is_sound &= not problem
            if values is not None:
                if not self._is_large:
                    history.tried.append((history.games, values, bool(problem)))
                if problem:
                    history.failures.append((values, problem))
            elif problem and match.is_abandoned:
                raise BotError(problem._replace(cause=f"{bot.name} cannot play: {problem.cause}"))
        return is_sound

    def wants(self, table: Table) -> bool:
        return table.key in self._wave and not self._wave[table.key].is_abandoned

    def take(self, table: Table, records: list[GameRecord]) -> None:
        if match := self._wave.get(table.key):
            match.take(table, records)

    def book_of(self, table: Table) -> Book | None:
        return self._setup.book

    def save(self) -> None:
        """Show the progress, with the values that seem best so far."""
        parameters, best, total = self._bot.parameters, self.search.best, self._games
        words = [f"{name}={value}" for name, value in spell_values(parameters, best).items()]
        if len(words) > _MOST_VALUES_SHOWN:
            words = [*(words[axis] for axis in furthest_moved(parameters, best, _FEW_VALUES)), "…"]
        remark = " ".join(words)
        done = self.history.games + sum(match.games for match in set(self._wave.values()))
        if self._wave:  # The last line must wait for the values that the last wave leads to.
            self._setup.observer.progress("tuning", min(done, total - 1), total, remark)
        elif done == total:
            self._setup.observer.progress("tuning", done, total, remark)
