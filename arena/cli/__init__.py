"""The `arena` command. Each command imports what it needs when it runs, so `--help` is quick."""

import io
import os
import signal
import sys
import warnings

import click

from arena.cli import author, organiser
from arena.cli.output import BAD_INPUT, INTERRUPTED, complain, discard
from arena.errors import ArenaError, require_unix
from arena.version import VERSION


class _Arena(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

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


for _command in (*organiser.COMMANDS, *author.COMMANDS):
    main.add_command(_command)
