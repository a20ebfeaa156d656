"""A bot's build step is run here. What it makes, or how it failed, is cached by content."""

import os
import platform
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.common import held_files
from arena.common.errors import MachineError
from arena.common.housekeeping import cache_folder
from arena.common.text import megabytes
from arena.process import system
from arena.process.child import Child
from arena.process.failed_builds import FailedBuild
from arena.process.files import MAX_BYTES, MAX_DEPTH, MAX_FILES, copy_files, list_files, reading
from arena.process.installs import find_toolchains
from arena.process.launcher import Launcher
from arena.process.log import Log
from arena.process.makefiles import hint_on_variables, with_variables
from arena.process.staging import digest
from arena.process.system import spell_status
from arena.process.usage import NOTHING, Usage
from arena.process.watchdog import remove_folder
from arena.records.bots import Bot, Command
from arena.records.games import BotError, Problem

BUILD_SECONDS = 300
BUILD_MEMORY = 4 * 2**30
_QUOTED_LINES = 20
_POLL_MS = 20
_CHECK_EVERY = 0.2  # The seconds between checks of a build's limits.
_LONGEST_GAP = 2  # A longer gap between checks is a pause of the machine, and is not charged.
_LEAST_CHARGED = 0.25  # The part of its time that a build is charged, however busy the machine is.
_MISSING_CRATE = re.compile(
    r"location searched: .{0,20}crates[.-]io|error: failed to (?:download|get) `"
)
_VENDOR_HINT = (
    "A build cannot download crates, so they must be vendored: run `cargo vendor`, put what it"
    " prints in .cargo/config.toml, and hand in that file and the `vendor` folder too."
)
_listeners: list[Callable[[str], None]] = []


class BuildGone(MachineError):
    """A build was deleted from the cache while it was in use. Another try makes it again."""


@contextmanager
def noting_builds(note: Callable[[str], None]) -> Iterator[None]:
    """Call `note` with the key of each build that this process asks for, before it is made."""
    _listeners.append(note)
    try:
        yield
    finally:
        _listeners.remove(note)


def delete_build(key: str) -> None:
    """Delete all that the cache has under a key."""
    cache = cache_folder("builds")
    doomed = cache / f"deleted-{key}"
    remove_folder(doomed)  # An earlier deletion may have been cut short.
    # It is renamed first, so that whoever still finds its folder has had all of its files.
    with suppress(FileNotFoundError):
        (cache / key).rename(doomed)
        remove_folder(doomed)


def built_folder(
    bot: Bot,
    staged: Path,
    launcher: Launcher,
    while_waiting: Callable[[], None],
    rebuild: bool,
    *,
    retry: bool = False,
) -> Path:
    """Return the folder that holds the bot ready to run, building it if the cache lacks it.

    `staged` is the bot's copy. The folder that is returned is shared, and must not be written to.
    `while_waiting` is called often during a build. Raise BotError if the build fails or, without
    `rebuild` or `retry`, if it has failed before.
    """
    if not bot.build:
        return staged
    compilers = [*find_toolchains(bot.build), *find_toolchains(tuple(dict(bot.make).values()))]
    compiler_dates = [install.program.stat().st_mtime for install in compilers]
    cache = cache_folder("builds")
    key = digest(
        bot.files, bot.build, bot.env, compiler_dates, platform.machine(), launcher.sandboxed
    )
    if bot.fitting:  # The same files build differently if another of them is the entry.
        key = digest(key, bot.fitting.entry)
    if bot.make:  # A variable may lead the build to a mount, such as a network to embed.
        key = digest(key, bot.make, bot.mounts)
    for note in _listeners:
        note(key)
    # A rebuild is put beside the earlier build, which another league may be running.
    if not rebuild and (builds := sorted((cache / key).glob("built-*"))):
        return builds[-1]
    failed_build = FailedBuild(cache / key)
    if not (rebuild or retry) and (problem := failed_build.recall()):
        raise BotError(problem)
    work_folder = Path(tempfile.mkdtemp(dir=launcher.scratch.folder))
    try:
        shutil.copytree(staged, work_folder, dirs_exist_ok=True)
        with failed_build.remembering(work_folder):
            _run_build(
                bot, with_variables(bot.build, bot.make), work_folder, launcher, while_waiting
            )
            products = list_files(work_folder)
        (cache / key).mkdir(exist_ok=True)
        # The copy is renamed only when it is whole, so no other run can find half a build.
        draft = Path(tempfile.mkdtemp(dir=cache / key))
        with reading():
            copy_files(products, draft)
        built = cache / key / f"built-{time.time_ns()}{draft.name}"
        held_files.replace(draft, built)
        return built
    finally:
        remove_folder(work_folder)


