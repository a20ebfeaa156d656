"""These tests put a ladder behind a real nginx with TLS, set up as the docs say."""

import json
import os
import re
import shutil
import socket
import ssl
from http.client import HTTPSConnection
from pathlib import Path

import pytest

from tests.server.browsing import drop, follow, open_page, poll, poll_until
from tests.server.site import Site
from tests.support import needs, needs_sandbox, script, wait_until

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
GUIDE = Path(__file__).parents[2] / "docs/ladder-hosting.md"
PROXY_ADDRESS = "127.0.0.2"
pytestmark = [needs_sandbox, needs("openssl"), pytest.mark.skipif(not NGINX, reason="needs nginx")]


class Nginx:
    """This nginx has the guide's `server` block, and calls the ladder from `PROXY_ADDRESS`.

    It keeps all its files in the test's folder, and so needs nothing of the system's own nginx.
    """

    def __init__(self, site):
        space = site.space
        self.folder = space.folder / "nginx"
        self.folder.mkdir()
        space.run(
            *"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes".split(),
            *"-subj /CN=ladder -addext subjectAltName=IP:127.0.0.1".split(),
            *"-keyout nginx/ladder.key -out nginx/ladder.pem".split(),
        )
        # This socket holds the port until nginx has it, and never listens.
        with socket.socket() as holder:
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            holder.bind(("127.0.0.1", 0))
            self.port = holder.getsockname()[1]
            space.write("nginx/nginx.conf", self._configuration(site.port))
            self.process = space.start(NGINX, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr")
            wait_until((self.folder / "nginx.pid").exists)
        self.url = f"https://127.0.0.1:{self.port}"

    def _configuration(self, ladder_port):
        server = re.search(r"```nginx\n(.*?)```", GUIDE.read_text(), re.DOTALL)[1]
        for example, own in {
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "/etc/ssl": str(self.folder),
            "127.0.0.1:8000": f"127.0.0.1:{ladder_port}",
        }.items():
            assert example in server
            server = server.replace(example, own)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary_folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        return f"""
            daemon off; master_process off; pid nginx.pid; error_log error.log; events {{}}
            http {{
                access_log access.log; proxy_bind {PROXY_ADDRESS}; {temporary_folders}
                {server}
            }}"""

    def fetch(self, link):
        """Fetch a link as a script would, and return the answer."""
        context = ssl.create_default_context(cafile=self.folder / "ladder.pem")
        connection = HTTPSConnection("127.0.0.1", self.port, context=context, timeout=60)
        try:
            connection.request("GET", link.removeprefix(self.url))
            return connection.getresponse()
        finally:
            connection.close()

    def logs(self):
        return "".join(file.read_text() for file in self.folder.glob("*.log"))


def test_a_ladder_behind_the_guides_nginx(space, browser):
    site = Site(space, space.plain_bots(1), rounds=1).start("--proxy", PROXY_ADDRESS)
    nginx = Nginx(site)
    invite = ("invite", "league.yaml", "--out", "out", "--url", nginx.url)
    boss_link = space.arena(*invite, "Boss", "--organiser").stdout.strip().rpartition(",")[2]
    [scripted] = json.loads(space.arena(*invite, "Script", "--json").stdout)
    addresses = []

    def visitor(**options):
        page = open_page(browser, [], ignore_https_errors=True, **options)
        page.on("request", lambda request: addresses.append(request.url.partition("#")[0]))
        return page

    boss, ann, bob = visitor(), visitor(), visitor(java_script_enabled=False)
    boss.goto(boss_link, wait_until="commit")
    boss.wait_for_url(f"{nginx.url}/organiser")
    assert "proxy" not in boss.inner_text("main")
    boss.get_by_label("Invite").fill("Ann\nBob")
    follow(boss.get_by_role("button", name="Make links"))
    ann_link, bob_link = boss.locator("td code").all_inner_texts()
    assert re.fullmatch(rf"{nginx.url}/join#token=\w{{40}}", ann_link)

    ann.goto(ann_link, wait_until="commit")
    ann.wait_for_url(f"{nginx.url}/me")
    assert [cookie["secure"] for cookie in ann.context.cookies()] == [True]
    drop(ann, "large.py", script() + "#" * 1_500_000)  # By default nginx refuses 1 MB.
    poll_until(ann, "#verdict", "large.py was accepted")

    bob.goto(bob_link)
    bob.get_by_label("Paste the link").fill(bob.url)
    follow(bob.get_by_role("button", name="Sign in"))
    assert bob.inner_text("h1") == "Bob"

    answer = nginx.fetch(scripted["link"])
    assert answer.headers["Location"] == "/me" and "Secure" in answer.headers["Set-Cookie"]

    # An address that asks for game after game is soon refused them, and still gets its pages.
    wait_until(lambda: 429 in [nginx.fetch("/replays/none").status for _ in range(70)])
    assert nginx.fetch("/").status == 200

    site.stop()
    poll(ann)
    assert "The server does not answer" in ann.inner_text("#outdated")
    assert boss.goto(ann_link).status == nginx.fetch(scripted["link"]).status == 502
    tokens = [link[-40:] for link in (boss_link, ann_link, bob_link, scripted["link"])]
    assert "Connection refused" in nginx.logs()
    assert not any(token in text for token in tokens for text in (nginx.logs(), *addresses))
    for page in (boss, ann, bob):
        page.close()
