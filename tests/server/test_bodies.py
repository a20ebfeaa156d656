"""These tests show that the server keeps a large body only for somebody who may send one."""

import socket

import pytest

from arena.server.web import bodies, timed_server
from tests.server.test_deadline import SteppedSite

SIZE = 600_000  # waitress would put a body of this size in a temporary file.


@pytest.fixture
def site(space, monkeypatch):
    monkeypatch.setattr(timed_server, "_REPORT_EVERY", 0.01)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        site = SteppedSite(space, listener)
        site.token = site.upload.split(b"Bearer ")[1][:40].decode()
        yield site
        for client in site.clients:
            client.close()
        site.server.close()


def all_but_the_last_byte(site, path, token="", size=SIZE):
    """Send nearly all of a request, and return its client and how much the server has kept."""
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
    client = site.send(f"{head}Content-Length: {size + 1}\r\n\r\n".encode())
    site.server.step()
    [channel] = [
        channel
        for channel in site.server._server.active_channels.values()
        if channel.addr == client.getsockname()
    ]
    for _ in range(size // 5000):
        client.sendall(b"x" * 5000)
        site.server.step()
    while channel.request.body_bytes_received < size:
        site.server.step()
    return client, len(channel.request.body_rcv)


def finish(site, client):
    client.sendall(b"x")
    return site.status(client)


def test_a_large_body_is_kept_only_for_an_upload_with_a_link(site):
    for path, token, status, kept in [
        ("/api/submissions", "", 401, 0),
        ("/api/submissions", "0" * 40, 401, 0),
        ("/me/uploads", "", 401, 0),
        ("/organiser/invitations", "", 401, 0),
        ("/join", site.token, 413, 0),
        ("/nowhere", site.token, 413, 0),
        ("/api/submissions", site.token, 400, SIZE),  # It is no form.
    ]:
        client, size = all_but_the_last_byte(site, path, token)
        assert (finish(site, client), size) == (status, kept), path


def test_the_bodies_that_are_arriving_have_a_limit_for_each_entrant_and_for_all(site, monkeypatch):
    with site.ladder.file.open("a") as file:
        file.write("\ndisk_limit: 1GB\n")
    monkeypatch.setattr(bodies, "_MOST_FROM_ONE", SIZE + 1000)
    monkeypatch.setattr(bodies, "_MOST_FROM_ALL", 2 * SIZE + 1000)
    others = [grant.token for grant in site.ladder.accounts.invite("BC", is_organiser=False)]
    sent = [
        all_but_the_last_byte(site, "/api/submissions", token)
        for token in (site.token, site.token, *others)
    ]
    assert [kept for _, kept in sent] == [SIZE, 0, SIZE, 0]
    assert [finish(site, client) for client, _ in sent] == [400, 429, 400, 503]


def test_a_chunks_heading_cannot_grow_for_ever(site):
    client = site.send(b"POST /join HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n")
    for size in [4096] * 32 + [1]:
        site.server.step()
        client.sendall(b"1" * size)
    assert site.status(client) == 400
