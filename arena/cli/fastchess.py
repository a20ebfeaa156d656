"""`arena fastchess` takes the place of fastchess in an engine author's scripts."""

import sys
from time import perf_counter

import click

from arena.cli.output import show, show_error
from arena.common.errors import ArenaError
from arena.version import VERSION

_FOLLOWS = "1.8.2"  # OpenBench takes the first version that is printed for fastchess's.
_FAILED = 1  # fastchess has this status for an error and for an interruption alike.


class _Unparsed(click.Command):
    """This command gets its words as they were typed, since click cannot read fastchess's flags."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or {"-h", "-help", "--help"}.intersection(args):
            return super().parse_args(ctx, ["--help"])
        return super().parse_args(ctx, ["--", *args])


@click.command(cls=_Unparsed, options_metavar="")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def fastchess(arguments: tuple[str, ...]) -> None:
    """Play a chess match from fastchess's own command line.

    \b
      arena fastchess -engine cmd=./new -engine cmd=./old -each tc=8+0.08 \\
        -openings file=book.epd order=random -rounds 1000 -concurrency 4 \\
        -sprt elo0=0 elo1=5 alpha=0.05 beta=0.05 -pgnout file=games.pgn

    \b
    Engines:  -engine -each -quick -startup-ms -ucinewgame-ms -ping-ms
    Games:    -rounds -games -repeat -sprt -tournament -seeds -variant
              -noswap -reverse -openings -srand -draw -resign -maxmoves
    Running:  -concurrency -force-concurrency -use-affinity -recover -strict
              -config -autosaveinterval
    Output:   -output -report -ratinginterval -scoreinterval -pgnout -epdout
              -event -site -crc32 -log -version

    arena adds -report-dir DIR, which writes its report there; -sandbox off; and mount=PATH
    for an engine, which shows it a file or a folder. Any other flag of fastchess's is ignored
    with a note, or refused by name before any game.
    """
    if {"-v", "--v", "-version", "--version"}.intersection(arguments):
        show(f"fastchess {_FOLLOWS} command line, played by arena {VERSION}")
        return
    started = perf_counter()
    try:
        is_whole = _play(arguments)
    except (ArenaError, OSError) as error:
        show_error(error)
        sys.exit(_FAILED)
    minutes, seconds = divmod(int(perf_counter() - started), 60)
    show("Finished match")
    show(f"Total Time: {minutes // 60:02}:{minutes % 60:02}:{seconds:02} (hours:minutes:seconds)\n")
    if not is_whole:
        sys.exit(_FAILED)


def _play(arguments: tuple[str, ...]) -> bool:
    """Play the match, and return whether it reached its end."""
    from arena.cli.progress import watching
    from arena.commands.fastchess.match import play_match
    from arena.commands.fastchess.match_log import logged
    from arena.commands.fastchess.printer import Printer
    from arena.commands.fastchess.saved import read_command_line
    from arena.process import system

    settings, saved = read_command_line(arguments)
    with (
        watching() as terminal,
        logged(settings.log, show, terminal, is_resumed=bool(saved.results)) as (say, observer),
    ):
        for note in dict.fromkeys(settings.notes):
            observer.note(f"note: {note}")
        if "file" not in settings.openings:
            observer.warn("without -openings, every game starts from the same position")
        printer = Printer(settings, saved, say, observer)
        try:
            play_match(settings, saved, printer)
        except KeyboardInterrupt:
            printer.is_cut_short = True
    if printer.is_cut_short:
        file = system.quote(f"file={printer.config_file}")
        resume = f" To resume the tournament, run: arena fastchess -config {file}"
        show(f"Tournament was interrupted.{resume if printer.has_begun else ''}")
    return not printer.is_cut_short
