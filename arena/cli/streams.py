"""The standard streams are set up so that pipes and files carry the same bytes on every system."""

import codecs
import errno
import io
import os
import sys
from functools import partial
from typing import TextIO


def set_up_streams() -> None:
    """Have stdout and stderr write UTF-8 with plain line feeds, and tell when a pipe is closed."""
    if sys.stdout is None:  # pythonw gives a program no streams.
        sys.stdout = _nowhere()
    if sys.stderr is None:
        sys.stderr = _nowhere()
    _set_up(sys.stdout, keeps_terminals_encoding="PYTHONLEGACYWINDOWSSTDIO" in os.environ)
    _set_up(sys.stderr, keeps_terminals_encoding=True)


def _nowhere() -> TextIO:
    return open(os.devnull, "w", encoding="utf-8")


def _set_up(stream: TextIO, *, keeps_terminals_encoding: bool) -> None:
    if not isinstance(stream, io.TextIOWrapper):
        return
    if stream.isatty():
        encoding = stream.encoding if keeps_terminals_encoding else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace")
        return
    stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    if isinstance(file := getattr(stream.buffer, "raw", stream.buffer), io.FileIO):
        # Only here is it certain that an error is this stream's, whoever wrote to it.
        file.write = partial(_write, file)  # type: ignore[method-assign]


def _write(file: io.FileIO, data: bytes) -> int:
    """Write to a file or a pipe. Windows calls a pipe without a reader an invalid argument."""
    try:
        return io.FileIO.write(file, data)
    except OSError as error:
        if error.errno != errno.EINVAL:
            raise
        raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None


class Keyboard:
    """This reads a person's lines. A pipe or a file may stand in, in UTF-8 or in UTF-16."""

    def __init__(self) -> None:
        self._is_new = True

    def ask(self, prompt: str) -> str:
        """Show a prompt and return the next line. Raise EOFError if there is none."""
        stream = sys.stdin
        if stream is None:
            raise EOFError
        if self._is_new and isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            self._is_new = False
            print(prompt, end="", flush=True)  # Whoever writes may be waiting for it.
            prompt = ""
            start = stream.buffer.peek(2) if isinstance(stream.buffer, io.BufferedReader) else b""
            is_utf_16 = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            stream.reconfigure(encoding="utf-16" if is_utf_16 else "utf-8-sig", errors="replace")
        return input(prompt)
