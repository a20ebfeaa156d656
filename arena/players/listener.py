"""Sorting what a bot writes into answers, `info` lines and debug output."""

import re
import select
from abc import ABC, abstractmethod

from arena.process.child import Child
from arena.process.log import Log

FLOOD_BYTES = 1_000_000
_MAX_INFO = 300


def lines_starting(words: bytes) -> re.Pattern[bytes]:
    line = rb"^(?:\xef\xbb\xbf)?[ \t\r]*(%s)(?:[ \t\r]([^\n]*))?\n" % words
    return re.compile(line, re.MULTILINE | re.IGNORECASE)


def rest_of(line: re.Match[bytes]) -> str:
    return (line[2] or b"").decode(errors="backslashreplace").strip()


class Reader(ABC):
    """Finds one reply among whole lines, for a protocol whose replies are more than a line."""

    mark: bytes  # No reply is complete without it.

    @abstractmethod
    def read(self, lines: bytes) -> tuple[str | None, bytes]:
        """The reply if it is now complete, and the lines that are no part of the protocol."""

    def unfinished_business(self) -> bytes:
        """For the log, if no reply comes."""
        return b""


class Listener:
    def __init__(self, child: Child, log: Log) -> None:
        self._child = child
        self._log = log
        self.poller = select.poll()
        self.poller.register(child.stdout, select.POLLIN)
        self.poller.register(child.stderr, select.POLLIN)
        self.closed = False
        self.written = 0  # To stdout, since the last answer.
        self.unfinished = bytearray()
        self.in_stale_line = False  # It began before the prompt, so its end is no answer either.
        self.last_debug = b""
        self.info = ""

    def read(self, pipe: int) -> bytes:
        """Take what has arrived on `pipe`. Output on stdout is returned; the rest is logged."""
        output = self._child.read(pipe)
        if output == b"":
            self.poller.unregister(pipe)
            self.closed |= pipe == self._child.stdout
        elif output and pipe == self._child.stdout:
            return output
        elif output:
            self._log.add(output)
        return b""

    def drain(self) -> None:
        """Log all that has arrived unasked: none of it can be an answer."""
        for _ in range(2 + FLOOD_BYTES // 65536):
            events = self.poller.poll(0)
            for pipe, _ in events:
                output = self.read(pipe)
                self.written += len(output)
                self._unasked(output)
            if not events:
                break

    def hear(self, output: bytes, expected: re.Pattern[bytes] | Reader) -> str | None:
        """What follows the first word of the `expected` line, once that line is complete."""
        self.written += len(output)
        if self.in_stale_line:
            stale, line_break, output = output.partition(b"\n")
            self._unasked(stale + line_break)
        if b"\n" not in output:
            self.unfinished += output
            return None
        text = bytes(self.unfinished) + output
        self.unfinished.clear()
        if isinstance(expected, Reader):
            lines, _, rest_of_output = text.rpartition(b"\n")
            reply, other = expected.read(lines + b"\n")
            self.written -= len(lines) + 1 - len(other)  # An engine may say much about its search.
            self._debug(other)
            if reply is None:
                self.unfinished += rest_of_output
            else:
                self._unasked(rest_of_output)
            return reply
        position = 0
        for line in expected.finditer(text):
            self._debug(text[position : line.start()])
            position = line.end()
            rest = rest_of(line)
            if line[1].lower() != b"info":
                self._unasked(text[position:])
                return rest
            self.info = f"{self.info}\n{self._log.clean(rest)}"[-_MAX_INFO:].lstrip()
        complete = text.rindex(b"\n") + 1
        self._debug(text[position:complete])
        self.unfinished += text[complete:]
        return None

    def give_up(self) -> None:
        """Log what is left of a bot that will not be heard again."""
        self._log.add(bytes(self.unfinished))
        self.drain()

    def _unasked(self, output: bytes) -> None:
        if output:
            self._debug(output)
            self.in_stale_line = bool(output.rpartition(b"\n")[2].strip())

    def _debug(self, output: bytes) -> None:
        # A blank line is no output, but blanks that continue a line are.
        if output and (not output.isspace() or self._log.kept[-1:] not in b"\n"):
            self._log.add(output)
            self.last_debug = (self.last_debug + output)[-200:]
