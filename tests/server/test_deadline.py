"""These tests show that an upload counts by when it began to arrive, and not by when it is read."""

import io
import select
import socket
import sys
import time
from contextlib import closing
from http.client import HTTPResponse
from types import SimpleNamespace

import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from arena.server import arrivals
from arena.server.arrivals import may_be_arriving
from arena.server.ladder import Ladder
from arena.server.web import timed_server
from arena.server.web.app import make_app
from tests.server.site import Site
from tests.support import wait_until


class SteppedSite:
    """This site reads its connections only when the test says so."""

    def __init__(self, space, listener):
        Site(space, uploads_a_day=1000)
        self.ladder = Ladder(space.folder / "league.yaml", space.folder / "out")
        [grant] = self.ladder.accounts.invite(["Ann"], is_organiser=False)
        self.closes = time.time() + 1e6
        self.ladder.deadline = lambda account=None: self.closes
        self.server = timed_server.TimedServer(
            self.ladder, make_app(self.ladder), listener, threads=2, connection_limit=40
        )
        self._address = listener.getsockname()
        self.clients = []
        boundary, body = encode_multipart({"file": FileStorage(io.BytesIO(b"pass"), "bot.py")})
        head = (
            f"POST /api/submissions HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n"
            f"Authorization: Bearer {grant.token}\r\nConnection: close\r\n"
            f"Content-Type: multipart/form-data; boundary={boundary}\r\n\r\n"
        )
        self.upload = head.encode() + body

    def send(self, data):
        self.clients.append(client := socket.create_connection(self._address, timeout=60))
        client.sendall(data)
        return client

    def close_uploads(self):
        time.sleep(0.1)  # The kernel's clock ticks in milliseconds.
        self.closes = time.time()
        time.sleep(0.1)

    def step_until(self, condition):
        wait_until(lambda: self.server.step() or condition())

    def step_until_all_have_arrived(self):
        self.step_until(lambda: not may_be_arriving(self.ladder, self.closes))

    def status(self, client):
        self.step_until(lambda: select.select([client], [], [], 0)[0])
        with closing(HTTPResponse(client)) as answer:
            answer.begin()
            return answer.status


@pytest.fixture
def site(space, monkeypatch):
    monkeypatch.setattr(timed_server, "_REPORT_EVERY", 0.01)
    # No test may pass merely because the time that the runner waits at most is over.
    monkeypatch.setattr(arrivals, "_SECONDS_TO_SAVE", 1000)
    with socket.create_server(("127.0.0.1", 0), backlog=200) as listener:
        site = SteppedSite(space, listener)
        yield site
        for client in site.clients:
            client.close()
        site.server.close()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says when bytes arrived")
def test_a_crowd_that_is_read_only_after_the_deadline_is_taken(site):
    crowd = [site.send(site.upload) for _ in range(100)]  # They are over the connection limit.
    site.close_uploads()
    late = site.send(site.upload)
    assert may_be_arriving(site.ladder, site.closes)
    site.step_until_all_have_arrived()
    queue = site.ladder.uploads.queue()
    assert len(queue) == 100 and all(upload.time < site.closes for upload in queue)
    assert {site.status(client) for client in crowd} == {202} and site.status(late) == 403


def test_the_ladder_waits_for_an_upload_that_began_in_time_and_for_no_other(site):
    slow, idle, stalled_page = (site.send(data) for data in (site.upload[:9], b"", b"GET /"))
    stalled_page.sendall(b" HTTP/1.1\r\nContent-Length: 5\r\n\r\n")
    site.server.step()
    site.close_uploads()
    idle.sendall(site.upload[:9])  # This connection was open in time, but its upload began late.
    for _ in range(5):
        site.server.step()
        assert may_be_arriving(site.ladder, site.closes)
    slow.sendall(site.upload[9:])
    site.step_until_all_have_arrived()
    assert len(site.ladder.uploads.queue()) == 1 and site.status(slow) == 202
    idle.sendall(site.upload[9:])
    assert site.status(idle) == 403


def test_an_upload_must_be_whole_a_minute_after_the_deadline(site, monkeypatch):
    slow = site.send(site.upload[:-9])
    site.server.step()
    site.close_uploads()
    monkeypatch.setattr(timed_server, "time", lambda: time.time() + 61)
    slow.sendall(site.upload[-9:])
    assert site.status(slow) == 403 and not site.ladder.uploads.queue()


def test_an_upload_that_is_held_open_cannot_change_frozen_results(site):
    held, given_longer = (site.send(site.upload[:-9]) for _ in range(2))
    site.server.step()
    site.close_uploads()
    site.ladder.finality = lambda: SimpleNamespace(is_frozen=True)
    site.ladder._frozen_manifest = lambda: None  # This site has no stored results.
    held.sendall(site.upload[-9:])
    assert site.status(held) == 403
    site.ladder.accounts.extend_deadline(site.ladder.accounts.all()[0], site.closes)
    given_longer.sendall(site.upload[-9:])
    assert site.status(given_longer) == 202


def test_silent_connections_make_room_for_an_upload(site, monkeypatch):
    under_way = site.send(site.upload[:9])
    site.server.step()
    for _ in range(37):
        site.send(b"")
    site.server.step()
    monkeypatch.setattr(timed_server, "_SILENT_SECONDS", 0)
    assert site.status(site.send(site.upload)) == 202
    under_way.sendall(site.upload[9:])
    assert site.status(under_way) == 202


def test_connections_that_send_a_byte_now_and_then_make_room_too(site, monkeypatch):
    for _ in range(38):
        site.send(b"POST /")
    site.server.step()
    monkeypatch.setattr(timed_server, "time", lambda: time.time() + 10)
    for channel in site.server._server.active_channels.values():
        channel.last_activity = time.time() + 1e6
    assert site.status(site.send(site.upload)) == 202


def test_a_ladder_without_a_site_waits_only_until_the_grace_is_over(site):
    assert may_be_arriving(site.ladder, time.time() - 1)
    assert not may_be_arriving(site.ladder, time.time() - 2000)
