"""These commands help a bot's author to start, check, compare, tune, play and submit it."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.cli.options import (
    GAME_OPTIONS,
    PATH,
    json_option,
    keep_option,
    plays_games,
    within,
    workers_option,
)
from arena.cli.output import BOT_FAILED, complain, show
from arena.config import ranges

if TYPE_CHECKING:
    from arena.commands.arguments import GameOptions
    from arena.commands.versus import VersusResult
    from arena.common.observer import Observer
    from arena.results.standings import LeagueResults

_CHANCE = click.FloatRange(1e-9, 0.5, max_open=True)
_out_option = click.option(
    "--out", type=PATH, metavar="OUT", help="Keep the games here, and resume."
)


@contextmanager
def _resumable(out: Path | None) -> Iterator[None]:
    """Add to an interrupt a note that says how the command can be resumed."""
    try:
        yield
    except KeyboardInterrupt as interrupt:
        kept = "Finished games are kept. To go on, run the same command again."
        interrupt.add_note(kept if out else "With --out DIR, it can be resumed.")
        raise


def json_with_report(fields: dict[str, Any], report: Path) -> str:
    """Return what `--json` prints: the fields that apply, and the path of the report."""
    import json

    fields = {key: value for key, value in fields.items() if value is not None}
    return json.dumps(fields | {"report": str(report)})


def _write_report(results: "LeagueResults", fields: dict[str, Any] | None) -> None:
    """Write the report, and print its path: as JSON among `fields` if given, or else on a line."""
    from arena.report.site import write_report

    sys.stdout.flush()
    report = write_report(results, unless_current=True)
    show(json_with_report(fields, report) if fields else f"Report: {report}")


@click.command()
@click.argument("file", type=PATH)
@GAME_OPTIONS["game"]
def new(file: Path, game: str | None) -> None:
    """Write a starter bot: FILE ends in .py, .js or .c."""
    import shlex

    from arena.commands import starters

    game_flag = starters.new(file, game)
    show(f"Wrote {file}. It plays legally as it is; put your strategy in its function.")
    show(f"Next: arena check {shlex.quote(str(file))}{game_flag}")


@click.command()
@click.argument("bot")
@plays_games
def check(bot: str, options: "GameOptions") -> None:
    """Try a bot from every seat, and explain what is wrong."""
    from arena.cli.progress import watching
    from arena.cli.verdicts import show_checks
    from arena.commands import check

    source = options.bot(bot)
    with watching() as observer:
        results = check.check(source, options, observer)
    show_checks(source.name, results)
    if all(result.problem for result in results):
        sys.exit(BOT_FAILED)


@click.command()
@click.argument("new")
@click.argument("old")
@plays_games
@click.option("--new-option", multiple=True, metavar="NAME=VALUE", help="For NEW alone.")
@click.option("--old-option", multiple=True, metavar="NAME=VALUE", help="For OLD alone.")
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
@_out_option
@keep_option
@json_option
def versus(as_json: bool, **arguments: Any) -> None:
    """Play until it is clear whether NEW is stronger than OLD.

    PATH@REV is a bot as of a git revision, as in bot.py@HEAD. The exit status is 0 only if NEW
    is accepted.
    """
    from arena.cli.progress import watching
    from arena.cli.verdicts import spell_faults, spell_verdict

    with (
        _resumable(arguments["out"]),
        watching() as observer,
        play_versus(observer, **arguments) as (verdict, results),
    ):
        folder = results.store.folder
        if as_json:
            for line in spell_faults(verdict, folder):
                complain(line)
        else:
            show(spell_verdict(verdict, arguments["elo0"], arguments["elo1"], folder))
        _write_report(results, verdict.public_fields() if as_json else None)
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
    elo0: float,
    elo1: float,
    alpha: float,
    beta: float,
    model: str,
    max_games: int | None,
    workers: int | None,
    out: Path | None,
    keep: tuple[str, ...],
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
        new_bot,
        old_bot,
        options,
        hypotheses,
        observer,
        max_games=max_games,
        workers=workers,
        out=out,
        keep=keep,
    )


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
@_out_option
@keep_option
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
    as_json: bool,
) -> None:
    """Find the best values for a bot's options.

    The bot gets each as --NAME VALUE, or as a UCI option. It is a whole number if START, LOW and
    HIGH are. The last fifth of the games tests the chosen values against the starting ones.
    """
    from arena.cli.progress import watching
    from arena.cli.verdicts import spell_faults, spell_tuned, tuned_fields
    from arena.commands import tune
    from arena.commands.parameters import read_parameters

    parameters = read_parameters(params)
    with (
        _resumable(out),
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
        ) as (tuned, results),
    ):
        print_line = complain if as_json else show  # JSON must have stdout to itself.
        for line in (*tuned.failures, *spell_faults(tuned.test, results.store.folder)):
            print_line(line)
        if not as_json:
            show(spell_tuned(tuned, bot, options))
        _write_report(results, tuned_fields(tuned) if as_json else None)


@click.command()
@click.argument("bot")
@plays_games
@click.option("--seat", type=click.IntRange(0), default=0, metavar="N", help="Your seat [0].")
def play(bot: str, options: "GameOptions", seat: int) -> None:
    """Play against a bot in the terminal."""
    from arena.cli.progress import watching
    from arena.commands import play
    from arena.players.human import Terminal

    with watching() as observer:
        play.play(options.bot(bot), options, seat, Terminal(show, input), observer)


@click.command()
@click.argument("bot")
@click.option(
    "--to",
    "league",
    required=True,
    metavar="FILE|URL",
    help="The league file, or a ladder's address.",
)
@click.option("--name", metavar="NAME", help="Its name in the standings [the file's stem].")
@click.option("--game", metavar="GAME", help="Enter it for this game only.")
def submit(bot: str, league: str, name: str | None, game: str | None) -> None:
    """Check a bot, then enter it in a league.

    A ladder needs your token in ARENA_TOKEN.
    """
    if league.lower().startswith(("http://", "https://")):
        if name:
            raise click.BadParameter("on a ladder, a bot is named after you", param_hint="--name")
        is_entered = _submit_to_ladder(bot, league, game)
    else:
        is_entered = _submit_to_file(bot, Path(league), name, game)
    if not is_entered:
        sys.exit(BOT_FAILED)


def _submit_to_ladder(bot: str, url: str, game: str | None) -> bool:
    """Upload a bot, print the ladder's verdict, and return whether it was accepted."""
    from arena.cli.progress import watching
    from arena.commands.arguments import bot_at
    from arena.commands.upload import upload

    with watching() as observer:
        verdict = upload(bot_at(bot).path, url, game, observer)
    show(f"{verdict['status']}: {verdict['reason']}")
    return bool(verdict["status"] == "accepted")


def _submit_to_file(bot: str, file: Path, name: str | None, game: str | None) -> bool:
    """Submit a bot to a local league, print what came of it, and return whether it was entered."""
    from arena.cli.progress import watching
    from arena.cli.verdicts import show_submission
    from arena.commands import submit
    from arena.commands.arguments import bot_at

    with watching() as observer:
        submission = submit.submit(bot_at(bot), file, name, game, observer)
    show_submission(submission, file)
    return bool(submission.entries)


COMMANDS = (new, check, versus, tune, play, submit)
