"""This pool runs jobs on a Dask cluster. Only the runner reads the league and writes results."""

import asyncio
import logging
import pickle
import secrets
import warnings
from collections import Counter
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from queue import Empty, SimpleQueue
from time import perf_counter
from typing import Any

from arena.common.errors import ArenaError, missing_extra
from arena.games.folders import is_index
from arena.games.referees.files import contents_of
from arena.process.files import list_files
from arena.records.bots import Hosting
from arena.version import VERSION
from arena.workers import dask_node
from arena.workers.jobs import Job, Pool, Reply, Trial

try:
    import distributed
except ImportError:
    raise missing_extra("--cluster", "dask", "dask[distributed]") from None

_CONNECT_SECONDS = 5
_ANSWER_SECONDS = 15
_RECOUNT_EVERY = 1.0  # Seconds between counts of the cluster's workers.
_STOP_SECONDS = 1.0
# This gives arena's version on another machine. It is sent as text, since a machine without arena
# could not unpickle one of arena's functions.
_VERSION_EXPRESSION = (
    "__import__('importlib.util').util.find_spec('arena')"
    " and getattr(__import__('arena'), '__version__', None)"
)


class _Client(distributed.Client):  # type: ignore[misc]
    def __del__(self) -> None:
        """Do nothing. Dask's own method prints a traceback for a client that failed to connect."""


