"""Plain output, and the exit statuses. Data goes to stdout, and all else to stderr."""

import click

from arena.text import printable

BOT_FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def show(text: str) -> None:
    click.echo(printable(text))


def complain(text: str) -> None:
    click.echo(printable(text), err=True)
