"""These are the flags that several commands share.

A flag in `PLAYING_OPTIONS` has the name of a league file's key, and that key's reader checks it.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import click

from arena.cli.output import BOT_FAILED, complain
from arena.config import ranges


class _TypedPath(click.Path):
    """This is a path in which `~` and wildcards work, even where the shell leaves them alone."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from arena.config.typed_paths import one_path

        try:
            return super().convert(one_path(os.fspath(value)), param, ctx)
        except ValueError as error:
            self.fail(str(error), param, ctx)


PATH = _TypedPath(path_type=Path)


def every_match(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> list[Path]:
    """Return the files of an argument that takes several, where a wildcard may match many."""
    from arena.process import system

    try:
        return [Path(path) for text in texts for path in system.expand_path(text)]
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def within(allowed: ranges.Range) -> click.IntRange:
    """Return the type of a flag whose help shows the range of its setting."""
    return click.IntRange(allowed.low, allowed.high)


def _at_least(allowed: ranges.Range) -> click.IntRange:
    """Return the type of a flag whose upper limit is too large to be worth showing in its help."""
    return click.IntRange(allowed.low)


workers_option = click.option(
    "--workers", type=within(ranges.WORKERS), metavar="N", help="Games at a time [usable cores]."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
league_out_option = click.option(
    "--out", type=PATH, metavar="OUT", help="Output folder [reports/<file stem>]."
)
keep_option = click.option(
    "--keep",
    multiple=True,
    metavar="NAME",
    help="This bot, harness or game has changed but plays the same, so its games still count.",
)
strict_option = click.option(
    "--strict", is_flag=True, help="Stop at the first fault, with status 1."
)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler."
)

GAME_OPTIONS = {
    "game": click.option(
        "--game", metavar="GAME", help="A name from `arena games`, a file or a folder."
    ),
    "players": click.option("--players", type=int, metavar="N", help="Seats at the table."),
    "teams": click.option(
        "--team",
        "teams",
        multiple=True,
        metavar="A,B",
        help="Agents that one bot plays.",
    ),
    "rules": click.option("--rule", "rules", multiple=True, metavar="KEY=VALUE", help="An option."),
    "time": click.option(
        "--time", metavar="TIME", help="As in 100ms, 10s+100ms, 8+0.08 or none [1s]."
    ),
    "time_bank": click.option(
        "--time-bank", metavar="TIME", help="A reserve for moves that run over, such as 60s."
    ),
    "time_margin": click.option(
        "--time-margin", metavar="TIME", help="How late a move may be, such as 100ms."
    ),
    "seed": click.option("--seed", metavar="SEED", help="Fixes the deals and the bots' seeds."),
    "openings": click.option(
        "--openings", type=within(ranges.OPENINGS), metavar="N", help="Random plies at the start."
    ),
}
_HOSTING_OPTIONS = {
    "startup": click.option("--startup", metavar="TIME", help="For a bot to get ready [10s]."),
    "memory": click.option("--memory", metavar="SIZE", help="For each bot [1GB]."),
    "cores": click.option(
        "--cores", type=within(ranges.CORES), metavar="N", help="For each game's threads [1]."
    ),
    "make": click.option(
        "--make", multiple=True, metavar="NAME=VALUE", help="A variable for the bots' makefiles."
    ),
    "python": click.option("--python", metavar="PROGRAM", help="Runs Python bots [arena's own]."),
    "mounts": click.option(
        "--mount", "mounts", multiple=True, metavar="PATH", help="Bots may read this."
    ),
    "network": click.option("--network", is_flag=True, help="Bots may use the network."),
    "secrets": click.option(
        "--secret", "secrets", multiple=True, metavar="NAME", help="Bots get this variable."
    ),
}
_HARNESS_OPTIONS = {
    "harness": click.option("--harness", metavar="BOT", help="Runs the bots' files."),
    "hand_in": click.option("--hand-in", metavar="FILE", help="The file that they fill in."),
    "whole_programs": click.option(
        "--whole-programs", is_flag=True, help="A whole bot runs without the harness."
    ),
}
_SEARCH_LIMIT = _at_least(ranges.SEARCH_LIMIT)
_ENGINE_OPTIONS = {
    "protocol": click.option(
        "--protocol",
        type=click.Choice(["arena", "uci", "gtp", "kaggle", "pettingzoo"]),
        help="What the bots speak [to suit the game].",
    ),
    "nodes": click.option(
        "--nodes",
        type=_SEARCH_LIMIT,
        metavar="N",
        help="For a UCI engine's search.",
    ),
    "depth": click.option(
        "--depth",
        type=_SEARCH_LIMIT,
        metavar="N",
        help="For a UCI engine's search.",
    ),
    "bot_options": click.option(
        "--option", "bot_options", multiple=True, metavar="NAME=VALUE", help="For the bots."
    ),
    "book": click.option(
        "--book", type=PATH, metavar="FILE", help="Openings: EPD, PGN or lines of moves."
    ),
    "book_plies": click.option(
        "--book-plies", type=within(ranges.BOOK_PLIES), metavar="N", help="Cut them short."
    ),
    "book_order": click.option("--book-order", metavar="ORDER", help="Or sequential [random]."),
    "book_start": click.option(
        "--book-start", type=_at_least(ranges.BOOK_START), metavar="N", help="The first line."
    ),
    "resign": click.option("--resign", metavar="SCORE:MOVES", help="Adjudicate wins."),
    "draw": click.option("--draw", metavar="SCORE:MOVES:AFTER", help="Adjudicate draws."),
    "max_moves": click.option(
        "--max-moves", type=_at_least(ranges.MAX_MOVES), metavar="N", help="A draw after N each."
    ),
    "adjudicate_as": click.option(
        "--adjudicate-as", metavar="NAME", help="Count as fastchess, or as arena [arena]."
    ),
    "twosided": click.option(
        "--twosided", is_flag=True, default=None, help="As fastchess, --resign asks both."
    ),
}
PLAYING_OPTIONS = GAME_OPTIONS | _HARNESS_OPTIONS | _HOSTING_OPTIONS | _ENGINE_OPTIONS


@contextmanager
def explaining_bot_errors() -> Iterator[None]:
    """Explain the problem of a BotError that is raised inside, and exit with BOT_FAILED."""
    from arena.records.games import BotError

    try:
        yield
    except BotError as error:
        from arena.commands.check import explain

        complain(f"FAILED ({error.problem.kind}): {explain(error.problem)}")
        for note in getattr(error, "__notes__", ()):
            complain(f"\n{note}")
        sys.exit(BOT_FAILED)


def plays_games(command: Callable[..., None]) -> Callable[..., None]:
    """Decorate a command that plays bots without a league file.

    It gains every flag in `PLAYING_OPTIONS`, and receives them as one `GameOptions` named
    `options`. If it raises BotError, the problem is explained and arena exits with BOT_FAILED.
    """

    @wraps(command)
    def run_command(**arguments: Any) -> None:
        from arena.commands.arguments import GameOptions

        flags = {key: arguments.pop(key) for key in PLAYING_OPTIONS}
        if kit := os.environ.get("ARENA_KIT"):  # A kit's `arena` script sets this.
            from arena.commands.kit.defaults import options_in_kit

            options = options_in_kit(Path(kit), flags, arguments.get("bot") or arguments["new"])
        else:
            options = GameOptions(**flags)
        with explaining_bot_errors():
            command(options=options, **arguments)

    decorated: Callable[..., None] = run_command
    for option in reversed(PLAYING_OPTIONS.values()):
        decorated = option(decorated)
    return decorated
