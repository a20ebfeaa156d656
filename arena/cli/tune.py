"""This is the command `arena tune`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.duels import finish_with_report, out_option, resumable
from arena.cli.options import (
    json_option,
    keep_option,
    plays_games,
    strict_option,
    within,
    workers_option,
)
from arena.cli.output import complain, show
from arena.config import ranges

if TYPE_CHECKING:
    from arena.commands.arguments import GameOptions


@click.command()
@click.argument("bot")
@click.option(
    "--param",
    "params",
    multiple=True,
    required=True,
    metavar="NAME=START:LOW:HIGH",
    help="An option of the bot's to tune.",
)
@click.option("--against", metavar="BOT", help="Tune against this bot [itself].")
@click.option("--games", type=within(ranges.GAMES), metavar="N", help="In all [2000 a parameter].")
@plays_games
@workers_option
@out_option
@keep_option
@strict_option
@json_option
def tune(
    bot: str,
    params: tuple[str, ...],
    against: str | None,
    games: int | None,
    options: "GameOptions",
    workers: int | None,
    out: Path | None,
    keep: tuple[str, ...],
    strict: bool,
    as_json: bool,
) -> None:
    """Find the best values for a bot's options.

    The bot gets each as --NAME VALUE, or as a UCI option. It is a whole number if START, LOW and
    HIGH are. The last fifth of the games tests the chosen values against the starting ones.
    """
    from arena.cli.progress import watching
    from arena.cli.tuned import spell_tuned, tuned_fields
    from arena.cli.verdicts import spell_faults
    from arena.commands import tune
    from arena.commands.parameters import read_parameters

    parameters = read_parameters(params)
    with (
        resumable(out),
        watching() as observer,
        tune.tune(
            bot,
            parameters,
            options,
            observer,
            against=against,
            games=games,
            workers=workers,
            out=out,
            keep=keep,
            strict=strict,
        ) as (tuned, results),
    ):
        print_line = complain if as_json else show  # JSON must have stdout to itself.
        for line in (*tuned.failures, *spell_faults(tuned.test, results.store.folder)):
            print_line(line)
        if not as_json:
            show(spell_tuned(tuned, bot, options))
        finish_with_report(results, tuned_fields(tuned) if as_json else None)
