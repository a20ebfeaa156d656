"""Running a bot's build step, and caching the result by content."""

import os
import platform
import select
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from arena.common.housekeeping import cache_folder
from arena.common.text import megabytes
from arena.process.child import Child, spell_status
from arena.process.files import MAX_BYTES, MAX_DEPTH, MAX_FILES, copy_files, list_files, reading
from arena.process.installs import find_toolchains
from arena.process.launcher import Launcher
from arena.process.log import Log
from arena.process.staging import digest
from arena.process.watchdog import remove_folder
from arena.records.games import BotError, Problem
from arena.records.terms import Bot, Command

BUILD_SECONDS = 300
BUILD_MEMORY = 4 * 2**30
_QUOTED_LINES = 20


def built_folder(
    bot: Bot, staged: Path, launcher: Launcher, while_waiting: Callable[[], None], rebuild: bool
) -> Path:
    """The folder that holds the bot ready to run. It is shared, and must not be written to."""
    if not bot.build:
        return staged
    compilers = [install.program.stat().st_mtime for install in find_toolchains(bot.build)]
    cache = cache_folder("builds")
    key = digest(bot.files, bot.build, bot.env, compilers, platform.machine(), launcher.sandboxed)
    # A rebuild is put beside the earlier build, which another league may be running.
    if not rebuild and (builds := sorted((cache / key).glob("built-*"))):
        return builds[-1]
    site = Path(tempfile.mkdtemp(dir=launcher.scratch.folder))
    try:
        shutil.copytree(staged, site, dirs_exist_ok=True)
        _build(bot, bot.build, site, launcher, while_waiting)
        products = list_files(site)
        (cache / key).mkdir(exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=cache))
        with reading():
            copy_files(products, draft)
        return draft.rename(cache / key / f"built-{time.time_ns()}{draft.name}")
    finally:
        remove_folder(site)


def _build(
    bot: Bot, command: Command, site: Path, launcher: Launcher, while_waiting: Callable[[], None]
) -> None:
    child = launcher.spawn(command, (), site, dict(bot.env), BUILD_MEMORY, building=True)
    log = launcher.log_for(bot)
    try:
        child.close_input()
        failure = _supervise(child, site, log, while_waiting)
    finally:
        child.end()
    if failure:
        output = log.take()
        lines = [line for line in output.splitlines() if "JAVA_TOOL_OPTIONS" not in line]
        quote = "\n".join(lines[:_QUOTED_LINES]).strip()
        raise BotError(Problem("build", f"its build {failure}", quote, output=output))


def _supervise(child: Child, site: Path, log: Log, while_waiting: Callable[[], None]) -> str | None:
    """Wait for a build to end, and say how it failed if it did."""
    spent, looked = 0.0, time.monotonic()
    poller = select.poll()
    for pipe in (child.stdout, child.stderr):
        poller.register(pipe, select.POLLIN)
    while True:
        status = child.status()
        for pipe, _ in poller.poll(20):
            if output := child.read(pipe):
                log.add(output)
            else:
                poller.unregister(pipe)
        if status is not None:
            return spell_status(status) if status else None
        while_waiting()
        if (now := time.monotonic()) > looked + 0.2:
            spent, looked = spent + min(now - looked, 2), now  # A pause of the machine is free.
            if spent > BUILD_SECONDS:
                return f"took over {BUILD_SECONDS} s"
            if child.usage().resident > BUILD_MEMORY:
                return f"used over {megabytes(BUILD_MEMORY)} of memory"
            if _is_too_large(site):
                return (
                    f"wrote over {megabytes(MAX_BYTES)} or {MAX_FILES:,} files, or {MAX_DEPTH} deep"
                )


def _is_too_large(site: Path) -> bool:
    size = entries = 0
    for folder, subfolders, files in os.walk(site):
        entries += len(subfolders) + len(files)
        for name in files:
            with suppress(OSError):  # Compilers delete their temporary files.
                size += os.lstat(os.path.join(folder, name)).st_size
        too_deep = len(Path(folder).parts) - len(site.parts) > MAX_DEPTH
        if size > MAX_BYTES or entries > MAX_FILES or too_deep:
            return True
    return False
