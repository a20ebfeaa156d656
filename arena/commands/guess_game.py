"""A command that is not told the game guesses it from the bots."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from arena.commands.marks import marks_in, skim
from arena.common.errors import ArenaError
from arena.common.text import one_line, slug
from arena.config.bots import with_bot_file
from arena.games import lookup
from arena.games.base import KAGGLE, OPENSPIEL, PETTINGZOO
from arena.players.protocols import PROTOCOLS
from arena.records.bots import BotSource
from arena.records.games import BotError

_STARTERS_FLAG = re.compile(r"Try it with: arena check .{1,100}? (--game .{1,200})")
# A Kaggle agent imports Kaggle's library, or defines a function such as `agent(obs, config)`.
_KAGGLE_AGENT = re.compile(r"(?m)^(from|import) kaggle_environments|^def \w+\(obs\w*, *conf\w*\)")
# Any of these words shows that a file may be a whole bot, however like a Kaggle agent it looks.
_OWN_PROTOCOL = re.compile(r"arena|stdin|input\(|\bready\b|__main__")
# A PettingZoo game may be any module, so a bot's file may name only those that come with it.
_SAFE_LIBRARY_GAME = re.compile(rf"({OPENSPIEL}|{KAGGLE})[\w-]+|{PETTINGZOO}classic\.\w+_v\d+")


def likely_games(bots: Sequence[BotSource]) -> Sequence[str]:
    """Return the names of the games to try: the one that a bot points to, or else the defaults.

    Raise ArenaError for a starter of a user's own game. A game's file runs outside the sandbox, so
    only the user may name one.
    """
    harnesses = [
        bot._replace(name=bot.harness.name, path=bot.harness.path) for bot in bots if bot.harness
    ]
    for bot in (*bots, *harnesses):
        if game := _game_of_protocol(bot) or meant_for(bot):
            return [game]
        source = _skim_source(bot.path)
        if (marks := marks_in(source)) and (flag := _STARTERS_FLAG.search(source)):
            if slug(marks[0]) in lookup.installed_games():
                return [slug(marks[0])]
            raise ArenaError(
                f"{bot.name} is a bot for {one_line(marks[0])}, which is not built in. Name that"
                f" game's file or folder, as in {one_line(flag[1])}"
            )
        if not bot.harness and (game := _kaggle_game_of(source)):
            raise ArenaError(
                f"{bot.name} seems to be a Kaggle agent; name its game, as in --game {game}"
            )
    return lookup.FIRST_GAMES


def _kaggle_game_of(source: str) -> str | None:
    """Return the game to suggest if `source` seems to be a Kaggle agent's, or else None."""
    if not _KAGGLE_AGENT.search(source) or _OWN_PROTOCOL.search(source):
        return None
    environment = re.search(r"kaggle_environments\.envs\.(\w+)", source)
    return KAGGLE + (environment[1] if environment else "connectx")


def _game_of_protocol(bot: BotSource) -> str | None:
    """Return the only game that the bot's protocol can carry, as UCI carries only chess."""
    if bot.harness:  # An entry's own bot.yaml is ignored.
        bot = bot._replace(path=bot.harness.path)
    with suppress(BotError):  # The bot's check will explain what is wrong with its file.
        bot = with_bot_file(bot)
    return PROTOCOLS[bot.engine.protocol].game


def meant_for(bot: BotSource) -> str | None:
    """Return the game that a bot seems to be written for, or None if nothing says.

    That is the game that its parent folder is named after, the one in the line with which
    `arena new` marks a starter, or the only one that its source mentions. Only `FIRST_GAMES` count
    as folders or mentions, because the other games' names are common words.
    """
    parent_name = slug(Path(os.path.abspath(bot.path)).parent.name)
    if parent_name in lookup.FIRST_GAMES:
        return parent_name
    source = _skim_source(bot.path)
    for mark in marks_in(source):
        if mark in lookup.built_in_names() or _SAFE_LIBRARY_GAME.fullmatch(mark):
            return mark
    words = slug(source)
    mentioned = [name for name in lookup.FIRST_GAMES if name in words]
    return mentioned[0] if len(mentioned) == 1 else None


def _skim_source(path: Path) -> str:
    """Return the start of a bot's main file, or no text if it cannot be read."""
    if path.is_dir():
        path /= "main.py" if (path / "main.py").exists() else "bot.py"
    return skim(path)
