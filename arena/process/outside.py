"""A referee is the organiser's own program, so it and its build run outside the sandbox."""

import os
import platform
import re
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from time import perf_counter, sleep
from typing import Self

from arena.common.text import megabytes
from arena.process import system
from arena.process.launcher import Launcher
from arena.process.log import Log, Pipe
from arena.process.mask import Mask
from arena.process.staging import digest
from arena.process.system import spell_status
from arena.process.watchdog import remove_folder
from arena.records.bots import Command
from arena.records.games import BotError
from arena.records.time_control import spell_milliseconds

MAX_OUTPUT_BYTES = 64 * 2**20
BUILD_MS = 3_600_000
EXIT_SECONDS = 0.01  # A process that has closed its pipes is usually about to exit.
LAST_READS = 16  # These empty any pipe, unless something still writes to it.
_POLL_SECONDS = 0.02
_LONGEST_GAP = 2  # A longer gap between looks is a pause of the machine, and is not charged.


class ProgramFailed(Exception):
    """An outside program has failed. The message can follow its name."""

    def __init__(self, cause: str, log: str) -> None:
        super().__init__(cause)
        self.log = log  # The start and the end of all that it printed.


class Events:
    """This class calls a function for each of its pipes that can be read."""

    def __init__(self) -> None:
        self._poller = system.Poller()
        self._readers: dict[int, Callable[[], object]] = {}

    def watch(self, pipe: int, reader: Callable[[], object]) -> None:
        self._poller.register(pipe, system.READABLE)
        self._readers[pipe] = reader

    def forget(self, pipe: int) -> bool:
        """Stop watching a pipe, and tell whether it was being watched."""
        if not self._readers.pop(pipe, None):
            return False
        self._poller.unregister(pipe)
        return True

    def serve(self, seconds: float) -> None:
        """Wait for so long at most, and call the readers of the pipes that are ready."""
        # One reader may close another's pipe, whose number may then be given to a new one.
        for reader in [self._readers[pipe] for pipe, _ in self._poller.poll(seconds * 1000)]:
            reader()


class OutsideProgram:
    """This is a running program of the organiser's. Leaving its `with` block ends it."""

    def __init__(
        self, launcher: Launcher, command: Command, folder: Path, env: Mapping[str, str]
    ) -> None:
        """Start a program. Raise ProgramFailed if the system cannot run it."""
        try:
            self.child = launcher.spawn_outside(command, folder, env)
        except BotError as error:
            problem = error.problem
            raise ProgramFailed(f"cannot be started: {problem.cause}", problem.hint) from None
        self.child.close_input()
        self.output = bytearray()  # All of its stdout.
        self.log = Log(Mask(()), noise=re.compile(re.escape(f"{folder}{os.sep}")))
        self.events = Events()  # A caller may add pipes of its own.
        # Stderr is read first, or a flood on stdout would push an early error out of the log.
        self.events.watch(self.child.stderr, lambda: self._read("stderr"))
        self.events.watch(self.child.stdout, lambda: self._read("stdout"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.child.end()

    def _read(self, name: Pipe) -> bool:
        """Take in what has arrived on a pipe, and tell whether there was anything."""
        pipe = self.child.stdout if name == "stdout" else self.child.stderr
        if chunk := self.child.read(pipe):
            self.log.add(chunk, name)
            self.output += chunk if name == "stdout" else b""
        elif chunk is not None and self.events.forget(pipe):
            self.child.wait(EXIT_SECONDS)
        if len(self.output) > MAX_OUTPUT_BYTES:
            raise self.failure(f"wrote over {megabytes(MAX_OUTPUT_BYTES)} to stdout")
        return bool(chunk)

    def finish(self, limit_ms: int, while_waiting: Callable[[], None]) -> None:
        """Serve `events` until the program exits. Raise ProgramFailed unless it does so well."""
        seconds_left = limit_ms / 1000
        looked = perf_counter()
        while (status := self.child.status()) is None:
            if seconds_left < 0:
                raise self.failure(
                    f"did not end within its limit of {spell_milliseconds(limit_ms)}"
                )
            self.events.serve(_POLL_SECONDS)
            while_waiting()
            before, looked = looked, perf_counter()
            seconds_left -= min(looked - before, _LONGEST_GAP)
        while self._read("stdout"):
            pass
        for _ in range(LAST_READS):
            if not self._read("stderr"):
                break
        if status:
            raise self.failure(spell_status(status))

    def failure(self, cause: str) -> ProgramFailed:
        """Return the error to raise for a failure of this program."""
        self.log.finish()
        return ProgramFailed(cause, self.log.take())


def copy_folder(folder: Path, target: Path) -> Path:
    """Copy a referee's folder with its links, and with its files' times, by which `make` goes."""

    def copy(file: str, new_file: str) -> None:  # `copy2` needs a call that Wine lacks.
        shutil.copystat(file, shutil.copyfile(file, new_file))

    return shutil.copytree(folder, target, symlinks=True, copy_function=copy)


def built_referee(
    files: Path, build: Command | None, launcher: Launcher, while_waiting: Callable[[], None]
) -> Path:
    """Return the cached folder with a referee's `files`, and all that its `build` makes of them.

    Of all who want it at once, only one makes it. This raises ProgramFailed if the build fails.
    """
    if not build:
        return files
    # It is made where it stays, since a build may write its own path into what it makes.
    folder = files.with_name(f"built-{digest(files.name, build, platform.machine())}")
    finished = folder.with_suffix(".done")
    with folder.with_suffix(".lock").open("wb") as lock:
        while not (finished.exists() and folder.exists()):
            try:
                system.lock(lock, wait=False)
            except BlockingIOError:
                while_waiting()
                sleep(_POLL_SECONDS)
                continue
            if not (finished.exists() and folder.exists()):
                finished.unlink(missing_ok=True)
                remove_folder(folder)  # An earlier build may have failed, or been killed.
                copy_folder(files, folder)
                with OutsideProgram(launcher, build, folder, {}) as program:
                    program.finish(BUILD_MS, while_waiting)
                finished.touch()
    return folder
