"""This module tries the bots of the divisions that are about to start, and leaves out the unfit."""

from collections.abc import Mapping, Sequence

from arena.common.observer import Observer
from arena.common.text import counted
from arena.records.bots import BotId, Hosting
from arena.records.games import Problem
from arena.referee.vetting import vet
from arena.runner.copies import BotCopies, pin_warning
from arena.runner.division import DivisionPlan
from arena.runner.division_run import DivisionRun
from arena.runner.harness_check import require_working_harnesses
from arena.runner.runner import Runner
from arena.runner.trials import BackgroundTrials, Tried
from arena.workers.jobs import Trial


class Screening:
    """This class sees to the trials for one plan of a league.

    `expected` has each division's plan as it was forecast, by name. With `background`, nothing
    waits for a trial: its bot sits out meanwhile.
    """

    def __init__(
        self,
        hosting: Hosting,
        expected: Mapping[str, DivisionPlan],
        runner: Runner,
        copies: BotCopies,
        observer: Observer,
        background: BackgroundTrials | None,
    ) -> None:
        self._hosting = hosting
        self._expected = expected
        self._runner = runner
        self._copies = copies
        self._observer = observer
        self._background = background
        self._tried: Tried = background.tried if background else {}
        self._cleared = background.cleared_harnesses if background else set()

    def screen(self, runs: list[DivisionRun], redo: Sequence[str], *, with_trials: bool) -> None:
        """Leave out the bots that are known to fail, and try those that are not known."""
        if self._background or with_trials:
            self._require_working_harnesses(runs)
        for run in runs:
            self._leave_out_failed_bots(run)
        if self._background:
            for run in runs:
                self._start_trials(run, self._background)
                # A later stage must not take the division to be finished.
                run.place_newcomers(self._runner.allowances.barred)
        elif with_trials:
            self._try_bots(runs, redo)

    def _require_working_harnesses(self, runs: list[DivisionRun]) -> None:
        """Raise HarnessError if a harness that is about to play is broken.

        Even a ladder waits for this, so that it stores nothing about a broken harness's entries.
        """
        trials = [
            Trial(bot=run.plan.bots[bot], terms=run.division.terms)
            for run in runs
            if run.stored < run.planned
            for bot in run.division.playing
        ]
        require_working_harnesses(trials, self._copies.folder, self._runner.try_bots, self._cleared)

    def _leave_out_failed_bots(self, run: DivisionRun) -> None:
        """Leave out of a division the bots that have already failed a trial for it."""
        expected = self._expected_failures(run)
        for bot in run.division.playing:
            if problem := self._tried.get((run.division.context, bot)):
                if bot in expected:
                    run.leave_out(bot, problem)
                else:
                    self.leave_out(run, bot, problem)

    def _expected_failures(self, run: DivisionRun) -> dict[BotId, Problem]:
        """Return why each bot was left out of a division before, if it has not changed since."""
        entrants = self._expected.get(run.division.name, run.plan).division.entrants
        return {entrant.id: entrant.left_out for entrant in entrants if entrant.left_out}

    def _start_trials(self, run: DivisionRun, background: BackgroundTrials) -> None:
        """Have the untried bots of a division that lacks games tried, while the others play."""
        division = run.division
        untried = [bot for bot in division.playing if (division.context, bot) not in self._tried]
        if not untried or (run.stored >= run.planned and not run.lacks_placements):
            return
        trials = {
            (division.context, bot): Trial(bot=run.plan.bots[bot], terms=division.terms)
            for bot in untried
        }
        if not any(context == division.context for context, _ in self._tried):
            self._check_before(list(trials.values()))
        background.add(trials.items(), self._copies.folder, self._hosting)
        # A bot that failed before stays left out until it passes, so that no result flickers.
        failures = self._expected_failures(run)
        for bot in failures.keys() & untried:
            run.leave_out(bot, failures[bot])
        run.set_aside(set(untried) - failures.keys())

    def _try_bots(self, runs: list[DivisionRun], redo: Sequence[str]) -> None:
        """Give a trial to each bot that is about to play, and leave out those that fail.

        The games of a bot in `redo` are deleted only once it has passed. A bot whose budget is
        spent gets no trial, since that may cost money too.
        """
        barred = self._runner.allowances.barred
        untried = [
            (run, bot)
            for run in runs
            if run.has_games_without(barred) or not run.playing.isdisjoint(redo)
            for bot in run.division.playing
            if (run.division.context, bot) not in self._tried and bot.name not in barred
        ]
        passed = {bot for (_, bot), problem in self._tried.items() if not problem}
        trials = [
            Trial(
                bot=run.plan.bots[bot],
                terms=run.division.terms,
                rebuild=bot.name in redo,
                has_worked=bot in passed,
            )
            for run, bot in untried
        ]
        self._check_before(trials)
        for (run, bot), problem in zip(untried, self._runner.try_bots(trials), strict=True):
            self._tried[run.division.context, bot] = problem
            if problem:
                self.leave_out(run, bot, problem)
            elif bot.name in redo:
                run.forget(bot)

    def leave_out(self, run: DivisionRun, bot: BotId, problem: Problem) -> None:
        """Take a bot that has failed out of a division, and say what becomes of its games."""
        stored_before = run.stored
        run.leave_out(bot, problem)
        if (games := stored_before - run.stored) > 0:
            self._observer.warn(
                f"{run.division.name}: without {bot.name}, {counted(games, 'stored game')} cannot"
                " count. They stay stored, and count again once it can play"
            )

    def _check_before(self, trials: list[Trial]) -> None:
        """Vet the games that `trials` are for, and warn of bots that pinning would slow down."""
        for game in dict.fromkeys(trial.terms.game for trial in trials):
            vet(game, self._observer.warn, to_replay=True)
        if self._hosting.pin:
            warnings = (pin_warning(trial.bot, trial.terms.limits.cores) for trial in trials)
            for warning in dict.fromkeys(warnings):
                if warning:
                    self._observer.warn(warning)
