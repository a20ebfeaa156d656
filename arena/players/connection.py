"""Talking to one bot process: write a prompt, wait for the answer, and charge the time."""

import re
import select
from collections.abc import Callable
from os import read, write
from time import monotonic, sleep

from arena.players.listener import FLOOD_BYTES, Listener, Reader, rest_of
from arena.players.player import Answer, TimedAnswer
from arena.process.child import Child
from arena.process.log import Log
from arena.process.machine import out_of_memory_kills
from arena.process.monitor import ResourceMonitor
from arena.process.stopwatch import Stopwatch, ceiling
from arena.records.terms import Limits

_FIRST_WAIT_MS = 10
_WAIT_MS = 20
_QUICK = 0.001  # An answer within this time is charged by the wall clock, unexamined.
_FAR_WITHIN = 25
_SHORT_ANSWER = 48
_MAX_REMEMBERED = 4096
_FLOOD_SUSPECT = 4096
_FLOOD_PATIENCE = 3.0


class Silence(Exception):
    """No answer will come."""

    def __init__(self, kind: str) -> None:
        self.kind = kind


class Connection:
    answer_line: re.Pattern[bytes]  # What `ask` waits for. The driver sets it.

    def __init__(
        self, child: Child, log: Log, limits: Limits, while_waiting: Callable[[], None]
    ) -> None:
        limit = limits.time.typical_move()
        self.child, self.log = child, log
        self.kills_before = out_of_memory_kills()
        self.listener = Listener(child, log)
        self.monitor = ResourceMonitor(child, limits.memory, limit)
        self.thought = 0.0  # Processor time of the last move that was measured.
        self._stdin, self._stdout = child.stdin, child.stdout
        self._while_waiting = while_waiting
        self._poller = self.listener.poller
        self._answer_ready = [(child.stdout, select.POLLIN)]
        self._known: dict[bytes, Answer] = {}  # Output that was one answer and nothing else.
        self._first_wait = min(_FIRST_WAIT_MS, int(limit * 500))
        self._quick = min(_QUICK, limit / 2)
        if limits.time.increment_ms is None:  # No later move depends on what this one is charged.
            self._quick = max(self._quick, min(_FIRST_WAIT_MS / 1000, limit / _FAR_WITHIN))

    def ask(self, prompt: str, limit: float) -> TimedAnswer:
        """The answer to `prompt`. Most take one write, one wait and one read."""
        message = prompt.encode()
        started = monotonic()
        if started > self.monitor.look_by or self._poller.poll(0) or self.listener.in_stale_line:
            needs_care = self._prepare()
            started = monotonic()
            if needs_care:
                return self.converse(message, limit, self.answer_line, started)
        try:
            sent = write(self._stdin, message)
        except OSError:
            sent = 0
        if sent != len(message) or self._poller.poll(self._first_wait) != self._answer_ready:
            return self.converse(message[sent:], limit, self.answer_line, started)
        output = read(self._stdout, 256)
        spent = monotonic() - started
        answer = self._known.get(output) or self._learn(output)
        if answer and limit > spent and (spent < self._quick or self.monitor.had_a_core_for(spent)):
            self.monitor.in_turn += spent
            return answer, spent
        return self.converse(b"", limit, self.answer_line, started, output)

    def exchange(self, prompt: str, limit: float, reader: Reader) -> tuple[str, float]:
        """As `ask`, for a reply of many lines."""
        message, output, started = prompt.encode(), b"", monotonic()
        needs_care = False
        if started > self.monitor.look_by or self._poller.poll(0) or self.listener.in_stale_line:
            needs_care, started = self._prepare(), monotonic()
        if not needs_care and not (message := self._send(message)):
            while self._poller.poll(self._first_wait) == self._answer_ready:
                output += (more := read(self._stdout, 65536))
                if not more or (spent := monotonic() - started) >= min(limit, self._quick):
                    break
                if reader.mark in output and output.endswith(b"\n"):
                    reply, output = self.listener.hear(output, reader), b""
                    if reply is not None:
                        self.listener.written = 0
                        self.monitor.in_turn += spent
                        return reply, spent
        (reply, _), spent = self.converse(message, limit, reader, started, output)
        return reply or "", spent

    def await_line(self, prompt: str, limit: float, expected: re.Pattern[bytes]) -> float:
        """For an answer that is no move. Returns the seconds that it took."""
        self._prepare()
        return self.converse(prompt.encode(), limit, expected, monotonic())[1]

    def _learn(self, output: bytes) -> Answer | None:
        line = self.answer_line.fullmatch(output.removeprefix(b"\n"))
        if line and line[1].lower() != b"info" and len(output) <= _SHORT_ANSWER:
            if len(self._known) == _MAX_REMEMBERED:
                self._known.clear()
            return self._known.setdefault(output, Answer(rest_of(line)))
        return None

    def _prepare(self) -> bool:
        """Do what most moves can skip. Returns whether this one needs the careful way."""
        listener, monitor = self.listener, self.monitor
        self._while_waiting()
        listener.drain()
        monitor.wake()
        if monitor.over_memory:
            raise Silence("memory")
        return monitor.ponders or listener.written > 0 or listener.closed or listener.in_stale_line

    def converse(
        self,
        unsent: bytes,
        limit: float,
        expected: re.Pattern[bytes] | Reader,
        started: float,
        output: bytes = b"",
    ) -> TimedAnswer:
        """The careful way to an answer, for a bot that is slow, talkative or failing."""
        monitor = self.monitor
        watch = monitor.stopwatch(started)
        monitor.on_move = True
        try:
            answer = self._await_answer(unsent, limit, expected, started, output, watch)
        finally:
            monitor.on_move = False
        watch.allow_for_pause(now := monotonic())
        self.listener.written = 0
        if now - started < min(self._quick, limit):
            spent = now - started
            monitor.in_turn += spent
        else:
            spent = min(limit, watch.read(now, monitor.measure(), spoke=True, answered=True))
        self.thought = watch.cpu
        if monitor.over_memory:
            raise Silence("memory")
        if watch.cpu >= limit:
            raise Silence("timeout")
        if monitor.ponders:
            monitor.restrain()
        info, self.listener.info = self.listener.info, ""
        return Answer(answer, info), spent

    def _await_answer(
        self,
        unsent: bytes,
        limit: float,
        expected: re.Pattern[bytes] | Reader,
        started: float,
        output: bytes,
        watch: Stopwatch,
    ) -> str:
        """A bot is late only if it is seen silent after its time is up, so a referee that is
        itself kept waiting costs it nothing."""
        listener = self.listener
        read_at = started + min(limit, _WAIT_MS / 1000)
        spoke = late = exited = False
        # It was last known to be silent at `quiet`. Of the time since, only what the referee
        # spent listening can be charged: for the rest it was busy, or held up itself.
        quiet, listened = started, min(monotonic() - started, self._first_wait / 1000)
        listening_from = started
        while True:
            answer = listener.hear(output, expected) if output else None
            if listener.written > FLOOD_BYTES:
                raise Silence("flood")
            if answer is not None:
                watch.excuse(monotonic() - quiet - listened)
                return answer
            if listener.closed or exited:
                raise Silence("crash")
            if late:
                self.thought = watch.cpu
                raise Silence("flood" if self._is_flooding() else "timeout")
            if monotonic() >= read_at:
                self._while_waiting()
                watch.allow_for_pause(now := monotonic())
                exited = self.child.status() is not None
                left = limit - watch.read(now, self.monitor.measure(), spoke=spoke)
                if self.monitor.over_memory:
                    raise Silence("memory")
                late = left < 0 or now - watch.started > ceiling(limit)
                read_at, spoke = now + min(left, _WAIT_MS / 1000), False
            unsent = self._send(unsent)
            polled = monotonic()
            wait = 0 if late or exited else max(0, min(read_at - polled, 0.001 if unsent else 1))
            events = self._poller.poll(wait * 1000)
            quiet, listened = listening_from + listened, min(monotonic() - polled, wait + 0.001)
            listening_from = polled
            spoke |= bool(events)
            output = b"".join([listener.read(pipe) for pipe, _ in events])

    def _send(self, unsent: bytes) -> bytes:
        try:
            return unsent and unsent[write(self.child.stdin, unsent) :]
        except BlockingIOError:
            return unsent
        except BrokenPipeError:  # It has exited or will never answer, which shows soon enough.
            return b""

    def _is_flooding(self) -> bool:
        """A late bot has lost either way; this finds the truer name for its fault."""
        listener = self.listener
        deadline = monotonic() + _FLOOD_PATIENCE
        heard, heard_at = listener.written, monotonic()
        while _FLOOD_SUSPECT < heard <= FLOOD_BYTES and monotonic() < min(deadline, heard_at + 0.2):
            self._while_waiting()
            sleep(0.005)
            listener.drain()
            if listener.written > heard:
                heard, heard_at = listener.written, monotonic()
        return heard > FLOOD_BYTES

    def say_goodbye(self, farewell: bytes) -> None:
        self._send(farewell)
        self.child.close_input()
        if self.monitor.ponders:
            self.monitor.wake()
