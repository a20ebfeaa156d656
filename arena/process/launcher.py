"""Starting strangers' commands on this machine, isolated where that is possible."""

import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from arena.common.errors import ArenaError, MachineError
from arena.process import sandbox, sdk_copy, syscalls, usage
from arena.process.child import Child
from arena.process.files import MAX_BYTES
from arena.process.forms import PYTHON, command_line, spell_command
from arena.process.installs import find_python, find_toolchains, install_of
from arena.process.log import Log
from arena.process.mounts import check_readable_by_all, hidden_in
from arena.process.scratch import Scratch
from arena.records.games import BotError, Problem
from arena.records.terms import Bot, Command, Hosting

_ENVIRONMENT = {
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",  # Or the order of a set would make a bot's moves unrepeatable.
    **{f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA")},
    "VECLIB_MAXIMUM_THREADS": "1",
}
_IN_SANDBOX = {
    "PATH": sandbox.SYSTEM_PATH,
    "LANG": "C.UTF-8",
    "HOME": sandbox.HOME,
    "XDG_CACHE_HOME": sandbox.CACHE,
    **dict.fromkeys(("USER", "LOGNAME"), sandbox.USER_NAME),
}
# Runtimes reserve data that they never touch; the real limit is on resident memory.
_RESERVE_ALLOWANCE = 2**29
_MAX_COMMAND_BYTES = 100_000  # Linux takes 128 kB for one argument.


class Launcher:
    def __init__(self, hosting: Hosting) -> None:
        self._private = hosting.private
        self._python = find_python(hosting.python or sys.executable)
        self.scratch = Scratch()
        self.library = self.scratch.folder / "library"
        self.sandboxed = hosting.sandbox is not False
        self.warnings = [] if usage.KNOWS_WAITS else [usage.NO_WAITS]
        self._filter: Path | None = None
        try:
            sdk_copy.copy_sdk(self.library, self._python.program, self.scratch)
            if self.sandboxed and (reason := sandbox.obstacle() or self._set_up_sandbox()):
                if hosting.sandbox:
                    raise ArenaError(f"the league says `sandbox: true`, but {reason}")
                self.sandboxed = False
                self.warnings += [
                    f"bots run without a sandbox, and can do all that you can: {reason}"
                ]
            self.warnings += sandbox.shortcomings(bool(self._filter)) if self.sandboxed else []
        except BaseException:
            self.scratch.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.scratch.close()

    def _set_up_sandbox(self) -> str | None:
        """With the filter of system calls, or else without. Returns why it does not work at all."""
        self._filter = self.scratch.folder / "filter"
        if not (unfiltered := syscalls.write_filter(self._filter) or self._probe()):
            return None
        self._filter = None
        if not (reason := self._probe()):
            self.warnings += [
                "sandboxed bots can make any system call, and hold memory that is not counted,"
                f" since the filter cannot be loaded: {unfiltered}"
            ]
        return reason

    def _probe(self) -> str | None:
        """Why the sandbox does not work, tried with the command line that bots will get."""
        command = (PYTHON, "-c", "import os; os.fork() and os.wait()")
        try:
            child = self.spawn(command, (), self.library, {}, 2**30)
        except MachineError as error:
            return str(error) if self._filter else sandbox.explain_failure(str(error))
        status = child.wait(60)
        complaint = (child.read(child.stderr) or b"").decode(errors="replace").strip()
        child.end()
        return None if status == 0 else f"Python does not run inside it ({complaint})"

    @property
    def library_for_bots(self) -> str:
        return sandbox.LIBRARY_FOLDER if self.sandboxed else str(self.library)

    def spawn(
        self,
        command: Command,
        args: tuple[str, ...],
        folder: Path,
        env: Mapping[str, str],
        memory: int,
        *,
        building: bool = False,
        program: Path | None = None,
        mounts: Sequence[Path] = (),
        network: bool = False,
    ) -> Child:
        """`program` is one that the organiser has installed, and that the command runs."""
        installs = [
            *find_toolchains(command),
            self._python,
            *([install_of(program)] if program else []),
        ]
        # Toolchains in system folders come last, so that they hide no other install.
        folders = [str(install.program.parent) for install in installs]
        path = [folder for folder in folders if folder not in sandbox.SYSTEM_PATH.split(":")]
        limits = f"ulimit -c 0; ulimit -d {(2 * memory + _RESERVE_ALLOWANCE) >> 10}"
        if self.sandboxed:
            user = sandbox.pick_user()
            if building and user is not None:
                for entry in (folder, *folder.rglob("*")):
                    os.chown(entry, user, user)
            shown = [part for install in installs for part in install.paths]
            prefix = sandbox.command_prefix(
                folder,
                self.library,
                [*shown, *mounts, *sandbox.NETWORK_SETTINGS * network],
                self._hidden(mounts),
                user,
                self._write_accounts(user, network),
                network=network,
                writable=building,
                temp_bytes=MAX_BYTES if building else sandbox.TEMP_BYTES,
            )
            limits += f"; ulimit -u {sandbox.MAX_TASKS}; ulimit -f {MAX_BYTES >> 10}"
            limits += "" if building else f"; ulimit -n {sandbox.MAX_OPEN_FILES}"
            inherited = _IN_SANDBOX
        else:
            prefix, inherited = [], dict(os.environ)
        settings = inherited | _ENVIRONMENT
        settings["PATH"] = os.pathsep.join([*path, inherited.get("PATH", os.defpath)])
        # Java sizes its heap by the machine's memory unless it is told what it may have.
        if "-Xms" not in spell_command(command):  # Java refuses one that is above the -Xmx.
            settings["JAVA_TOOL_OPTIONS"] = f"-Xmx{memory * 6 // 10 >> 20}m"
        settings |= env
        imports = [self.library_for_bots, settings.get("PYTHONPATH"), *self._python.libraries]
        settings["PYTHONPATH"] = os.pathsep.join(str(entry) for entry in imports if entry)
        words = command_line(command, args, str(self._python.program))
        kind = "build" if building else "start"
        if len(" ".join(words).encode(errors="replace")) + 8 * len(words) > _MAX_COMMAND_BYTES:
            raise BotError(Problem(kind, "its command is over the limit of 100 kB"))
        first = command.split()[0] if isinstance(command, str) else words[0]
        if "/" not in first and not shutil.which(first, path=settings["PATH"]):
            if os.path.isfile(folder / first):
                hint = f"To run the file in its own folder, write ./{first}."
                raise BotError(Problem(kind, f"{first} is no installed program", hint=hint))
            if not isinstance(command, str):  # A shell has commands of its own.
                raise BotError(
                    Problem(kind, f"it needs the program {first}, which is not installed")
                )
        if not self._filter:
            return Child(prefix, limits, words, folder, settings, self.scratch)
        with self._filter.open("rb") as rules:
            prefix[1:1] = ["--seccomp", str(rules.fileno())]
            return Child(prefix, limits, words, folder, settings, self.scratch, [rules.fileno()])

    def check_mounts(self, mounts: Sequence[Path]) -> None:
        for mount in mounts if self.sandboxed and sandbox.pick_user() else ():
            check_readable_by_all(mount)

    def _hidden(self, mounts: Sequence[Path]) -> list[str]:
        roots = [mount.resolve() for mount in mounts]
        outside = [one for one in self._private if not any(map(Path(one).is_relative_to, roots))]
        return outside + [folder for mount in mounts for folder in hidden_in(mount)]

    def _write_accounts(self, user: int | None, network: bool) -> list[Path]:
        files = []
        for name, text in sandbox.account_files(user, network).items():
            files.append(file := self.scratch.folder / name)
            file.unlink(missing_ok=True)  # A sandbox that is running keeps its own.
            file.write_text(text)
            file.chmod(0o644)
        return files

    def compile_for_bots(self, folder: str) -> None:
        sdk_copy.compile_folder(self.library, self._python.program, self.scratch, folder)

    def log_for(self, bot: Bot) -> Log:
        noise = (f"{self.scratch.folder}/", f"{sandbox.BOT_FOLDER}/./")
        return Log((value for _, value in bot.env), noise)
