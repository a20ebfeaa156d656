"""Only a ladder starts cups. This module adds that to the play of a league."""

from collections.abc import Sequence
from functools import cached_property

from arena.config.division import DivisionConfig
from arena.runner.cup_draws import Draw
from arena.runner.division_run import DivisionRun
from arena.runner.league import LeagueRounds


class RoundsWithCups(LeagueRounds):
    """This source also draws and starts the cups that are due. Its `runs` include the seedings."""

    @cached_property
    def _draws(self) -> dict[str, Draw]:
        """Return the draws that are being made, by the cup's name."""
        return {}

    def open_stages(self, redo: Sequence[str] = (), *, with_trials: bool = True) -> bool:
        """Start the stages and the cups that can start, and return whether anything did."""
        return super().open_stages(redo, with_trials=with_trials) or self._move_cups_on()

    def _move_cups_on(self) -> bool:
        """Begin or finish each cup's draw if that is due. Return whether any was."""
        runs = self.runs.values()
        waiting = [run.plan.config for run in runs if run.division.at and run.division.waits_for]
        has_moved = False
        for config in waiting:
            name = config.terms.division
            if name not in self._draws and (
                due := Draw.if_due(config, self._league, self._seed, self._store, self._is_finished)
            ):
                self._draws[name], has_moved = due, True
                seedings = due.plan_seedings(self._copies)
                # These come first, so that a table which they share is played for its division.
                self.runs = {run.division.name: run for run in seedings} | self.runs
                self._open(seedings, (), with_trials=False)
            if name in self._draws and self._draws[name].is_ready():
                self._start_cup(config, self._draws.pop(name))
                has_moved = True
        return has_moved

    def _start_cup(self, config: DivisionConfig, draw: Draw) -> None:
        """Store a cup's draw for good, and start the cup."""
        cups, versions = self._forecast.cups, self._forecast.versions
        cups.add(draw.make(self._plans()))
        for seeding in draw.seedings.values():
            del self.runs[seeding.division.name]
        plan = cups.plan(config, self._league, self._seed, self._copies, versions)
        self.runs[config.terms.division] = run = DivisionRun(plan, self._store)
        self._find_people()  # The cup may have the bot of an entrant who has left since.
        self._open([run], (), with_trials=False)
        self._save_manifest()

    def has_cup_to_move_on(self) -> bool:
        """Tell whether a new plan would take a cup further, so that it need not await others."""
        cups = [run for run in self.runs.values() if run.division.at]
        draws = self._draws.values()
        return any(map(_awaits_next_stage, cups)) or any(draw.is_ready() for draw in draws)


def _awaits_next_stage(run: DivisionRun) -> bool:
    """Tell whether all the games that a cup was last known to call for have now been played."""
    if run.stored <= run.plan.workload.stored:
        return False
    if not run.format.is_staged:
        return run.is_finished
    rounds = sum(len(rounds) for _, rounds in run.format.schedule(1))
    return run.stored >= rounds * run.division.terms.games_in_a_round