class DaskPool(Pool):
    """The pool keeps each worker's threads busy, as workers come and go.

    A job takes as many threads as a game gets cores.
    """

    queues_jobs = False

    def __init__(
        self, address: str, hosting: Hosting, copies: Path, warn: Callable[[str], None]
    ) -> None:
        """Connect to the scheduler at `address`, or raise ArenaError."""
        self._address = address
        self._hosting = hosting
        self._copies = copies
        self._warn = warn
        self._run = secrets.token_hex(8)
        self._threads: dict[str, int] = {}  # The number of threads of each checked worker.
        self._recount_at = 0.0
        self._waiting = False  # True once the user has been told that there are no workers.
        self._parcels: dict[str, Any] = {}  # The future of each bot's files, by their hash.
        self._in_flight: dict[int, tuple[Any, str]] = {}  # Each job's future and worker.
        self._done: SimpleQueue[int] = SimpleQueue()  # The numbers of finished jobs.
        self._closed = False
        self._connect()

    def _connect(self) -> None:
        """Make the client, and check that the scheduler has the same arena and Dask."""
        address = self._address
        # What goes wrong is put into one clear error here, in place of Dask's tracebacks.
        # Dask sets levels on its loggers one by one, so only this reaches them all.
        logging.disable(logging.CRITICAL)
        try:
            with warnings.catch_warnings(action="ignore"):
                self._client = _Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            if not isinstance(error, OSError):
                _check_dask("the scheduler", _dask_version_at(address))
            raise ArenaError(
                f"cannot reach a Dask scheduler at {address} ({error}). Start one with"
                " `dask scheduler`, or leave out --cluster to play here"
            ) from None
        try:
            self._check_arena(
                "the scheduler", self._ask("run_on_scheduler", eval, _VERSION_EXPRESSION)
            )
        except BaseException as error:
            self.close()
            if isinstance(error, Exception):
                _check_dask("the scheduler", _dask_version_at(address))
            raise

    def _ask(
        self, method: str, *arguments: object, wait: float = _ANSWER_SECONDS, **named: object
    ) -> Any:
        """Call a method of the client. Raise ArenaError if `wait` seconds bring no answer."""
        client = self._client
        try:
            if client.status != "running":
                raise ConnectionError
            return client.sync(
                _call, getattr(client, method), arguments, named, callback_timeout=wait
            )
        except (OSError, RuntimeError, CancelledError):
            raise self._lost() from None

    def _lost(self) -> ArenaError:
        """Return the error to raise when the scheduler has gone."""
        return ArenaError(
            f"lost the Dask scheduler at {self._address}. Finished games are kept: run the league"
            " again, on a cluster or without --cluster"
        )

    @staticmethod
    def _check_arena(machine: str, version: object) -> None:
        """Raise ArenaError unless a machine's `version` of arena is the runner's."""
        if version != VERSION:
            has = f"has arena {version}" if version else "has no arena"
            raise ArenaError(f"{machine} {has}, but the runner has {VERSION}; install that")

    def _check_threads(self, worker: str, threads: int) -> None:
        """Warn if a worker has fewer threads than a game gets cores. It plays all the same."""
        if threads < (cores := self._hosting.cores):
            self._warn(
                f"each game gets {cores} cores, but the worker at {worker} has fewer threads, so"
                f" its machine may be crowded; start it with `--nthreads {cores}`"
            )

    def _count_workers(self) -> None:
        """Find out which workers the cluster has, and check those that have joined."""
        self._recount_at = perf_counter() + _RECOUNT_EVERY
        threads = self._ask("nthreads")
        if new := [worker for worker in threads if worker not in self._threads]:
            versions = self._ask("run", eval, _VERSION_EXPRESSION, workers=new, on_error="ignore")
            for worker in new:
                if worker in versions:
                    self._check_arena(f"the worker at {worker}", versions[worker])
                    self._check_threads(worker, threads[worker])
                else:
                    del threads[worker]
        if not threads and not self._waiting:
            self._warn(f"the cluster has no workers; waiting for `dask worker {self._address}`")
        self._threads = threads
        self._waiting = not threads

    def _recount_if_due(self) -> None:
        """Find out again which workers the cluster has, unless that was done lately."""
        if perf_counter() > self._recount_at:
            self._count_workers()

    def free_workers(self) -> list[str]:
        """Return the addresses of the workers with room for a job, the freest first."""
        self._recount_if_due()
        cores = self._hosting.cores
        places = {worker: max(1, threads // cores) for worker, threads in self._threads.items()}
        free = Counter(places) - Counter(worker for _, worker in self._in_flight.values())
        return [worker for worker, _ in free.most_common()]

    def submit(self, number: int, job: Job, worker: str) -> None:
        """Send a job and its bots' files to `worker`. Its replies will carry `number`."""
        if isinstance(job, Trial):
            bots = [job.bot]
            sources = {job.terms.game.source}
        else:
            bots = [bot for games in job.ranges for bot in games.table.bots]
            sources = {games.table.terms.game.source for games in job.ranges}
        try:
            future = self._client.submit(
                dask_node.perform,
                self._run,
                number,
                dask_node.Message(pickle.dumps((self._hosting, job))),
                *map(self._parcel, sorted({bot.files for bot in bots})),
                *map(self._referee_parcel, filter(is_index, sources)),
                key=f"arena-job-{self._run}-{number}",
                workers=[worker],  # Dask's choice might be a worker that is not yet checked.
            )
        except Exception:
            if self._client.status == "running":
                raise
            raise self._lost() from None
        self._in_flight[number] = (future, worker)
        future.add_done_callback(lambda _: self._done.put(number))

    def _parcel(self, files: str) -> Any:
        """Return a future of a bot's files, which Dask sends to each worker once and can remake."""
        if files not in self._parcels:
            paths = list_files(self._copies / files)
            parcel = (files, {name: path.read_bytes() for name, path in paths.items()})
            self._parcels[files] = self._upload(parcel, f"arena-bot-{files}")
        return self._parcels[files]

    def _referee_parcel(self, source: bytes) -> Any:
        """Return a future of the files of the referee whose folder has this index."""
        if (name := sha256(source).hexdigest()) not in self._parcels:
            parcel = dask_node.RefereeParcel(source, contents_of(source))
            self._parcels[name] = self._upload(parcel, f"arena-referee-{name}")
        return self._parcels[name]

    def _upload(self, parcel: object, key: str) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(pickle.loads, pickle.dumps(parcel), key=key)

    def collect(self, timeout: float) -> list[tuple[int, Reply]]:
        """Wait for replies, and return each with its job's number. A lost worker's jobs fail."""
        self._recount_if_due()
        replies = self._next_finished(timeout)
        for number, (future, worker) in list(self._in_flight.items()):
            if worker not in self._threads:
                del self._in_flight[number]
                future.release()
                replies.append((number, Reply(final=True, failure=f"the worker at {worker} left")))
        return replies

    def _next_finished(self, timeout: float) -> list[tuple[int, Reply]]:
        """Wait up to `timeout` seconds for one job to finish, and return its replies."""
        try:
            number = self._done.get(timeout=max(0, timeout))
        except Empty:
            return []
        if number not in self._in_flight:
            return []
        future, _ = self._in_flight.pop(number)
        try:
            replies = pickle.loads(future.result(_ANSWER_SECONDS / 5))
        except (Exception, CancelledError) as error:
            self._recount_at = 0.0
            replies = [Reply(final=True, failure=f"a task failed on the cluster: {error!r}")]
        future.release()
        return [(number, reply) for reply in replies]

    def close(self, *, patiently: bool = False) -> list[tuple[int, Reply]]:
        """Stop this run's work on the cluster, disconnect, and return the last replies."""
        if self._closed:
            return []
        self._closed = True
        replies = []
        deadline = perf_counter() + _STOP_SECONDS
        with suppress(ArenaError):
            if self._threads:
                where = {"workers": list(self._threads), "on_error": "ignore"}
                self._ask("run", dask_node.end, self._run, wait=_STOP_SECONDS, **where)
            while self._in_flight and perf_counter() < deadline:
                replies += self._next_finished(deadline - perf_counter())
        with suppress(Exception):
            self._client.close(timeout=_STOP_SECONDS)
        return replies


def _dask_version_at(address: str) -> str | None:
    """Return the version of Dask that a scheduler runs, or None if it does not say.

    No client is used, since one cannot connect to a scheduler that is much older.
    """

    async def ask() -> str:
        """Ask the scheduler which version of `distributed` it runs."""
        async with distributed.core.rpc(address) as scheduler:
            return str((await scheduler.versions(packages=[]))["packages"]["distributed"])

    # This needs a thread of its own, since a notebook already has an event loop running.
    with suppress(Exception), ThreadPoolExecutor() as executor:
        return executor.submit(asyncio.run, asyncio.wait_for(ask(), _CONNECT_SECONDS)).result()
    return None


def _check_dask(machine: str, version: str | None) -> None:
    """Raise ArenaError if a machine's `version` of Dask is known, and is not the runner's."""
    local = distributed.__version__
    if version not in (None, local):
        raise ArenaError(
            f"{machine} has Dask {version}, but the runner has {local}; install the same on both"
        ) from None


async def _call(method: Any, arguments: tuple[object, ...], named: dict[str, object]) -> Any:
    """Call a client's method on its own event loop, where the result must be awaited."""
    return await method(*arguments, **named)
