"""A bot or a build runs as a child process, which is started, signalled and ended here."""

import os
import select
import shutil
import signal
import stat
import subprocess
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from arena.common.errors import MachineError
from arena.process import usage
from arena.process.scratch import Scratch
from arena.process.watchdog import remove_folder

_LAUNCHED = b"\x06"  # The launch script prints this byte just before it runs the command.
_LAUNCH_TIMEOUT_MS = 60_000


class Streams(NamedTuple):
    """These open files become a command's stdin and stdout, in place of pipes to arena."""

    stdin: int
    stdout: int | None  # With None, what the command prints joins its stderr.


class Child:
    """A running command, in a process group of its own, with non-blocking pipes to and from it."""

    def __init__(
        self,
        process: subprocess.Popen[bytes],
        scratch: Scratch,
        *,
        stdin: int,
        stdout: int,
        stderr: int,
    ) -> None:
        self.pid = process.pid
        self.stdin = stdin
        self.stdout = stdout
        self.stderr = stderr
        self.ended = False
        self.has_network = False  # True for a bot that has been granted the network.
        self.own_folder: Path | None = None  # A folder that is removed when the child is ended.
        self._process = process
        self._scratch = scratch

    @classmethod
    def launch(
        cls,
        command: list[str],
        *,
        prefix: list[str],
        setup: str,
        folder: Path,
        env: dict[str, str],
        scratch: Scratch,
        files_for_prefix: Iterable[int] = (),
        streams: Streams | None = None,
    ) -> Self:
        """Start `command` in `folder`, and return once it is about to run.

        `prefix` is the sandbox's command line, which inherits the descriptors `files_for_prefix`.
        `setup` holds shell commands that run inside it first. Raise MachineError if the launch
        fails, which is never the command's fault.
        """
        pipe_ends: list[int] = []
        given = [file for file in streams or () if file is not None]
        try:
            for file in given:
                with suppress(OSError):
                    if stat.S_ISFIFO(os.fstat(file).st_mode):
                        os.fchmod(file, 0o666)
            for _ in range(3):
                pipe_ends += os.pipe()
                with suppress(OSError):  # A sandbox's own user must be able to open /dev/stdin.
                    os.fchmod(pipe_ends[-1], 0o666)
            child_stdin, stdin, stdout, child_stdout, stderr, child_stderr = pipe_ends
            script = _launch_script(child_stdin, child_stdout, setup, streams)
            scratch.expect_launch()
            process = subprocess.Popen(
                [*prefix, "bash", "-c", script, "bot", *command],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=child_stderr,
                pass_fds=(child_stdin, child_stdout, *given, *files_for_prefix),
                cwd=folder,
                env=env | scratch.mark,  # Any user could read bubblewrap's `--setenv` in `ps`.
                start_new_session=True,
            )
        except OSError as error:
            _close_all(pipe_ends)
            raise MachineError(f"cannot start a process: {error}") from None
        scratch.watch(-process.pid)
        _close_all((child_stdin, child_stdout, child_stderr))
        for pipe in (stdin, stdout, stderr):
            os.set_blocking(pipe, False)
        child = cls(process, scratch, stdin=stdin, stdout=stdout, stderr=stderr)
        child._await_launch()
        return child

    def _await_launch(self) -> None:
        """Wait for the launch script's byte, and raise MachineError if it does not come."""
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
        """Return what has arrived on `pipe`: b"" at its end, and None if there is nothing yet."""
        try:
            return os.read(pipe, 65536)
        except BlockingIOError:
            return None

    def status(self) -> int | None:
        """Return the exit status, which is negative for a signal, or None while the child runs."""
        status = self._process.poll()
        # Shells and bubblewrap report a signal as 128 plus its number.
        return 128 - status if status is not None and 128 < status < 160 else status

    def wait(self, seconds: float) -> int | None:
        """Wait up to `seconds` for the child to exit, and return its `status`."""
        deadline = time.monotonic() + seconds
        while self.status() is None and time.monotonic() < deadline:
            time.sleep(0.001)
        return self.status()

    def usage(self) -> usage.Usage:
        """Measure the processor time and the memory of the child and all its descendants."""
        return usage.measure(self.pid) if self._process.returncode is None else usage.NOTHING

    def signal(self, number: signal.Signals, pids: Iterable[int]) -> None:
        """Send a signal to the child's process group, and to any of `pids` that have left it."""
        with suppress(OSError):
            os.killpg(self.pid, number)
        for pid in pids:
            with suppress(OSError):
                if os.getpgid(pid) != self.pid:
                    os.kill(pid, number)

    def close_input(self) -> None:
        """Close the child's stdin, if it is still open."""
        if self.stdin >= 0:
            os.close(self.stdin)
            self.stdin = -1

    def end(self) -> None:
        """Kill the child and its descendants, and close the pipes. A second call does nothing."""
        if self.ended:
            return
        self.signal(signal.SIGKILL, self.usage().pids)
        self.ended = True
        self._process.wait()
        self._scratch.forget(-self.pid)
        self.close_input()
        _close_all((self.stdout, self.stderr))
        if self.own_folder:
            try:
                shutil.rmtree(self.own_folder)
            except (OSError, RecursionError):
                remove_folder(self.own_folder)  # This is slower, but removes any folder.


def _launch_script(stdin: int, stdout: int, setup: str, streams: Streams | None) -> str:
    """Return a shell script that connects the pipes, runs `setup`, and becomes its arguments.

    bubblewrap would hold a stdin or stdout open for as long as it lives, and hide that the bot
    closed them. So the pipes pass through it under other numbers, and are put in place here.
    """
    connect = f"exec <&{stdin} >&{stdout} {stdin}<&- {stdout}>&-"
    redirect = ""
    if streams:
        output = "2" if streams.stdout is None else f"{streams.stdout} {streams.stdout}>&-"
        redirect = f"exec <&{streams.stdin} {streams.stdin}<&- >&{output}; "
    return f"{connect}; {setup}; printf '\\006'; {redirect}exec \"$@\""


def _close_all(descriptors: Iterable[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)


def spell_status(status: int) -> str:
    """Say how a process ended, in words that can follow its name."""
    if status >= 0:
        return f"exited with status {status}"
    return f"was ended by signal {-status} ({signal.strsignal(-status)})"
