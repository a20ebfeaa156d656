"""The launcher starts bots and their builds on this machine, in a sandbox where it can."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from arena.common.errors import ArenaError, MachineError
from arena.common.side_threads import in_first_thread
from arena.process import sandbox, sdk_copy, syscalls, system, usage
from arena.process.child import Child, Launch, Sandboxing, Streams
from arena.process.forms import PYTHON, command_line, spell_command, with_display
from arena.process.installs import (
    Install,
    find_python,
    find_toolchains,
    install_of,
    toolchains_for_builds,
)
from arena.process.log import Log
from arena.process.machine import usable_cores
from arena.process.mask import mask_for
from arena.process.mounts import check_readable_by_all
from arena.process.own_folder import ORIGINAL
from arena.process.runnable import why_unrunnable
from arena.process.sandbox_files import SandboxFiles
from arena.process.scratch import Scratch
from arena.process.variables import ENTRY_VARIABLE, FOR_EVERY_BOT, IN_SANDBOX
from arena.records.bots import Bot, Command, Hosting
from arena.records.games import BotError

_COPY_PREFIX = "bot-"  # The name of an unsandboxed process's own folder starts so.


class Launcher:
    """A launcher starts commands with the environment, the limits and the sandbox that bots get.

    It opens a scratch folder, and tries out the sandbox. Leaving its `with` block ends all that it
    has started. Making one raises ArenaError if the league's Python cannot be run, or if the league
    insists on a sandbox that does not work, or on more cores than the machine has.
    """

    def __init__(self, hosting: Hosting) -> None:
        """Open a temporary folder, copy the SDK into it, and try the sandbox if one is wanted."""
        if hosting.cores > 1 and hosting.cores > (usable := usable_cores()):
            raise ArenaError(
                f"each game is to get {hosting.cores} cores, but the machine that plays it has"
                f" only {usable}; lower `cores` (or --cores)"
            )
        self.private = hosting.private  # The user's own folders, which a sandbox hides.
        self._secrets = set(map(system.variable_name, hosting.secrets))
        self._python = find_python(hosting.python or sys.executable)
        self._filter: Path | None = None  # The file that holds the seccomp filter, if one is used.
        self.cleanup = ExitStack()  # This is closed with the launcher.
        self.scratch = self.cleanup.enter_context(Scratch())
        self.library = self.scratch.folder / "library"  # The folder that bots import the SDK from.
        self._sandbox_files = SandboxFiles(self.scratch.folder, self.library, self.private)
        self.sandboxed = hosting.sandbox is not False
        self.warnings = [] if system.KNOWS_WAITS else [usage.NO_WAITS]
        try:
            sdk_copy.copy_sdk(self.library, self._python.program, self.scratch)
            if self.sandboxed:
                self._try_sandbox(is_required=bool(hosting.sandbox))
        except BaseException:
            self.scratch.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cleanup.close()

    def scratch_in(self, parent: str) -> Scratch:
        """Return a further scratch folder, which is closed with the launcher."""
        return self.cleanup.enter_context(Scratch(parent))

    def _try_sandbox(self, *, is_required: bool) -> None:
        """Set up the sandbox and warn of its gaps, or go on without one if that is allowed."""
        reason = sandbox.obstacle() or self._choose_filter()
        if not reason:
            self.warnings += sandbox.shortcomings(is_filtered=self._filter is not None)
        elif is_required:
            raise ArenaError(f"the league says `sandbox: true`, but {reason}")
        else:
            self.sandboxed = False
            self.warnings.append(
                f"bots run without a sandbox, and can do all that you can: {reason}"
            )

    def _choose_filter(self) -> str | None:
        """Try the sandbox with the filter of system calls, and then without it.

        Return None if either way works, and otherwise the reason why the second did not.
        """
        self._filter = self.scratch.folder / "filter"
        filter_failure = syscalls.write_filter(self._filter) or self._probe()
        if not filter_failure:
            return None
        self._filter = None
        failure = self._probe()
        if not failure:
            self.warnings.append(
                "sandboxed bots can make any system call, and hold memory that is not counted,"
                f" since the filter cannot be loaded: {filter_failure}"
            )
        return failure

    def _probe(self) -> str | None:
        """Run Python in the sandbox just as a bot would be run. Return why that failed, or None."""
        command = (PYTHON, "-c", "import os; os.fork() and os.wait()")
        empty = Path(tempfile.mkdtemp(dir=self.scratch.folder))
        empty.chmod(0o755)
        try:
            child = self.spawn(command, (), empty, env={}, memory=2**30)
        except MachineError as error:
            return str(error) if self._filter else sandbox.explain_failure(str(error))
        status = child.wait(60)
        complaint = (child.read(child.stderr) or b"").decode(errors="replace").strip()
        child.end()
        return None if status == 0 else f"Python does not run inside it ({complaint})"

    @property
    def library_for_bots(self) -> str:
        """Return the path at which bots see the `library` folder."""
        return sandbox.LIBRARY_FOLDER if self.sandboxed else str(self.library)

    @in_first_thread  # A sandbox dies with the thread that started it.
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
        entry: str | None = None,
        streams: Streams | None = None,
    ) -> Child:
        """Start a bot's command in a copy of `folder`, or with `building` its build in `folder`.

        `env` holds the bot's own variables, and `memory` is its limit in bytes. `program` is an
        installed program that the command runs, which the sandbox must show, as it must `mounts`.
        `entry` is the path, within `folder`, of the file that fills a harness's gap.
        Raise BotError if the command cannot be run, and MachineError if the launch fails.
        """
        command = system.without_shell(command)
        installs = self._installs_for(command, program)
        spare_installs = toolchains_for_builds() if building else []
        prefix = []
        if self.sandboxed:
            prefix = self._sandbox_files.prepare(
                folder, installs + spare_installs, mounts, building=building, network=network
            )
        variables = self._environment(command, env, installs, memory)
        # These come last, or a conda environment's Ruby would bring its compiler to every build.
        for install in spare_installs:
            variables["PATH"] += f"{os.pathsep}{install.program.parent}"
        words = command_line(with_display(command, folder), args, str(self._python.program))
        if problem := why_unrunnable(command, words, folder, variables["PATH"], building):
            raise BotError(problem)
        own_folder = None if self.sandboxed or building else self._copy_for_one_process(folder)
        variables.pop(ENTRY_VARIABLE, None)
        if entry is not None:
            in_sandbox = sandbox.BOT_FOLDER if building else sandbox.OWN_COPY
            root = in_sandbox if self.sandboxed else own_folder or folder
            variables[ENTRY_VARIABLE] = str(Path(root, entry))
        with ExitStack() as open_files:
            files_for_prefix = []
            if self._filter:  # bubblewrap reads the filter from an open file.
                descriptor = open_files.enter_context(self._filter.open("rb")).fileno()
                prefix[1:1] = ["--seccomp", str(descriptor)]
                files_for_prefix.append(descriptor)
            setup = sandbox.setup_commands(building=building)
            sandboxing = Sandboxing(prefix, files_for_prefix, setup) if self.sandboxed else None
            plan = Launch(words, own_folder or folder, variables, memory, sandboxing, streams)
            child = system.launch(plan, self.scratch)
        child.own_folder = own_folder
        child.has_network = network
        return child

    def require_runnable(
        self, command: Command, folder: Path, env: Mapping[str, str], program: Path | None
    ) -> None:
        """Raise the BotError that `spawn` would, if it could not run a bot's command."""
        command = system.without_shell(command)
        path = self._environment(command, env, self._installs_for(command, program), 0)["PATH"]
        words = command_line(command, (), str(self._python.program))
        if problem := why_unrunnable(command, words, folder, path, building=False):
            raise BotError(problem)

    def spawn_outside(self, command: Command, folder: Path, env: Mapping[str, str]) -> Child:
        """Start a command of the organiser's own in `folder`, with no sandbox and no limits."""
        variables = {name: os.environ[name] for name in os.environ if name not in self._secrets}
        variables |= env
        # As for a bot, `python` is found even where no environment has been activated.
        path = variables.get("PATH", os.defpath)
        variables["PATH"] = f"{path}{os.pathsep}{self._python.program.parent}"
        words = command_line(system.without_shell(command), (), str(self._python.program))
        return system.launch(Launch(words, folder, variables), self.scratch)

    def _copy_for_one_process(self, folder: Path) -> Path:
        """Return a new copy of a bot's folder, for a process that has no sandbox."""
        copy = Path(tempfile.mkdtemp(prefix=_COPY_PREFIX, dir=self.scratch.folder))
        return shutil.copytree(folder, copy, copy_function=shutil.copy, dirs_exist_ok=True)

    def _installs_for(self, command: Command, program: Path | None) -> list[Install]:
        """Return the installed programs that a command may need."""
        installs = [*find_toolchains(command), self._python]
        return [*installs, install_of(program)] if program else installs

    def shows(
        self, path: Path, command: Command, program: Path | None, mounts: Sequence[Path]
    ) -> bool:
        """Tell whether `path` is in sight in the sandbox that `spawn` makes of these arguments."""
        needed = [
            part for install in self._installs_for(command, program) for part in install.paths
        ]
        return sandbox.shows(path, [*needed, *mounts], self._sandbox_files.folders_to_hide(mounts))

    def _environment(
        self, command: Command, env: Mapping[str, str], installs: Sequence[Install], memory: int
    ) -> dict[str, str]:
        """Return all the environment variables for a command. `env` holds the bot's own."""
        inherited = IN_SANDBOX
        if not self.sandboxed:
            inherited = {name: os.environ[name] for name in os.environ if name not in self._secrets}
        variables = inherited | FOR_EVERY_BOT
        # System folders stay at the end of the PATH, so that they hide no other install.
        system_folders = sandbox.SYSTEM_PATH.split(":")
        install_folders = [str(install.program.parent) for install in installs]
        first_folders = [folder for folder in install_folders if folder not in system_folders]
        variables["PATH"] = os.pathsep.join([*first_folders, inherited.get("PATH", os.defpath)])
        # Java sizes its heap by the machine's memory unless it is told what it may have.
        if "-Xms" not in spell_command(command):  # Java refuses an -Xms that is above the -Xmx.
            variables["JAVA_TOOL_OPTIONS"] = f"-Xmx{memory * 6 // 10 // 2**20}m"
        variables |= env
        imports = [self.library_for_bots, variables.get("PYTHONPATH"), *self._python.libraries]
        variables["PYTHONPATH"] = os.pathsep.join(str(entry) for entry in imports if entry)
        return variables

    def check_mounts(self, mounts: Sequence[Path]) -> None:
        """Raise BotError if a sandbox will run as a user of its own who cannot read the mounts."""
        if self.sandboxed and sandbox.pick_user():
            for mount in mounts:
                check_readable_by_all(mount)

    def compile_for_bots(self, folder: str) -> None:
        """Compile a folder of the library to bytecode, so that bots import it quickly."""
        sdk_copy.compile_folder(self.library, self._python.program, self.scratch, folder)

    def log_for(self, bot: Bot) -> Log:
        """Return an empty log that masks the bot's variables and leaves out temporary paths."""
        scratch = re.escape(str(self.scratch.folder))
        slash = r"[/\\]"
        in_sandbox = "|".join(map(re.escape, (sandbox.OWN_COPY, ORIGINAL)))
        own_folder = rf"(?:{scratch}{slash}{_COPY_PREFIX}\w+|{in_sandbox}){slash}(?:\.{slash})?"
        noise = re.compile(rf"{own_folder}|{scratch}{slash}|{sandbox.BOT_FOLDER}/\./")
        return Log(mask=mask_for(bot), noise=noise)
