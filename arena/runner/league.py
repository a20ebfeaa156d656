"""A league as a source of rounds."""

from collections.abc import Iterator, Sequence

from arena.config.book import Book
from arena.config.league import League
from arena.observer import Observer
from arena.records.games import GameRecord, Problem
from arena.records.manifest import Manifest
from arena.records.terms import BotId, Table
from arena.referee.vetting import vet
from arena.runner.changes import announce
from arena.runner.copies import BotCopies, pin_warning
from arena.runner.division import DivisionRun
from arena.runner.people import check_shown_names, people_of
from arena.runner.runner import Runner
from arena.runner.source import RoundSource
from arena.runner.timeouts import HANGS
from arena.version import VERSION
from arena.workers.jobs import Trial

Tried = dict[tuple[str, BotId], Problem | None]  # By context and bot: why it cannot play.


class LeagueRounds(RoundSource):
    """Creating one enters the bots, and stores what the league now calls for."""

    def __init__(
        self,
        league: League,
        runner: Runner,
        copies: BotCopies,
        observer: Observer,
        redo: Sequence[str] = (),
        tried: Tried | None = None,
        *,
        may_try: bool = True,
    ) -> None:
        """Bots that are in `tried` get no second trial, and the others join it."""
        self._league = league
        self._store = store = runner.store
        self._observer = observer
        seed = league.seed or store.secret_seed()
        runs = [DivisionRun(config, seed, store, copies) for config in league.divisions]
        self.runs = {run.division.name: run for run in runs}
        before = store.last_manifest()
        self._people = people_of(league, [run.division for run in runs], seed, before)
        check_shown_names(self._manifest())
        self._try_bots(runner, redo, {} if tried is None else tried, may_try)
        for run in runs:
            announce(run, before, redo, observer)
        self._save_manifest()

    def _try_bots(self, runner: Runner, redo: Sequence[str], tried: Tried, may_try: bool) -> None:
        """Leave out the bots that cannot play. Games are deleted only for a bot that can."""
        entries = []
        for run in self.runs.values():
            for bot in run.division.playing:
                if run.streaks.is_out(bot) and bot.name not in redo:
                    run.leave_out(bot, HANGS)
                elif problem := tried.get((run.division.context, bot)):
                    run.leave_out(bot, problem)
            if may_try and (run.stored < run.planned or not run.playing.isdisjoint(redo)):
                playing = run.division.playing
                entries += [
                    (run, bot) for bot in playing if (run.division.context, bot) not in tried
                ]
        for game in dict.fromkeys(run.division.terms.game for run, _ in entries):
            vet(game, self._observer.warn, to_replay=True)
        for warning in dict.fromkeys(pin_warning(run.bots[bot]) for run, bot in entries):
            if warning and self._league.hosting.pin:
                self._observer.warn(warning)
        trials = [
            Trial(run.bots[bot], run.division.terms, bot.name in redo) for run, bot in entries
        ]
        for (run, bot), unfit in zip(entries, runner.try_bots(trials), strict=True):
            tried[run.division.context, bot] = unfit
            if unfit:
                run.leave_out(bot, unfit)
            elif bot.name in redo:
                run.forget(bot)

    def _save_manifest(self) -> None:
        self._store.save_manifest(self._manifest())

    def _manifest(self) -> Manifest:
        league, divisions = self._league, tuple(run.division for run in self.runs.values())
        settings = (league.seed is not None, league.publish_logs, league.hosting.pin)
        return Manifest(
            league.name,
            VERSION,
            *settings,
            divisions,
            league.anonymous,
            self._people,
            bool(league.submissions),
        )

    def rounds(self) -> Iterator[tuple[Table, range] | None]:
        for run in self.runs.values():
            if run.stored < run.planned:
                yield from run.rounds()

    def begin(self, table: Table) -> None:
        run = self.runs[name := table.terms.division]
        self._observer.progress(name, run.stored, run.planned)

    def book_of(self, table: Table) -> Book | None:
        return self.runs[table.terms.division].book

    def wants(self, table: Table) -> bool:
        return self.runs[table.terms.division].playing.issuperset(bot.name for bot in table.bots)

    def take(self, table: Table, records: list[GameRecord]) -> None:
        run = self.runs[name := table.terms.division]
        run.stored += len(records) if self.wants(table) else 0
        for bot in run.streaks.count(table, records):
            self._store.set_timeout_streak(table.context, bot, run.streaks.timeouts.get(bot, 0))
            if run.streaks.is_out(bot):
                run.leave_out(bot, HANGS)
                self._save_manifest()
                self._observer.warn(f"{name}: {bot.name} {HANGS.cause}")
        self._observer.progress(name, run.stored, run.planned)
