"""The runner is the one way to get games played and stored."""

import os
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from time import perf_counter

from arena.common.errors import ArenaError, Outage
from arena.common.interrupts import check_interrupt, deferred_interrupts
from arena.common.observer import Observer
from arena.common.text import duration
from arena.process.machine import usable_cores, usual_workers
from arena.process.scratch import Scratch
from arena.records.bots import Hosting
from arena.records.games import Problem
from arena.records.tables import GameRange
from arena.runner.allowances import Allowances
from arena.runner.backlog import Processes, process_name
from arena.runner.dispatch import Dispatcher, Finished, job_numbers
from arena.runner.engine_sizes import save_sizes
from arena.runner.source import RoundSource
from arena.runner.spending import Spending
from arena.runner.strict import stop_at_fault, stop_at_stored_fault
from arena.runner.turn_dispatch import TurnDispatcher
from arena.store.writer import Writer
from arena.workers.jobs import Pool, Reply, Trial
from arena.workers.local_pool import LocalPool
from arena.workers.process_cache import processes_for_a_place

_MAX_FAILURES = 10  # The runner gives up after this many in a row, with no game in between.
_SAME_FAILURE_SECONDS = 0.3  # Failures this close together probably have one cause.
_POLL_SECONDS = 0.1
GRACE_SECONDS = 900.0  # After an outage, other bots' paid games get so long to finish.


def open_pool(
    hosting: Hosting,
    out: Path,
    copies: Scratch,
    observer: Observer,
    workers: int | None,
    cluster: str | None = None,
) -> Pool:
    """Return a pool of local workers, or of a Dask `cluster`'s. It hides `out` from the bots."""
    hosting = hosting._replace(private=(*hosting.private, os.path.realpath(out)))
    if cluster:
        from arena.workers.dask_pool import DaskPool

        return DaskPool(cluster, hosting, copies.folder, observer.warn)
    cores = hosting.cores
    if workers and 1 < cores <= (usable := usable_cores()) < workers * cores:
        observer.warn(
            f"{workers} games at a time with {cores} cores each need {workers * cores} cores,"
            f" and this machine has {usable}; lower `workers` (or --workers)"
        )
    return LocalPool(workers or usual_workers(cores), hosting, copies)


