"""One started command: its pipes, its signals and its end."""

import os
import select
import signal
import subprocess
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from arena.common.errors import MachineError
from arena.process import usage
from arena.process.scratch import Scratch

_LAUNCHED = b"\x06"
_LAUNCH_TIMEOUT_MS = 60_000


class Child:
    """`prefix` isolates, `limits` are shell commands, and `command` is the stranger's."""

    def __init__(
        self,
        prefix: list[str],
        limits: str,
        command: list[str],
        folder: Path,
        env: dict[str, str],
        scratch: Scratch,
        files_for_prefix: Iterable[int] = (),
    ) -> None:
        self._scratch = scratch
        self.ended = False
        ends: list[int] = []
        try:
            for _ in range(3):
                ends += os.pipe()
                with suppress(OSError):  # Lets a sandbox's own user open /dev/stdin and the like.
                    os.fchmod(ends[-1], 0o666)
            its_in, self.stdin, self.stdout, its_out, self.stderr, its_err = ends
            # bubblewrap would hold a stdin or stdout open for as long as it lives, and hide that
            # the bot closed them. So they pass through it under other numbers.
            script = (
                f"exec <&{its_in} >&{its_out} {its_in}<&- {its_out}>&-;"
                f" {{ {limits}; }} 2>/dev/null; printf '\\006'; exec \"$@\""
            )
            scratch.expect_launch()
            self._process = subprocess.Popen(
                [*prefix, "bash", "-c", script, "bot", *command],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=its_err,
                pass_fds=(its_in, its_out, *files_for_prefix),
                cwd=folder,
                env=env | scratch.mark,
                start_new_session=True,
            )
        except OSError as error:
            _close(ends)
            raise MachineError(f"cannot start a process: {error}") from None
        self.pid = self._process.pid
        scratch.watch(-self.pid)
        _close((its_in, its_out, its_err))
        for end in (self.stdin, self.stdout, self.stderr):
            os.set_blocking(end, False)
        self._await_launch()

    def _await_launch(self) -> None:
        """Until the mark arrives, nothing of the stranger's has run, so nothing is its fault."""
        poller = select.poll()
        poller.register(self.stdout, select.POLLIN)
        if poller.poll(_LAUNCH_TIMEOUT_MS) and os.read(self.stdout, 1) == _LAUNCHED:
            return
        self.wait(1)
        complaint = self.read(self.stderr) or b""
        self.end()
        raise MachineError(complaint.decode(errors="replace").strip() or "the launch was cut short")

    @staticmethod
    def read(pipe: int) -> bytes | None:
        """What has arrived on `pipe`: b"" at its end, and None if there is nothing yet."""
        try:
            return os.read(pipe, 65536)
        except BlockingIOError:
            return None

    def status(self) -> int | None:
        """The exit status, negative for a signal; None while it runs."""
        status = self._process.poll()
        # Shells and bubblewrap report a signal as 128 plus its number.
        return 128 - status if status is not None and 128 < status < 160 else status

    def wait(self, seconds: float) -> int | None:
        deadline = time.monotonic() + seconds
        while self.status() is None and time.monotonic() < deadline:
            time.sleep(0.001)
        return self.status()

    def usage(self) -> usage.Usage:
        return usage.measure(self.pid) if self._process.returncode is None else usage.NOTHING

    def signal(self, number: signal.Signals, pids: Iterable[int]) -> None:
        """Signal the process group, and `pids` too, which may have left it."""
        with suppress(OSError):
            os.killpg(self.pid, number)
        for pid in pids:
            with suppress(OSError):
                if os.getpgid(pid) != self.pid:
                    os.kill(pid, number)

    def close_input(self) -> None:
        if self.stdin >= 0:
            os.close(self.stdin)
            self.stdin = -1

    def end(self) -> None:
        if self.ended:
            return
        self.signal(signal.SIGKILL, self.usage().pids)
        self.ended = True
        self._process.wait()
        self._scratch.forget(-self.pid)
        self.close_input()
        _close((self.stdout, self.stderr))


def _close(ends: Iterable[int]) -> None:
    for end in ends:
        os.close(end)


def spell_status(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    return f"was ended by signal {-status} ({signal.strsignal(-status)})"
