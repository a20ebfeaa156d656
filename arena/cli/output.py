"""Commands print and exit through this module. Data goes to stdout, and all else to stderr."""

import os
import sys
from typing import TextIO

import click

from arena.common.text import printable

BOT_FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def _print_line(text: str, stream: TextIO) -> None:
    """Print text with its control characters spelt out, even if nobody reads it any more."""
    try:
        click.echo(printable(text), stream)
    except BrokenPipeError:
        discard(stream)


def discard(stream: TextIO) -> None:
    """Send the rest of a stream's output nowhere.

    A reader such as `head` may close its pipe early, which is no reason to leave work undone.
    """
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def show(text: str) -> None:
    """Print a line of a command's result on stdout."""
    _print_line(text, sys.stdout)


def complain(text: str) -> None:
    """Print an error, a warning or a note on stderr."""
    _print_line(text, sys.stderr)


def show_error(error: Exception) -> None:
    """Print the error that ends a command."""
    from arena.common.held_files import message_of

    complain(f"error: {message_of(error)}")
