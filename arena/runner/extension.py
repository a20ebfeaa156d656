"""An extension lets a late upload into frozen results. This module gives out its rounds."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping
from graphlib import TopologicalSorter
from time import time

from arena.common.observer import Observer
from arena.config.book import Book
from arena.config.league import League
from arena.formats.adaptive import Adaptive
from arena.records.bots import BotId
from arena.records.games import GameRecord
from arena.records.tables import Table
from arena.results.counted import counted_tables, stored_format
from arena.results.unfinished import Unfinished, unfinished
from arena.runner.admission import Admission
from arena.runner.copies import BotCopies
from arena.runner.division import DivisionPlan
from arena.runner.division_run import games_by_table
from arena.runner.inputs import inputs_of, save_inputs, stored_inputs
from arena.runner.late_meetings import passed_over
from arena.runner.runner import Runner
from arena.runner.source import RoundSource
from arena.store.reader import AMENDED
from arena.workers.jobs import Trial


class ExtensionRounds(RoundSource):
    """This source plays the games of late uploads under the frozen terms.

    The manifest is replaced only when they are all stored. The standings therefore change in one
    step, and a play that is cut short changes nothing and can start again. `uploads` has the
    accepted versions by entrant, and `must_stop` says whether to end the play early.
    """

    def __init__(
        self,
        league: League,
        uploads: Mapping[str, Collection[str]],
        runner: Runner,
        copies: BotCopies,
        observer: Observer,
        must_stop: Callable[[], bool],
    ) -> None:
        self._runner = runner
        self._store = runner.store
        self._must_stop = must_stop
        self._admission = Admission(league, uploads, runner.store, copies, observer)
        runner.allowances.follow(league)
        self._tried: set[tuple[str, BotId]] = set()  # By context and bot.

    def prepare(self) -> None:
        self._admission.check_entries()

    def refresh(self, is_busy: Callable[[str], bool]) -> bool:
        self.is_over = self._must_stop()
        return False

    def rounds(self) -> Iterator[tuple[Table, range] | None]:
        """Yield the rounds of each division that changes, with earlier stages first."""
        frozen = {division.name: division for division in self._admission.frozen.divisions}
        sources = {name: dict(division.sources) for name, division in frozen.items()}
        for name in TopologicalSorter(sources).static_order():
            plan = self._admission.plan(frozen[name])
            if plan.division != frozen[name]:
                absent = passed_over(frozen[name], self._store)
                while tables := self._unfinished(plan, absent):
                    plan = self._with_bots(plan, {bot for table in tables for bot in table.bots})
                    yield from ((plan.table(table.bots), range(table.rounds)) for table in tables)
                    yield None
        self._save()

    def _unfinished(self, plan: DivisionPlan, absent: set[BotId]) -> list[Unfinished]:
        """Return the tables to play next. Games that others lacked when frozen stay unplayed."""
        store, division = self._store, plan.division
        store.commit()
        format = stored_format(store, division)
        tables = unfinished(format, games_by_table(store, counted_tables(store, format)))
        if division.sources or (format.is_staged and not division.fixed_meetings):
            return tables  # Here the late games decide who else meets.
        late = self._admission.late[division.name]
        return [
            table for table in tables if late & set(table.bots) and absent.isdisjoint(table.bots)
        ]

    def _with_bots(self, plan: DivisionPlan, bots: set[BotId]) -> DivisionPlan:
        """Return `plan` with copies of `bots`. Raise ArenaError unless all can play as frozen."""
        division, admission = plan.division, self._admission
        if division.terms.book and not plan.config.book:
            cause = f"the book of {division.name} is no longer the one that was frozen"
            raise admission.obstacle(cause, "Put it back")
        for bot in bots:
            if self._runner.allowances.spent_budget(bot.name):
                raise admission.obstacle(f"{bot.name} has reached its `budget`", "Raise it")
        self._runner.allowances.end_pauses(everyone=True)
        copies = admission.copies_of(plan, bots)
        untried = [bot for bot in sorted(bots) if (division.context, bot) not in self._tried]
        trials = [Trial(bot=copies[bot], terms=division.terms) for bot in untried]
        for bot, problem in zip(untried, self._runner.try_bots(trials), strict=True):
            if problem:
                raise admission.obstacle(f"{bot.name} cannot play: {problem.cause}", "Mend that")
            self._tried.add((division.context, bot))
        return plan._replace(bots=copies)

    def _save(self) -> None:
        """Make the late games count, and note that the late entries are no longer news."""
        admission, store = self._admission, self._store
        if (manifest := admission.manifest()).divisions != admission.frozen.divisions:
            self._store_picks()
            store.save_fact(AMENDED, str(time()))
        admission.versions.save(store, manifest)
        before, now = stored_inputs(store), inputs_of(admission.league, store)
        if before and now:
            paths = {os.path.abspath(entry.path) for entry in admission.entries}
            names = {entry.name for entry in admission.entries}
            bots = {
                path: files
                for path, files in before.bots.items()
                if files.name not in names or os.path.lexists(path)
            }
            bots |= {path: now.bots[path] for path in paths}
            save_inputs(
                now._replace(bots=bots, people=before.people, refused=before.refused), store
            )

    def _store_picks(self) -> None:
        """Store the late bots' adaptive tables, so that they can count after a reopening too."""
        for frozen in self._admission.frozen.divisions:
            plan = self._admission.plans[frozen.name]
            format = stored_format(self._store, plan.division)
            if isinstance(format, Adaptive):
                known = {bot for pick in format.picks for bot in pick.bots} | set(frozen.playing)
                if picks := [new for new in format.counted_picks() if not known >= set(new.bots)]:
                    plan = self._with_bots(plan, {bot for pick in picks for bot in pick.bots})
                    self._store.add_picks([(plan.table(bots), rounds) for bots, rounds in picks])

    def book_of(self, table: Table) -> Book | None:
        return self._admission.plans[table.terms.division].config.book

    def take(self, table: Table, records: list[GameRecord]) -> None:
        """Do nothing. No bot is left out for timing out, since that would change others' scores."""
