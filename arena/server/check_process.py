"""Each upload is checked in a process of its own, which is started and measured here."""

import os
import signal
import sys
from contextlib import suppress
from functools import partial
from math import ceil, log
from threading import Thread
from time import monotonic
from warnings import warn

import multiprocess

from arena.common.errors import ArenaError
from arena.process.build import noting_builds
from arena.process.machine import usable_cores
from arena.process.system.unix.measuring import measure
from arena.server.check_places import Load
from arena.server.ladder import Ladder
from arena.server.spare_builds import note_build
from arena.server.uploads import Upload
from arena.server.verdicts import check

TROUBLE = os.EX_TEMPFAIL  # A check exits with this status if the machine kept it from a verdict.
_HEAVY_SECONDS = 4  # A check is heavy once it has computed for so long.
_IDLING = 0.1  # Watching a bot or a build that sleeps takes less than this part of a core.
_QUIET_SECONDS = 0.3  # A check that has idled for so long is no longer taken to be computing.
_MOST_OWN_SECONDS = 600  # The processor time for arena's own part in one check.
_NICENESS_STEP = 1.25  # Each step of niceness divides a thread's share of a busy core by this.


class CheckProcess:
    """This is the checker's handle on the process of one check, which starts when it is made.

    The process ends when the pipe `lifeline` does, of which only the checker may hold the far end.
    Its watchdogs then end its bot or its build.
    """

    def __init__(self, ladder: Ladder, upload: Upload, lifeline: tuple[int, int]) -> None:
        self.upload = upload
        self.is_stopping = False
        self.load = Load(upload.id, age=0, memory=0, is_computing=True, is_heavy=upload.is_heavy)
        self._started = self._measured_at = self._computed_at = monotonic()
        self._cpu = 0.0
        self._seconds_computed = 0.0  # Its processor time, without that of its idling.
        self._was_runnable = True
        self._cores = usable_cores()
        # A fork has arena imported already, which would take longer than many a check.
        self.process = multiprocess.get_context("fork").Process(
            target=_check_and_exit, args=(ladder, upload, lifeline)
        )
        self.process.start()

    def measure(self) -> None:
        """Bring `load` up to date, from all the processes of the check."""
        used, now = measure(self.process.pid), monotonic()
        runnable = [id for id, thread in used.threads.items() if thread.runnable]
        has_computed = used.cpu - self._cpu > _IDLING * (now - self._measured_at)
        if has_computed or (runnable and self._was_runnable):
            self._computed_at = now
            self._seconds_computed += used.cpu - self._cpu
        self._cpu, self._measured_at, self._was_runnable = used.cpu, now, bool(runnable)
        self.load = self.load._replace(
            age=now - self._started,
            memory=used.resident,
            is_computing=now < self._computed_at + _QUIET_SECONDS,
            is_heavy=self.load.is_heavy or self._seconds_computed > _HEAVY_SECONDS,
            seconds_computed=self._seconds_computed,
        )
        if len(runnable) > 2 * self._cores + 2:
            _share_as_one(runnable)

    def stop(self) -> None:
        """Have the process end. It first finishes entering its bot, if it has begun to."""
        self.is_stopping = True
        self.process.terminate()


def _share_as_one(threads: list[int]) -> None:
    """Lower the priority of many threads, until together they take one thread's share."""
    niceness = os.getpriority(os.PRIO_PROCESS, 0) + ceil(log(len(threads), _NICENESS_STEP))
    for thread in threads:
        with suppress(OSError):  # The thread has ended.
            if os.getpriority(os.PRIO_PROCESS, thread) < niceness:
                os.setpriority(os.PRIO_PROCESS, thread, niceness)


def _end_with_checker(lifeline: int) -> None:
    os.read(lifeline, 1)
    os._exit(1)


def _check_and_exit(ladder: Ladder, upload: Upload, lifeline: tuple[int, int]) -> None:
    """Check an upload in this new process. Exit with `TROUBLE` if the machine is at fault."""
    near_end, far_end = lifeline
    os.close(far_end)
    Thread(target=_end_with_checker, args=[near_end], daemon=True).start()
    signal.setitimer(signal.ITIMER_PROF, _MOST_OWN_SECONDS)  # Its signal kills the process.
    try:
        with noting_builds(partial(note_build, ladder, upload)):
            check(ladder, upload)
    except (ArenaError, OSError) as error:
        warn(f"uploads cannot be checked for now: {error}", stacklevel=1)
        sys.exit(TROUBLE)
    except KeyboardInterrupt:  # The order to stop was held back while the bot was entered.
        sys.exit(TROUBLE)
