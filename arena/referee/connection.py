"""Talking to one bot process: write a prompt, wait for the answer, and charge the time."""

import re
import select
from collections.abc import Callable
from os import read, write
from time import monotonic, sleep

from arena.process.child import Child
from arena.process.output import Log
from arena.records.played import BotError, Problem
from arena.referee.listener import FLOOD_BYTES, MOVE, Listener
from arena.referee.minder import Minder
from arena.referee.seat import Answer
from arena.referee.stopwatch import Stopwatch, ceiling

_FIRST_WAIT_MS = 10
_WAIT_MS = 20
_QUICK = 0.001  # An answer within this time is charged by the wall clock, unexamined.
_PLAIN_MOVE = re.compile(rb"\n?move ([!-~]{1,40})\r?\n")
_MAX_REMEMBERED = 4096
_FLOOD_SUSPECT = 4096
_FLOOD_PATIENCE = 3.0


class Silence(BotError):
    """No answer will come. Only the kind of fault is known so far."""

    def __init__(self, kind: str) -> None:
        super().__init__(Problem(kind, ""))


class Connection:
    def __init__(
        self,
        child: Child,
        log: Log,
        memory: int,
        limit: float,
        chores: Callable[[], None],
    ) -> None:
        """`limit` is a typical move's; `chores` is called every so often while the bot thinks."""
        self.child = child
        self.listener = Listener(child, log)
        self.minder = Minder(child, memory, limit)
        self.thought = 0.0  # Processor time of the last move that was measured.
        self._stdin, self._stdout = child.stdin, child.stdout
        self._chores = chores
        self._poller = self.listener.poller
        self._answer_ready = [(child.stdout, select.POLLIN)]
        self._plain_moves: dict[bytes, str] = {}
        self._first_wait = min(_FIRST_WAIT_MS, int(limit * 500))
        self._quick = min(_QUICK, limit / 2)

    def ask(self, prompt: str, limit: float) -> Answer:
        """The answer to `prompt`. Most take one write, one wait and one read."""
        message = prompt.encode()
        started = monotonic()
        if started > self.minder.look_by or self._poller.poll(0) or self.listener.in_stale_line:
            needs_care = self._prepare()
            started = monotonic()
            if needs_care:
                return self.converse(message, limit, MOVE, started)
        try:
            sent = write(self._stdin, message)
        except OSError:
            sent = 0
        if sent != len(message) or self._poller.poll(self._first_wait) != self._answer_ready:
            return self.converse(message[sent:], limit, MOVE, started)
        output = read(self._stdout, 256)
        spent = monotonic() - started
        if limit > spent < self._quick and (output in self._plain_moves or self._learn(output)):
            self.minder.in_turn += spent
            return self._plain_moves[output], spent, ""
        return self.converse(b"", limit, MOVE, started, output)

    def _learn(self, output: bytes) -> bool:
        plain = _PLAIN_MOVE.fullmatch(output)
        if plain and len(self._plain_moves) < _MAX_REMEMBERED:
            self._plain_moves[output] = plain[1].decode()
        return output in self._plain_moves

    def _prepare(self) -> bool:
        """Do what most moves can skip. Returns whether this one needs the careful way."""
        listener, minder = self.listener, self.minder
        self._chores()
        listener.drain()
        minder.wake()
        if minder.over_memory:
            raise Silence("memory")
        return minder.restless or listener.written > 0 or listener.closed or listener.in_stale_line

    def converse(
        self,
        unsent: bytes,
        limit: float,
        expected: re.Pattern[bytes],
        started: float,
        output: bytes = b"",
    ) -> Answer:
        """The careful way to an answer, for a bot that is slow, talkative or failing."""
        minder = self.minder
        watch = minder.stopwatch(started)
        minder.on_move = True
        try:
            answer = self._await_answer(unsent, limit, expected, started, output, watch)
        finally:
            minder.on_move = False
        now = monotonic()
        self.listener.written = 0
        if now - started < min(self._quick, limit):
            spent = now - started
            minder.in_turn += spent
        else:
            spent = min(limit, watch.read(now, minder.measure(), spoke=True, answered=True))
        self.thought = watch.cpu
        if minder.over_memory:
            raise Silence("memory")
        if watch.cpu >= limit:
            raise Silence("timeout")
        if minder.restless:
            minder.restrain()
        info, self.listener.info = self.listener.info, ""
        return answer, spent, info

    def _await_answer(
        self,
        unsent: bytes,
        limit: float,
        expected: re.Pattern[bytes],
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
        # spent listening can be charged: the rest is chores, or the referee was held up itself.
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
                self._chores()
                now = monotonic()
                exited = self.child.status() is not None
                left = limit - watch.read(now, self.minder.measure(), spoke=spoke)
                if self.minder.over_memory:
                    raise Silence("memory")
                late = left < 0 or now - started > ceiling(limit)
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
            self._chores()
            sleep(0.005)
            listener.drain()
            if listener.written > heard:
                heard, heard_at = listener.written, monotonic()
        return heard > FLOOD_BYTES

    def say_goodbye(self, farewell: bytes) -> None:
        self._send(farewell)
        self.child.close_input()
        if self.minder.restless:
            self.minder.wake()
