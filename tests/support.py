"""A folder in which a test writes bots and leagues, and runs arena as a user would."""

import io
import json
import os
import re
import sqlite3
import subprocess
import sys
import tarfile
import time
import zipfile
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from textwrap import dedent, indent

import psutil
import pytest
import yaml

from arena.commands.run import run_league
from arena.common.observer import Observer
from arena.config.engines import installed_program
from arena.process.launcher import Launcher
from arena.records.bots import Hosting
from arena.results.export import exported_games
from arena.results.playback import transcript
from arena.store.reader import Store

ROOT = Path(__file__).parent.parent
BOTS = ROOT / "bots"
EXAMPLES = ROOT / "examples"
MCTS = str(BOTS / "mcts.py")
RANDOM = str(BOTS / "random_bot.py")
SEARCHERS = [RANDOM, {"path": MCTS, "args": ["--playouts", "20"]}]
ARENA = (sys.executable, "-m", "arena")
STONES = re.search(r"```python\n(.*?)```", (ROOT / "docs/own-games.md").read_text(), re.DOTALL)[1]
SMALL_ANIRAC = {"game": "anirac", "rules": {"size": 4}}
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
# The test process keeps these children for its next job, and they end when it does.
LASTING_HELPERS = re.compile(r"resource_tracker|arena\.handins\.limits")

_SCRIPT = """\
import os, random, sys, time
def say(text):
    os.write(1, text if isinstance(text, bytes) else text.encode())
{start}
for line in sys.stdin:
    word, *rest = line.split()
{line}
    if word == "arena":
        say("ready\\n")
    elif word == "game":
        random.seed(line)
        turn = 0
    elif word == "legal":
        legal = rest
    elif word == "example":
        legal = [" ".join(rest)]
    elif word == "go":
        turn += 1
        move = random.choice(legal)
{go}
        say(f"move {{move}}\\n")
{after}
    elif word == "quit":
        break
"""


def script(start="", line="", go="", after=""):
    """A random bot without the SDK, with code added at its start, for every line, before its
    answer (where `continue` sends none) and after it."""
    blocks = {"start": (start, 0), "line": (line, 4), "go": (go, 8), "after": (after, 8)}
    return _SCRIPT.format_map(
        {key: indent(dedent(code), " " * depth) for key, (code, depth) in blocks.items()}
    )


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return packed.getvalue()


def tarred(files, **attributes):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            for key, value in {"size": len(text), **attributes}.items():
                setattr(member, key, value)
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# My bot"}, *code]})


def needs(*programs):
    absent = [program for program in programs if not installed_program(program)]
    return pytest.mark.skipif(bool(absent), reason=f"needs {' and '.join(absent)}")


@cache
def _sandbox_obstacle():
    with Launcher(Hosting()) as launcher:
        return None if launcher.sandboxed else launcher.warnings[-1]


needs_sandbox = pytest.mark.skipif(bool(_sandbox_obstacle()), reason=str(_sandbox_obstacle()))
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
with_and_without_sandbox = pytest.mark.parametrize(
    "sandbox", [pytest.param(True, marks=needs_sandbox), False]
)


def as_released(found, released):
    """`found` without the keys that it has gained since."""
    if isinstance(released, dict) and isinstance(found, dict):
        return {key: as_released(found[key], released[key]) for key in released if key in found}
    if isinstance(released, list) and isinstance(found, list) and len(found) == len(released):
        return list(map(as_released, found, released))
    return found


def wait_until(condition, seconds=60):
    """Return the first true value of `condition`. One that takes long is asked less often."""
    deadline = time.monotonic() + seconds
    while True:
        asked = time.monotonic()
        if value := condition():
            return value
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(min(0.02 + 10 * (time.monotonic() - asked), 0.2))


