"""A listener sorts what a bot writes into answers, remarks on them, and debug output."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable

from arena.process import system
from arena.process.child import Child
from arena.process.log import Log
from arena.protocol import SDK_MARK

BYTE_ORDER_MARK = b"\xef\xbb\xbf"
FLOOD_BYTES = 1_000_000  # The most that a bot may write to stdout for one answer.
_MAX_INFO = 300  # Characters of `info` that are kept with a move.
_LONGEST_NOTE_LINE = 200_000  # The bytes of a `note` line that are read. Far fewer are kept.
_SDK_MARK = SDK_MARK.encode()


def lines_starting(words: bytes) -> re.Pattern[bytes]:
    """Return a pattern for whole lines that start with one of `words`, which `|` separates.

    Its groups are that word, and the rest of the line.
    """
    line = rb"^(?:\xef\xbb\xbf)?[ \t\r]*(%s)(?:[ \t\r]([^\n]*))?\n" % words
    return re.compile(line, re.MULTILINE | re.IGNORECASE)


def rest_of(line: re.Match[bytes]) -> str:
    """Return what follows the first word in a match of a pattern from `lines_starting`."""
    return (line[2] or b"").decode(errors="backslashreplace").strip()


class Reader(ABC):
    """A reader finds one reply among whole lines, where a reply may run to many of them."""

    mark: bytes  # Text that every complete reply holds.

    @abstractmethod
    def read(self, lines: bytes) -> tuple[str | None, bytes]:
        """Take in more lines. Return the reply if it is complete, and any debug output."""

    def partial_reply(self) -> bytes:
        """Return what has come of a reply that was never completed, to put in the log."""
        return b""


class Listener:
    """A listener reads one process's stdout and stderr, and logs all that is not an answer."""

    # A driver that expects `note` and `count` lines sets these. The first is given a masked line,
    # and whether that is whole. The second is given the line's words, and may refuse them.
    hear_note: Callable[[str, bool], None]
    hear_count: Callable[[str], bool]

    def __init__(self, child: Child, log: Log) -> None:
        self._child = child
        self._log = log
        self.poller = system.Poller()
        self.poller.register(child.stdout, system.READABLE)
        self.poller.register(child.stderr, system.READABLE)
        self.closed = False  # True once the bot has closed its stdout.
        self.written = 0  # The bytes that have come on stdout since the last answer.
        self.unfinished_line = bytearray()  # The start of a line whose end has not come.
        # True within a line that began before the prompt, whose end is no answer either.
        self.in_stale_line = False
        self.last_debug = b""  # The end of the debug output on stdout, for a diagnosis.
        self.info = ""  # The text of the `info` lines since the last answer.
        self.is_unavailable = False  # True if the last answer was an `unavailable` line.

    def read(self, pipe: int) -> bytes:
        """Read what has arrived on `pipe`. Return it if that is stdout, and log it otherwise."""
        output = self._child.read(pipe)
        if output == b"":
            self.poller.unregister(pipe)
            self.closed |= pipe == self._child.stdout
        elif output and pipe == self._child.stdout:
            return output
        elif output:
            self._log.add(output, "stderr")
        return b""

    def drain(self) -> None:
        """Log all that has arrived unasked: none of it can be an answer."""
        for _ in range(2 + FLOOD_BYTES // 65536):
            events = self.poller.poll(0)
            for pipe, _ in events:
                output = self.read(pipe)
                self.written += len(output)
                self._log_unasked(output)
            if not events:
                break

    def hear(self, output: bytes, expected: re.Pattern[bytes] | Reader) -> str | None:
        """Take in more of stdout, and return the answer if it is complete.

        The answer is a reader's reply, or what follows the first word of the `expected` line.
        """
        self.written += len(output)
        if self.in_stale_line:
            stale, line_break, output = output.partition(b"\n")
            self._log_unasked(stale + line_break)
        if b"\n" not in output:
            self.unfinished_line += output
            if len(self.unfinished_line) > _LONGEST_NOTE_LINE and not isinstance(expected, Reader):
                self._shorten_unfinished_note(expected)
            return None
        text = bytes(self.unfinished_line) + output
        self.unfinished_line.clear()
        if isinstance(expected, Reader):
            lines, _, rest_of_output = text.rpartition(b"\n")
            reply, debug_output = expected.read(lines + b"\n")
            # An engine may say much about its search, and that is no flood.
            self.written -= len(lines) + 1 - len(debug_output)
            self._log_debug(debug_output)
            if reply is None:
                self.unfinished_line += rest_of_output
            else:
                self._log_unasked(rest_of_output)
            return reply
        position = 0
        for line in expected.finditer(text):
            self._log_debug(text[position : line.start()])
            position = line.end()
            word = line[1].lower().removeprefix(_SDK_MARK)
            if word == b"info":
                self.info = f"{self.info}\n{self._log.clean(rest_of(line))}"[-_MAX_INFO:].lstrip()
            elif word == b"note":
                self.written -= len(line[0])  # A long note is no flood.
                self._pass_on_note(line[2] or b"")
            elif word == b"count":
                if self.hear_count(rest_of(line)):
                    self.written -= len(line[0])
                else:
                    self._log_debug(line[0])
            else:
                self.is_unavailable = word == b"unavailable"
                self._log_unasked(text[position:])
                return rest_of(line)
        complete = text.rindex(b"\n") + 1
        self._log_debug(text[position:complete])
        self.unfinished_line += text[complete:]
        return None

    def _pass_on_note(self, text: bytes) -> None:
        """Mask one line of a note, and give it to the driver with its indentation."""
        if len(text) > _LONGEST_NOTE_LINE:
            self.hear_note(self._log.clean_start(text[:_LONGEST_NOTE_LINE]), False)
        else:
            line = text.removesuffix(b"\r").decode(errors="backslashreplace")
            self.hear_note(self._log.clean(line), True)

    def _shorten_unfinished_note(self, expected: re.Pattern[bytes]) -> None:
        """If the unfinished line is a note, drop what will not be read, so that it is no flood."""
        line = expected.match(bytes(self.unfinished_line) + b"\n")
        if line and line[2] and line[1].lower().removeprefix(_SDK_MARK) == b"note":
            kept = line.start(2) + _LONGEST_NOTE_LINE + 1  # The last byte shows that it was cut.
            self.written -= len(self.unfinished_line[kept:])
            del self.unfinished_line[kept:]

    def log_remainder(self) -> None:
        """Log the remaining output of a bot that will not be heard again."""
        self._log.add(bytes(self.unfinished_line), "stdout")
        self.drain()
        self._log.finish()

    def _log_unasked(self, output: bytes) -> None:
        """Log output that came while no answer was due, and note if it stops in mid-line."""
        if output:
            self._log_debug(output)
            self.in_stale_line = bool(output.rpartition(b"\n")[2].strip())

    def _log_debug(self, output: bytes) -> None:
        """Log stdout's output that is no part of the protocol."""
        # A blank line is no output, but blanks that continue a line are.
        if output and (not output.isspace() or self._log.is_in_mid_line()):
            self._log.add(output, "stdout")
            self.last_debug = (self.last_debug + output)[-200:]
