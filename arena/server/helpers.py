"""This module starts a ladder's helper processes, and is the program that each of them runs.

The site, the checker and the publisher have a process each, so that none keeps another waiting.
"""

import os
import pickle
import shutil
import socket
import subprocess
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from threading import Thread
from time import monotonic, sleep
from typing import Literal, NamedTuple

from arena.common.errors import ArenaError
from arena.common.garbage import collect_less_often
from arena.config.league import League
from arena.process.scratch import Scratch
from arena.server.ladder import Ladder

Job = Literal["site", "checker", "publisher"]
_SECONDS_BETWEEN_STARTS = 5


class _Helper(NamedTuple):
    process: subprocess.Popen[bytes]
    started: float  # The time of its start, by the monotonic clock.


class Helpers(Scratch):
    """This class owns the helper processes. Its watchdog ends them, however the runner ends."""

    def __init__(self, ladder: Ladder, listener: socket.socket, proxy: str | None) -> None:
        super().__init__()
        self._ladder = ladder
        self._listener = listener
        self._proxy = proxy
        self._running: dict[Job, _Helper] = {}

    def start_all(self) -> None:
        """Start the checker and the publisher, and then the site once it has a page to serve."""
        from arena.server.publisher import PAGES  # The other helpers need not load the publisher.

        published = self._ladder.published
        shutil.rmtree(published, ignore_errors=True)
        self.start("checker")
        publisher = self.start("publisher")
        while not (published / PAGES / "index.html").exists():
            if publisher.poll() is not None:
                raise ArenaError("the standings could not be written")
            sleep(0.05)
        self.start("site")

    def start(self, job: Job) -> subprocess.Popen[bytes]:
        """Start the process that does `job`. Only the site inherits the listening socket."""
        descriptor = self._listener.fileno()
        ladder = self._ladder
        arguments = [job, str(ladder.file), str(ladder.out), str(descriptor), self._proxy or ""]
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *arguments],
            stdin=subprocess.PIPE,  # Its end tells that the runner has gone.
            pass_fds=[descriptor] if job == "site" else [],
            start_new_session=True,
        )
        self.watch(process.pid)
        self._running[job] = _Helper(process=process, started=monotonic())
        Thread(target=_send_league, args=(ladder.league, process), daemon=True).start()
        return process

    def restart_dead(self) -> None:
        """Start each helper that has died again, unless it was started only a moment ago."""
        for job, helper in list(self._running.items()):
            may_restart = monotonic() > helper.started + _SECONDS_BETWEEN_STARTS
            if may_restart and helper.process.poll() is not None:
                self.forget(helper.process.pid)
                self.start(job)
                helper.process.communicate()

    def close(self) -> None:
        for helper in self._running.values():
            helper.process.kill()
            helper.process.communicate()
            self.forget(helper.process.pid)
        super().close()


def _send_league(league: League, helper: subprocess.Popen[bytes]) -> None:
    """Give a helper the last good league, since its file may have a mistake by now."""
    assert helper.stdin
    # A book cannot be pickled, and only the runner plays from one.
    divisions = tuple(division._replace(book=None) for division in league.divisions)
    with suppress(OSError, ValueError):  # The helper has died, or has been ended.
        pickle.dump(league._replace(divisions=divisions), helper.stdin)
        helper.stdin.flush()


def _end_with_runner() -> None:
    """Wait until the runner has gone, and end this process, in case the watchdog was killed."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _run_helper(job: str, league_file: str, out: str, listener_descriptor: str, proxy: str) -> None:
    """Do one helper's job in this process, for ever. Each job imports only what it needs."""
    collect_less_often()
    try:
        last_good = pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):  # The runner ended before it had sent the league.
        sys.exit(1)
    Thread(target=_end_with_runner, daemon=True).start()
    warnings.showwarning = lambda text, *_, **__: print(f"warning: {text}", file=sys.stderr)
    ladder = Ladder(Path(league_file), Path(out), last_good)
    if job == "checker":
        from arena.server.checker import check_for_ever

        check_for_ever(ladder)
    elif job == "publisher":
        from arena.server.publisher import publish_for_ever

        publish_for_ever(ladder)
    else:
        from arena.server.web.app import answer_for_ever

        answer_for_ever(ladder, socket.socket(fileno=int(listener_descriptor)), proxy or None)


if __name__ == "__main__":
    _run_helper(*sys.argv[1:])
