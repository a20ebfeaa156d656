"""The flags of the commands that play a bot without a league file."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from arena.cli.organiser import PATH
from arena.cli.output import BOT_FAILED, complain

GAME_OPTIONS = {
    "game": click.option(
        "--game", metavar="GAME", help="A name from `arena games`, a file or a folder."
    ),
    "players": click.option("--players", type=int, metavar="N", help="Seats at the table."),
    "rules": click.option("--rule", "rules", multiple=True, metavar="KEY=VALUE", help="An option."),
    "time": click.option("--time", metavar="TIME", help="Such as 100ms, or 10s+100ms [1s]."),
    "seed": click.option("--seed", metavar="SEED", help="Fixes the deals and the bots' seeds."),
    "openings": click.option(
        "--openings", type=click.IntRange(0, 1000), metavar="N", help="Random plies at the start."
    ),
}


_COUNT = click.IntRange(1)
_ENGINE_OPTIONS = {
    "protocol": click.option(
        "--protocol",
        type=click.Choice(["arena", "uci", "gtp"]),
        help="What the bots speak [arena].",
    ),
    "nodes": click.option("--nodes", type=_COUNT, metavar="N", help="For a UCI engine's search."),
    "depth": click.option("--depth", type=_COUNT, metavar="N", help="For a UCI engine's search."),
    "bot_options": click.option(
        "--option", "bot_options", multiple=True, metavar="NAME=VALUE", help="For the bots."
    ),
    "book": click.option(
        "--book", type=PATH, metavar="FILE", help="Openings: EPD, PGN or lines of moves."
    ),
    "book_plies": click.option(
        "--book-plies", type=click.IntRange(0), metavar="N", help="Cut them short."
    ),
    "resign": click.option("--resign", metavar="SCORE:MOVES", help="Adjudicate wins."),
    "draw": click.option("--draw", metavar="SCORE:MOVES:AFTER", help="Adjudicate draws."),
    "max_moves": click.option("--max-moves", type=_COUNT, metavar="N", help="A draw after N each."),
}
_HOSTING_OPTIONS = {
    "startup": click.option("--startup", metavar="TIME", help="For a bot to get ready [10s]."),
    "memory": click.option("--memory", metavar="SIZE", help="For each bot [1GB]."),
    "python": click.option("--python", metavar="PROGRAM", help="Runs Python bots [arena's own]."),
    "mounts": click.option(
        "--mount", "mounts", multiple=True, metavar="PATH", help="Bots may read this."
    ),
    "network": click.option("--network", is_flag=True, help="Bots may use the network."),
}
_ALL = GAME_OPTIONS | _HOSTING_OPTIONS | _ENGINE_OPTIONS


def plays_games(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the game options as `options`, and explain a bot that cannot play."""

    @wraps(command)
    def with_options(**arguments: Any) -> None:
        from arena.commands.arguments import GameOptions
        from arena.commands.check import explain
        from arena.records.games import BotError

        options = GameOptions(**{key: arguments.pop(key) for key in _ALL})
        try:
            command(options=options, **arguments)
        except BotError as error:
            complain(f"FAILED ({error.problem.kind}): {explain(error.problem)}")
            sys.exit(BOT_FAILED)

    decorated: Callable[..., None] = with_options
    for option in reversed(_ALL.values()):
        decorated = option(decorated)
    return decorated
