"""These readers check that a kit can give away a bot with `share: true`."""

import os
import re
from pathlib import Path

from arena.common.fields import Fields
from arena.config.bot_paths import locate
from arena.config.stock_bots import is_stock
from arena.games.folders import DESCRIPTION
from arena.process.forms import spell_command
from arena.records.bots import BotSource

_ABSOLUTE_PATH = re.compile(
    r"(?:(?<![\w./:}])|(?<=^-\w)|(?<=\s-\w))"
    r"""(?:~?(?:/[^\s/"',:;]+)+|[A-Za-z]:(?:[/\\]+[^\s/\\"',:;]+)+)"""
)
_ON_EVERY_MACHINE = ("/dev/", "/bin/", "/usr/bin/")
_SHORTEST_SECRET = 8  # A shorter value of `env` may be in an argument by chance.


def without_own_paths(text: str) -> str:
    """Return a text with only the last name of each path that leads into this machine's folders."""

    def shortened(match: re.Match[str]) -> str:
        path = Path(os.path.expanduser(match[0]))
        is_own = len(path.parts) > 2 and os.path.exists(Path(*path.parts[:2]))
        return path.name if is_own and not match[0].startswith(_ON_EVERY_MACHINE) else match[0]

    return _ABSOLUTE_PATH.sub(shortened, text)


def _lies_in(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def game_folder(division: Fields, folder: Path) -> Path | None:
    """Return the real path of the folder that a division's `game` names, if it names one."""
    if "game" not in division.nodes or not isinstance(text := division.nodes["game"].value, str):
        return None
    path = locate(text, folder)
    path = path.parent if path.name == DESCRIPTION else path
    has_game = os.path.isfile(path / "game.py") or os.path.isfile(path / DESCRIPTION)
    return path.resolve() if has_game else None


def why_not_shared(bot: BotSource, submissions: Path | None, game: Path | None) -> str:
    """Say why a kit cannot give a bot away, or return "". `game` is the folder of its game."""
    if is_stock(bot):
        return ""
    if bot.is_installed:
        return "an installed program has no files to give; name its file or folder as `path`"
    if bot.secrets or bot.mounts:
        return f"a kit cannot hold a bot's `{'secrets' if bot.secrets else 'mounts'}`"
    if submissions and _lies_in(bot.path, submissions):
        return "a submission is its entrant's own; move the bot out of `submissions`"
    if game and _lies_in(bot.path, game / "private"):
        return "the bot lies in the game's `private` folder; move it out"
    settings = [value for _, value in (*bot.engine.options, *bot.make)]
    for word in (spell_command(bot.command or ""), *bot.args, *settings):
        if without_own_paths(word) != word:
            return "the bot's settings name a path on this machine; put that file in its folder"
        if any(len(value) >= _SHORTEST_SECRET and value in word for _, value in bot.env):
            return "the bot's settings hold a value of its `env`, which a kit never gives away"
    return ""
