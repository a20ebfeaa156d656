"""A ladder's bots have their trials in the background, so that no build holds up a game."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from math import inf
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from arena.common.errors import ArenaError, Outage
from arena.common.observer import Observer
from arena.process.machine import usual_workers
from arena.process.scratch import Scratch
from arena.records.bots import BotId, Hosting
from arena.records.games import Problem
from arena.runner.dispatch import job_numbers
from arena.workers.jobs import Pool, Reply, Trial

TrialKey = tuple[str, BotId]  # A division's context, and a bot.
# The result of each trial: why the bot cannot play, or None if it can.
Tried = dict[TrialKey, Problem | None]

_SLOW_SECONDS = 2  # A trial that takes longer than this makes no other wait for it.
_NEWS_SECONDS = 3  # The longest that a result waits for those of other quick trials.
# These limit the extra workers for slow trials. Builds can fill only some of them.
_MOST_SLOW = 12
_MOST_SLOW_BUILDS = 8
_MOST_FAILURES = 5  # Failures of the workers themselves, in a row.
_PROCESSES_KEPT = 2


class _Running(NamedTuple):
    key: TrialKey
    trial: Trial
    started: float

    @property
    def is_slow(self) -> bool:
        return perf_counter() > self.started + _SLOW_SECONDS


def _copy_once(bot: Path, target: Path) -> None:
    """Copy a bot's folder, unless that is done. Another trial may be reading the copy."""
    if not target.exists():
        draft = shutil.copytree(bot, target.with_suffix(".draft"), dirs_exist_ok=True)
        draft.rename(target)


class BackgroundTrials:
    """This class builds and starts bots on workers of its own, which last while it needs them.

    Nothing here waits. `open_pool` makes a pool of so many workers, for the copies in a scratch.
    A trial that meets an outage is given again, and `on_outage` is told.
    """

    def __init__(
        self,
        open_pool: Callable[[Hosting, Scratch, int], Pool],
        observer: Observer,
        on_outage: Callable[[Outage], None] = lambda _: None,
    ) -> None:
        self.tried: Tried = {}
        self.cleared_harnesses: set[object] = set()  # Those that were found to work.
        self._open_pool = open_pool
        self._observer = observer
        self._on_outage = on_outage
        self._resources = ExitStack()
        self._workers: tuple[Pool, Scratch] | None = None
        self._hosting = Hosting()
        self._wanted: set[TrialKey] = set()
        self._waiting: dict[TrialKey, Trial] = {}  # The last comes next.
        self._running: dict[int, _Running] = {}  # By job number.
        self._news_since = inf  # When the oldest result came that `has_news` has not told of.
        self._failures = 0

    @property
    def are_awaited(self) -> bool:
        """Tell whether the latest plan was made without the result of some trial."""
        return bool(self._wanted)

    @property
    def slow_bots(self) -> list[str]:
        """Return the names of the bots whose trials are awaited, and are taking long."""
        running = [job for job in self._running.values() if job.key in self._wanted]
        return sorted({job.trial.bot.name for job in running if job.is_slow})

    def start_plan(self) -> None:
        """Await no trial until `add` names it again. One that is not named again is dropped."""
        self._wanted = set()
        self._news_since = inf

    def add(self, trials: Iterable[tuple[TrialKey, Trial]], copies: Path, hosting: Hosting) -> None:
        """Await these trials of bots in `copies`. Those that are new go to the queue's front."""
        # A pinned worker would take a core from those that play.
        hosting = hosting._replace(pin=False, most_kept=_PROCESSES_KEPT)
        if hosting._replace(private=()) != self._hosting._replace(private=()):
            self._stop_workers()
        self._hosting = hosting
        running = {job.key for job in self._running.values()}
        for key, trial in trials:
            self._wanted.add(key)
            if key not in running and key not in self._waiting:
                _, scratch = self._started_workers()
                # A trial may outlast the play that has the copy.
                _copy_once(copies / trial.bot.files, scratch.folder / trial.bot.files)
                self._waiting[key] = trial

    def _started_workers(self) -> tuple[Pool, Scratch]:
        if not self._workers:
            scratch = self._resources.enter_context(Scratch())
            pool = self._open_pool(self._hosting, scratch, usual_workers() + _MOST_SLOW)
            self._workers = self._resources.enter_context(closing(pool)), scratch
        return self._workers

    def advance(self) -> None:
        """Take in results, and start further trials. Raise ArenaError if no bot can be run."""
        if not self._workers:
            return
        pool, _ = self._workers
        try:
            for number, reply in pool.collect(0):
                self._take(number, reply)
            self._waiting = {key: one for key, one in self._waiting.items() if key in self._wanted}
            while (key := self._next_key()) and (free := pool.free_workers()):
                number, trial = next(job_numbers), self._waiting.pop(key)
                pool.submit(number, trial, free[0])
                self._running[number] = _Running(key=key, trial=trial, started=perf_counter())
        except ArenaError:
            self._stop_workers()
            raise
        if self._wanted <= self.tried.keys():
            self._stop_workers()

    def _next_key(self) -> TrialKey | None:
        """Return the waiting trial that may start now, if there is one."""
        running = self._running.values()
        if sum(not job.is_slow for job in running) >= usual_workers():
            return None
        may_build = sum(bool(job.trial.bot.build) for job in running) < _MOST_SLOW_BUILDS
        # A bot that plays in several divisions is built once, by its first trial.
        building = {job.trial.bot.version for job in running if job.trial.bot.build}
        for key, trial in reversed(self._waiting.items()):
            if not trial.bot.build or (may_build and trial.bot.version not in building):
                return key
        return None

    def _take(self, number: int, reply: Reply) -> None:
        """Record a trial's result. A trial whose worker failed is given out again."""
        for warning in reply.warnings:
            self._observer.warn(warning)
        if reply.error and not isinstance(reply.error, Outage):
            raise reply.error
        if not reply.final:
            return
        job = self._running.pop(number)
        if isinstance(reply.error, Outage):
            self._on_outage(reply.error)
            self._waiting[job.key] = job.trial
        elif reply.failure:
            self._failures += 1
            if self._failures >= _MOST_FAILURES:
                raise ArenaError(f"bots cannot be started: {reply.failure}")
            self._waiting[job.key] = job.trial
        else:
            self._failures = 0
            self.tried[job.key] = reply.unfit
            self._news_since = min(self._news_since, perf_counter())

    def has_news(self) -> bool:
        """Tell, once, that results have come which call for a new plan.

        A plan is slow to make, so the results of quick trials are told together.
        """
        is_busy = any(not job.is_slow for job in self._running.values())
        if perf_counter() < self._news_since + (_NEWS_SECONDS if is_busy else 0):
            return False
        self._news_since = inf
        return True

    def _stop_workers(self) -> None:
        """End the workers, and with them every trial that has no result."""
        self._resources.close()
        self._workers = None
        self._waiting = {}
        self._running = {}
        self._failures = 0

    def close(self) -> None:
        self._stop_workers()
