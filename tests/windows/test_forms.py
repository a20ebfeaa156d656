"""On Windows a bot may be a script, a program, a batch file, a notebook or a folder."""

import json
import shutil
import sys
import zipfile

from tests.support import ROOT, notebook, script, zipped
from tests.windows import wine
from tests.windows.support import PYTHON

ARGS = ["a b", "C:\\Zoë Łuk\\", "&whoami", "^!x!", "(", ""]
CHECKS_ARGS = f"assert sys.argv[1:] == {ARGS!r}, sys.argv"
PROBLEMS = """\
import json, sys
from pathlib import Path
from arena.process.launcher import Launcher
from arena.records.bots import Hosting
from arena.records.games import BotError
said = []
with Launcher(Hosting()) as launcher:
    for command, args in json.load(open("commands.json")):
        try:
            command = command if isinstance(command, str) else tuple(command)
            child = launcher.spawn(command, tuple(args), Path("files").resolve(), {}, 2**30)
        except BotError as error:
            said.append(f"{error.problem.cause} {error.problem.hint}")
        else:
            child.wait(60)
            said.append((child.read(child.stdout) or child.read(child.stderr) or b"").decode())
            child.end()
print(json.dumps(said))
"""


def program(code):
    """Return an .exe that runs Python code, made as pip makes one: a launcher, a line and a zip."""
    pip = next((wine.PYTHON / "Lib/ensurepip/_bundled").glob("pip-*.whl"))
    launcher = zipfile.ZipFile(pip).read("pip/_vendor/distlib/t64.exe")
    return launcher + f'#!"{PYTHON}"\n'.encode() + zipped({"__main__.py": code})


def test_every_form_of_bot_plays(windows):
    windows.write("Łódź bots/folder/main.py", "import helper")
    windows.write("Łódź bots/folder/helper.py", script().replace("\n", "\r\n"))
    windows.write("Łódź bots/batch/bot.yaml", "command: ./go.bat\nbuild: .\\make.bat\n")
    windows.write("Łódź bots/batch/make.bat", "copy source.txt play.py\r\n")
    windows.write("Łódź bots/batch/go.bat", "python play.py\r\n")
    windows.write("Łódź bots/batch/source.txt", script())
    far = windows.write("far.py", script())
    shutil.copy(ROOT / "arena/starters/bot.js.txt", windows.folder / "Łódź bots/node.js")
    bots = [
        windows.write("Łódź bots/Żuk one.py", script()),
        "Łódź bots\\folder",
        windows.path("Łódź bots/batch"),
        "Łódź bots/node.js",
        windows.write("Łódź bots/cells.ipynb", notebook(script())),
        windows.write("Łódź bots/lone.bat", f"python ..\\..\\..\\{far}\r\n"),
        {"path": windows.write("Łódź bots/built.exe", program(script(CHECKS_ARGS))), "args": ARGS},
    ]
    _, games = windows.play(bots, format="gauntlet", rounds=1, time="30s")
    assert len({bot for game in games for bot in game["bots"]}) == len(bots)
    assert [game["faults"] for game in games] == [[]] * 2 * (len(bots) - 1)
    windows.assert_nothing_left()


def test_a_command_runs_as_on_linux_or_is_refused_with_the_reason(windows):
    show = "import sys; print(ascii(sys.argv[1:]))"
    windows.write("files/show.py", show)
    windows.write("files/script", f"#!/usr/bin/env python3\n{show}")
    windows.write("files/show.bat", "python show.py %*\r\n")
    windows.write("files/first.bat", "echo [%~1]\r\n")
    windows.write("files/built.exe", program(show))
    windows.write("files/broken.exe", b"MZ and no more")
    shutil.copy(sys.executable, windows.folder / "files/for-linux")
    shown = ascii(ARGS)
    cases = [
        ("python3 show.py", ARGS, shown),
        ("./script", ARGS, shown),
        (["./built"], ARGS, shown),
        (".\\built.exe 'a b' C:\\x", [], ascii(["a b", "C:\\x"])),
        (["./show.bat"], ["a b", "&whoami", "!x!"], "['a b', '&whoami', '!x!']"),
        (["./first.bat"], ["depth=3"], "[depth=3]"),
        (["./show.bat"], ["%PATH%"], "a batch file cannot be given '%PATH%'"),
        (["./for-linux"], [], "is a program for Linux, which Windows cannot run"),
        (["./show.py"], [], "Name its interpreter first"),
        (["./broken.exe"], [], "Windows would not start broken.exe"),
        ("./absent", [], "runs ./absent, and there is no such file"),
        ("absent", [], "needs the program absent, which is not installed"),
        ("built.exe", [], "write ./built.exe"),
        ("cd src && ./built", [], "Install Git for Windows"),
        (["bash", "./run.sh"], [], "Install Git for Windows"),
    ]
    windows.write("commands.json", json.dumps([case[:2] for case in cases]))
    said = json.loads(windows.python(windows.write("try.py", PROBLEMS)).stdout)
    for (command, _, expected), text in zip(cases, said, strict=True):
        assert expected in text, command
