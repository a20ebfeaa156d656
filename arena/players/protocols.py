"""The protocols that bots may speak."""

from typing import NamedTuple

from arena.players.arena_protocol import ArenaBot, ArenaDriver
from arena.players.bot import BotPlayer
from arena.players.gtp import GtpDriver, GtpEngine
from arena.players.player import Driver
from arena.players.uci import UciDriver, UciEngine


class Protocol(NamedTuple):
    driver: type[Driver]
    bot: type[BotPlayer]
    game: str | None = None  # The only built-in game that it can carry.


PROTOCOLS = {
    "arena": Protocol(ArenaDriver, ArenaBot),
    "uci": Protocol(UciDriver, UciEngine, "chess"),
    "gtp": Protocol(GtpDriver, GtpEngine, "go"),
}


def misfit(protocol: str, game: str) -> str | None:
    """`game` is a reference, so that no game file of the same name is taken for a built-in one."""
    only = PROTOCOLS[protocol].game
    return (
        None if only in (None, game) else f"{protocol} is for the built-in game {only}, not {game}"
    )
