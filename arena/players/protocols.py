"""This module lists the protocols that bots may speak."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.games.base import KAGGLE, PETTINGZOO
from arena.players.arena_bot import ArenaBot
from arena.players.arena_protocol import ArenaDialect, ArenaDriver
from arena.players.bot import BotPlayer
from arena.players.gtp import GtpDialect, GtpDriver, GtpEngine
from arena.players.player import Channel, Dialect, Driver
from arena.players.uci import UciDialect, UciDriver, UciEngine
from arena.process.forms import PYTHON
from arena.records.bots import Bot, Command
from arena.records.games import BotError, Problem
from arena.records.time_control import TimeControl


class Protocol(NamedTuple):
    """A protocol is known by the classes that speak it."""

    driver: type[Driver]
    dialect: type[Dialect]
    bot: type[BotPlayer]
    game: str | None = None  # The only built-in game that it can carry, or None for any game.
    library: str = ""  # The start of the name of every game that it can carry.
    loader: str = ""  # The module that runs a bot's Python file, if that only defines an agent.


PROTOCOLS = {
    "arena": Protocol(driver=ArenaDriver, dialect=ArenaDialect, bot=ArenaBot),
    "uci": Protocol(driver=UciDriver, dialect=UciDialect, bot=UciEngine, game="chess"),
    "gtp": Protocol(driver=GtpDriver, dialect=GtpDialect, bot=GtpEngine, game="go"),
    "kaggle": Protocol(
        ArenaDriver, ArenaDialect, ArenaBot, library=KAGGLE, loader="arena.sdk.kaggle_agent"
    ),
    "pettingzoo": Protocol(
        ArenaDriver, ArenaDialect, ArenaBot, library=PETTINGZOO, loader="arena.sdk.pettingzoo_agent"
    ),
}


def misfit(protocol: str, game: str) -> str | None:
    """Say why a protocol cannot carry a game, or return None if it can.

    `game` is a reference and not a name, so that a user's game is never taken for a built-in one.
    """
    if not game.startswith(library := PROTOCOLS[protocol].library):
        return f"{protocol} is for a game named {library}NAME, not {game}"
    only_game = PROTOCOLS[protocol].game
    if only_game in (None, game):
        return None
    return f"{protocol} is for the built-in game {only_game}, not {game}"


def command_of(bot: Bot) -> Command:
    """Return the command that starts a bot. Raise BotError if its protocol cannot load it."""
    if not (loader := PROTOCOLS[bot.engine.protocol].loader):
        return bot.command
    if isinstance(bot.command, str) or bot.command[0] != PYTHON:
        cause = f"a {bot.engine.protocol} agent is a .py file, or a folder with a main.py"
        hint = "A bot that speaks arena's own protocol needs `protocol: arena` (--protocol arena)."
        raise BotError(Problem(kind="start", cause=cause, hint=hint))
    return (PYTHON, "-P", "-m", loader, *bot.command[1:])


def driver_for(stored_dialect: Sequence[str], time: TimeControl, channel: Channel) -> Driver:
    """Return a driver that speaks to `channel` as a stored game's bot was spoken to."""
    # A stored dialect starts with the name of its protocol, unless that is arena's own.
    first_word = stored_dialect[0] if stored_dialect else ""
    protocol = PROTOCOLS.get(first_word, PROTOCOLS["arena"])
    return protocol.driver(time, channel, protocol.dialect.from_stored(stored_dialect))


def is_opener(text: str) -> bool:
    """Tell whether `text` is the first line of a protocol, and nothing more."""
    return any(text == protocol.driver.opener for protocol in PROTOCOLS.values())