def _run_build(
    bot: Bot, command: Command, folder: Path, launcher: Launcher, while_waiting: Callable[[], None]
) -> None:
    """Run the build command in `folder`. If it fails, raise BotError with what it printed."""
    # A build gets none of the bot's secrets, since what it makes is cached.
    entry = bot.fitting.entry if bot.fitting else None
    mounts = [Path(path) for path, _ in bot.mounts] if bot.make else []
    child = launcher.spawn(
        command, (), folder, dict(bot.env), BUILD_MEMORY, building=True, mounts=mounts, entry=entry
    )
    log = launcher.log_for(bot)
    try:
        child.close_input()
        failure = _supervise(child, folder, log, while_waiting)
    finally:
        child.end()
    if failure:
        log.finish()
        output = log.take()
        # Java announces the options that arena gave it, which would only mislead the author.
        lines = [line for line in output.splitlines() if "JAVA_TOOL_OPTIONS" not in line]
        quote = "\n".join(lines[:_QUOTED_LINES]).strip()
        hint = _VENDOR_HINT if _MISSING_CRATE.search(output) else hint_on_variables(bot, output)
        cause = f"its build {failure}"
        raise BotError(Problem(kind="build", cause=cause, quote=quote, hint=hint, output=output))


def _supervise(
    child: Child, folder: Path, log: Log, while_waiting: Callable[[], None]
) -> str | None:
    """Log a build's output until it ends or breaks a limit. Return how it failed, if it did."""
    seconds_spent = 0.0
    usage = NOTHING
    checked = time.perf_counter()
    poller = system.Poller()
    for pipe in (child.stdout, child.stderr):
        poller.register(pipe, system.READABLE)
    while True:
        status = child.status()  # This comes before the reads, so that its last words are kept.
        for pipe, _ in poller.poll(_POLL_MS):
            if output := child.read(pipe):
                log.add(output, "stdout" if pipe == child.stdout else "stderr")
            else:
                poller.unregister(pipe)
        if status is not None:
            return spell_status(status) if status else None
        while_waiting()
        if (now := time.perf_counter()) > checked + _CHECK_EVERY:
            earlier, usage = usage, child.usage()
            seconds_spent += _seconds_to_charge(min(now - checked, _LONGEST_GAP), earlier, usage)
            checked = now
            if failure := _broken_limit(usage, folder, seconds_spent):
                return failure


def _seconds_to_charge(passed: float, before: Usage, after: Usage) -> float:
    """Return the part of `passed` that a build did not spend waiting for a core.

    Otherwise other entrants' endless builds could push an honest one over its limit.
    """
    if not any(thread.runnable for thread in after.threads.values()):
        return passed
    return max(_LEAST_CHARGED * passed, min(after.cpu - before.cpu, passed))


def _broken_limit(usage: Usage, folder: Path, seconds_spent: float) -> str | None:
    """Say which limit a running build has broken, or return None."""
    if seconds_spent > BUILD_SECONDS:
        return f"took over {BUILD_SECONDS} s"
    if usage.resident > BUILD_MEMORY:
        return f"used over {megabytes(BUILD_MEMORY)} of memory"
    if _is_too_large(folder):
        return f"wrote over {megabytes(MAX_BYTES)} or {MAX_FILES:,} files, or {MAX_DEPTH} deep"
    return None


def _is_too_large(root: Path) -> bool:
    """Return whether a build's folder is over the limit of bytes, of files or of depth."""
    size = entries = 0
    for folder, subfolders, files in os.walk(root):
        entries += len(subfolders) + len(files)
        for name in files:
            with suppress(OSError):  # Compilers delete their temporary files.
                size += os.lstat(os.path.join(folder, name)).st_size
        depth = len(Path(folder).parts) - len(root.parts)
        if size > MAX_BYTES or entries > MAX_FILES or depth > MAX_DEPTH:
            return True
    return False
