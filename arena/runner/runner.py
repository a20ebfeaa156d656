"""The one way to get games played and stored."""

import os
from collections import defaultdict, deque
from pathlib import Path
from time import monotonic

from arena.common.errors import ArenaError
from arena.common.interrupts import check_interrupt, deferred_interrupts
from arena.common.observer import Observer
from arena.process.machine import usual_workers
from arena.process.scratch import Scratch
from arena.records.games import GameRecord, Problem
from arena.records.terms import Hosting, Table
from arena.runner.backlog import Running, tag_of
from arena.runner.dispatch import Dispatcher, job_numbers
from arena.runner.source import RoundSource
from arena.store.writer import Writer
from arena.workers.jobs import Pool, Reply, Trial
from arena.workers.local_pool import LocalPool
from arena.workers.process_cache import processes_for_a_place

_MAX_FAILURES = 10  # In a row, with no game finished in between.
_ONE_FAILURE = 0.3  # Failures within this many seconds probably have one cause.
_WAIT = 0.1


def open_pool(
    hosting: Hosting,
    out: Path,
    copies: Scratch,
    observer: Observer,
    workers: int | None,
    cluster: str | None = None,
) -> Pool:
    hosting = hosting._replace(private=(*hosting.private, os.path.realpath(out)))
    if cluster:
        from arena.workers.dask_pool import DaskPool

        return DaskPool(cluster, hosting, copies.folder, observer.warn)
    return LocalPool(workers or usual_workers(), hosting, copies)


class Runner:
    """Owns an output folder and a pool until it is closed."""

    def __init__(self, out: Path, pool: Pool, observer: Observer) -> None:
        self.use(pool)
        self._observer = observer
        self._warned: set[str] = set()
        self._failures, self._last_failure = 0, 0.0
        try:
            self.store = Writer(out, observer.warn)
        except BaseException:
            pool.close()
            raise

    def close(self) -> None:
        self._pool.close()
        self.store.close()

    def use(self, pool: Pool) -> None:
        """For another `play`, since each closes its pool."""
        self._pool = pool
        self._running: dict[str, Running] = defaultdict(set)  # By worker.
        self._unread: list[tuple[int, Reply]] = []  # Of games, having come during trials.

    def try_bots(self, trials: list[Trial]) -> list[Problem | None]:
        """For each trial, why its bot is unfit to play."""
        verdicts: list[Problem | None] = [None] * len(trials)
        waiting = deque(range(len(trials)))
        running: dict[int, int] = {}
        with deferred_interrupts():
            while waiting or running:
                while waiting and (free := self._pool.free_workers()):
                    running[number := next(job_numbers)] = waiting.popleft()
                    self._give_trial(number, trials[running[number]], free[0])
                replies = self._pool.collect(_WAIT)
                self._unread += [one for one in replies if one[0] not in running]
                check_interrupt()
                for number, reply in [one for one in replies if one[0] in running]:
                    self._heed(reply)
                    if reply.failure:
                        waiting.append(running.pop(number))
                    elif reply.final:
                        verdicts[running.pop(number)] = reply.unfit
        return verdicts

    def _give_trial(self, number: int, trial: Trial, worker: str) -> None:
        """Workers get different rotations, and the dispatcher then keeps each to its own."""
        running = self._running[worker]
        rotation = list(self._running).index(worker) % processes_for_a_place(trial.terms)
        self._pool.submit(number, trial._replace(rotation=rotation), worker)
        running.add(tag_of(trial.bot, trial.terms, rotation))

    def play(self, source: RoundSource) -> None:
        """Play to the source's end, and stop the workers. However it ends, every game that was
        finished is stored."""
        missing = (wanted and self.store.missing(*wanted) for wanted in source.rounds())
        dispatcher = Dispatcher(self._pool, missing, source, self._running)
        is_complete = False
        with deferred_interrupts():
            try:
                while not source.is_over and not (dispatcher.is_idle and dispatcher.is_done):
                    check_interrupt()
                    if self.store.is_commit_due or dispatcher.is_idle:
                        self._commit(source)
                    if source.refresh(dispatcher.is_busy_with) or dispatcher.is_idle:
                        dispatcher.open_next_stage()
                    dispatcher.fill_pool()
                    wait = 0 if dispatcher.is_idle or self._unread else _WAIT
                    replies, self._unread = self._unread + self._pool.collect(wait), []
                    finished = dispatcher.account(replies)
                    try:
                        check_interrupt()
                        for _, reply in replies:
                            self._heed(reply)
                        dispatcher.fill_pool()  # First, so that no worker waits for the disk.
                    finally:
                        self._keep(source, finished)
                self._commit(source)
                is_complete = True
            finally:
                last = self._unread + self._pool.close(patiently=is_complete)
                self._keep(source, dispatcher.account(last))
                self._commit(source)

    def _keep(self, source: RoundSource, finished: list[tuple[Table, list[GameRecord]]]) -> None:
        for table, records in finished:
            self.store.add(table, records)
        for table, records in finished:
            source.take(table, records)

    def _commit(self, source: RoundSource) -> None:
        self.store.commit()
        source.save()

    def _heed(self, reply: Reply) -> None:
        for warning in reply.warnings:
            if warning not in self._warned:
                self._warned.add(warning)
                self._observer.warn(warning)
        if reply.error:
            raise reply.error
        if reply.played or not reply.failure:
            self._failures = 0
        elif monotonic() > self._last_failure + _ONE_FAILURE:
            self._failures, self._last_failure = self._failures + 1, monotonic()
            if self._failures == _MAX_FAILURES:
                raise ArenaError(
                    f"giving up after {_MAX_FAILURES} failures in a row: {reply.failure}"
                )