class Runner:
    """A runner has bots tried and games played by a pool, and stores the games in `out`.

    It holds that folder open and locked, and owns the pool, until it is closed. If it is `strict`,
    `play` raises BotError at the first fault, even one that an earlier run has stored. Unless it
    `stores_games`, only the source hears of them.
    """

    def __init__(
        self,
        out: Path,
        pool: Pool,
        observer: Observer,
        *,
        strict: bool = False,
        stores_games: bool = True,
    ) -> None:
        self.use(pool)
        self._stores_games = stores_games
        self._is_strict = strict
        self._observer = observer
        self._warnings_given: set[str] = set()
        self._failures = 0
        self._last_failure_at = 0.0
        try:
            self.store = Writer(out, observer.warn)
            self.allowances = Allowances(Spending(self.store), observer.warn)
        except BaseException:
            pool.close()
            raise

    def close(self) -> None:
        with closing(self.store):
            self._note_spending(self._pool.close())
            with suppress(ArenaError):  # A full disk has stopped the run, and been reported.
                self.allowances.spending.save(self.store)

    def use(self, pool: Pool) -> None:
        """Go on with a new pool. Each `play` closes its pool, so the next one needs another."""
        self._pool = pool
        self._running: dict[str, Processes] = defaultdict(set)  # What each worker has started.
        self._unread: list[tuple[int, Reply]] = []  # Replies about games that came during trials.
        self._outages: dict[str, Outage] = {}  # Those that are ending the play, by bot.

    def _note_spending(self, replies: list[tuple[int, Reply]]) -> list[tuple[int, Reply]]:
        """Add up what the bots have counted, and return the replies."""
        for _, reply in replies:
            if reply.spent:
                self.allowances.add(reply.spent)
        return replies

    def _collect(self, timeout: float) -> list[tuple[int, Reply]]:
        """Wait for replies. The totals are stored as they grow, so that they outlast a kill."""
        if self.allowances.spending.is_save_due:
            self.allowances.spending.save(self.store)
        return self._note_spending(self._pool.collect(timeout))

    def try_bots(self, trials: list[Trial]) -> list[Problem | None]:
        """Build and start each trial's bot. Return why each is unfit to play, or None if it is fit.

        A trial that fails through the fault of a worker is given out again.
        """
        problems: list[Problem | None] = [None] * len(trials)
        waiting = deque(range(len(trials)))
        under_way: dict[int, int] = {}  # The index of each job's trial, by job number.
        with deferred_interrupts():
            while waiting or under_way:
                while waiting and (free := self._pool.free_workers()):
                    index = waiting.popleft()
                    under_way[self._send_trial(trials[index], free[0])] = index
                replies = self._collect(_POLL_SECONDS)
                self._unread += [(job, reply) for job, reply in replies if job not in under_way]
                about_trials = [(job, reply) for job, reply in replies if job in under_way]
                check_interrupt()
                for job, reply in about_trials:
                    self._handle_trouble(reply)
                    if reply.failure:
                        waiting.append(under_way.pop(job))
                    elif reply.final:
                        save_sizes(self.store, trials[under_way[job]].bot, reply.sizes)
                        problems[under_way.pop(job)] = reply.unfit
        return problems

    def _send_trial(self, trial: Trial, worker: str) -> int:
        """Give a trial to a worker, and return its job number.

        The worker keeps the bot's process. Workers start different rotations' processes, and the
        dispatcher then keeps each worker to its own rotation.
        """
        running = self._running[worker]  # This also enters a new worker in the list below.
        rotation = list(self._running).index(worker) % processes_for_a_place(trial.terms)
        job_number = next(job_numbers)
        self._pool.submit(job_number, trial._replace(rotation=rotation), worker)
        running.add(process_name(trial.bot, trial.terms, rotation))
        return job_number

    def play(self, source: RoundSource) -> None:
        """Prepare a source, play it to its end, and stop the workers.

        However the play ends, every game that was finished is stored. Raise Outage if a bot's
        service stays down, except on a ladder, which goes on without that bot for a while.
        """
        source.prepare()
        if self._is_strict:
            stop_at_stored_fault(self.store)
        kind = TurnDispatcher if source.turns else Dispatcher
        games = self._missing_games(source)
        dispatcher = kind(self._pool, games, source, self._running, self.allowances)
        is_complete = False
        with deferred_interrupts():
            try:
                while not source.is_over and not (dispatcher.is_idle and dispatcher.is_done):
                    try:
                        self._play_step(source, dispatcher)
                    except Outage as outage:  # It came from a later stage's trial.
                        self._note_outage(outage, dispatcher)
                    if self._outages:
                        self._stop_for_outage(source, dispatcher)
                self._commit(source)
                is_complete = True
            finally:
                last_replies = self._note_spending(self._pool.close(patiently=is_complete))
                last_games = dispatcher.receive(self._unread + last_replies)
                self._record(source, last_games)
                self._commit(source)
        if self._is_strict:
            stop_at_fault(last_games, self.store.folder)

    def _missing_games(self, source: RoundSource) -> Iterator[GameRange | None]:
        """Yield the games of a source's rounds that are not stored, and pass on each None."""
        for wanted in source.rounds():
            if wanted is None or isinstance(wanted, GameRange):
                yield wanted
            else:
                yield self.store.missing(*wanted)

    def _play_step(self, source: RoundSource, dispatcher: Dispatcher) -> None:
        """Give out games, wait a moment for replies, and record the games that have finished."""
        check_interrupt()
        if self.store.is_commit_due or dispatcher.is_idle:
            self._commit(source)
        if source.refresh(dispatcher.is_busy_with) or dispatcher.is_idle:
            dispatcher.open_next_stage()
        dispatcher.fill_pool()
        self._hear(source, dispatcher, 0 if dispatcher.is_idle or self._unread else _POLL_SECONDS)

    def _hear(self, source: RoundSource, dispatcher: Dispatcher, timeout: float) -> None:
        """Wait for replies, give out further games, and record those that have finished."""
        replies = self._unread + self._collect(timeout)
        self._unread = []
        finished = dispatcher.receive(replies)
        try:
            check_interrupt()
            for _, reply in replies:
                try:
                    self._handle_trouble(reply)
                except Outage as outage:
                    self._note_outage(outage, dispatcher)
            if not self._outages:
                dispatcher.fill_pool()  # This comes first, so that no worker waits for the disk.
        finally:
            self._record(source, finished)
        if self._is_strict:
            stop_at_fault(finished, self.store.folder)

    def _note_outage(self, outage: Outage, dispatcher: Dispatcher) -> None:
        """Have a ladder go on without the bot, and any other play stop."""
        if isinstance(dispatcher, TurnDispatcher):
            self.allowances.pause(outage)
            dispatcher.interrupt_games_of(outage.bot)
        else:
            self._outages.setdefault(outage.bot, outage)

    def _stop_for_outage(self, source: RoundSource, dispatcher: Dispatcher) -> None:
        """Let other bots' paid games finish, and raise the outage unless the source has enough."""
        outage = next(iter(self._outages.values()))
        deadline = perf_counter() + GRACE_SECONDS
        if self._has_paid_games(dispatcher):
            self._observer.warn(
                f"{outage.bot} stays unavailable, so no more games start. Other bots' games get up"
                f" to {duration(GRACE_SECONDS)} to finish; Ctrl-C stops them at once"
            )
        while not source.is_over and self._has_paid_games(dispatcher) and perf_counter() < deadline:
            if self.store.is_commit_due:
                self._commit(source)
            self._hear(source, dispatcher, _POLL_SECONDS)
        if not source.is_over:
            raise outage

    def _has_paid_games(self, dispatcher: Dispatcher) -> bool:
        """Tell whether a game is under way that may have cost money, and that can still finish."""
        return any(
            (self.allowances.has_budget(table) or any(bot.network for bot in table.bots))
            and not any(bot.name in self._outages for bot in table.bots)
            for table in dispatcher.tables_in_play()
        )

    def _record(self, source: RoundSource, finished: Finished) -> None:
        """Hand finished games to the store and then to the source, which may commit them."""
        if self._stores_games:
            for table, records in finished:
                self.store.add(table, records)
        for table, records in finished:
            if records and records[0].checksum is not None:  # A source may hold on to its records.
                records = [record._replace(attachments=()) for record in records]
            source.take(table, records)
            if self.allowances.limits:
                self.allowances.check_counters(table, records)

    def _commit(self, source: RoundSource) -> None:
        self.allowances.spending.save(self.store)
        self.store.commit()
        source.save()

    def _handle_trouble(self, reply: Reply) -> None:
        """Pass on a reply's new warnings and raise its error. Give up if workers keep failing."""
        for warning in reply.warnings:
            # Later lines hold an example, and each worker finds its own.
            if (subject := warning.partition("\n")[0]) not in self._warnings_given:
                self._warnings_given.add(subject)
                self._observer.warn(warning)
        if reply.error:
            raise reply.error
        if not (reply.final or reply.played):  # News of a game that may still fail proves nothing.
            return
        if reply.played or not reply.failure:
            self._failures = 0
        elif perf_counter() > self._last_failure_at + _SAME_FAILURE_SECONDS:
            self._failures += 1
            self._last_failure_at = perf_counter()
            if self._failures == _MAX_FAILURES:
                raise ArenaError(
                    f"giving up after {_MAX_FAILURES} failures in a row: {reply.failure}"
                )
