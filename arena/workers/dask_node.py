"""This part of a cluster run lives in a Dask worker.

Each of Dask's threads hands its jobs to an ordinary arena worker process. So the sandbox, the
clocks and the pinning are the same as on the runner's machine, and bots end with their worker.
"""

import pickle
import tempfile
import threading
from collections import deque
from pathlib import Path
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.games.referees.files import keep
from arena.process.files import copy_files, move_into_place
from arena.process.machine import usual_workers
from arena.process.scratch import Scratch
from arena.process.staging import digest
from arena.records.bots import Hosting
from arena.workers.jobs import Job, Reply
from arena.workers.local_pool import LocalPool

Parcel = dict[str, bytes]  # A bot's files by name.

# A runner that is killed cannot say goodbye, so a node ends after these seconds without a task.
_ABANDONED_AFTER = 30.0
_JOBS_REMEMBERED = 10_000
_nodes: dict[str, "_Node"] = {}  # The node of each run.
_lock = threading.Lock()


class Message(bytes):
    """This is a pickled job, which holds secrets. Dask logs the `repr` of a failed task's input."""

    def __repr__(self) -> str:
        return "<a job of arena's>"


class RefereeParcel(NamedTuple):
    """This parcel holds the files of a game's own referee, which are kept in the cache."""

    source: bytes  # The index of the referee's folder.
    contents: Parcel


class _Node:
    """A node holds one run's files and worker processes on this machine."""

    def __init__(self, hosting: Hosting) -> None:
        self._hosting = hosting._replace(workers=usual_workers(hosting.cores))
        self._scratch = Scratch()
        self._idle_pools: list[LocalPool] = []  # The pools, of one worker each, that have no job.
        self._recent: deque[int] = deque(maxlen=_JOBS_REMEMBERED)  # The latest jobs' numbers.
        self.busy = 0  # The number of tasks that are running.
        self.ended = threading.Event()  # Set when the runner ends the run.
        self.used = threading.Event()  # Set whenever a task finishes.

    def receive(self, files: str, parcel: Parcel) -> None:
        """Unpack a bot's files among the copies, unless they are there. `files` is their hash."""
        copies = self._scratch.folder
        if (copies / files).exists():
            return
        with tempfile.TemporaryDirectory(dir=copies) as unpacked:
            loose = {name: Path(unpacked, str(number)) for number, name in enumerate(parcel)}
            for name, contents in parcel.items():
                loose[name].write_bytes(contents)
            draft = Path(tempfile.mkdtemp(dir=copies))
            if digest(copy_files(loose, draft)) != files:
                raise ArenaError("a bot's files were damaged on their way to a worker")
            move_into_place(draft, copies / files)

    def perform(self, number: int, job: Job) -> list[Reply]:
        """Have a worker process do a job, and return all its replies."""
        with _lock:
            # Dask may run a task twice, and no bot process may see a hidden deal twice.
            repeated = number in self._recent
            self._recent.append(number)
            reusable = self._idle_pools and not repeated
            pool = (
                self._idle_pools.pop() if reusable else LocalPool(1, self._hosting, self._scratch)
            )
        replies: list[Reply] = []
        try:
            pool.submit(number, job, pool.free_workers()[0])
            while not (replies and replies[-1].final) and not self.ended.is_set():
                replies += [reply for _, reply in pool.collect(0.1)]
            if self.ended.is_set():
                replies += [reply for _, reply in pool.close()]
        finally:
            with _lock:
                self._idle_pools.append(pool)
        return replies

    def clear_when_over(self, run: str) -> None:
        """Wait until the run has ended or been abandoned, and remove its processes and files."""
        while True:
            self.used.clear()
            self.ended.wait(_ABANDONED_AFTER)
            with _lock:
                if not self.busy and (self.ended.is_set() or not self.used.is_set()):
                    del _nodes[run]
                    break
            if self.ended.is_set():
                self.used.wait(0.05)
        for pool in self._idle_pools:
            pool.close(patiently=True)
        self._scratch.close()


def perform(
    run: str, number: int, message: bytes, *parcels: tuple[str, Parcel] | RefereeParcel
) -> bytes:
    """Do one job of a run as a Dask task, and return its pickled replies.

    `message` holds the hosting and the job, and each parcel comes with its hash. Pickling them
    here keeps arena's values out of Dask's sight.
    """
    hosting, job = pickle.loads(message)
    with _lock:
        if run not in _nodes:
            _nodes[run] = _Node(hosting)
            threading.Thread(
                target=_nodes[run].clear_when_over, args=(run,), name="arena-dask-node", daemon=True
            ).start()
        node = _nodes[run]
        node.busy += 1
    try:
        for parcel in parcels:
            if isinstance(parcel, RefereeParcel):
                keep(parcel.source, parcel.contents.__getitem__)
            else:
                node.receive(*parcel)
        return pickle.dumps(node.perform(number, job))
    finally:
        with _lock:
            node.busy -= 1
            node.used.set()


def end(run: str) -> None:
    """Stop a run's games, which makes their tasks return what they have, and clear up."""
    with _lock:
        if run in _nodes:
            _nodes[run].ended.set()
