"""These tests follow a ladder as it starts, is killed, and closes."""

import io
import json
import os
import re
import time
from datetime import UTC, datetime

import pytest

from arena.config.units import parse_moment
from arena.server.ladder import Ladder
from tests.server.site import Site
from tests.support import needs_sandbox, script, wait_until, zipped

pytestmark = needs_sandbox


def test_no_upload_or_game_is_lost_to_kill_9(space):
    site = Site(space, rounds=15)
    site.invite(*"abc")
    taken, stored = {}, 0
    # The kills come as soon as an upload is answered, a moment later, and during the games.
    moments = {
        "a": lambda: None,
        "b": lambda: time.sleep(0.3),
        "c": lambda: wait_until(lambda: space.stored() > 30),
    }
    for name, wait in moments.items():
        with space.servers.turned_off():  # A server that is killed must have children of its own.
            site.start()
        taken[name] = site.upload(name, script() + f"# {name}")
        wait()
        assert space.stored() >= stored
        stored = space.stored()
        site.process.kill()
        space.assert_nothing_left()
    site.start("--port", str(site.port))  # The killed server's port is free again.
    assert {site.verdict(name, answer)["status"] for name, answer in taken.items()} == {"accepted"}
    site.wait_for_games(10 * 30)
    assert space.stored() == 10 * 30
    site.process.terminate()
    site.process.wait(30)
    space.assert_nothing_left()
    assert "nothing to play" in space.arena("run", "league.yaml", "--out", "out").stderr


def test_a_new_bot_is_ranked_first_and_is_provisional(space):
    slow = [space.bot(f"slow{number}", go="time.sleep(0.01)") for number in range(4)]
    site = Site(space, slow, rounds=500)
    site.invite("new")  # Games that were played meanwhile would count against the bound below.
    site.start()
    wait_until(lambda: all(row["games"] >= 8 for row in site.rows().values()))
    site.enter("new", script())
    wait_until(lambda: site.rows().get("new", {}).get("rank"))
    assert space.stored() < 500
    wait_until(lambda: re.search('>new</a><span class="provisional"', site.ask("/").text))


def test_an_adaptive_division_that_starts_empty(space):
    site = Site(space, [], format="adaptive", games=8).start()
    site.invite(*"abc")
    assert site.rows() == {}
    for name in "abc":
        site.enter(name, script())
    site.wait_for_games(12)


def test_games_go_to_a_cluster(space):
    distributed = pytest.importorskip("distributed", reason="needs the dask extra")
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=1, **options) as cluster:
        site = Site(space, format="adaptive", games=8).start("--cluster", cluster.scheduler_address)
        site.invite("a")
        site.wait_for_games(8)
        site.enter("a", script())
        site.wait_for_games(12)
        assert site.rows()["a"]["rank"]

        # The next version has a build step. Nothing of it is played while there is no worker.
        cluster.scale(0)
        wait_until(lambda: not cluster.scheduler.workers)
        bot_file = "build: cp main.py built.py\ncommand: python3 built.py"
        site.enter("a", zipped({"main.py": script(), "bot.yaml": bot_file}), "bot.zip")
        wait_until(lambda: "the cluster has no workers" in site.log)
        wait_until(lambda: not site.rows()["a"]["games"])
        assert space.stored() == 12
        cluster.scale(1)
        site.wait_for_games(12)
        row = site.rows()["a"]
        assert row["rank"] and row["games"] >= 4 and not row["faults"]


def test_submit_uploads_a_file_or_a_folder_and_waits_even_in_a_game_with_one_side(space):
    site = Site(space, game=space.example("solo")).start()
    site.invite("a")
    space.write("mine/bot.py", script())
    env = space.env | {"ARENA_TOKEN": site.tokens["a"], "no_proxy": "*"}
    assert "accepted" in space.arena("submit", "mine", "--to", site.url, env=env).stdout
    said = space.arena("submit", space.write("bad.py", "1/0"), "--to", site.url, env=env, status=1)
    assert "ZeroDivisionError" in said.stdout
    for token, cause in (("", "ARENA_TOKEN"), ("wrong", "invitation is not a token")):
        said = space.arena(
            "submit", "mine", "--to", site.url, env=env | {"ARENA_TOKEN": token}, status=2
        )
        assert cause in said.stderr
    wait_until(lambda: site.rows().get("a", {}).get("games") == 2)
    assert "Traceback" not in site.log


