"""The processes beside the runner. Each has its own, so that none keeps another waiting."""

import socket
import subprocess
import sys
import warnings
from pathlib import Path
from time import monotonic

from arena.process.scratch import Scratch
from arena.server.ladder import Ladder

_RESTART_AFTER = 5


class Helpers(Scratch):
    """Its watchdog ends them, however the runner ends."""

    def __init__(self, ladder: Ladder, listener: socket.socket) -> None:
        super().__init__()
        self._ladder, self._listener = ladder, listener
        self._running: dict[str, tuple[subprocess.Popen[bytes], float]] = {}

    def start(self, job: str) -> subprocess.Popen[bytes]:
        descriptor, ladder = self._listener.fileno(), self._ladder
        command = [sys.executable, "-P", "-m", __name__, job, str(ladder.file), str(ladder.out)]
        process = subprocess.Popen(
            [*command, str(descriptor)],
            stdin=subprocess.DEVNULL,
            pass_fds=[descriptor] * (job == "site"),
            start_new_session=True,
        )
        self.watch(process.pid)
        self._running[job] = process, monotonic()
        return process

    def revive(self) -> None:
        for job, (process, started) in list(self._running.items()):
            if monotonic() > started + _RESTART_AFTER and process.poll() is not None:
                self.forget(process.pid)
                self.start(job)

    def close(self) -> None:
        for process, _ in self._running.values():
            process.kill()
            process.wait()
            self.forget(process.pid)
        super().close()


def _do(job: str, file: str, out: str, descriptor: str) -> None:
    warnings.showwarning = lambda text, *_, **__: print(f"warning: {text}", file=sys.stderr)
    ladder = Ladder(Path(file), Path(out))
    if job == "checker":
        from arena.server.checker import check_for_ever

        check_for_ever(ladder)
    elif job == "publisher":
        from arena.server.publisher import publish_for_ever

        publish_for_ever(ladder)
    else:
        from arena.server.web.app import answer_for_ever

        answer_for_ever(ladder, socket.socket(fileno=int(descriptor)))


if __name__ == "__main__":
    _do(*sys.argv[1:])
