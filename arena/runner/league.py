"""A league is played as a source of rounds, with each division starting as soon as it can."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from arena.common.observer import Observer
from arena.config.book import Book
from arena.config.league import League
from arena.records.games import GameRecord
from arena.records.manifest import Division, Manifest, Person
from arena.records.tables import Table
from arena.runner.changes import announce, describe_played
from arena.runner.copies import BotCopies
from arena.runner.costs import games_to_play
from arena.runner.division import DivisionPlan, plan_division
from arena.runner.division_run import DivisionRun
from arena.runner.forecast import Forecast, forecast
from arena.runner.inputs import inputs_of, save_inputs
from arena.runner.people import check_shown_names, people_of
from arena.runner.planning import manifest_of
from arena.runner.qualifiers import with_qualifiers
from arena.runner.runner import Runner
from arena.runner.screening import Screening
from arena.runner.source import RoundSource
from arena.runner.timeouts import HANGS
from arena.runner.trials import BackgroundTrials


class LeagueRounds(RoundSource):
    """This source gives out the rounds of a league's divisions.

    The stored games of the bots that `redo` names are deleted and played again. With
    `background`, nothing waits for a trial: its bot sits out, and joins a later source. `keep`
    names the changed bots and games whose stored games go on counting. `report_losses` is given
    the forecast before anything is written, in place of the usual warnings. `on_prepared` is given
    the manifest once it is stored.
    """

    def __init__(
        self,
        league: League,
        runner: Runner,
        copies: BotCopies,
        observer: Observer,
        redo: Sequence[str] = (),
        *,
        background: BackgroundTrials | None = None,
        keep: Sequence[str] = (),
        report_losses: Callable[[Forecast], None] | None = None,
        on_prepared: Callable[[Manifest], None] | None = None,
    ) -> None:
        self._league = league
        self._runner = runner
        self._store = runner.store
        self.allowances = runner.allowances
        self._copies = copies
        self._observer = observer
        self._redo = redo
        self._keep = keep
        self._report_losses = report_losses or self._warn_of_losses
        self._on_prepared = on_prepared
        self._losses_told: set[str] = set()
        self._background = background
        self._due: list[str] = []  # The divisions that have rounds to give out.
        self._under_way: list[str] = []  # The divisions that wait for their rounds' results.
        # `prepare` fills in the rest.
        self.runs: dict[str, DivisionRun] = {}  # A played cup has none.
        self.is_prepared = False  # True once the league's manifest is stored.
        self._seed = ""
        self._forecast: Forecast
        self._screening: Screening
        self._people: tuple[Person, ...] = ()

    def prepare(self, *, with_trials: bool = True) -> None:
        """Copy and try the bots, say what will be played, and store the league's manifest."""
        if self._background:
            self._background.start_plan()
        self.allowances.follow(self._league)
        self._redo = self.allowances.affordable(self._redo)
        self._seed = self._league.seed or self._store.secret_seed()
        # This comes before the bots are copied, so that an edit in between is noticed later.
        inputs = inputs_of(self._league, self._store)
        self._plan()
        self._report_losses(self._forecast)
        self._screening = Screening(
            self._league.hosting,
            self._forecast.plans,
            self._runner,
            self._copies,
            self._observer,
            self._background,
        )
        ready = [run for run in self.runs.values() if not run.division.waits_for]
        self._open(ready, self._redo, with_trials)
        while self.open_stages(self._redo, with_trials=with_trials):
            pass
        self._report_recoveries()
        self._prepare_waiting_divisions()
        self._save_manifest()
        if self._due:  # Otherwise the run is about to end, and says so then.
            for name in self.held_back():
                self._observer.warn(self.allowances.why_barred(name))
        save_inputs(inputs, self._store)
        self.is_prepared = True
        if self._on_prepared:
            self._on_prepared(self._manifest())

    def held_back(self) -> dict[str, int]:
        """Return about how many games each bot lacks that may start none, if it lacks any."""
        barred, lacking = self.allowances.barred, Counter[str]()
        for run in self.runs.values():
            if not run.playing.isdisjoint(barred):
                lacking += games_to_play(run.plan, self._store)
        return {name: lacking[name] for name in sorted(barred) if lacking[name]}

    def _plan(self) -> None:
        """Work out the league's divisions and people, without a trial and without a write."""
        self._forecast = forecast(
            self._league,
            self._seed,
            self._store,
            self._copies,
            self._observer,
            keep=self._keep,
            redo=self._redo,
        )
        for name, plan in self._forecast.first_plans.items():
            if plan.is_played:
                self._observer.note(describe_played(plan.division))
            else:
                self.runs[name] = DivisionRun(plan, self._store)
        self._find_people()

    def _find_people(self) -> None:
        league = self._forecast.cups.with_own_bots(self._league)
        self._people = people_of(league, self._divisions(), self._seed, self._forecast.previous)
        check_shown_names(self._manifest())

    def _warn_of_losses(self, planned: Forecast) -> None:
        """Say which stored games are about to stop counting, before any game is played."""
        for warning in map(str, planned.losses()):
            if warning not in self._losses_told:
                self._losses_told.add(warning)
                self._observer.warn(warning)
        for line in planned.describe_redone():
            self._observer.note(line)

    def _report_recoveries(self) -> None:
        """Report the losses again if a bot that was expected to fail its trial has passed it.

        Its return may change an event's pairings, or who qualifies.
        """
        plans = self._plans()
        for name, expected in self._forecast.plans.items():
            failed = {entrant.id for entrant in expected.division.entrants if entrant.left_out}
            if not failed.isdisjoint(plans[name].division.playing):
                self._report_losses(self._forecast._replace(plans=plans, redo=()))
                return

    def _prepare_waiting_divisions(self) -> None:
        """Say which divisions must wait, and delete their games of the bots that are redone."""
        playing = {bot for division in self._divisions() for bot in division.playing}
        redone = [bot for bot in playing if bot.name in self._redo]
        for run in self.runs.values():
            if run.division.waits_for:
                announce(run.plan, None, (), self._observer)
                for bot in redone:
                    run.forget(bot)

    def _open(self, runs: list[DivisionRun], redo: Sequence[str], with_trials: bool) -> None:
        """Start divisions: leave out their unfit bots, announce them, and queue their rounds."""
        self._screening.screen(runs, redo, with_trials=with_trials)
        barred = self.allowances.barred
        for run in runs:
            announce(run.plan, self._forecast.previous, redo, self._observer)
            is_stuck = run.stored < run.planned and not run.has_games_without(barred)
            if not (run.is_finished or is_stuck):
                self._due.append(run.division.name)

    def open_stages(self, redo: Sequence[str] = (), *, with_trials: bool = True) -> bool:
        """Start the divisions whose qualifiers are known, and return whether there were any."""
        configs = [run.plan.config for run in self.runs.values() if self._can_stop_waiting(run)]
        if not configs:
            return False
        self._store.commit()  # The qualifiers are read from the store, which must have every game.
        plans = self._plans()
        stages = []
        for config in configs:
            config = with_qualifiers(config, self._league, plans, self._store)
            plan = plan_division(
                config, self._seed, self._store, self._copies, self._forecast.versions, redo=redo
            )
            stages.append(DivisionRun(plan, self._store))
        self.runs |= {stage.division.name: stage for stage in stages}
        self._open(stages, redo, with_trials)
        self._save_manifest()
        return True

    def _can_stop_waiting(self, run: DivisionRun) -> bool:
        """Return whether a division is waiting, and all that it waits for has happened."""
        if self._league.is_open or run.division.at or not run.division.waits_for:
            return False
        return all(self._is_finished(name) for name, _ in run.division.sources)

    def _is_finished(self, name: str) -> bool:
        run = self.runs.get(name)
        return not run or (run.is_finished and name not in self._under_way)

    def _plans(self) -> dict[str, DivisionPlan]:
        """Return the present plan of each of the league's divisions, in the league's order."""
        plans = self._forecast.first_plans
        return {name: self.runs[name].plan if name in self.runs else plans[name] for name in plans}

    def _divisions(self) -> list[Division]:
        return [plan.division for plan in self._plans().values()]

    def _manifest(self) -> Manifest:
        return manifest_of(self._league, list(self._plans().values()), self._people)

    def _save_manifest(self) -> None:
        self._forecast.cups.save(self._store)
        self._forecast.versions.save(self._store, self._manifest())

    def rounds(self) -> Iterator[tuple[Table, range] | None]:
        """Yield each due division's rounds. A division that awaits results holds up no other."""
        while self._due or self._under_way:
            while self._due:
                yield from self.runs[self._due[0]].rounds(lambda: self.allowances.barred)
                self._under_way.append(self._due.pop(0))
            yield None

    def refresh(self, is_busy: Callable[[str], bool]) -> bool:
        """Move on each division whose games are all in, and return whether any has rounds due."""
        for name in [name for name in self._under_way if not is_busy(name)]:
            self._under_way.remove(name)
            if self.runs[name].advance(self.allowances.barred):
                self._due.append(name)
            while self.open_stages():
                pass
        return bool(self._due)

    def begin(self, table: Table) -> None:
        name = table.terms.division
        self._observer.progress(name, self.runs[name].stored, self.runs[name].planned)

    def book_of(self, table: Table) -> Book | None:
        return self.runs[table.terms.division].plan.config.book

    def wants(self, table: Table) -> bool:
        """Return whether none of a table's bots has been left out."""
        return self.runs[table.terms.division].playing.issuperset(bot.name for bot in table.bots)

    def take(self, table: Table, records: list[GameRecord]) -> None:
        """Count finished games, and leave out a bot that has timed out too often."""
        name = table.terms.division
        run = self.runs[name]
        if self.wants(table):
            run.stored += len(records)
        for bot in run.streaks.count(table, records):
            self._store.set_timeout_streak(table.context, bot, run.streaks.timeouts.get(bot, 0))
            if run.streaks.is_out(bot):
                self._observer.warn(f"{name}: {bot.name} {HANGS.cause}")
                self._screening.leave_out(run, bot, HANGS)
                self._save_manifest()
        self._observer.progress(name, run.stored, run.planned)
