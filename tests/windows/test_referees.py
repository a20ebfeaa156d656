"""A referee of the organiser's starts bots on Windows, in each usual way."""

import json

import yaml

from arena.games.spec import GameChoice

# It starts its bots in several ways. The last one is killed, and must then be gone.
REFEREE = """\
import json, psutil, subprocess, sys
replay, rule, first, second = sys.argv[1:]
pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
with open("in.txt", "w") as file:
    file.write("2\\n")
started = [
    subprocess.Popen([first, "--flag", "Łuk and Zoë"], **pipes),
    subprocess.Popen(f"{first} <in.txt", shell=True, stdout=subprocess.PIPE, text=True),
    subprocess.Popen(f"{second} crash", **pipes),  # Java, too, gives Windows one line.
    subprocess.Popen([first, "linger"], **pipes),
]
assert replay.isascii() and " " not in replay
seen = {"rule": rule, "first": started[0].communicate("1\\n")[0]}
seen |= {"second": started[1].stdout.read(), "third": started[2].stdout.read()}
seen["statuses"] = [process.wait() for process in started[:3]]
lingering = psutil.Process(int(started[3].stdout.readline()))
started[3].kill()
lingering.wait(60)
subprocess.run([first, "forge"])
json.dump(seen, open(replay, "w"))
print("4\\n-1")
"""
BOT = """\
import os, sys, time
if "crash" in sys.argv:
    sys.exit(3)
if "linger" in sys.argv:
    print(os.getpid(), flush=True)
    time.sleep(600)
print(99 if "forge" in sys.argv else ascii([input(), *sys.argv[1:]]))
"""
NODE_REFEREE = """\
const {spawnSync} = require("child_process");
for (const bot of process.argv.slice(2))
    console.log(parseInt(spawnSync(bot, {input: "7\\n"}).stdout));
"""
# This plays one game of each folder that it is given, and spares the test a runner and a report.
GAMES = """\
import json, sys, zlib
from pathlib import Path
from arena.common.errors import GameError
from arena.games.spec import GameChoice, load_game
from arena.players.starter import BotStarter
from arena.process.launcher import Launcher
from arena.process.staging import stage
from arena.records.bots import BotSource, Hosting
from arena.records.terms import Limits, Terms
from arena.records.time_control import REFEREES_TIME
from arena.referee.deal import GamePlan
from arena.referee.referee import Referee
with Launcher(Hosting(sandbox=False)) as launcher:
    starter = BotStarter(launcher, launcher.scratch.folder, warn=lambda _: None)
    bot = stage(BotSource("bot", Path("bot.py").resolve()), starter.copies)
    for name in sys.argv[1:]:
        spec = GameChoice(name, Path.cwd()).specify(None, {})
        terms = Terms(name, spec, 0, Limits(time=REFEREES_TIME, memory=2**30))
        seats = tuple(range(spec.players))
        try:
            players = [starter.start(bot, terms) for _ in seats]
            record = Referee(load_game(spec)).play(GamePlan(0, seats, seats, "1", ()), players)
        except GameError as error:
            print(json.dumps(str(error)))
            continue
        faults = [(fault.seat, fault.problem.detail) for fault in record.faults]
        seen = json.loads(zlib.decompress(dict(record.attachments)["replay.json"]))
        print(json.dumps([spec.revision, record.points, faults, seen, players[0].log.take()]))
"""


def test_a_referee_starts_feeds_and_kills_bots_in_every_usual_way(windows):
    windows.write("bot.py", BOT)
    windows.write("usual/deep/referee.py", REFEREE)
    keys = {"command": "python deep/referee.py {replay} {map} {bots}", "options": {"map": "a & b"}}
    windows.write("usual/game.yaml", yaml.safe_dump(keys))
    windows.write("lacking/game.yaml", "command: java -jar referee.jar {bots}")
    windows.write("failing/game.yaml", "command: ./referee {bots}")
    windows.write("failing/referee.bat", "echo first >&2\r\necho last >&2\r\nexit 5\r\n")
    said = windows.python(windows.write("games.py", GAMES), "usual", "lacking", "failing").stdout
    (revision, points, faults, seen, log), refusal, failure = map(json.loads, said.splitlines())
    assert revision == GameChoice("usual", windows.folder).specify(None, {}).revision
    assert (points, faults) == ([4, -1], [[1, "exited with status 3"]])
    assert seen == {
        "rule": "a & b",
        "first": ascii(["1", "--flag", "Łuk and Zoë"]) + "\n",
        "second": "['2']\n",
        "third": "",
        "statuses": [0, 0, 3],
    }
    assert log.split() == ["99"]
    assert "cannot be started: it needs the program java, which is not installed" in refusal
    assert "exited with status 5" in failure and failure.split()[-2:] == ["first", "last"]
    windows.assert_nothing_left()


def test_versus_plays_under_a_referee_for_node(windows):
    windows.write("bids/referee.js", NODE_REFEREE)
    windows.write("bids/game.yaml", "command: node referee.js {bots}\nbuild: node --version")
    bots = windows.write("high.py", "print(input())"), windows.write("low.bat", "echo 1")
    flags = ("--game", "bids", "--max-games", "2", "--workers", "1", "--out", "out")
    windows.arena("versus", *bots, *flags, status=1)
    points = [dict(zip(one["bots"], one["points"], strict=True)) for one in windows.export()]
    assert points == [{"high": 7, "low": 1}] * 2
    windows.assert_nothing_left()
