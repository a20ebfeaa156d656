"""A connection writes a prompt to one bot's process, waits for the answer, and times it."""

import re
from collections.abc import Callable
from time import perf_counter, sleep

from arena.players.listener import FLOOD_BYTES, Listener, Reader, rest_of
from arena.players.player import Answer, TimedAnswer
from arena.process.child import Child
from arena.process.log import Log
from arena.process.machine import out_of_memory_kills
from arena.process.monitor import ResourceMonitor
from arena.process.stopwatch import Stopwatch, ceiling
from arena.process.system import READABLE, read, write
from arena.records.terms import Limits

_FIRST_WAIT_MS = 10  # The wait for an answer before `converse` takes over.
_MEASURE_EVERY_MS = 20  # The time between measurements of a bot that is thinking.
_QUICK_SECONDS = 0.001  # An answer within this time is charged by the wall clock, unexamined.
# Where each move has a time limit of its own, an answer within the limit divided by this is quick
# too, provided that it comes within `_FIRST_WAIT_MS`.
_QUICK_DIVISOR = 25
_MAX_CACHED_BYTES = 48  # The longest output whose answer is cached.
_MAX_CACHED_ANSWERS = 4096
_FLOOD_SUSPECT_BYTES = 4096  # A late bot that has written more than this may be flooding.
_FLOOD_WATCH_SECONDS = 3.0  # The longest that such a bot is watched to find out.


class Silence(Exception):
    """No answer will come. `kind` is the kind of fault, such as `timeout` or `crash`."""

    def __init__(self, kind: str) -> None:
        self.kind = kind


class Postponement(Silence):
    """The bot has answered `unavailable`, and `rest` is the rest of that line."""

    def __init__(self, rest: str) -> None:
        super().__init__("unavailable")
        self.rest = rest


