"""These commands help a bot's author to start, check, compare, tune, play and submit it."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli.options import GAME_OPTIONS, PATH, plays_games
from arena.cli.output import BOT_FAILED, show
from arena.cli.streams import Keyboard
from arena.cli.tune import tune
from arena.cli.versus import versus

if TYPE_CHECKING:
    from arena.commands.arguments import GameOptions


@click.command()
@click.argument("file", type=PATH)
@GAME_OPTIONS["game"]
def new(file: Path, game: str | None) -> None:
    """Write a starter bot: a .py, .js, .c, .cpp, .java or .rs FILE."""
    from arena.commands import starters
    from arena.process import system

    game_flag = starters.new(file, game)
    show(f"Wrote {file}. It plays legally as it is; put your strategy in its function.")
    show(f"Next: arena check {system.quote(file)}{game_flag}")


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
@click.argument("bot")
@plays_games
@click.option("--seat", type=click.IntRange(0), default=0, metavar="N", help="Your seat [0].")
def play(bot: str, options: "GameOptions", seat: int) -> None:
    """Play against a bot in the terminal."""
    from arena.cli.progress import watching
    from arena.commands import play
    from arena.players.human import Terminal

    with watching() as observer:
        play.play(options.bot(bot), options, seat, Terminal(show, Keyboard().ask), observer)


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
