"""This module finds settings that let a bot start, but keep it from playing as its owner means."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from arena.common.text import shorten
from arena.process import sandbox
from arena.process.system import split_words
from arena.records.bots import Bot, BotSource
from arena.records.time_control import TimeControl, spell_milliseconds

_SEPARATORS = re.compile(f"[{os.pathsep};,=]")  # These part a list, or a key from its value.
_SHORT_FLAG = re.compile(r"^-\w(?=/)")
_PATH_SETTING = re.compile(r"path|file|dir|folder|book|net|model|weights|config", re.IGNORECASE)
_LIKE_A_PATH = re.compile(r"[/\\]|\.[A-Za-z]")
_MOUNT_IT = "list it in `mounts` (or --mount)"


class Surroundings(NamedTuple):
    """Surroundings say which files a bot will find when it runs."""

    folder: Path  # The bot's copy, in which it starts.
    user_folders: Sequence[str]  # The folders from which the user may have meant a relative path.
    is_sandboxed: bool
    can_see: Callable[[Path], bool]  # This is asked only about a path that exists.


def is_house_searcher(bot: Bot, folder: Path) -> bool:
    """Tell whether a bot is a copy of mcts.py, which moves at random where it cannot search."""
    file = folder / "mcts.py"
    return bot.neighbours is not None and file.is_file() and b"turn.sample(" in file.read_bytes()


def endless_search(bot: Bot | BotSource, division_time: TimeControl) -> str:
    """Say why nothing would end a bot's search, in words that follow its name. Else return ""."""
    engine, time = bot.engine, bot.time or division_time
    if time.is_unlimited and engine.protocol == "uci" and not (engine.nodes or engine.depth):
        return (
            "would search for ever, since its time is `none`;"
            " give it `nodes` or `depth` (--nodes, --depth), or a clock"
        )
    return ""


def time_warnings(bot: Bot, time: TimeControl) -> Iterator[str]:
    """Yield a warning if the bot's protocol cannot tell it its time."""
    if bot.engine.protocol != "gtp" or not time.base_ms % 1000:
        return
    effect = "and may lose on time" if time.base_ms < 1000 else "and leaves the rest unused"
    yield (
        f"GTP counts whole seconds, so an engine with {spell_milliseconds(time.base_ms)} is told"
        f" that it has {max(1, time.base_ms // 1000)}s, {effect}; give `time` (or --time) in whole"
        " seconds"
    )


def path_warnings(bot: Bot, surroundings: Surroundings) -> Iterator[str]:
    """Yield a warning for each path in a bot's options and arguments that it will not find."""
    is_engine = bot.engine.protocol in ("uci", "gtp")
    for setting, value in _settings_of(bot):
        for text in _paths_in(value):
            if os.path.isabs(text):
                cause = _why_absolute_fails(Path(text), surroundings, is_engine)
            elif _LIKE_A_PATH.search(text) or _PATH_SETTING.search(setting):
                cause = _why_relative_fails(text, surroundings)
            else:
                continue
            if cause:
                yield f"{bot.plain_name} is given the path {shorten(text, 300)}, {cause}"


def _settings_of(bot: Bot) -> list[tuple[str, str]]:
    """Return each option, make variable and argument as a name and a value."""
    command: Sequence[str] = ()
    with suppress(ValueError):  # The shell has its own say about a script with an open quote.
        command = split_words(bot.command) if isinstance(bot.command, str) else bot.command
    arguments = [
        (word.partition("=")[0] if "=" in word else before, word)
        for before, word in pairwise([*(command or [""]), *bot.args])
    ]
    variables = [  # A value that is no path may be a list of a compiler's flags.
        (name, word)
        for name, value in bot.make
        for word in ([value] if os.path.exists(value) else value.split())
    ]
    return [*bot.engine.options, *variables, *arguments]


def _paths_in(value: str) -> list[str]:
    """Return the parts of a value that may each be a path."""
    if "://" in value:
        return []
    if os.path.exists(value):
        return [value]
    return [part for part in map(str.strip, _SEPARATORS.split(_SHORT_FLAG.sub("", value))) if part]


def _why_absolute_fails(path: Path, surroundings: Surroundings, is_engine: bool) -> str:
    """Say why a bot will not find this path, and what to do. Return "" if all is well."""
    if path == path.parent or any(map(path.is_relative_to, sandbox.OWN_FOLDERS)):
        return ""
    if os.path.exists(path):
        if not surroundings.is_sandboxed or surroundings.can_see(path):
            return ""
        if str(path) == sandbox.HOME:  # The bot has its own.
            return ""
        return f"which is not mounted, so its sandbox hides it; {_MOUNT_IT}"
    # A path that is not there may be a file to write. Another bot's argument may be no path at all.
    if surroundings.is_sandboxed:
        can_be_made = str(path.parent) == sandbox.HOME
    else:
        can_be_made = os.path.isdir(path.parent)
    if can_be_made or not is_engine:
        return ""
    return "which does not exist"


def _why_relative_fails(text: str, surroundings: Surroundings) -> str:
    """Say what to do if a relative path names a file of the user's, which the bot's copy lacks."""
    if os.path.exists(surroundings.folder / text):
        return ""
    for folder in sorted(surroundings.user_folders, key=len, reverse=True):
        meant = os.path.abspath(os.path.join(folder, os.path.expanduser(text)))
        if os.path.exists(meant):
            cure = f"write {meant}"
            if surroundings.is_sandboxed and not surroundings.can_see(Path(meant)):
                cure += f" instead, and {_MOUNT_IT}"
            return f"but it runs in a copy of its own files, which lacks that; {cure}"
    return ""
