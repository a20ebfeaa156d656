"""Plain output, and the exit statuses. Data goes to stdout, and all else to stderr."""

import os
import sys
from typing import TextIO

import click

from arena.common.text import printable

BOT_FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def _say(text: str, stream: TextIO) -> None:
    try:
        click.echo(printable(text), stream)
    except BrokenPipeError:
        discard(stream)


def discard(stream: TextIO) -> None:
    """Its reader has had enough, as `head` has. That is no reason to leave work undone."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def show(text: str) -> None:
    _say(text, sys.stdout)


def complain(text: str) -> None:
    _say(text, sys.stderr)
