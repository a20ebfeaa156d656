"""This is the command `arena tune`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.duels import finish_with_report, out_option, resumable
from arena.cli.options import (
    PATH,
    json_option,
    keep_option,
    plays_games,
    strict_option,
    within,
    workers_option,
)
from arena.cli.output import complain, show
from arena.common.out_folder import PAGES
from arena.config import ranges

if TYPE_CHECKING:
    from arena.commands.arguments import GameOptions


@click.command()
@click.argument("bot")
@click.option(
    "--param",
    "params",
    multiple=True,
    metavar="NAME=START:LOW:HIGH",
    help="An option of the bot's to tune.",
)
@click.option(
    "--params",
    "params_file",
    type=PATH,
    metavar="FILE",
    help="Options to tune, one on each line, as OpenBench's SPSA takes them.",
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
    params_file: Path | None,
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
    from arena.commands.parameter_file import read_parameter_file
    from arena.commands.parameters import read_parameters
    from arena.records.tuning import TUNED_FILE, is_large

    if not (params or params_file):
        raise click.UsageError("Missing option '--param' or '--params'.")
    parameters = read_parameters(params, read_parameter_file(params_file) if params_file else ())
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
            if params_file or is_large(parameters):
                show(f"As a file:    {results.store.folder.absolute() / PAGES / TUNED_FILE}")
        finish_with_report(results, tuned_fields(tuned) if as_json else None)
