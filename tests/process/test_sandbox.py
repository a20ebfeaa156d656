"""The sandbox keeps a bot from files and a loopback listener that the tests set up."""

import json
import os
import socket
import stat
import sys
import venv
from pathlib import Path

import pytest

from arena.common.errors import ArenaError
from arena.process import sandbox
from tests.support import ARENA, RANDOM, ROOT, needs_sandbox, script

# A bot or a build runs this code to record, in `sees`, what it can reach.
PROBE = """
import json, os, socket, subprocess, sys
def works(action):
    try:
        action()
    except OSError:
        return False
    return True
def write(path, size=1):
    with open(path, "wb") as file:
        file.write(b"x" * size)
def can_write(folder):
    return works(lambda: write(folder + "/x"))
def processes_allowed():
    children = []
    while len(children) < 300 and works(lambda: children.append(subprocess.Popen(["sleep", "9"]))):
        pass
    for child in children:
        child.kill(), child.wait()
    return len(children)
sees = {{
    "pids": sum(name.isdigit() for name in os.listdir("/proc")),
    "files": [path for path in {files!r} if os.path.exists(path)],
    "variable": "ORGANISERS_TOKEN" in os.environ,
    "listener": works(lambda: socket.create_connection(("127.0.0.1", {port}), 2)),
    "writable": [f for f in "/ /dev /usr /arena . /tmp".split() if can_write(f)],
    "temp_is_fresh": not os.path.exists("/tmp/mark") and works(lambda: write("/tmp/mark")),
    "big_temp": works(lambda: write("/tmp/big", 100 * 2**20)),
    "processes": processes_allowed(),
}}
"""


@pytest.fixture
def listener():
    """Listen on the loopback interface, and give the port."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


def as_ordinary_user(space):
    """Return a command prefix that drops root, and opens up just the folders that are needed."""
    if os.geteuid():
        return []
    space.run("chmod", "-R", "a+rwX", ".")
    needed = sorted({Path(sys.prefix), Path(sys.base_prefix), ROOT, space.folder})
    parents = {parent for path in needed for parent in path.parents}
    closed = {parent for parent in parents if not parent.stat().st_mode & stat.S_IXOTH}
    words = ["bwrap", "--dev-bind", "/", "/", "--cap-add", "ALL"]
    for folder in sorted(closed):
        words += ["--perms", "755", "--tmpfs", str(folder)]
    for path in needed:
        words += [word for parent in reversed(path.parents) for word in ("--dir", str(parent))]
        words += ["--bind", str(path), str(path)]
    return [
        *words,
        "setpriv",
        "--reuid=65534",
        "--regid=65534",
        "--clear-groups",
        "--inh-caps=-all",
    ]


@needs_sandbox
@pytest.mark.parametrize("drop_root", [False, True])
def test_a_bot_and_its_build_are_isolated(space, listener, drop_root):
    private = ["secret.txt", "out/results.db", "league.yaml", "other.py"]
    files = [str(space.folder / name) for name in private] + [str(ROOT / "pyproject.toml")]
    probe = PROBE.format(files=files, port=listener)
    space.write("secret.txt", "")
    space.write("nosy/build.py", probe + "json.dump(sees, open('built.json', 'w'))")
    report = "print(json.dumps([sees, json.load(open('built.json'))])); sys.exit(9)"
    space.write("nosy/main.py", script(start=probe, go=report))
    space.write("nosy/bot.yaml", "build: python3 build.py\ncommand: python3 main.py")
    space.league(
        ["nosy", space.bot("other"), RANDOM],
        sandbox=True,
        rounds=1,
        format="gauntlet",
        startup="60s",
    )
    home = str(space.temp)
    env = space.env | {"ORGANISERS_TOKEN": "1", "XDG_CACHE_HOME": home, "HOME": home}
    space.run(
        *(as_ordinary_user(space) if drop_root else []),
        *ARENA,
        "run",
        "league.yaml",
        "--out",
        "out",
        env=env,
    )
    for game in space.export():
        replay = space.arena("replay", "out", game["id"]).stdout
        playing, building = json.loads(replay.splitlines()[-1])
        for sees in (playing, building):
            assert (sees["files"], sees["variable"], sees["listener"]) == ([], False, False)
            assert sees["pids"] <= 3 and sees["temp_is_fresh"]
            assert 200 < sees["processes"] < sandbox.MAX_TASKS
        assert (playing["writable"], playing["big_temp"]) == ([".", "/tmp"], False)
        assert building["writable"] == [".", "/tmp"]
    assert "Bots ran in a sandbox" in (space.folder / "out/index.html").read_text()


def test_without_a_sandbox_the_same_probe_gets_through(space, listener):
    probe = PROBE.format(files=[str(space.folder / "league.yaml")], port=listener)
    harmless = probe[: probe.index('    "writable"')].replace('os.listdir("/proc")', "[]") + "}"
    played = space.play(
        [space.bot("nosy", start=harmless, go="print(json.dumps(sees))"), RANDOM], sandbox=False
    )
    sees = json.loads(played.logs_of("nosy")[0].splitlines()[0])
    assert sees["files"] and sees["listener"]


@needs_sandbox
def test_the_python_key_may_name_an_environment_that_is_the_leagues_own_folder(space):
    venv.create(space.folder, symlinks=True)
    (site,) = space.folder.glob("lib/python*/site-packages")
    (site / "allowed.py").write_text("")
    league = str(space.folder / "league.yaml")
    checks = f"import allowed, arena.sdk; assert not os.path.exists({league!r})"
    played = space.play(
        [space.bot("user", start=checks), RANDOM], python="bin/python", sandbox=True
    )
    assert (played.row("user").status, played.row("user").faults) == ("ok", 0)


@needs_sandbox
def test_a_private_folder_inside_a_visible_one_is_hidden(space):
    space.write("shown/league/secret", "")
    space.write("shown/tool", "")
    shown = space.folder / "shown"
    prefix = sandbox.command_prefix(
        shown / "league",
        library=space.temp,
        visible=[shown],
        private=[str(shown / "league")],
        user=None,
        accounts=[],
        temp_bytes=4096,
    )
    assert space.run(*prefix, "find", str(shown), "-type", "f").stdout == f"{shown}/tool\n"


@pytest.fixture
def broken_bubblewrap(space, monkeypatch):
    """Put a bubblewrap that always fails first on the PATH."""
    fake = space.folder / space.write(
        "fake/bwrap", "#!/bin/sh\necho 'no namespaces for you' >&2; exit 1"
    )
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", f"{fake.parent}:{os.environ['PATH']}")
    space.env["PATH"] = os.environ["PATH"]


@pytest.mark.usefixtures("broken_bubblewrap")
def test_auto_says_once_that_there_is_no_sandbox_and_blames_no_bot(space):
    space.league(space.plain_bots(3))
    said = space.arena("run", "league.yaml", "--out", "out", "--workers", "3").stderr
    assert said.count("without a sandbox") == 1
    assert sys.platform != "linux" or ("no namespaces for you" in said and "sysctl" in said)
    assert [game["fault"] for game in space.export()] == [None] * 12
    assert "Bots ran without a sandbox" in (space.folder / "out/index.html").read_text()


@pytest.mark.usefixtures("broken_bubblewrap")
def test_true_refuses_to_run_without_one(space):
    with pytest.raises(ArenaError, match="`sandbox: true`, but bubblewrap"):
        space.play(space.plain_bots(2), sandbox=True)
    assert space.stored() == 0
