"""Workers that are processes on this machine."""

import pickle
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic
from types import ModuleType

import multiprocess
from multiprocess import resource_tracker
from multiprocess.connection import wait

from arena.errors import ArenaError
from arena.records.terms import Hosting
from arena.workers.jobs import Job, Pool, Reply
from arena.workers.serve import STOP, serve

_STOP_PATIENCE = 1.2
_spawning = threading.Lock()


@contextmanager
def _clean_spawn() -> Iterator[None]:
    """Start a process that neither runs the user's script again nor dies of an early Ctrl-C."""
    with _spawning:
        resource_tracker.ensure_running()  # Starting it would unblock the signals again.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM))
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class _Worker:
    def __init__(self, hosting: Hosting, depot: Path) -> None:
        context = multiprocess.get_context("spawn")
        self.job: int | None = None
        try:
            self.pipe, its_end = context.Pipe()
            self.process = context.Process(target=serve, args=(its_end, hosting, depot))
            with _clean_spawn():
                self.process.start()
        except OSError as error:
            raise ArenaError(f"cannot start a worker ({error.strerror}); try fewer") from None
        its_end.close()

    def send(self, message: bytes) -> None:
        with suppress(OSError):  # Its death is noticed when its pipe is read.
            self.pipe.send_bytes(message)

    def end(self, patience: float = 0) -> None:
        self.process.join(max(0, patience))
        self.process.kill()
        self.process.join()
        self.process.close()
        self.pipe.close()


class LocalPool(Pool):
    """Starts up to `size` workers, as they are needed, and replaces those that die."""

    def __init__(self, size: int, hosting: Hosting, depot: Path) -> None:
        self._size = size
        self._hosting = hosting
        self._depot = depot
        self._workers: list[_Worker] = []

    def has_room(self) -> bool:
        return sum(worker.job is not None for worker in self._workers) < self._size

    def submit(self, number: int, job: Job) -> None:
        worker = next((worker for worker in self._workers if worker.job is None), None)
        if worker is None:
            worker = _Worker(self._hosting, self._depot)
            self._workers.append(worker)
        worker.job = number
        worker.send(pickle.dumps(job))

    def collect(self, timeout: float) -> list[tuple[int, Reply]]:
        ready = wait([worker.pipe for worker in self._workers], timeout)
        replies = []
        for worker in [worker for worker in self._workers if worker.pipe in ready]:
            try:
                reply = pickle.loads(worker.pipe.recv_bytes())
            except (EOFError, OSError):
                self._workers.remove(worker)
                worker.end(_STOP_PATIENCE)
                reply = Reply(final=True, mishap="a worker died")
            if worker.job is not None:
                replies.append((worker.job, reply))
            if reply.final:
                worker.job = None
        return replies

    def close(self) -> list[tuple[int, Reply]]:
        for worker in self._workers:
            worker.send(STOP)
        replies = []
        deadline = monotonic() + _STOP_PATIENCE
        while self._workers and monotonic() < deadline:
            replies += self.collect(deadline - monotonic())
        for worker in self._workers:
            worker.end()  # Its watchdog ends its bots.
        self._workers = []
        return replies
