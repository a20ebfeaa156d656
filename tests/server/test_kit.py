"""A ladder gives anybody its kit, and builds it once for each state of the rules in force."""

import io
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from arena.commands.kit import wheel
from arena.commands.kit.build import Kit
from arena.server.ladder import Ladder
from arena.server.web.app import make_app
from tests.server.site import Site
from tests.support import ROOT, wait_until


def read(data, name):
    with zipfile.ZipFile(io.BytesIO(data)) as kit:
        assert kit.testzip() is None
        return kit.read(f"kit/{name}").decode()


@pytest.fixture
def builds(monkeypatch):
    """Give a list that gains an item with each build. A build waits while `gate` is clear."""

    class Builds(list):
        gate = threading.Event()

    def write(kit, file, write=Kit.write):
        builds.append(kit)
        assert builds.gate.wait(60)
        return write(kit, file)

    builds = Builds()
    builds.gate.set()
    monkeypatch.setattr(Kit, "write", write)
    monkeypatch.setattr(
        wheel, "own_files", lambda: {"arena/__init__.py": ROOT / "arena/version.py"}
    )
    return builds


def getter(space, bots, **keys):
    space.league(bots, submissions="entries", **keys)
    app = make_app(Ladder(space.folder / "league.yaml", space.folder / "out"))
    return lambda host="localhost": app.test_client().get("/kit.zip", f"http://{host}")


def test_fifty_requests_cost_one_build_and_each_gets_its_own_address(space, builds, monkeypatch):
    monkeypatch.setattr("arena.server.kits._SECONDS_FOR_ALL", 60)
    space.write("a/main.py", "one")
    get = getter(space, [{"path": "a", "share": True}])
    with ThreadPoolExecutor(10) as pool:
        answers = list(pool.map(get, (f"site{number}" for number in range(50))))
    for number, answer in enumerate(answers):
        assert f"--to http://site{number}\n" in read(answer.data, "README.md")
        assert answer.content_length == len(answer.data)
    space.write("entries/anirac/Ann.py", "")
    assert get().status_code == 200 and len(builds) == 1
    space.write("a/main.py", "two")
    assert read(get().data, "bots/a/main.py") == "two" and len(builds) == 2
    space.league(["a"], submissions="entries")
    assert b"bots/a/" not in get().data and len(builds) == 3
    assert len(list((space.folder / "out/ladder/kit").iterdir())) == 1


def test_a_slow_build_keeps_only_one_request_waiting(space, builds, monkeypatch):
    monkeypatch.setattr("arena.server.kits._SECONDS_FOR_ALL", 0)
    get = getter(space, [])
    builds.gate.clear()
    with ThreadPoolExecutor(4) as pool:
        asked = [pool.submit(get) for _ in range(4)]
        wait_until(lambda: sum(one.done() for one in asked) == 3)
        builds.gate.set()
    answers = sorted((one.result() for one in asked), key=lambda answer: answer.status_code)
    assert [answer.status_code for answer in answers] == [200, 503, 503, 503]
    assert answers[1].headers["Retry-After"] and len(builds) == 1


def test_a_failure_names_no_file_and_ends_with_its_cause(space, builds):
    space.write("frame/notes.txt", "")
    get = getter(space, [], harness="frame")
    assert get().status_code == 503 and "frame" not in get().text
    space.write("frame/main.py", "")
    assert get().status_code == 200


def test_a_served_kit_follows_the_rules_in_force(space):
    site = Site(space, [{"path": space.bot("a"), "share": True}, space.bot("b")], rounds=1).start()

    def league(who=None):
        return read(site.ask("/kit.zip", who).body, "league.yaml")

    site.wait_for_games(2)
    assert "size: 4" in league() and league("no-such-token") == league()
    site.configure(rules={"size": 5})
    wait_until(lambda: "size: 5" in league())
    space.arena("freeze", "out")
    site.configure(rules={"size": 6})
    assert "size: 5" in league() and site.url in read(site.ask("/kit.zip").body, "README.md")
