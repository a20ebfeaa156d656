"""This module runs waitress so that every request knows when its first bytes arrived.

waitress reads a whole body before the application sees any of it, and a crowd waits for its few
threads. A deadline must not go by the time at which an upload's turn comes. A large body that
the application would refuse is thrown away as it arrives.
"""

import resource
import select
import socket
import struct
import sys
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from time import time
from typing import Any, NamedTuple

from waitress import wasyncore
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import WSGITask
from waitress.utilities import BadRequest
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from arena.server.arrivals import set_answered_until
from arena.server.ladder import Ladder
from arena.server.web.bodies import FORM_BYTES, Permit, permit_for

_ARRIVAL = "arena.arrival"  # The key of a request's `Arrival` in its WSGI environment.
_REFUSAL = "arena.refusal"  # The key of the reason why its body was thrown away.
_BYTES_BETWEEN_LOOKS = 2**20
_REPORT_EVERY = 0.2  # The seconds between reports to the runner.
_SILENT_SECONDS = 5  # A connection that is silent for so long may be closed to make room.
_LEAST_BYTES_A_SECOND = 1000  # So may one whose request has come more slowly for that long.
# This picks `tcpi_last_data_recv`, in milliseconds, out of Linux's `struct tcp_info`.
_LAST_DATA_RECEIVED = struct.Struct("52xI")


class Arrival(NamedTuple):
    """These are the times of a request's first and last bytes, in seconds since the epoch."""

    began: float
    ended: float


def arrival_of(environment: Mapping[str, Any]) -> Arrival:
    """Return when a request arrived. Under any other server, it has arrived just now."""
    return environment.get(_ARRIVAL) or Arrival(began=time(), ended=time())


def refusal_of(environment: Mapping[str, Any]) -> HTTPException | None:
    """Return the answer to a request whose body was thrown away, or None if it was kept."""
    return environment.get(_REFUSAL)


def _seconds_unread(connection: socket.socket) -> float:
    """Return how long the newest bytes have waited in the kernel, or 0 where it does not say."""
    if sys.platform == "linux":
        with suppress(OSError):
            info = connection.getsockopt(
                socket.IPPROTO_TCP, socket.TCP_INFO, _LAST_DATA_RECEIVED.size
            )
            return int(_LAST_DATA_RECEIVED.unpack(info)[0]) / 1000
    return 0.0


class _Nowhere(OverflowableBuffer):
    """This buffer stays empty."""

    def append(self, s: bytes) -> None:
        pass


class _TimedRequest(HTTPRequestParser):
    """This request notes when its bytes arrive, and keeps a large body only with a permit."""

    server: Any
    path: str
    permit: Permit | None = None
    refusal: HTTPException | None = None
    began = ended = 0.0
    _look_again_at = FORM_BYTES
    _first_read_at = 0.0
    _bytes_read = 0

    def received(self, data: bytes) -> int:
        self.ended = time()
        self._first_read_at = self._first_read_at or self.ended
        self._bytes_read += (size := super().received(data))
        if not self.refusal and self.body_bytes_received > self._look_again_at:
            self._look_again_at += _BYTES_BETWEEN_LOOKS
            self._look_at_body()
        if self.chunked:  # waitress keeps an unfinished line between chunks in memory.
            body: Any = self.body_rcv
            if len(body.control_line) + len(body.trailer) > FORM_BYTES:
                self.error, self.completed = BadRequest("A chunk's heading is too long"), True
        return size

    def _look_at_body(self) -> None:
        """Throw the body away if it may not be kept.

        The rest is still read, since a client that is cut off while it sends may see no answer.
        """
        app = self.server.flask_app
        try:
            self.permit = self.permit or permit_for(app, self.path, self.headers)
            body: Any = self.body_rcv
            if max(self.content_length, len(body)) > self.permit.size:
                raise RequestEntityTooLarge
            held: Counter[int] = Counter()
            for request in _requests_in(self.server):
                if request.permit and not request.refusal:
                    held[request.permit.account] += request.body_bytes_received
            self.permit.require_room(held)
        except HTTPException as refusal:
            self.refusal = refusal.with_traceback(None)
            self.close()
            self.body_rcv.buf = _Nowhere(0)  # type: ignore[union-attr]

    @property
    def is_trickling(self) -> bool:
        seconds = time() - self._first_read_at
        return seconds > _SILENT_SECONDS and self._bytes_read < _LEAST_BYTES_A_SECOND * seconds

    @property
    def may_be_upload(self) -> bool:
        return getattr(self, "command", "POST") == "POST"  # Until its head is whole, it has none.


