"""This module works on a stranger's files in a child process, under limits of time and memory.

A child takes one job at a time, and is kept for the next, since starting Python costs more than
most jobs do. Jobs that overlap get a child each, so none waits for another.
"""

import atexit
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from queue import Empty, SimpleQueue
from typing import Any, TypeVar, cast

from arena.common.errors import MachineError
from arena.common.interrupts import check_interrupt
from arena.common.text import megabytes
from arena.process import system
from arena.process.system import confinement
from arena.records.games import BotError, Problem

SECONDS = 20  # This is processor time, so a busy machine costs a hand-in nothing.
MEMORY = 512 * 2**20
_POLL_SECONDS = 0.1

_Result = TypeVar("_Result")
_Job = tuple[Callable[..., object], tuple[object, ...], float]


class OverLimit(Exception):
    """A job broke a limit. The message is the rest of a sentence about the files that it read."""


class _Child:
    """This is a process that does jobs, as its parent sees it."""

    def __init__(self) -> None:
        self._connection, far_end = Pipe()
        search_path = os.pathsep.join(map(os.path.abspath, sys.path))
        try:
            with far_end:
                self._confined = confinement.Confined(
                    ["-P", "-m", __name__, str(os.getpid())],
                    far_end,
                    MEMORY,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    cwd="/",
                    env=os.environ | {"PYTHONPATH": search_path},
                )
        except OSError as error:
            raise MachineError(f"cannot start a process: {error}") from None
        self._process = self._confined.process

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def do(self, job: _Job) -> tuple[Any, Problem | Exception | None]:
        """Return a job's result and its failure, if any. Raise OverLimit if it broke a limit."""
        try:
            self._confined.allow(job[2])
            self._connection.send(job)
            while not system.readable([self._connection], _POLL_SECONDS):
                check_interrupt()
                self._confined.look()
            result, failure = self._connection.recv()
        except (EOFError, ConnectionError):
            status = self._process.wait()
            if status in confinement.OUT_OF_TIME:
                raise OverLimit(f"takes more than the limit of {job[2]:g} s to read") from None
            if status not in confinement.OUT_OF_MEMORY:
                cause = f"the process that reads hand-ins ended with the status {status}"
                raise MachineError(cause) from None
            result, failure = None, MemoryError()
        if isinstance(failure, MemoryError):
            raise OverLimit(f"takes more than the limit of {megabytes(MEMORY)} of memory to read")
        return result, failure

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        self._connection.close()


_idle: SimpleQueue[_Child] = SimpleQueue()


def _free_child() -> _Child:
    """Return a child that has no job, and start one if there is none."""
    with suppress(Empty):
        while not (child := _idle.get_nowait()).is_alive:
            child.end()
        return child
    return _Child()


@atexit.register
def _end_idle_children() -> None:
    with suppress(Empty):
        while True:
            _idle.get_nowait().end()


def run_limited(function: Callable[..., _Result], *args: object, seconds: float) -> _Result:
    """Return `function(*args)` from a child process, or raise what it raised.

    Paths must be absolute. Raise OverLimit if it takes more than `seconds`, or more than `MEMORY`.
    """
    child = _free_child()
    try:
        result, failure = child.do((function, args, seconds))
    except BaseException:
        child.end()
        raise
    _idle.put(child)
    if failure:
        raise BotError(failure) if isinstance(failure, Problem) else failure
    return cast(_Result, result)


def read_hand_in(function: Callable[..., _Result], *args: object) -> _Result:
    """Do a job on one hand-in as `run_limited` does, but raise BotError if it breaks a limit."""
    try:
        return run_limited(function, *args, seconds=SECONDS)
    except OverLimit as error:
        hint = "Hand in only the files that the bot needs, in an ordinary zip."
        raise BotError(Problem(kind="start", cause=f"it {error}", hint=hint)) from None


def _receive_jobs(connection: Connection, jobs: SimpleQueue[_Job]) -> None:
    """Queue the parent's jobs. End the process when the parent ends, even during a job."""
    try:
        while True:
            jobs.put(connection.recv())
    finally:
        os._exit(1)


def _serve(connection: Connection, parent: int) -> None:
    """Do the parent's jobs, and answer each with its result and its failure."""
    jobs: SimpleQueue[_Job] = SimpleQueue()
    threading.Thread(target=_receive_jobs, args=(connection, jobs), daemon=True).start()
    while True:
        function, args, seconds = jobs.get()
        if confinement.has_outlived(parent):
            os._exit(1)  # The job would bring back a folder that has been cleared up.
        confinement.limit_own_time(seconds)
        answer: tuple[object, Problem | Exception | None]
        try:
            answer = function(*args), None
        except BotError as error:
            answer = None, error.problem
        except Exception as error:
            answer = None, error.with_traceback(None)  # This frees what the job's frames hold.
        confinement.limit_own_time(0)
        connection.send(answer)


if __name__ == "__main__":
    _serve(confinement.enter(int(sys.argv[2]), MEMORY), parent=int(sys.argv[1]))
