"""This pool's workers are processes on this machine."""

import os
import pickle
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import perf_counter
from types import ModuleType

import multiprocess

from arena.common.errors import ArenaError
from arena.common.interrupts import is_interrupted
from arena.process import system
from arena.process.scratch import Scratch
from arena.process.system import spell_status
from arena.records.bots import Hosting
from arena.workers.jobs import Batch, Job, Pool, Reply
from arena.workers.worker_process import INTERRUPT, STOP, serve

_STOP_SECONDS = 1.2  # The time that a worker gets to end by itself.
_PATIENT_STOP_SECONDS = 60.0  # The time that it gets if its bots may finish learning.
_MANY_GAMES = 100  # The runner puts so many games into a batch only if they are quick.
# A longer message could fill the pipe while the worker is itself waiting to be read.
_FITS_IN_PIPE = 4096
_spawning = threading.Lock()


@contextmanager
def _clean_spawn() -> Iterator[None]:
    """Keep a process started inside from running the user's script, or dying of an early Ctrl-C."""
    with _spawning, system.starting_worker():
        main = sys.modules["__main__"]
        sys.modules["__main__"] = ModuleType("__main__")
        # A game that goes through a set must do so in the same order in every process.
        hash_seed = os.environ.get("PYTHONHASHSEED", "random")
        os.environ["PYTHONHASHSEED"] = "0"
        try:
            yield
        finally:
            os.environ["PYTHONHASHSEED"] = hash_seed
            sys.modules["__main__"] = main


class _WorkerProcess:
    """This is the runner's handle on one worker's process, which starts when it is made."""

    def __init__(self, hosting: Hosting, copies: Scratch) -> None:
        """Start a worker's process with a pipe to it, or raise ArenaError."""
        context = multiprocess.get_context("spawn")
        self.jobs: deque[int] = deque()  # The numbers of its jobs. The first is being done.
        self.is_quick = False  # True if its latest job is a batch of many quick games.
        self.is_interrupted = False  # True if its first job has been told to end.
        self._held: bytes | None = None  # A job that is too long to send before its turn.
        try:
            self.pipe, workers_end = context.Pipe()
            self.process = context.Process(target=serve, args=(workers_end, hosting, copies.folder))
            with _clean_spawn():
                self.process.start()
        except OSError as error:
            raise ArenaError(f"cannot start a worker ({error.strerror}); try fewer") from None
        workers_end.close()
        self._scratch = copies
        copies.watch(self.process.pid)  # A worker that is stuck would never see the runner go.

    def give(self, number: int, job: Job) -> None:
        """Add a job to the worker's queue."""
        message = pickle.dumps(job)
        if self.jobs and len(message) > _FITS_IN_PIPE:
            self._held = message
        else:
            self.send(message)
        self.jobs.append(number)
        ranges = job.ranges if isinstance(job, Batch) else ()
        self.is_quick = sum(len(games.numbers) for games in ranges) >= _MANY_GAMES

    def finish_job(self) -> None:
        """Take the first job off the queue, and send the next if it was held back."""
        self.jobs.popleft()
        self.is_interrupted = False
        if self._held:
            self.send(self._held)
        self._held = None

    def send(self, message: bytes) -> None:
        with suppress(OSError):  # A worker's death is noticed when its pipe is read.
            self.pipe.send_bytes(message)

    def end(self, grace: float = 0) -> str:
        """Kill the process unless it exits within `grace` seconds, and say how it ended."""
        self.process.join(max(0, grace))
        self.process.kill()
        self.process.join()
        self._scratch.forget(self.process.pid)
        how = spell_status(self.process.exitcode)
        self.process.close()
        self.pipe.close()
        return how


class LocalPool(Pool):
    """The pool starts up to `size` workers, as they are needed, and replaces those that die.

    A worker with many quick games gets its next batch early, so that it never waits
    for the runner. Slow games are never queued behind each other.
    """

    def __init__(self, size: int, hosting: Hosting, copies: Scratch) -> None:
        if size > system.MOST_WORKERS:
            raise ArenaError(f"this system allows {system.MOST_WORKERS} workers at most")
        self._size = size
        self._hosting = hosting._replace(workers=max(size, hosting.workers))
        self._copies = copies
        self._workers: dict[str, _WorkerProcess] = {}
        self._started = 0  # The workers started so far. The next is named by this number.

    def free_workers(self) -> list[str]:
        """Name the workers that can take a job: idle, yet to start, or busy with quick games."""
        workers = self._workers.items()
        free = [name for name, worker in workers if not worker.jobs]
        if len(workers) < self._size:
            free.append(str(self._started))
        free += [name for name, worker in workers if len(worker.jobs) == 1 and worker.is_quick]
        return free

    def submit(self, number: int, job: Job, worker: str) -> None:
        """Give a job to the named worker, and start that worker if it is new."""
        if worker not in self._workers:
            self._workers[worker] = _WorkerProcess(self._hosting, self._copies)
            self._started += 1
        self._workers[worker].give(number, job)

    def interrupt(self, number: int) -> bool:
        """Have a batch end at once, unless it still waits behind another."""
        for worker in self._workers.values():
            if worker.jobs and worker.jobs[0] == number:
                worker.send(INTERRUPT)
                worker.is_interrupted = True
                return True
        return False

    def collect(self, timeout: float) -> list[tuple[int, Reply]]:
        """Wait for replies, and return each with its job's number. A dead worker's jobs fail."""
        ready = system.readable([worker.pipe for worker in self._workers.values()], timeout)
        replies = []
        for name, worker in list(self._workers.items()):
            if worker.pipe not in ready:
                continue
            try:
                reply = pickle.loads(worker.pipe.recv_bytes())
            except (EOFError, OSError):
                del self._workers[name]
                death = f"a worker {worker.end(_STOP_SECONDS)}"
                replies += [(job, Reply(final=True, failure=death)) for job in worker.jobs]
                continue
            if worker.is_interrupted:  # The job was cut short on purpose.
                reply = reply._replace(failure=None)
            replies.append((worker.jobs[0], reply))
            if reply.final:
                worker.finish_job()
        return replies

    def close(self, *, patiently: bool = False) -> list[tuple[int, Reply]]:
        """Tell the workers to stop, end any that linger, and return their last replies."""
        for worker in self._workers.values():
            worker.send(STOP)
        replies = []
        started = perf_counter()
        while self._workers:
            grace = _PATIENT_STOP_SECONDS if patiently and not is_interrupted() else _STOP_SECONDS
            if perf_counter() - started >= grace:
                break
            replies += self.collect(0.1)
        for worker in self._workers.values():
            worker.end()  # Its watchdog ends its bots.
        self._workers = {}
        return replies
