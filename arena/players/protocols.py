"""This module lists the protocols that bots may speak."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.players.arena_protocol import ArenaBot, ArenaDialect, ArenaDriver
from arena.players.bot import BotPlayer
from arena.players.gtp import GtpDialect, GtpDriver, GtpEngine
from arena.players.player import Channel, Dialect, Driver
from arena.players.uci import UciDialect, UciDriver, UciEngine
from arena.records.terms import TimeControl


class Protocol(NamedTuple):
    """A protocol is known by the classes that speak it."""

    driver: type[Driver]
    dialect: type[Dialect]
    bot: type[BotPlayer]
    game: str | None = None  # The only built-in game that it can carry, or None for any game.


PROTOCOLS = {
    "arena": Protocol(driver=ArenaDriver, dialect=ArenaDialect, bot=ArenaBot),
    "uci": Protocol(driver=UciDriver, dialect=UciDialect, bot=UciEngine, game="chess"),
    "gtp": Protocol(driver=GtpDriver, dialect=GtpDialect, bot=GtpEngine, game="go"),
}


def misfit(protocol: str, game: str) -> str | None:
    """Say why a protocol cannot carry a game, or return None if it can.

    `game` is a reference and not a name, so that a user's game is never taken for a built-in one.
    """
    only_game = PROTOCOLS[protocol].game
    if only_game in (None, game):
        return None
    return f"{protocol} is for the built-in game {only_game}, not {game}"


def driver_for(stored_dialect: Sequence[str], time: TimeControl, channel: Channel) -> Driver:
    """Return a driver that speaks to `channel` as a stored game's bot was spoken to."""
    # A stored dialect starts with the name of its protocol, unless that is arena's own.
    first_word = stored_dialect[0] if stored_dialect else ""
    protocol = PROTOCOLS.get(first_word, PROTOCOLS["arena"])
    return protocol.driver(time, channel, protocol.dialect.from_stored(stored_dialect))


def is_opener(text: str) -> bool:
    """Tell whether `text` is the first line of a protocol, and nothing more."""
    return any(text == protocol.driver.opener for protocol in PROTOCOLS.values())
