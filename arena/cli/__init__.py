"""This is the `arena` command.

Each subcommand imports what it needs only when it runs, so that `--help` is quick.
"""

import os
import signal
import sys
import warnings
from itertools import chain
from typing import Any

import click

from arena.cli import author, designer, fastchess, ladder, organiser, teacher
from arena.cli.output import BAD_INPUT, BOT_FAILED, INTERRUPTED, complain, discard, show_error
from arena.cli.streams import set_up_streams
from arena.common.errors import ArenaError, Outage
from arena.common.garbage import collect_less_often
from arena.common.interrupts import SIGNALS
from arena.version import VERSION

_COMMANDS_BY_JOB = {
    "To run a league": organiser.COMMANDS,
    "To write a bot": (*author.COMMANDS, fastchess.fastchess),
    "To grade a class": teacher.COMMANDS,
    "To host a ladder": ladder.COMMANDS,
    "To design a game": designer.COMMANDS,
}


def _set_up_process() -> None:
    """Make SIGTERM and Ctrl-Break act as Ctrl-C does, and show warnings as plain lines."""
    for number in set(SIGNALS) - {signal.SIGINT}:  # A shell may have had SIGINT ignored.
        signal.signal(number, signal.default_int_handler)
    collect_less_often()
    # Arrays here are small, and a numeric library's threads would only crowd the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    warnings.showwarning = lambda message, *_, **__: complain(f"warning: {message}")


class _Arena(click.Group):
    """This group lists its commands by job, and turns their errors into exit statuses."""

    def main(self, *args: Any, **keywords: Any) -> Any:
        set_up_streams()
        # On Windows, click would expand `*`, `~` and `$X` in every word. Only paths should be.
        return super().main(*args, **keywords, windows_expand_args=False)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, commands in _COMMANDS_BY_JOB.items():
            with formatter.section(job):
                formatter.write_dl(
                    [(str(command.name), command.get_short_help_str(68)) for command in commands]
                )

    def invoke(self, ctx: click.Context) -> None:
        _set_up_process()
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            discard(sys.stdout)
        except Outage as outage:
            complain("\n".join([f"stopped: {outage}", *getattr(outage, "__notes__", ())]))
            ctx.exit(BOT_FAILED)
        except (ArenaError, OSError) as error:
            show_error(error)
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


for _command in chain(*_COMMANDS_BY_JOB.values()):
    main.add_command(_command)
