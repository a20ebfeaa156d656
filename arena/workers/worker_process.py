"""A worker's process starts here, and takes its jobs from a pipe to the runner."""

import gc
import os
import pickle
import sys
from collections import deque
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from arena.common.errors import ArenaError
from arena.process import system
from arena.process.cores import own_core
from arena.process.launcher import Launcher
from arena.records.bots import Hosting
from arena.workers.jobs import Reply
from arena.workers.worker import Stopped, Worker

STOP = b"."  # The message that tells a worker to end.
INTERRUPT = b"!"  # The message that tells it to drop its present job. Any other is a pickled job.


class _Interrupted(BaseException):
    """The runner needs this worker for other games."""


def _do(worker: Worker, message: bytes) -> None:
    """Do the job in a message, unless it is interrupted."""
    try:
        worker.do(pickle.loads(message))
    except _Interrupted:
        worker.processes.clear_table()  # The game will be played again, by bots that never saw it.


def serve(pipe: Connection, hosting: Hosting, copies: Path) -> None:
    """Do the jobs that come down `pipe`, until it says STOP or the runner is gone."""
    system.ignore_interrupts()
    with suppress(OSError):  # A program with no console may have neither stream.
        os.dup2(2, 1)  # What a game prints is no part of a command's data.
    sys.stdout = sys.stderr  # A stream that was made for Windows's console cannot write to a file.

    def send(reply: Reply) -> None:
        """Send a reply to the runner, or raise Stopped if the runner has gone."""
        try:
            pipe.send_bytes(pickle.dumps(reply))
        except OSError:
            raise Stopped from None

    inbox: deque[bytes] = deque()  # Messages that came in the middle of a job.

    def should_stop() -> bool:
        """Take in any waiting messages, and tell whether the runner has said STOP or gone."""
        try:
            while pipe.poll():
                inbox.append(pipe.recv_bytes())
        except (EOFError, OSError):
            return True
        if INTERRUPT in inbox:
            inbox.remove(INTERRUPT)
            raise _Interrupted
        return STOP in inbox

    with suppress(Stopped, EOFError, ConnectionError):
        try:
            launcher = Launcher(hosting)
        except (ArenaError, OSError) as error:
            # No bot can be run here, so every job is answered with the reason.
            while pipe.recv_bytes() != STOP:
                send(Reply(final=True, error=ArenaError(str(error))))
            return
        with launcher, own_core(hosting.pin, hosting.cores) as use_cores:
            gc.freeze()  # Or every collection would go through all that start-up has made.
            worker = Worker(launcher, copies, hosting, send, should_stop, use_cores)
            try:
                while (message := inbox.popleft() if inbox else pipe.recv_bytes()) != STOP:
                    if message != INTERRUPT:  # That job has ended by itself.
                        _do(worker, message)
            finally:
                worker.processes.clear()