class Connection:
    """A connection gets answers from one process, or raises Silence. All limits are in seconds.

    `ask` and `exchange` take a short cut for a quick answer, and leave all else to `converse`.
    """

    answer_line: re.Pattern[bytes]  # The lines that `ask` waits for. The driver sets it.

    def __init__(
        self, child: Child, log: Log, limits: Limits, while_waiting: Callable[[], None]
    ) -> None:
        """Connect to `child`. `while_waiting` is called now and then, to do the caller's chores."""
        limit = limits.time.typical_move()
        self.child = child
        self.log = log
        self.kills_before = out_of_memory_kills()  # The machine's count when the process started.
        self.listener = Listener(child, log)
        self.monitor = ResourceMonitor(child, limits.memory, limit, limits.cores)
        self.cpu_seconds = 0.0  # The processor time, for each core, of the last measured move.
        self._stdin = child.stdin
        self._stdout = child.stdout
        self._while_waiting = while_waiting
        self._poller = self.listener.poller
        self._answer_ready = [(child.stdout, READABLE)]  # A poll's result for stdout alone.
        self._cached: dict[bytes, Answer] = {}  # Answers, by the output that held them.
        self._first_wait_ms = min(_FIRST_WAIT_MS, int(limit * 500))
        self._quick = min(_QUICK_SECONDS, limit / 2)
        if limits.time.increment_ms is None:  # No later move depends on what this one is charged.
            self._quick = max(self._quick, min(_FIRST_WAIT_MS / 1000, limit / _QUICK_DIVISOR))

    def ask(self, prompt: str, limit: float) -> TimedAnswer:
        """Send `prompt`, and return the bot's move. Most take one write, one wait and one read."""
        message = prompt.encode()
        started = perf_counter()
        if started > self.monitor.look_by or self._poller.poll(0) or self.listener.in_stale_line:
            needs_care = self._prepare()
            started = perf_counter()
            if needs_care:
                return self.converse(message, limit, self.answer_line, started)
        try:
            sent = write(self._stdin, message)
        except OSError:
            sent = 0
        if sent != len(message) or self._poller.poll(self._first_wait_ms) != self._answer_ready:
            return self.converse(message[sent:], limit, self.answer_line, started)
        output = read(self._stdout, 256)
        spent = perf_counter() - started
        answer = self._cached.get(output) or self._parse_and_cache(output)
        if answer and limit > spent and (spent < self._quick or self.monitor.had_a_core_for(spent)):
            self.monitor.in_turn += spent
            return answer, spent
        return self.converse(b"", limit, self.answer_line, started, output)

    def exchange(self, prompt: str, limit: float, reader: Reader) -> tuple[str, float]:
        """Send `prompt`, and return the reply that `reader` finds and the seconds to charge."""
        message = prompt.encode()
        output = b""
        started = perf_counter()
        needs_care = False
        if started > self.monitor.look_by or self._poller.poll(0) or self.listener.in_stale_line:
            needs_care = self._prepare()
            started = perf_counter()
        if not needs_care and not (message := self._send(message)):
            while self._poller.poll(self._first_wait_ms) == self._answer_ready:
                chunk = read(self._stdout, 65536)
                output += chunk
                if not chunk or (spent := perf_counter() - started) >= min(limit, self._quick):
                    break
                if reader.mark in output and output.endswith(b"\n"):
                    reply = self.listener.hear(output, reader)
                    output = b""
                    if reply is not None:
                        self.listener.written = 0
                        self.monitor.in_turn += spent
                        return reply, spent
        (reply, _), spent = self.converse(message, limit, reader, started, output)
        return reply or "", spent

    def await_line(self, prompt: str, limit: float, expected: re.Pattern[bytes]) -> float:
        """Send `prompt`, wait for a line that is not a move, and return the seconds it took."""
        self._prepare()
        _, seconds = self.converse(prompt.encode(), limit, expected, perf_counter())
        return seconds

    def _parse_and_cache(self, output: bytes) -> Answer | None:
        """Return the answer if `output` is one short move and nothing else, and cache it."""
        line = self.answer_line.fullmatch(output.removeprefix(b"\n"))
        if line and line[1].lower() == b"move" and len(output) <= _MAX_CACHED_BYTES:
            if len(self._cached) == _MAX_CACHED_ANSWERS:
                self._cached.clear()
            return self._cached.setdefault(output, Answer(rest_of(line)))
        return None

    def _prepare(self) -> bool:
        """Log stale output and wake the bot, and tell whether this move needs `converse`."""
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
        """Get an answer the careful way, which suits a bot that is slow, talkative or failing.

        `unsent` is what is still to be written, and `output` is what has been read already. The
        bot's time runs from `started`, a reading of `perf_counter`.
        """
        monitor = self.monitor
        watch = monitor.stopwatch(started)
        monitor.on_move = True
        try:
            answer = self._await_answer(unsent, limit, expected, started, output, watch)
        finally:
            monitor.on_move = False
        watch.allow_for_pause(now := perf_counter())
        self.listener.written = 0
        if now - started < min(self._quick, limit):
            spent = now - started
            monitor.in_turn += spent
        else:
            spent = min(limit, watch.read(now, monitor.measure(), spoke=True, answered=True))
        self.cpu_seconds = watch.cpu
        if monitor.over_memory:
            raise Silence("memory")
        if watch.cpu >= limit:
            raise Silence("timeout")
        if monitor.ponders:
            monitor.restrain()
        info = self.listener.info
        self.listener.info = ""
        if self.listener.is_unavailable:
            raise Postponement(answer)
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
        """Write, listen and measure in turn until the answer comes, and return its text.

        A bot is late only if it is seen silent after its time is up, so a referee that is itself
        kept waiting costs it nothing.
        """
        listener = self.listener
        measure_at = started + min(limit, _MEASURE_EVERY_MS / 1000)
        spoke = late = exited = False
        # The bot was last known to be silent at `quiet_at`. Of the time since, only what the
        # referee spent listening can be charged: for the rest it was busy, or held up itself.
        quiet_at = started
        listened = min(perf_counter() - started, self._first_wait_ms / 1000)
        listening_from = started
        while True:
            answer = listener.hear(output, expected) if output else None
            if listener.written > FLOOD_BYTES:
                raise Silence("flood")
            if answer is not None:
                watch.excuse(perf_counter() - quiet_at - listened)
                return answer
            if listener.closed or exited:
                raise Silence("crash")
            if late:
                self.cpu_seconds = watch.cpu
                raise Silence("flood" if self._is_flooding() else "timeout")
            if perf_counter() >= measure_at:
                self._while_waiting()
                watch.allow_for_pause(now := perf_counter())
                exited = self.child.status() is not None
                left = limit - watch.read(now, self.monitor.measure(), spoke=spoke)
                if self.monitor.over_memory:
                    raise Silence("memory")
                late = left < 0 or now - watch.started > ceiling(limit)
                measure_at = now + min(left, _MEASURE_EVERY_MS / 1000)
                spoke = False
            unsent = self._send(unsent)
            polled = perf_counter()
            if late or exited:
                wait = 0.0  # One last look finds an answer that came in time.
            else:
                wait = max(0, min(measure_at - polled, 0.001 if unsent else 1))
            events = self._poller.poll(wait * 1000)
            quiet_at = listening_from + listened
            listened = min(perf_counter() - polled, wait + 0.001)
            listening_from = polled
            spoke |= bool(events)
            output = b"".join([listener.read(pipe) for pipe, _ in events])

    def _send(self, unsent: bytes) -> bytes:
        """Write as much as the pipe takes without blocking, and return the rest."""
        if not unsent:
            return b""
        try:
            return unsent[write(self.child.stdin, unsent) :]
        except BlockingIOError:
            return unsent
        except BrokenPipeError:  # The bot has exited or will never answer, which soon shows.
            return b""

    def _is_flooding(self) -> bool:
        """Tell whether a late bot goes on to flood its stdout, which is then its truer fault."""
        listener = self.listener
        deadline = perf_counter() + _FLOOD_WATCH_SECONDS
        heard = listener.written
        heard_at = perf_counter()
        while _FLOOD_SUSPECT_BYTES < heard <= FLOOD_BYTES:
            if perf_counter() >= min(deadline, heard_at + 0.2):
                break
            self._while_waiting()
            sleep(0.005)
            listener.drain()
            if listener.written > heard:
                heard = listener.written
                heard_at = perf_counter()
        return heard > FLOOD_BYTES

    def say_goodbye(self, farewell: bytes) -> None:
        """Send the last lines, close the bot's input, and let it run so that it can exit."""
        self._send(farewell)
        self.child.close_input()
        if self.monitor.ponders:
            self.monitor.wake()
