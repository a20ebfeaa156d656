"""A child starts through a shell, in a process group of its own, and is steered by signals."""

import fcntl
import os
import select
import signal
import stat
import subprocess
import sys
import termios
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from arena.common.errors import MachineError
from arena.process.child import Child, Launch, most_allocated
from arena.process.system.unix import measuring
from arena.process.usage import NOTHING, Usage

if TYPE_CHECKING:
    from arena.process.scratch import Scratch

assert sys.platform != "win32"

KILLED = -signal.SIGKILL  # The status of a child that was killed.
_LAUNCHED = b"\x06"  # The launch script prints this byte just before it runs the command.
_LAUNCH_TIMEOUT_MS = 60_000


class _Group(Child):
    """This child leads a process group, which its scratch's watchdog knows of."""

    def __init__(self, process: subprocess.Popen[bytes], scratch: "Scratch", **pipes: int) -> None:
        super().__init__(process.pid, **pipes)
        self._process = process
        self._scratch = scratch

    def read(self, pipe: int) -> bytes | None:
        try:
            return os.read(pipe, 65536)
        except BlockingIOError:
            return None

    def has_unread_input(self) -> bool:
        with suppress(OSError):
            return any(fcntl.ioctl(self.stdin, termios.FIONREAD, bytes(4)))
        return False

    def close_input(self) -> None:
        if self.stdin >= 0:
            os.close(self.stdin)
            self.stdin = -1

    def status(self) -> int | None:
        status = self._process.poll()
        # Shells and bubblewrap report a signal as 128 plus its number.
        return 128 - status if status is not None and 128 < status < 160 else status

    def usage(self) -> Usage:
        return measuring.measure(self.pid) if self._process.returncode is None else NOTHING

    def pause(self, pids: Iterable[int]) -> None:
        self._signal(signal.SIGSTOP, pids)

    def resume(self, pids: Iterable[int]) -> None:
        self._signal(signal.SIGCONT, pids)

    def kill(self, pids: Iterable[int]) -> None:
        self._signal(signal.SIGKILL, pids)

    def ask_where(self) -> None:
        self._signal(signal.SIGWINCH, ())

    def _signal(self, number: signal.Signals, pids: Iterable[int]) -> None:
        """Send a signal to the child's process group, and to any of `pids` that have left it."""
        with suppress(OSError):
            os.killpg(self.pid, number)
        for pid in pids:
            with suppress(OSError):
                if os.getpgid(pid) != self.pid:
                    os.kill(pid, number)

    def _release(self) -> None:
        self._process.wait()
        self._scratch.forget(-self.pid)
        _close_all((self.stdout, self.stderr))


def launch(plan: Launch, scratch: "Scratch") -> Child:
    """Start a command, and return once it is about to run.

    Raise MachineError if the launch fails, which is never the command's fault.
    """
    pipe_ends: list[int] = []
    given = [file for file in plan.streams or () if file is not None]
    prefix, files_for_prefix, _ = plan.sandboxing or ((), (), "")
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
        script = _launch_script(child_stdin, child_stdout, plan)
        scratch.expect_launch()
        process = subprocess.Popen(
            [*prefix, "bash", "-c", script, "bot", *plan.command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=child_stderr,
            pass_fds=(child_stdin, child_stdout, *given, *files_for_prefix),
            cwd=plan.folder,
            env=plan.env | scratch.mark,  # Any user could read bubblewrap's `--setenv` in `ps`.
            start_new_session=True,
        )
    except OSError as error:
        _close_all(pipe_ends)
        raise MachineError(f"cannot start a process: {error}") from None
    scratch.watch(-process.pid)
    _close_all((child_stdin, child_stdout, child_stderr))
    for pipe in (stdin, stdout, stderr):
        os.set_blocking(pipe, False)
    child = _Group(process, scratch, stdin=stdin, stdout=stdout, stderr=stderr)
    _await_launch(child)
    return child


def _await_launch(child: Child) -> None:
    """Wait for the launch script's byte, and raise MachineError if it does not come."""
    poller = select.poll()
    poller.register(child.stdout, select.POLLIN)
    if poller.poll(_LAUNCH_TIMEOUT_MS) and os.read(child.stdout, 1) == _LAUNCHED:
        return
    child.wait(1)
    complaint = child.read(child.stderr) or b""
    child.end()
    raise MachineError(complaint.decode(errors="replace").strip() or "the launch was cut short")


def _launch_script(stdin: int, stdout: int, plan: Launch) -> str:
    """Return a shell script that connects the pipes, sets the limits, and becomes its arguments.

    bubblewrap would hold a stdin or stdout open for as long as it lives, and hide that the bot
    closed them. So the pipes pass through it under other numbers, and are put in place here.
    """
    steps = [f"exec <&{stdin} >&{stdout} {stdin}<&- {stdout}>&-"]
    if plan.sandboxing:
        steps.append(plan.sandboxing.setup)
    if plan.memory is not None:
        kilobytes = most_allocated(plan.memory) // 1024
        steps.append(f"{{ ulimit -c 0; ulimit -d {kilobytes}; }} 2>/dev/null")
    steps.append("printf '\\006'")
    if streams := plan.streams:
        output = "2" if streams.stdout is None else f"{streams.stdout} {streams.stdout}>&-"
        steps.append(f"exec <&{streams.stdin} {streams.stdin}<&- >&{output}")
    return "; ".join([*steps, 'exec "$@"'])


def _close_all(descriptors: Iterable[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)


def spell_status(status: int) -> str:
    """Say how a process ended, in words that can follow its name."""
    if status >= 0:
        return f"exited with status {status}"
    return f"was ended by signal {-status} ({signal.strsignal(-status)})"
