"""A league has the same games and files on Windows as on Linux, and its results move either way."""

import json
import re
import shutil

import pytest

from tests.released.a8398ff.kept import assert_prints, assert_same, expected_of, unpack
from tests.support import SMALL_ANIRAC, STONES, script
from tests.windows import wine

# Starting arena under Wine is slow, so one process runs many commands. Each has its own folder.
_MANY = """
import json, os, shlex, sys
from click.testing import CliRunner
from arena.cli import main

def arena(line, folder="."):
    before = os.getcwd()
    os.chdir(folder)
    done = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    os.chdir(before)
    return [done.exit_code, done.stdout, done.stderr]

said = {}
"""
# Excel opens a file so that others may only read it. `_winapi` takes the path in ASCII.
_HOLDING = """
import _winapi
from arena.common import held_files
held_files._PATIENCE_SECONDS = 0.1

def while_held(file, line):
    handle = _winapi.CreateFile(file, _winapi.GENERIC_READ, 1, 0, _winapi.OPEN_EXISTING, 0, 0)
    done = arena(line)
    _winapi.CloseHandle(handle)
    return done
"""
_PLACE = "a #1 100%25"
_RUN = "run league.yaml --out out"
_NO_LOSS = "No stored game would stop counting.\n"
_NAMES = ["aux", "con.py", "a:b", "Bot", "bot", "Ł" + "o" * 60]


def run_script(windows, code):
    """Return what the code has put in `said`."""
    windows.write("many.py", f"{_MANY}\n{code}\nprint(json.dumps(said))")
    return json.loads(windows.python("many.py").stdout)


def write_league(space):
    for name in ("Zed.txt", "apple.txt", "sub/B.txt", "sub/a/Łuk é.txt", "sub.txt", "desktop.ini"):
        for folder in ("nested", "data", "pile"):
            space.write(f"{folder}/{name}", name)
    space.write("nested/main.py", script())
    space.write("pile/game.py", STONES)
    space.write("book.txt", "1\r\n2\r\n")
    plain = space.bot("plain")
    pair = ["nested", {"name": "mounted", "path": plain, "mounts": ["data"]}]
    odd = [{"name": name, "path": plain} for name in _NAMES]
    divisions = [
        {"name": "nul", "game": "pile", "book": "book.txt", "bots": pair},
        {"name": "a/b?", "format": "adaptive", "games": 4, "bots": odd[:3], **SMALL_ANIRAC},
        {"name": "NUL.", "format": "swiss", "bots": odd[3:], **SMALL_ANIRAC},
    ]
    keys = {"seed": 1, "rounds": 1, "time": "60s", "startup": "60s", "workers": 1}
    space.write("league.yaml", json.dumps(keys | {"sandbox": False, "divisions": divisions}))


def undated_files(out):
    files = [out / "index.html", *(out / "report").rglob("*")]
    return {
        file.relative_to(out).as_posix(): re.sub(rb"<time .*?</time>", b"", file.read_bytes())
        for file in files
        if file.is_file()
    }


@pytest.fixture
def share(windows):
    """Give the UNC path of the workspace's folder, which Wine finds by a link."""
    server = wine.DRIVE_C.parent / "dosdevices/unc" / f"server{abs(hash(windows.folder))}"
    server.mkdir(parents=True)
    (server / "share").symlink_to(windows.folder)
    yield f"\\\\{server.name}\\share"
    shutil.rmtree(server)


def test_a_league_has_the_same_games_and_its_results_move_either_way(windows, space, share):
    write_league(space)
    there = shutil.copytree(space.folder, windows.folder / _PLACE)
    space.arena(*_RUN.split())
    shutil.copytree(space.folder / "out", there / "moved")
    report, games = undated_files(space.folder / "out"), space.export()
    (there / "moved/report/notes é.txt").write_text("Mine.")
    replay = f"replay moved {games[0]['id']} --html replay.html"
    shared = f"{share}\\{_PLACE}\\moved"
    said = run_script(
        windows,
        f"""{_HOLDING}
os.chdir({_PLACE!r})
from arena.report import division, plotter
division.DivisionReport.plots = {{}}  # Drawing is slow, so it is left to one child below.
said["fresh"] = arena({_RUN!r})
said["dry"] = arena("run league.yaml --out moved --dry-run")
said["again"] = arena("run league.yaml --out moved")
said["replay"] = arena({replay!r})
said["held replay"] = while_held("replay.html", {replay!r})
plotter._is_worth_a_child = lambda _: True
said["shared"] = arena(shlex.join(["report", {shared!r}]))
plotter._is_worth_a_child = lambda _: False
said["held report"] = while_held("moved/index.html", "report moved")
with open("nested/Zed.txt", "w") as file:
    file.write("Zed.TXT")
said["stale"] = arena("standings moved")
""",
    )
    for key, (status, _, complaint) in said.items():
        assert status == (2 if key.startswith("held") else 0), complaint
    assert windows.export(f"{_PLACE}/out") == games == windows.export(f"{_PLACE}/moved")
    assert said["dry"][1].endswith(_NO_LOSS)
    assert said["again"][2].count("nothing to play") == 3
    assert f"{shared}\\index.html" in said["shared"][1]
    assert "index.html seems to be open in another program" in said["held report"][2]
    assert "replay.html: it seems to be open in another program" in said["held replay"][2]
    assert "the bot nested has changed" in said["stale"][2]
    # Games that had been played again would have other times in the report.
    assert undated_files(there / "moved") == report | {"report/notes é.txt": b"Mine."}
    space.arena(*replay.replace("moved", "out").split())
    assert (there / "replay.html").read_bytes() == (space.folder / "replay.html").read_bytes()

    shutil.copytree(there / "out", space.folder / "back")
    told = space.arena("run", "league.yaml", "--out", "back").stderr
    assert told.count("nothing to play") == 3 and "counting" not in told
    shutil.copy(there / "nested/Zed.txt", space.folder / "nested")
    shutil.copytree(there / "out", space.folder / "unused")
    assert "the bot nested has changed" in space.arena("standings", "unused").stderr


def test_the_released_results_open_whole_and_have_nothing_left_to_play(windows):
    leagues, duels = ["kinds", "event", "engines"], ["tuning", "versus"]
    names = [*leagues, *duels, "keys", "class", "ladder", "closed_ladder"]
    unpack(windows, *names)
    expected = {name: expected_of(name) for name in names}
    commands = {name: list(expected[name]["reading"]) for name in names}
    for name in [*leagues, "keys"]:
        commands[name].append(f"{_RUN} --dry-run")
    commands["tuning"].append(expected["tuning"]["again"])
    commands["class"] += ["feedback out feedback", "freeze out"]
    stored = windows.stored("tuning/out")
    said = run_script(
        windows,
        f"""
for name, lines in {commands!r}.items():
    said[name] = {{line: arena(line, name) for line in lines}}
""",
    )
    for name, answers in said.items():
        for line, (status, printed, complaint) in answers.items():
            assert status == 0, (name, line, complaint)
            if line in expected[name]["reading"]:
                assert_prints(line, printed, expected[name]["reading"][line])
            elif "--dry-run" in line:
                assert printed.endswith(_NO_LOSS), printed
                assert "games to play" not in printed
    _, verdict, _ = said["tuning"][expected["tuning"]["again"]]
    assert_same(json.loads(verdict), expected["tuning"]["verdict"])
    assert windows.stored("tuning/out") == stored
    pages = {file.name for file in (windows.folder / "class/feedback").iterdir()}
    assert pages == set(expected["class"]["feedback"])
    assert (windows.cache / "arena/games").is_dir()
