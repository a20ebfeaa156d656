"""A league as a source of rounds."""

from collections.abc import Callable, Iterator, Sequence

from arena.common.observer import Observer
from arena.common.text import listed
from arena.config.book import Book
from arena.config.division import DivisionConfig
from arena.config.league import League
from arena.formats import LEAGUE_FORMATS
from arena.process.staging import digest
from arena.records.games import GameRecord, Problem
from arena.records.manifest import Manifest
from arena.records.terms import BotId, Table
from arena.referee.vetting import vet
from arena.runner.changes import announce
from arena.runner.copies import BotCopies, pin_warning
from arena.runner.division import DivisionRun
from arena.runner.people import check_shown_names, people_of
from arena.runner.qualifying import with_qualifiers
from arena.runner.runner import Runner
from arena.runner.source import RoundSource
from arena.runner.timeouts import HANGS
from arena.version import VERSION
from arena.workers.jobs import Trial

Tried = dict[tuple[str, BotId], Problem | None]  # By context and bot: why it cannot play.


def _seeded_by_lot(config: DivisionConfig, secret: str) -> DivisionConfig:
    """Seeds are public, and a glob's or the submissions' would give away the order of the names."""
    found = [bot for bot in config.bots if not (bot.is_exact or bot.is_installed)]
    drawn, names = iter(sorted(found, key=lambda bot: digest(secret, bot.name))), set(found)
    return config._replace(bots=tuple(next(drawn) if bot in names else bot for bot in config.bots))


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
        self._league, self._runner, self._copies = league, runner, copies
        self._store = store = runner.store
        self._observer, self._tried = observer, {} if tried is None else tried
        self._seed = league.seed or store.secret_seed()
        self.runs = {
            one.terms.division: self._enter(one, self._wait_of(one)) for one in league.divisions
        }
        self._due: list[str] = []  # Divisions with rounds to give out.
        self._under_way: list[str] = []
        self._before = store.last_manifest()
        divisions = [run.division for run in self.runs.values()]
        self._people = people_of(league, divisions, self._seed, self._before)
        check_shown_names(self._manifest())
        self._open([run for run in self.runs.values() if not run.division.waits_for], redo, may_try)
        while self.open_stages(redo, may_try=may_try):
            pass
        redone = {
            bot for run in self.runs.values() for bot in run.division.playing if bot.name in redo
        }
        for run in (run for run in self.runs.values() if run.division.waits_for):
            announce(run, None, (), observer)
            for bot in redone:
                run.forget(bot)
        self._save_manifest()

    def _wait_of(self, config: DivisionConfig) -> str:
        if self._league.is_open and (config.sources or LEAGUE_FORMATS[config.format].layout):
            return "the ladder to close"
        return f"{listed([name for name, _ in config.sources])} to finish" if config.sources else ""

    def _enter(self, config: DivisionConfig, waits_for: str) -> DivisionRun:
        if self._league.anonymous and LEAGUE_FORMATS[config.format].layout and not config.sources:
            config = _seeded_by_lot(config, self._seed)
        return DivisionRun(config, self._seed, self._store, self._copies, waits_for)

    def _open(self, runs: list[DivisionRun], redo: Sequence[str], may_try: bool) -> None:
        self._try_bots(runs, redo, may_try)
        for run in runs:
            announce(run, self._before, redo, self._observer)
            self._due += [] if run.is_finished else [run.division.name]

    def open_stages(self, redo: Sequence[str] = (), *, may_try: bool = True) -> bool:
        """Start the divisions whose bots are now known, if any."""
        ready = [
            run.config
            for run in (() if self._league.is_open else self.runs.values())
            if run.division.waits_for
            and all(
                self.runs[name].is_finished and name not in self._under_way
                for name, _ in run.config.sources
            )
        ]
        runs = [self._enter(with_qualifiers(one, self.runs, self._store), "") for one in ready]
        if runs:
            self.runs |= {run.division.name: run for run in runs}
            self._open(runs, redo, may_try)
            self._save_manifest()
        return bool(runs)

    def _try_bots(self, runs: list[DivisionRun], redo: Sequence[str], may_try: bool) -> None:
        """Leave out the bots that cannot play. Games are deleted only for a bot that can."""
        tried = self._tried
        entries = []
        for run in runs:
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
        for (run, bot), unfit in zip(entries, self._runner.try_bots(trials), strict=True):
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
        """A division that waits for its last results holds up no other."""
        while self._due or self._under_way:
            while self._due:
                yield from self.runs[self._due[0]].rounds()
                self._under_way.append(self._due.pop(0))
            yield None

    def refresh(self, is_busy: Callable[[str], bool]) -> bool:
        for name in [name for name in self._under_way if not is_busy(name)]:
            self._under_way.remove(name)
            if self.runs[name].goes_on():
                self._due.append(name)
            while self.open_stages():
                pass
        return bool(self._due)

    def begin(self, table: Table) -> None:
        run = self.runs[name := table.terms.division]
        self._observer.progress(name, run.stored, run.planned)

    def book_of(self, table: Table) -> Book | None:
        return self.runs[table.terms.division].config.book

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
