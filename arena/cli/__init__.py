"""The `arena` command. Each command imports what it needs when it runs, so `--help` is quick."""

import io
import os
import signal
import sys
import warnings
from itertools import chain

import click

from arena.cli import author, designer, ladder, organiser, teacher
from arena.cli.output import BAD_INPUT, INTERRUPTED, complain, discard
from arena.common.errors import ArenaError, require_unix
from arena.version import VERSION

_JOBS = {
    "To run a league": organiser.COMMANDS,
    "To write a bot": author.COMMANDS,
    "To grade a class": teacher.COMMANDS,
    "To host a ladder": ladder.COMMANDS,
    "To design a game": designer.COMMANDS,
}


class _Arena(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, commands in _JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    [(str(one.name), one.get_short_help_str(68)) for one in commands]
                )

    def invoke(self, ctx: click.Context) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        # Arrays here are small, and a numeric library's threads would only crowd the workers.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        warnings.showwarning = lambda message, *_, **__: complain(f"warning: {message}")
        try:
            require_unix()
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            discard(sys.stdout)
        except (ArenaError, OSError) as error:
            complain(f"error: {error}")
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt as interrupt:
            complain("\n".join(["Interrupted.", *getattr(interrupt, "__notes__", ())]))
            ctx.exit(INTERRUPTED)


@click.group(cls=_Arena, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="arena")
def main() -> None:
    """Run tournaments between game-playing bots.

    To start: arena init my-league
    """


for _command in chain(*_JOBS.values()):
    main.add_command(_command)