class Played(Observer):
    """What one run said and left."""

    def __init__(self):
        self.said = []

    def note(self, text):
        self.said.append(text)

    warn = note

    def row(self, bot):
        return next(row for row in self.rows if row.bot == bot)

    def games_of(self, bot):
        return [game for game in self.games if bot in game["bots"]]

    def faults_of(self, bot):
        faults = [(game["bots"], fault) for game in self.games for fault in game["faults"]]
        return [fault for bots, fault in faults if bots[fault["seat"]] == bot]

    def transcript(self, game, seat):
        with Store(self.out) as store:
            return transcript(store.with_attachments(store.find_game(game["id"])), seat)

    def logs_of(self, bot):
        with Store(self.out) as store:
            return [
                store.find_game(game["id"]).record.outputs.get(game["bots"].index(bot), "")
                for game in self.games_of(bot)
            ]


class Workspace:
    run_league = staticmethod(run_league)
    servers = None  # These are the session's `ForkServers`, which a fixture sets.
    workers = 1  # Each takes as long to start as most tests' games take.

    def __init__(self, folder):
        self.folder = folder
        self.temp = folder / "temp"
        self.temp.mkdir()
        self.env = os.environ | {"TMPDIR": str(self.temp)}
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            process.kill()
            process.communicate()

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def bot(self, name, **code):
        return self.write(f"{name}.py", script(**code))

    def example(self, name, *changes):
        """A copy of an example game, with pairs of old and new text."""
        code = (EXAMPLES / f"{name}.py").read_text()
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in code
            code = code.replace(old, new)
        return self.write(f"{name}_game.py", code)

    def plain_bots(self, count):
        return [self.bot(f"bot{number}") for number in range(count)]

    def league(self, bots, **keys):
        usual = {"seed": 1, "rounds": 2, "time": "5s", "workers": self.workers}
        usual |= {} if "game" in keys else SMALL_ANIRAC
        return self.write("league.yaml", yaml.safe_dump(usual | keys | {"bots": bots}))

    def play(self, bots=None, out="out", workers=None, redo=(), keep=(), cluster=None, **keys):
        """Run a league in this process, without writing its report."""
        if bots:
            self.league(bots, **keys)
        played = Played()
        played.out = self.folder / out
        options = {
            "workers": workers or self.workers,
            "redo": redo,
            "keep": keep,
            "cluster": cluster,
        }
        with (
            self.servers.forked_workers(),
            self.run_league(self.folder / "league.yaml", played.out, played, **options) as results,
        ):
            played.rows, played.warnings = results.rows, results.warnings
            played.games = self.export(out)
        return played

    def run(self, *command, status=0, input=None, timeout=600, **options):
        options = {"cwd": self.folder, "env": self.env} | PIPES | options
        if input is not None:
            options["stdin"] = subprocess.PIPE
        with self.servers.popen(command, **options) as process:
            try:
                said = process.communicate(input, timeout)
            finally:
                process.kill()
        done = subprocess.CompletedProcess(command, process.returncode, *said)
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    def arena(self, *words, **options):
        return self.run(*ARENA, *words, **options)

    def start(self, *command, **options):
        options = {"cwd": self.folder, "env": self.env, "start_new_session": True} | PIPES | options
        self._started.append(self.servers.popen(command, **options))
        return self._started[-1]

    def start_run(self, *words):
        """Start a run that is never a fork, so that a test can signal it and see its children."""
        with self.servers.turned_off():
            return self.start(*ARENA, "run", "league.yaml", "--out", "out", *words)

    def export(self, out="out"):
        with Store(self.folder / out) as store:
            return json.loads(json.dumps(list(exported_games(store, store.manifest()))))

    def stored(self, out="out"):
        """How many games the store holds, whether or not they count."""
        address = f"file:{self.folder / out}/results.db?mode=rw"
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
            return database.execute("SELECT count(*) FROM games").fetchone()[0]
        return 0

    def processes(self):
        """All that runs because of this workspace's commands."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if process.ppid() == os.getpid() and LASTING_HELPERS.search(str(process.cmdline())):
                    continue
                if str(self.temp) in " ".join([*process.cmdline(), *process.environ().values()]):
                    found.append(process)
        return found

    def assert_nothing_left(self):
        def left():
            return [*self.processes(), *self.temp.glob("arena-*")]

        with suppress(AssertionError):
            wait_until(lambda: not left(), 15)
        assert left() == [], left()
