"""Commands for writing a bot: start, check, compare, play and submit."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.cli.organiser import PATH, workers_option
from arena.cli.output import BOT_FAILED, complain, show

if TYPE_CHECKING:
    from arena.commands.arguments import GameOptions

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
ENGINE_OPTIONS = {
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
_CHANCE = click.FloatRange(1e-9, 0.5, max_open=True)


def plays_games(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the game options as `options`, and explain a bot that cannot play."""

    @wraps(command)
    def with_options(**arguments: Any) -> None:
        from arena.commands.arguments import GameOptions
        from arena.commands.check import explain
        from arena.records.games import BotError

        options = GameOptions(**{key: arguments.pop(key) for key in GAME_OPTIONS | ENGINE_OPTIONS})
        try:
            command(options=options, **arguments)
        except BotError as error:
            complain(f"FAILED ({error.problem.kind}): {explain(error.problem)}")
            sys.exit(BOT_FAILED)

    decorated: Callable[..., None] = with_options
    for option in reversed((GAME_OPTIONS | ENGINE_OPTIONS).values()):
        decorated = option(decorated)
    return decorated


@click.command()
@click.argument("file", type=PATH)
@GAME_OPTIONS["game"]
def new(file: Path, game: str | None) -> None:
    """Write a starter bot: FILE ends in .py, .js or .c."""
    import shlex

    from arena.commands import starters

    option = starters.new(file, game)
    show(f"Wrote {file}. It plays legally as it is; put your strategy in its `choose` function.")
    show(f"Next: arena check {shlex.quote(str(file))}{option}")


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
@click.option("--out", type=PATH, metavar="OUT", help="Keep the games here, to replay or resume.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def versus(
    new: str,
    old: str,
    options: "GameOptions",
    elo0: float,
    elo1: float,
    as_json: bool,
    **limits: Any,
) -> None:
    """Play until it is clear whether NEW is stronger than OLD.

    PATH@REV is a bot as of a git revision, as in bot.py@HEAD. The exit status is 0 only if NEW
    is accepted.
    """
    import json

    from arena.cli.progress import watching
    from arena.cli.verdicts import spell_faults, spell_verdict
    from arena.commands import versus
    from arena.stats.sequential import Hypotheses

    errors = (limits.pop("alpha"), limits.pop("beta"))
    hypotheses = Hypotheses(elo0, elo1, *errors, limits.pop("model") == "normalized")
    try:
        with watching() as observer:
            verdict = versus.versus(new, old, options, hypotheses, observer, **limits)
    except KeyboardInterrupt as interrupt:
        kept = "Finished games are kept. To go on, run the same command again."
        interrupt.add_note(kept if limits["out"] else "With --out DIR, a test can be resumed.")
        raise
    if as_json:
        fields = verdict._asdict() | {"faults": [fault._asdict() for fault in verdict.faults]}
        show(json.dumps({key: value for key, value in fields.items() if value is not None}))
        for line in spell_faults(verdict, limits["out"]):
            complain(line)
    else:
        show(spell_verdict(verdict, elo0, elo1, limits["out"]))
    if verdict.verdict != "accepted":
        sys.exit(BOT_FAILED)


@click.command()
@click.argument("bot")
@plays_games
@click.option("--seat", type=click.IntRange(0), default=0, metavar="N", help="Your seat [0].")
def play(bot: str, options: "GameOptions", seat: int) -> None:
    """Play against a bot in the terminal."""
    from arena.cli.progress import watching
    from arena.commands import play
    from arena.players.person import Terminal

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
    from arena.cli.progress import watching
    from arena.cli.verdicts import show_submission
    from arena.commands import submit
    from arena.commands.arguments import bot_at

    if league.lower().startswith(("http://", "https://")):
        from arena.commands.upload import upload

        if name:
            raise click.BadParameter("on a ladder, a bot is named after you", param_hint="--name")
        with watching() as observer:
            verdict = upload(bot_at(bot).path, league, game, observer)
        show(f"{verdict['status']}: {verdict['reason']}")
        sys.exit(BOT_FAILED * (verdict["status"] != "accepted"))
    with watching() as observer:
        submission = submit.submit(bot_at(bot), Path(league), name, game, observer)
    show_submission(submission, Path(league))
    if not submission.entries:
        sys.exit(BOT_FAILED)


COMMANDS = (new, check, versus, play, submit)
