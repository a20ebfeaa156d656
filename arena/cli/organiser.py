"""These commands run a league, and read its results."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from arena.cli.init import init
from arena.cli.options import (
    PATH,
    cluster_option,
    every_match,
    explaining_bot_errors,
    keep_option,
    league_out_option,
    strict_option,
    workers_option,
)
from arena.cli.output import BOT_FAILED, complain, show


@click.command("new-harness")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--game", metavar="GAME", help="For this game [any].")
def new_harness(folder: Path, game: str | None) -> None:
    """Write a harness, and a template for entrants to fill in."""
    import json

    from arena.commands import starters
    from arena.process import system

    command = starters.new_harness(folder, game)
    show(f"Wrote the harness {folder / 'main.py'}, and the template {folder / starters.HAND_IN}.")
    show("Entrants fill in the template, and try it with:")
    show(f"  {system.spell_cd(folder)}")
    show(f"  {command}")
    show("To run a league's submissions in it, add these lines to the league file:")
    show(f"  harness: {json.dumps(f'{folder.as_posix()}/', ensure_ascii=False)}")
    show(f"  hand_in: {starters.HAND_IN}")


@click.command()
@click.argument("file", type=PATH)
@league_out_option
@workers_option
@click.option("--redo", multiple=True, metavar="BOT", help="Play this bot's games again.")
@keep_option
@click.option("--dry-run", is_flag=True, help="Only say what would be played, and what would go.")
@cluster_option
@strict_option
def run(
    file: Path,
    out: Path | None,
    workers: int | None,
    redo: tuple[str, ...],
    keep: tuple[str, ...],
    dry_run: bool,
    cluster: str | None,
    strict: bool,
) -> None:
    """Play a league, print its standings and write its report.

    Only the games that the output folder lacks are played.
    """
    if cluster:
        from arena.process import system

        system.require_unix("--cluster")
    if dry_run:
        _show_dry_run(file, out, redo, keep)
        return
    try:
        from arena.cli.progress import watching
        from arena.cli.tables import show_standings, show_warnings
        from arena.commands.run import default_out, run_league
        from arena.report.site import write_report

        out = out or default_out(file)
        with (
            explaining_bot_errors(),
            watching() as observer,
            run_league(
                file,
                out,
                observer,
                workers=workers,
                redo=redo,
                keep=keep,
                cluster=cluster,
                strict=strict,
            ) as results,
        ):
            show_standings(results)
            show_warnings(results)
            if sys.stderr.isatty():
                complain("\nWriting the report ...")
            show(f"\nReport: {write_report(results, unless_current=True)}")
    except KeyboardInterrupt as interrupt:
        again = "the same command without --redo" if redo else "the same command again"
        interrupt.add_note(f"Finished games are kept. To go on, run {again}.")
        raise
    if not results.finality.is_frozen and any(row.status != "ok" for row in results.rows):
        sys.exit(BOT_FAILED)


def _show_dry_run(file: Path, out: Path | None, redo: Sequence[str], keep: Sequence[str]) -> None:
    from arena.cli.progress import watching
    from arena.commands.run import default_out, dry_run

    with watching() as observer:
        lines = dry_run(file, out or default_out(file), observer, redo=redo, keep=keep)
    show("\n".join(lines))


@click.command()
@click.argument("out", type=PATH)
@click.option("--undo", is_flag=True, help="Reopen them, so that runs can change them again.")
def freeze(out: Path, undo: bool) -> None:
    """Make results final, so that nothing changes them."""
    from arena.cli.progress import watching
    from arena.commands.freeze import set_frozen
    from arena.results.finality import describe_frozen

    with watching() as observer:
        has_changed = set_frozen(out, observer, frozen=not undo)
    if not undo:
        show(f"{'Done' if has_changed else 'Nothing to do'}: {describe_frozen(out)}.")
    elif has_changed:
        show(f"Done: the results in {out} are reopened, and are no longer final.")
    else:
        show(f"Nothing to do: the results in {out} are not frozen.")


@click.command()
@click.argument("out", type=PATH)
@click.option(
    "--format", "format_name", type=click.Choice(["table", "json", "csv", "excel"]), default="table"
)
@click.option("--pairs", is_flag=True, help="A row for each pair: who is likely the stronger.")
def standings(out: Path, format_name: str, pairs: bool) -> None:
    """Print the standings in an output folder."""
    from arena.cli import tables
    from arena.results.export import write_rows
    from arena.results.pairs import Pair, pairs_of
    from arena.results.standings import LeagueResults, Row
    from arena.store.reader import Store

    with Store(out) as store:
        results = LeagueResults(store)
        if format_name == "table" and pairs:
            tables.show_pairs(results)
        elif format_name == "table":
            tables.show_standings(results)
        elif pairs:
            rows = [pair for division in results.divisions for pair in pairs_of(division).values()]
            write_rows(sys.stdout, Pair._fields, rows, format_name)
        else:
            write_rows(sys.stdout, Row._fields, results.rows, format_name)
        tables.show_warnings(results)
        tables.warn_if_stale(store)


@click.command()
@click.argument("out", type=PATH)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["jsonl", "csv", "excel", "pgn", "fastchess", "epd", "sgf"]),
    default="jsonl",
)
@click.option("--moves", is_flag=True, help="Print a row for each move, and not for each game.")
def export(out: Path, format_name: str, moves: bool) -> None:
    """Print the games that count."""
    from arena.results.export import write_export
    from arena.store.reader import Store

    with Store(out) as store:
        write_export(sys.stdout, store, format_name, by_move=moves)


@click.command()
@click.argument("out", type=PATH)
def report(out: Path) -> None:
    """Write the HTML report again, even during a run."""
    from arena.report.site import write_report
    from arena.results.standings import LeagueResults
    from arena.store.reader import Store

    with Store(out) as store:
        show(f"Report: {write_report(LeagueResults(store))}")


@click.command()
@click.argument("out", type=PATH)
@click.argument("game_id", metavar="ID")
@click.option("--transcript", type=int, metavar="SEAT", help="Print a seat's input.")
@click.option("--html", type=PATH, metavar="FILE", help="Write the replay as one web page.")
@click.option("--positions", is_flag=True, help="Show the position after every move.")
@click.option("--file", metavar="NAME", help="Print a file that a hosted game attached.")
def replay(
    out: Path,
    game_id: str,
    transcript: int | None,
    html: Path | None,
    positions: bool,
    file: str | None,
) -> None:
    """Show a stored game, or the input that one seat got.

    \b
    To debug a bot:
    arena replay OUT ID --transcript 0 | PYTHONHASHSEED=0 python bot.py
    On Windows, use cmd, and first run: set PYTHONHASHSEED=0
    arena replay OUT ID --transcript 0 | python bot.py
    """
    from arena.commands.replay import narrate
    from arena.games.blame import blaming
    from arena.results import hosted_playback, playback
    from arena.store.reader import Store

    if file is not None and transcript is not None:
        raise click.UsageError("give either --file or --transcript")
    with Store(out) as store:
        stored = store.with_attachments(store.find_game(game_id))
        if html:
            from arena.report.replay_page import write_replay

            write_replay(store, stored, html)
            complain(f"Wrote {html}")
    if transcript is not None:
        seats = len(stored.seated)
        if transcript not in range(seats):
            raise click.BadParameter(f"the seats are 0 to {seats - 1}", param_hint="--transcript")
        with blaming(stored.terms.game.name):
            text = playback.transcript(stored, transcript)
        sys.stdout.write(text)
    elif file is not None:
        contents = hosted_playback.file_of(stored, file)
        if sys.stdout.isatty():  # A bot's control characters must not reach the terminal.
            show(contents.decode(errors="replace"))
        else:
            sys.stdout.buffer.write(contents)
    elif not html:
        with blaming(stored.terms.game.name):
            text = "\n".join(narrate(stored, every_position=positions))
        show(text)


@click.command()
@click.argument("files", metavar="FILE.pgn", nargs=-1, required=True, callback=every_match)
@click.option(
    "--anchor",
    "anchors",
    multiple=True,
    metavar="NAME[=ELO]",
    help="Give this player 1500, or ELO [the mean].",
)
@click.option(
    "--format", "format_name", type=click.Choice(["table", "json", "csv", "excel"]), default="table"
)
def rate(files: list[Path], anchors: tuple[str, ...], format_name: str) -> None:
    """Rate games that were played elsewhere.

    A file may be gzipped, or be a pipe. - stands for stdin.
    """
    from arena.cli.tables import show_ratings
    from arena.commands.rate import rate_pgn
    from arena.results.export import write_rows

    if len(anchors) > 1:
        complain(f"warning: there can be only one anchor, so it is the last: {anchors[-1]}")
    rated = rate_pgn(files, anchors[-1] if anchors else None)
    table = rated.table.round({"elo": 1, "low": 1, "high": 1, "score": 6})
    rows = list(table.astype(object).where(table.notna(), None).itertuples(index=False, name=None))
    if format_name == "table":
        show_ratings(rows)
        show("\n".join(["", *rated.summary()]))
    else:
        write_rows(sys.stdout, list(table.columns), rows, format_name)
        complain("\n".join(rated.summary()))  # The rows must have stdout to themselves.


@click.command()
@click.argument("game", required=False)
def games(game: str | None) -> None:
    """List the games, or one game, with their options."""
    from arena.commands import games

    show("\n".join(games.describe(game) if game else games.describe_all()))


COMMANDS = (init, new_harness, run, freeze, standings, export, report, replay, rate, games)
