"""A child runs in a job object of its own, which limits it, lists its processes and ends them."""

import ctypes
import os
import subprocess
import sys
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import cache
from time import perf_counter, sleep
from typing import TYPE_CHECKING

import psutil

from arena.common.errors import MachineError
from arena.process.child import Child, Launch, most_allocated
from arena.process.files import refusal
from arena.process.harness_startup import WHERE_PIPE
from arena.process.system.windows import jobs, measuring, pipes
from arena.process.system.windows.commands import entered, path_for, resolve, variable_name
from arena.process.usage import NOTHING, Usage

if TYPE_CHECKING:
    from arena.process.scratch import Scratch

assert sys.platform == "win32"

KILLED = -9  # The status of a child that was killed.
_CREATE_SUSPENDED = 4
_NO_ERROR_DIALOGS = 0x8003  # These flags of SetErrorMode silence missing DLLs, crashes and drives.
_SECONDS_TO_DIE = 5
# CreateProcess fails with these when the machine is short of memory, of files or of disk, or when
# another program, such as a virus scanner, holds the file.
_MACHINE_ERRORS = (4, 8, 14, 32, 33, 112, 1450, 1451, 1452, 1453, 1454, 1455, 1816)
_CRASHES = {
    0xC0000005: "access violation",
    0xC0000017: "out of memory",
    0xC000001D: "illegal instruction: it may be built for a newer processor",
    0xC000007B: "a DLL that it needs is for another kind of processor",
    0xC0000094: "division by zero",
    0xC00000FD: "stack overflow",
    0xC0000135: "a DLL that it needs is missing",
    0xC0000139: "a DLL that it needs is of the wrong version",
    0xC000013A: "Ctrl-C",
    0xC0000374: "heap corruption",
    0xC0000409: "abort, or a stack buffer overrun",
    0xE0434352: "uncaught .NET exception",
    0xE06D7363: "uncaught C++ exception",
}


class _JobChild(Child):
    """This child is the first process of its job."""

    def __init__(self, process: subprocess.Popen[bytes], job: jobs.Job, **ends: int) -> None:
        super().__init__(process.pid, **ends)
        self._process = process
        self._job = job
        self._paused: dict[int, psutil.Process] = {}

    def read(self, pipe: int) -> bytes | None:
        try:
            return pipes.read(pipe, 65536)
        except BlockingIOError:
            return None

    def has_unread_input(self) -> bool | None:
        return True if self.stdin >= 0 and pipes.is_full(self.stdin) else None

    def close_input(self) -> None:
        if self.stdin >= 0:
            pipes.close(self.stdin)
            self.stdin = -1

    def status(self) -> int | None:
        status = self._process.poll()
        # The codes of crashes have their top bit set, and so are negative as signed numbers.
        return None if status is None else ctypes.c_int32(status).value

    def _pids(self) -> list[int]:
        return [] if self.ended else self._job.pids()

    def usage(self) -> Usage:
        return NOTHING if self.ended else measuring.measure(self._job)

    def pause(self, pids: Iterable[int]) -> None:
        # Windows counts pauses, so no process may be paused twice. It also reuses ids quickly, so
        # the job is asked for them afresh.
        for pid in set(self._pids()) - self._paused.keys():
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                process.suspend()
                self._paused[pid] = process

    def resume(self, pids: Iterable[int]) -> None:
        while self._paused:
            with suppress(psutil.Error, OSError):
                self._paused.popitem()[1].resume()

    def kill(self, pids: Iterable[int]) -> None:
        if not self.ended:
            self._job.kill(KILLED)

    def ask_where(self) -> None:
        for pid in self._pids():
            with suppress(OSError):
                os.close(os.open(f"{WHERE_PIPE}{pid}", os.O_WRONLY))

    def _release(self) -> None:
        self._process.wait()
        deadline = perf_counter() + _SECONDS_TO_DIE
        while self._job.pids() and perf_counter() < deadline:  # Their files cannot be removed yet.
            sleep(0.001)
        self._job.close()
        pipes.close(self.stdout)
        pipes.close(self.stderr)


@cache
def _prepare_to_referee() -> None:
    """Have this process's waits end on time, and its children fail without a dialog."""
    ctypes.WinDLL("winmm").timeBeginPeriod(1)  # A wait would otherwise run on for up to 16 ms.
    ctypes.WinDLL("kernel32").SetErrorMode(_NO_ERROR_DIALOGS)  # Children inherit this.


def launch(plan: Launch, scratch: "Scratch") -> Child:
    """Start a command. Raise BotError if Windows cannot run it, or else MachineError."""
    _prepare_to_referee()
    plan = entered(plan)
    env = {variable_name(name): value for name, value in (plan.env | scratch.mark).items()}
    program, command_line = resolve(plan.command, plan.folder, env.get("PATH", ""))
    env["PATH"] = path_for(program, env.get("PATH", ""))
    try:
        with ExitStack() as far_ends, ExitStack() as on_failure:
            near, far = {}, {}
            for name in ("stdin", "stdout", "stderr"):
                near[name], far[name] = pipes.open_pipe(to_child=name == "stdin")
                on_failure.callback(pipes.close, near[name])
                far_ends.callback(os.close, far[name])
            if streams := plan.streams:
                far["stdin"] = streams.stdin
                far["stdout"] = far["stderr"] if streams.stdout is None else streams.stdout
            job = jobs.Job(None if plan.memory is None else most_allocated(plan.memory))
            on_failure.callback(job.close)
            scratch.expect_launch()  # Until it is in the job, only the watchdog could end it.
            process = _start_suspended(program, command_line, plan, env, far)
            on_failure.callback(process.kill)
            job.add(process.pid)
            psutil.Process(process.pid).resume()
            on_failure.pop_all()
    except (OSError, psutil.Error) as error:
        raise MachineError(f"cannot start a process: {error}") from None
    return _JobChild(process, job, **near)


def _start_suspended(
    program: str, command_line: str, plan: Launch, env: dict[str, str], streams: dict[str, int]
) -> subprocess.Popen[bytes]:
    """Make a process that does not run yet, and so can start nothing outside its job."""
    try:
        return subprocess.Popen(
            command_line,
            executable=program,
            stdin=streams["stdin"],
            stdout=streams["stdout"],
            stderr=streams["stderr"],
            cwd=plan.folder,
            env=env,
            creationflags=_CREATE_SUSPENDED | subprocess.CREATE_NO_WINDOW,
        )
    except OSError as error:
        if error.winerror in _MACHINE_ERRORS:
            raise
        name = os.path.basename(program)
        reason = str(error.strerror).replace("%1", name)
        raise refusal(f"Windows would not start {name}: {reason}") from None


def spell_status(status: int) -> str:
    """Say how a process ended, in words that can follow its name."""
    status = ctypes.c_int32(status).value
    if status == KILLED:
        return "was killed"
    code = status % 2**32
    if code in _CRASHES:
        return f"was ended by the error 0x{code:08X} ({_CRASHES[code]})"
    return f"exited with status {status if status > -(2**16) else f'0x{code:08X}'}"