def _requests_in(server: Any) -> list[_TimedRequest]:
    """Return every request that is arriving, or has no answer yet."""
    return [
        request
        for channel in list(server.active_channels.values())
        for request in (channel.request, *channel.requests)
        if request
    ]


class _TimedTask(WSGITask):
    """This task hands its request's times to the application."""

    request: _TimedRequest  # type: ignore[assignment]

    def get_environment(self) -> Any:
        environment = super().get_environment()
        environment[_ARRIVAL] = Arrival(began=self.request.began, ended=self.request.ended)
        environment[_REFUSAL] = self.request.refusal
        return environment


class _TimedChannel(HTTPChannel):
    """This connection gives each request the time of its first bytes."""

    task_class = _TimedTask
    _first_bytes_at = 0.0  # This is 0 until the connection is first read.
    _is_sending = False

    def writable(self) -> bool:
        # While a request's thread sends, waitress's loop would spin and keep Python's lock from it.
        return not self._is_sending and bool(super().writable())

    def _flush_some(self, do_close: bool = True) -> Any:
        self._is_sending = True
        try:
            return super()._flush_some(do_close)  # type: ignore[misc]
        finally:
            self._is_sending = False

    def handle_read(self) -> None:
        if self.request is None and self.socket:
            # Bytes that wait behind an earlier request are not seen, so the runner did not wait.
            earliest = self.last_activity if self._first_bytes_at else 0.0
            self._first_bytes_at = max(earliest, time() - _seconds_unread(self.socket))
        super().handle_read()
        # Bytes that follow a whole request in the same read may have come later than it began.
        self._first_bytes_at = time()

    def parser_class(self, adjustments: Any) -> _TimedRequest:  # type: ignore[override]
        request = _TimedRequest(adjustments)
        request.began, request.server = self._first_bytes_at, self.server
        return request


class TimedServer:
    """This server times requests, and tells the runner how far the uploads have been answered.

    `options` are waitress's own.
    """

    def __init__(self, ladder: Ladder, app: Any, listener: socket.socket, **options: Any) -> None:
        self._ladder = ladder
        self._sockets: dict[int, Any] = {}  # All that waitress polls, by descriptor.
        server: Any = create_server(app, self._sockets, sockets=[listener], **options)
        server.channel_class, server.flask_app = _TimedChannel, app
        self._server = server
        self._callers = select.poll()
        self._callers.register(listener, select.POLLIN)
        self._reported_at = 0.0

    def run(self) -> None:
        """Answer requests for ever."""
        # Each large upload takes a temporary file as well as its connection.
        _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
        while True:
            self.step()

    def close(self) -> None:
        """End the server's threads, and close its connections."""
        self._server.task_dispatcher.shutdown()
        wasyncore.close_all(self._sockets)

    def step(self) -> None:
        """Take in all new connections, and read and write a little on each that is ready."""
        started = time()
        has_accepted_all = self._accept_all()
        wasyncore.poll2(_REPORT_EVERY, self._sockets)
        # Whatever had arrived by `started` has now been seen.
        if has_accepted_all and abs(started - self._reported_at) > _REPORT_EVERY:
            self._reported_at = started
            set_answered_until(self._ladder, min([started, *self._beginnings_of_uploads()]))

    def _accept_all(self) -> bool:
        """Accept the connections that wait, and return whether there was room for them all.

        waitress would take only one in each step, and the rest would seem to have come later.
        """
        limit = self._server.adj.connection_limit
        for _ in range(limit):
            if not self._callers.poll(0):
                return True
            if len(self._sockets) >= limit and not self._close_most_silent():
                break
            self._server.handle_accept()
        return False

    def _close_most_silent(self) -> bool:
        """Close an idle connection, or else a stalled one. Return whether there was any."""
        silent_since = time() - _SILENT_SECONDS
        silent = [
            channel
            for channel in self._server.active_channels.values()
            if not channel.requests
            and (
                channel.last_activity < silent_since
                or (channel.request and channel.request.is_trickling)
            )
        ]
        if silent:
            min(
                silent, key=lambda channel: (channel.request is not None, channel.last_activity)
            ).handle_close()
        return bool(silent)

    def _beginnings_of_uploads(self) -> list[float]:
        """Return when each request began that may be an upload, and has no answer yet."""
        return [request.began for request in _requests_in(self._server) if request.may_be_upload]
