"""This is the command `arena versus`, whose flags are also the keywords of `arena.versus`."""

import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.cli.duels import finish_with_report, out_option, resumable
from arena.cli.options import json_option, keep_option, plays_games, strict_option, workers_option
from arena.cli.output import BOT_FAILED, complain, show

if TYPE_CHECKING:
    from arena.commands.arguments import GameOptions
    from arena.commands.versus import VersusResult
    from arena.common.observer import Observer
    from arena.results.standings import LeagueResults

_CHANCE = click.FloatRange(1e-9, 0.5, max_open=True)


@click.command()
@click.argument("new")
@click.argument("old")
@plays_games
@click.option("--new-option", multiple=True, metavar="NAME=VALUE", help="For NEW alone.")
@click.option("--old-option", multiple=True, metavar="NAME=VALUE", help="For OLD alone.")
@click.option("--new-time", metavar="TIME", help="For NEW alone, in place of --time.")
@click.option("--old-time", metavar="TIME", help="For OLD alone.")
@click.option("--new-nodes", type=int, metavar="N", help="For NEW alone, in place of --nodes.")
@click.option("--old-nodes", type=int, metavar="N", help="For OLD alone.")
@click.option("--elo0", default=0.0, help="A gain that should be rejected [0].")
@click.option("--elo1", default=10.0, help="A gain that should be accepted [10].")
@click.option("--alpha", type=_CHANCE, default=0.05, metavar="P", help="Of a wrong yes [0.05].")
@click.option("--beta", type=_CHANCE, default=0.05, metavar="P", help="Of a wrong no [0.05].")
@click.option(
    "--model",
    type=click.Choice(["logistic", "normalized"]),
    default="logistic",
    help="The bounds' Elo.",
)
@click.option("--max-games", type=click.IntRange(1), metavar="N", help="Stop undecided after N.")
@workers_option
@out_option
@keep_option
@strict_option
@json_option
def versus(as_json: bool, **arguments: Any) -> None:
    """Play until it is clear whether NEW is stronger than OLD.

    PATH@REV is a bot as of a git revision, as in bot.py@HEAD. The exit status is 0 only if NEW
    is accepted.
    """
    from arena.cli.progress import watching
    from arena.cli.verdicts import spell_faults, spell_verdict

    with (
        resumable(arguments["out"]),
        watching() as observer,
        play_versus(observer, **arguments) as (verdict, results),
    ):
        folder = results.store.folder
        if as_json:
            for line in spell_faults(verdict, folder):
                complain(line)
        else:
            show(spell_verdict(verdict, arguments["elo0"], arguments["elo1"], folder))
        finish_with_report(results, verdict.public_fields() if as_json else None)
    if verdict.verdict != "accepted":
        sys.exit(BOT_FAILED)


def play_versus(
    observer: "Observer",
    *,
    new: str,
    old: str,
    options: "GameOptions",
    new_option: tuple[str, ...],
    old_option: tuple[str, ...],
    new_time: str | None,
    old_time: str | None,
    new_nodes: int | None,
    old_nodes: int | None,
    elo0: float,
    elo1: float,
    alpha: float,
    beta: float,
    model: str,
    max_games: int | None,
    workers: int | None,
    out: Path | None,
    keep: tuple[str, ...],
    strict: bool,
) -> AbstractContextManager[tuple["VersusResult", "LeagueResults"]]:
    """Return the test that these flags ask for. The command and `arena.versus` both play it."""
    from arena.commands import versus
    from arena.commands.arguments import read_options, with_options
    from arena.stats.sequential import Hypotheses

    hypotheses = Hypotheses(
        elo0=elo0, elo1=elo1, alpha=alpha, beta=beta, is_normalised=model == "normalized"
    )
    new_bot = with_options(options.bot(new), read_options("--new-option", new_option))
    old_bot = with_options(options.bot(old), read_options("--old-option", old_option))
    return versus.versus(
        versus.with_limits(new_bot, "new", new_time, new_nodes),
        versus.with_limits(old_bot, "old", old_time, old_nodes),
        options,
        hypotheses,
        observer,
        max_games=max_games,
        workers=workers,
        out=out,
        keep=keep,
        strict=strict,
    )