def test_serve_says_why_it_will_not_start(space):
    def refusal(*words, **options):
        return space.arena("serve", "league.yaml", *words, status=2, **options).stderr

    space.league(space.plain_bots(2))
    assert "takes no submissions" in refusal()
    Site(space, [{"path": "bot0.py", "secrets": ["UNSET_KEY"]}])
    assert "UNSET_KEY" in refusal("--port", "0", "--out", "out") and not space.stored()
    site = Site(space)
    assert "`sandbox: false`" in refusal("--port", "0", env=space.env | {"PATH": os.devnull})
    space.write("mine/ladder/notes.txt", "")
    assert "is not arena's" in refusal("--out", "mine")
    assert "try another --port" in refusal("--port", str(site.start().port))
    assert "another run" in refusal("--port", "0", "--out", "out")
    site.process.terminate()
    space.assert_nothing_left()


def test_invite_takes_the_roster_and_refuses_what_is_no_name(space):
    space.write("class.csv", "name,id\nTwin Test,1\nTwin Test,2\n=Sum,3")
    Site(space, roster="class.csv")
    lines = space.arena(
        "invite", "league.yaml", "--url", "https://example.org/"
    ).stdout.splitlines()
    assert [line.split(",")[0] for line in lines] == [
        "name",
        "Twin Test (1)",
        "Twin Test (2)",
        "'=Sum",
    ]
    assert re.fullmatch(r".*,(\w{40}),https://example.org/join#token=\1", lines[1])
    for name, cause in (("../x", "cannot be"), ("BOT0", "its own bot"), ("Twin Test", "several")):
        assert cause in space.arena("invite", "league.yaml", name, status=2).stderr


def test_entrants_take_turns_in_the_queue(space):
    Site(space)
    ladder = Ladder(space.folder / "league.yaml", space.folder / "out")
    ladder.accounts.invite(["eager", "patient"], is_organiser=False)
    eager, patient = ladder.accounts.all()
    for account in (eager, eager, eager, patient):
        ladder.uploads.add(account, "bot.py", io.BytesIO(), None, 50)
    assert [upload.id for upload in ladder.uploads.queue()] == [1, 4, 2, 3]
    ladder.uploads.mark(ladder.uploads.queue()[0], "accepted")
    assert [upload.id for upload in ladder.uploads.queue()] == [4, 2, 3]


@pytest.mark.parametrize(
    "text",
    [
        "2030-06-01 7:00 UTC",
        "2030-06-01T07:00:00Z",
        "2030-06-01 09:00 +02:00",
        "2030-06-01 09:00 Europe/Paris",
    ],
)
def test_a_deadline_in_any_zone(text):
    assert parse_moment(text) == datetime(2030, 6, 1, 7, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "text", ["2030-06-01", "tomorrow", "2030-02-30 10:00", "2030-06-01 9:00 pm"]
)
def test_what_is_no_deadline(text):
    with pytest.raises(ValueError, match="a date and a time"):
        parse_moment(text)


def test_events_are_played_once_the_ladder_closes(space):
    divisions = [{"name": "Open"}, {"name": "Finals", "format": "knockout", "from": {"Open": 2}}]
    divisions.append({"name": "Swiss", "format": "swiss", "pairings": 2})
    site = Site(space, divisions=divisions, closes="2999-01-01 00:00").start()
    site.invite("new")
    site.enter("new", script())
    wait_until(lambda: space.stored() == 12)
    assert "it waits for the ladder to close" in site.ask("/").text and space.stored() == 12
    site.configure(closes="2020-01-01 00:00")
    wait_until(lambda: "Final standings" in site.ask("/").text)
    stages = {game["id"]: (game["division"], game["stage"]) for game in space.export()}
    assert set(stages.values()) == {("Open", None), ("Finals", 1), ("Swiss", 1), ("Swiss", 2)}
    served = json.loads(site.ask("/api/games").text)["games"]
    assert {game["id"]: (game["division"], game["stage"]) for game in served} == stages
