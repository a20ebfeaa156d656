"""This connection also writes every line to and from an engine in a log file.

It takes the place of the plain one only when a log is wanted, so other games pay nothing for it.
"""

import re
from collections.abc import Callable
from typing import Literal

from arena.players.connection import Connection
from arena.players.listener import Listener, Reader
from arena.process.child import Child
from arena.process.log import Log
from arena.process.log_file import LogFile
from arena.process.mask import MaskedStream, mask_for
from arena.records.bots import Bot
from arena.records.terms import Limits

_Pipe = Literal["stdin", "stdout", "stderr"]
_LONGEST_LINE = 2**16  # A line that is still unfinished at this length is written as it is.


class EngineLines:
    """This masks what passes through one process's pipes, and writes it by whole lines."""

    def __init__(self, file: LogFile, bot: Bot) -> None:
        self._file = file
        self._prefixes: dict[_Pipe, str] = {
            "stdin": f" {bot.name} <--- ",
            "stdout": f" {bot.name} ---> ",
            "stderr": f" <stderr> {bot.name} ---> ",
        }
        mask = mask_for(bot)
        self._streams = {pipe: MaskedStream(mask) for pipe in self._prefixes}
        self._unfinished = dict.fromkeys(self._prefixes, b"")

    def add(self, pipe: _Pipe, output: bytes) -> None:
        """Take in more of a pipe's bytes, and write the lines that they complete."""
        *lines, rest = (self._unfinished[pipe] + self._streams[pipe].feed(output)).split(b"\n")
        if len(rest) > _LONGEST_LINE:
            lines, rest = [*lines, rest], b""
        self._unfinished[pipe] = rest
        self._write(pipe, lines)

    def finish(self) -> None:
        """Write the lines that were never completed, since the process is heard no more."""
        for pipe, stream in self._streams.items():
            self._write(pipe, (self._unfinished[pipe] + stream.finish()).splitlines())
            self._unfinished[pipe] = b""

    def _write(self, pipe: _Pipe, lines: list[bytes]) -> None:
        texts = (line.rstrip(b"\r").decode(errors="backslashreplace") for line in lines)
        self._file.write("Engine", (self._prefixes[pipe] + text for text in texts))


class _LoggedListener(Listener):
    """This listener passes on all that it reads. Stdout comes through `hear` or through `drain`."""

    def __init__(self, child: Child, log: Log, lines: EngineLines) -> None:
        super().__init__(child, log)
        self._lines = lines
        self._is_draining = False

    def read(self, pipe: int) -> bytes:
        if pipe == self._child.stderr and (complaint := self._child.read(pipe)):
            self._lines.add("stderr", complaint)
            self._log.add(complaint, "stderr")
            return b""
        output = super().read(pipe)
        if self._is_draining:
            self._lines.add("stdout", output)
        return output

    def drain(self) -> None:
        self._is_draining = True
        super().drain()
        self._is_draining = False

    def hear(self, output: bytes, expected: re.Pattern[bytes] | Reader) -> str | None:
        self._lines.add("stdout", output)
        return super().hear(output, expected)

    def log_remainder(self) -> None:
        super().log_remainder()
        self._lines.finish()


class LoggedConnection(Connection):
    """This is for UCI and GTP engines, which are spoken to only through `exchange`."""

    def __init__(
        self,
        child: Child,
        log: Log,
        limits: Limits,
        while_waiting: Callable[[], None],
        lines: EngineLines,
    ) -> None:
        super().__init__(child, log, limits, while_waiting)
        self._lines = lines
        self.listener = _LoggedListener(child, log, lines)
        self._poller = self.listener.poller

    def exchange(self, prompt: str, limit: float, reader: Reader) -> tuple[str, float]:
        self.listener.drain()  # What the engine has said already comes first in the log.
        self._lines.add("stdin", prompt.encode())
        return super().exchange(prompt, limit, reader)

    def say_goodbye(self, farewell: bytes) -> None:
        self.listener.log_remainder()
        self._lines.add("stdin", farewell)
        super().say_goodbye(farewell)
