"""These commands start a new game, and ask whether a game is fair."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.cli.options import GAME_OPTIONS, PATH, json_option, within, workers_option
from arena.cli.output import BOT_FAILED, complain, show
from arena.common.text import counted, spell_points
from arena.config import ranges

if TYPE_CHECKING:
    from arena.results.standings import LeagueResults

_KINDS = ("turns", "dice", "simultaneous", "solo", "teams", "orders", "hosted")
_WORK = ranges.Range(low=1, high=10**9)


@click.command()
@click.argument("file", type=PATH)
@click.option(
    "--kind", type=click.Choice(_KINDS), default="turns", help="What to start from [turns]."
)
def new_game(file: Path, kind: str) -> None:
    """Write a small working game to start from."""
    from arena.commands import starters
    from arena.process import system

    starters.new_game(file, kind)
    show(f"Wrote {file}. It works as it is; change its rules into yours.")
    quoted = system.quote(file)
    if kind == "hosted":  # The house bots that `balance` uses cannot search such a game.
        commands = (f"arena new bot.py --game {quoted}", f"arena balance {quoted} --bot bot.py")
        show(f"Next: {system.THEN.join(commands)}")
    else:
        show(f"Next: arena balance {quoted}")


@click.command()
@click.argument("game")
@click.option("--bot", metavar="BOT", help="The bot that plays itself [house bots].")
@click.option("--vary", multiple=True, metavar="KEY=A,B", help="Compare values of an option.")
@click.option(
    "--rounds", type=within(ranges.ROUNDS), metavar="N", help="For each variant [400 games]."
)
@click.option(
    "--work",
    type=within(_WORK),
    metavar="N",
    help="The strongest house bot's playouts or positions a move [to suit the game].",
)
@GAME_OPTIONS["players"]
@GAME_OPTIONS["teams"]
@GAME_OPTIONS["rules"]
@click.option("--time", metavar="TIME", help="A clock, such as 100ms [none; with --bot, 1s].")
@GAME_OPTIONS["time_bank"]
@GAME_OPTIONS["seed"]
@click.option(
    "--openings",
    type=within(ranges.OPENINGS),
    metavar="N",
    help="Random plies at the start [0; with --bot, the game's own].",
)
@workers_option
@click.option("--out", type=PATH, metavar="OUT", help="Output folder [reports/<game>-balance].")
@json_option
def balance(
    bot: str | None,
    vary: tuple[str, ...],
    rounds: int | None,
    work: int | None,
    workers: int | None,
    out: Path | None,
    as_json: bool,
    **game_flags: Any,
) -> None:
    """Check a game, and find out whether its seats are fair."""
    import json

    from arena.cli.progress import watching
    from arena.commands import balance
    from arena.commands.arguments import GameOptions
    from arena.report.site import write_report
    from arena.results import findings

    options = GameOptions(**game_flags)
    with (
        watching() as observer,
        balance.balance(
            options, bot, vary, observer, rounds=rounds, work=work, workers=workers, out=out
        ) as results,
    ):
        variants = findings.as_json(findings.findings_of(results))
        page = write_report(results, unless_current=True)
    if as_json:
        game = results.divisions[0].division.terms.game.name
        report = page.parent / "report/balance.html"  # Programs expect this copy of the first page.
        show(json.dumps({"game": game, "variants": variants, "report": str(report)}))
    else:
        _show_findings(variants)
        show(f"\nReport: {page}")
    _show_problems(results)


def _show_findings(variants: list[dict[str, Any]]) -> None:
    """Print each variant's verdict, its seats' figures, and how it differs from the first."""
    for variant in variants:
        show(f"\n{variant['name']} ({counted(variant['games'], 'game')}): {variant['summary']}")
        if not variant["levels"]:
            _show_seats(variant["seats"], indent="  ")
        for level in variant["levels"]:
            test = level["against_weaker"]
            strength = f", which {test['summary']}" if test else ""
            show(f"  {level['players']}{strength}:")
            _show_seats(level["seats"], indent="    ")
        if variant["difference"]:
            show(f"  Against {variants[0]['name']}: {variant['difference']['summary']}")


def _show_seats(seats: list[dict[str, Any]], indent: str) -> None:
    """Print each seat's score and points, on a line of its own."""
    if not seats:
        show(f"{indent}no game was played to its end")
    for seat in seats:
        figures = []
        if len(seats) > 1:
            figures.append(f"{seat['score']:.1%} ({seat['low']:.1%} to {seat['high']:.1%})")
        if seat["points"] is not None:
            figures.append(f"{spell_points(seat['points'])} points a game")
        show(f"{indent}{seat['name']}: {', '.join(figures)}")


def _show_problems(results: "LeagueResults") -> None:
    """Warn of each bot that had a problem, and exit with BOT_FAILED unless all could play."""
    for row in results.rows:
        if row.problem:
            complain(f"warning: {row.division}: {row.bot}: {row.problem}")
    if any(row.status != "ok" for row in results.rows):
        sys.exit(BOT_FAILED)


COMMANDS = (new_game, balance)
