"""What a bot may be given and told: options, limits, results, files and the network."""

import socket
import sys
from pathlib import Path

import pytest

from arena.commands import cached_output
from tests.support import RANDOM, needs, needs_sandbox, script

RUMMY = ("--game", "prime-rummy", "--seed", "1")
LEARNER = """
import os, time
from arena.sdk import run

def choose(turn):
    turn.memory["moves"] = turn.memory.get("moves", 0) + 1
    return turn.rng.choice(turn.legal)

def finished(result):
    time.sleep({pause})
    own = sum(seat == result.seat for seat, _ in result.history[2:])
    assert own == result.memory.get("moves", 0) and result.points is None
    with open(os.environ["DIARY"], "a") as diary:
        print(result.scores[result.seat], file=diary)

run(choose, finished)
"""


def test_one_file_meets_itself_and_the_report_opens_on_the_losses(space, tab):
    go = "if 'out' in legal[-1] and sys.argv[1:] == '--a 1 --keen 1'.split(): move = legal[-1]"
    bot, before = space.bot("mine", go=go), set(space.folder.iterdir())
    options = (
        "--option",
        "a=1",
        "--option",
        "keen=2",
        "--new-option",
        "keen=1",
        "--old-option",
        "keen=0",
    )
    done = space.arena("versus", bot, bot, *RUMMY, *options, "--elo1", "50", "--workers", "1")
    assert set(space.folder.iterdir()) == before
    tab.goto(Path(done.stdout.splitlines()[-1].removeprefix("Report: ")).as_uri())
    assert tab.inner_text("h2") == "Losses of mine (new)"
    tab.click("#losses >> text=Replay")
    tab.wait_for_selector("svg")


def test_only_the_latest_reports_stay_in_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with cached_output.out_or_cache(None, "versus") as in_use:
        in_use = in_use.rename(in_use.with_name("0 the oldest"))
        for _ in range(cached_output.MOST_KEPT + 3):
            with cached_output.out_or_cache(None, "versus") as folder:
                (folder / "index.html").touch()
        assert in_use.exists() and folder.exists()
    assert len(list(folder.parent.iterdir())) == cached_output.MOST_KEPT + 1


def test_limits_and_python_can_be_set(space):
    slow = space.bot("slow", start="time.sleep(0.5)\nheld = bytearray(b'x' * 80_000_000)")
    assert "--startup" in space.arena("check", slow, *RUMMY, "--startup", "200ms", status=1).stdout
    assert "memory" in space.arena("check", slow, *RUMMY, "--memory", "50MB", status=1).stdout
    space.arena("check", slow, *RUMMY, "--startup", "5s", "--python", sys.executable)
    assert "no program" in space.arena("check", slow, "--python", "nowhere", status=2).stderr


def test_a_bot_learns_from_every_game_and_no_move_is_charged(space):
    space.write("learner.py", LEARNER.format(pause=1.4))
    entry = {"path": "learner.py", "env": {"DIARY": str(diary := space.folder / "diary")}}
    played = space.play([entry, RANDOM], time="500ms", rounds=1, sandbox=False)
    assert played.row("learner").faults == 0
    scores = [game["scores"][game["bots"].index("learner")] for game in played.games]
    assert list(map(float, diary.read_text().split())) == scores


def test_a_bot_that_does_not_get_ready_again_times_out(space):
    bot = space.bot(
        "stuck",
        line="word == 'arena' and say('ready sync=game\\n'); word = word.replace('arena', '')",
    )
    played = space.play([bot, RANDOM], startup="500ms", rounds=1)
    assert [fault["kind"] for fault in played.faults_of("stuck")] == ["timeout"] * 2


@needs_sandbox
def test_a_mount_is_read_in_place_and_is_part_of_the_version(space):
    model = space.folder / space.write("models/weights", "one")
    code = f"""
    print(open({str(model)!r}).read(), os.access({str(model)!r}, os.W_OK), file=sys.stderr)
    assert not os.path.exists({str(space.folder / "league.yaml")!r})
    assert not os.path.exists({str(space.folder / space.write("models/old/results.db", ""))!r})
    """
    entry = {"path": space.bot("reader", start=code), "mounts": ["models"]}
    assert "one False" in "".join(space.play([entry, RANDOM]).logs_of("reader"))
    model.write_text("other")
    assert "other False" in "".join(space.play().logs_of("reader")) and space.stored() == 8
    space.arena("check", "reader.py", *RUMMY, "--mount", "models/weights")
    space.arena("check", "reader.py", *RUMMY, status=1)
    assert "--mount" in space.arena("check", "reader.py", "--mount", "absent", status=2).stderr


@needs_sandbox
def test_only_a_bot_that_is_allowed_reaches_the_network(space):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket; socket.create_connection(('localhost', {server.getsockname()[1]}))"
        bots = [
            {"path": space.bot("online", start=code), "network": True},
            space.bot("offline", start=code),
        ]
        space.league([*bots, RANDOM])
        assert (
            "Left out: offline"
            in space.arena("run", "league.yaml", "--out", "out", status=1).stdout
        )
        space.arena("check", "offline.py", *RUMMY, "--network")
    assert "Allowed to use the network: online." in (space.folder / "out/index.html").read_text()


@pytest.mark.parametrize("key", ["network: true", "mounts: [/]"])
def test_a_bot_cannot_grant_itself_either(space, key):
    space.write("mine/bot.py", script())
    space.write("mine/bot.yaml", f"command: python bot.py\n{key}")
    assert key.split(":")[0] in space.arena("check", "mine", *RUMMY, status=1).stdout


@needs("git")
def test_a_league_holds_a_revision(space):
    bot = space.bot("mine")
    for words in (["init"], ["add", bot], ["commit", "-m", "Add"]):
        space.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", *words)
    space.bot("mine", go="move = 'nonsense'")
    played = space.play([bot, f"{bot}@HEAD"])
    assert (played.row("mine").faults, played.row("mine@HEAD").faults) == (4, 0)
    space.league([bot, f"{bot}@nowhere"])
    assert "league.yaml:3" in space.arena("run", "league.yaml", status=2).stderr
