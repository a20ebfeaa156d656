"""A teacher on Windows imports, plays and grades a class, and gets the bots that Linux makes."""

import csv
import io
import json
import re
import zipfile
from pathlib import Path

from arena.commands.import_class import import_class
from tests.support import notebook, script, tarred, zipped

BOT = script()
JAVA = "package a.b;\npublic class Bot { public static void main(String[] x) {} }\n"
CLASS = {
    "Ann Lee": {"bot.zip": zipped({"hw/Main.py": BOT, "hw/b/x.txt": "", "hw/Z.txt": "a\r\n"})},
    "Bob Jr.": {"hw.ipynb": notebook("import os\n%pip install x", "print('é')")},
    'Cy "C" Fox': {"hw.ipynb": notebook("%%writefile a/b.py\nx = 1", "import a.b")},
    "Con": {"bot.tar.gz": tarred({"p/Zed.c": "", "p/aid.c": "", "p/bot.c": "int main() {}"})},
    "Di": {"src/a/b/Bot (1).java": JAVA, "src/a/b/aid.java": "", "src/a/b/Zed.java": ""},
    "Ed": {"bot.zip": zipped({"mine.py.txt": BOT, "mine.exe": "MZ"})},
}
UNFIT = {
    "stream": ({"bot.py": BOT, "bot.py:x": ""}, "'bot.py:x': Windows forbids ':'"),
    "drive": ({"a.zip": zipped({"C:bot.py": BOT})}, "'C:bot.py', but Windows forbids ':'"),
    "up": ({"a.zip": zipped({"..\\bot.py": BOT})}, "leads out of it"),
    "device": ({"bot.py": BOT, "aux.py": ""}, "keeps the name 'aux' for a device"),
    "dot": ({"a.tgz": tarred({"bot.py": BOT, "bot.py.": ""})}, "ends in a dot"),
    "twins": ({"bot.py": BOT, "Bot.py": "", "BOT.py": ""}, "cannot tell"),
    "folders": ({"a.zip": zipped({"main.py": BOT, "a/x": "", "A/y": ""})}, "tell 'A' from 'a'"),
    "long": ({"bot.py": BOT, "/".join(["d" * 90] * 3): ""}, "too long"),
    "java": ({"x.java": "class Aux { static void main() {} }"}, "'Aux.java'"),
}
SITES = {
    "brightspace.zip": {
        "1-9 - Fay - Jan 3, 2030 11:59 AM/bot.py": "earlier",
        "1-9 - Fay - Jan 3, 2030 1:05 PM/bot.py": BOT,
    },
    "canvas.zip": {"gus_7_70_bot-1.py": BOT, "gus_7_71_Data.txt": "", "hal_8_80_nul.py": BOT},
    "blackboard.zip": {
        "HW: 1_ivy_attempt_2030-01-01-10-00-00.txt": "Name: Ivy (ivy)\r\n\r\nFiles:\r\n"
        "\tOriginal filename: bot.py\r\n\tFilename: HW: 1_ivy_attempt_2030-01-01-10-00-00_bot.py",
        "HW: 1_ivy_attempt_2030-01-01-10-00-00_bot.py": BOT,
    },
    "gradescope.zip": {
        "e/submission_metadata.yml": "submission_1:\n  :submitters:\n  - :name: Jo\n"
        "  :created_at: 2030-01-31 23:59:07.123456000 Z\n",
        "e/submission_1/bot.py": BOT,
    },
    "github.zip": {
        "classroom_roster.csv": "identifier,github_username,github_id,name\nKim,kim-1,1,Kim\n",
        "hw-submissions/hw-kim-1/bot.py": BOT,
    },
}
IMPORT_ALL = """\
import json, sys
from pathlib import Path
from arena.commands.import_class import import_class
from arena.handins.limits import OverLimit, run_limited
imports = [import_class(Path(name), Path("league.yaml"), None) for name in sys.argv[1:]]
said = {entry.name: [entry.status, entry.detail] for one in imports for entry in one.entries}
try:
    run_limited(exec, "for _ in range(10**9): pass", seconds=0.3)
except OverLimit as error:
    said["loop"] = str(error)
try:
    run_limited(exec, "import time; held = b'x' * 2**29; time.sleep(100)", seconds=100)
except OverLimit as error:
    said["memory"] = str(error)
print(json.dumps(said))
"""


def moodle(hand_ins):
    return zipped(
        {
            f"{person}_{number}_assignsubmission_file/{name}": contents
            for number, (person, files) in enumerate(hand_ins.items(), 101)
            for name, contents in files.items()
        }
    )


def entries_in(workspace):
    folder = workspace.folder / "entries/anirac"
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_every_sites_download_gives_the_entries_that_linux_makes(windows, space):
    strays = dict.fromkeys(["bot.py:Zone.Identifier", "Icon\r", "notes/12:30:01.png"], "")
    only_here = {
        "Bat": {"hw/run.bat": "engine", "hw/engine.exe": "MZ"},
        "Loose": {"main.py": BOT} | strays,
        "Zipped": {"hw.zip": zipped({"main.py": BOT} | strays)},
    }
    unfit = {name: files for name, (files, _) in UNFIT.items()}
    downloads = {"moodle.zip": moodle(CLASS | unfit | only_here)}
    downloads |= {name: zipped(files) for name, files in SITES.items()}
    for workspace in (windows, space):
        workspace.league([], submissions="entries")
    for name, contents in downloads.items():
        windows.write(name, contents)
        import_class(windows.folder / name, space.folder / "league.yaml", None)

    windows.env["PYTHONPATH"] = windows.path(Path(__file__).with_name("job_times"))
    said = json.loads(windows.python(windows.write("all.py", IMPORT_ALL), *downloads).stdout)

    assert said.pop("loop") == "takes more than the limit of 0.3 s to read"
    assert said.pop("memory") == "takes more than the limit of 512 MB of memory to read"
    for name, (_, reason) in (UNFIT | {"hal": (None, "the name 'nul'")}).items():
        status, detail = said.pop(name)
        assert not status and reason in detail
    assert {name: status for name, (status, _) in said.items()} == dict.fromkeys(
        [*CLASS, *only_here, "Fay", "gus", "Ivy", "Jo", "Kim"], "new"
    )
    here, on_linux = entries_in(windows), entries_in(space)
    assert json.loads(here["Bat/bot.yaml"]) == {"command": ["./run.bat"]}
    assert {name: text for name, text in here.items() if not name.startswith("Bat/")} == {
        name: text
        for name, text in on_linux.items()
        if name.split("/")[0] not in [*UNFIT, "hal"] and name.partition("/")[2] not in strays
    }
    assert [path.name for path in (windows.folder / "entries").glob(".*")] == [".imported.json"]
    windows.assert_nothing_left()


def test_a_class_is_graded_and_each_failure_is_put_down_to_its_line(windows):
    choose = "def choose(turn):\n    print('Łuk')\n    return turn.legal[0]\n"
    hand_ins = {
        "Łucja Jr.": {"Agent.py": choose},
        "Con": {"agent.py": "import aid.pick\n", "aid/pick.py": "import random\nrandom.choice([])"},
        "Stuck": {"agent.py": "def choose(turn):\n    while True: pass\n"},
        "Jupyter": {
            "agent.ipynb": notebook("%%writefile aid.py\nN = 1", "%time import aid", choose),
            "large.txt": "x" * 200_000,
        },
    }
    rows = [f"Participant {number},{name},," for number, name in enumerate(hand_ins, 101)]
    roster = "\r\n".join(["\ufeffIdentifier,Full name,Grade,Last modified (grade)", *rows, ""])
    windows.write("class.csv", roster)
    windows.write("all.zip", moodle(hand_ins))
    windows.write("harness/agent.py", "def choose(turn):\n    raise NotImplementedError\n")
    windows.write("harness/main.py", "import agent\nfrom arena.sdk import run\nrun(agent.choose)\n")
    harness = {"harness": "harness", "hand_in": "agent.py", "mark": "100 * (faults == 0)"}
    windows.league(
        [],
        against=[windows.bot("house")],
        submissions="entries",
        roster="class.csv",
        rounds=1,
        time="6s",
        startup="120s",
        **harness,
    )
    assert (
        "Entered for anirac (4)" in windows.arena("import", "all.zip", "--to", "league.yaml").stdout
    )

    done = windows.arena("run", "league.yaml", "--out", "out", status=1)

    said = re.sub(r"\s+", " ", done.stdout + done.stderr)
    assert "aid/pick.py, line 2, at `random.choice([])`: IndexError" in said
    assert "agent.py, line 2: this line was running" in said
    marks = windows.arena("grades", "out", "--format", "moodle", encoding=None).stdout.decode()
    assert b"\r\r" not in marks.encode()
    assert {row[1]: float(row[2]) for row in list(csv.reader(io.StringIO(marks)))[1:]} == {
        "Łucja Jr.": 100,
        "Con": 0,
        "Stuck": 0,
        "Jupyter": 100,
    }
    windows.arena("feedback", "out", "feedback.zip", "--for", "moodle")
    with zipfile.ZipFile(windows.folder / "feedback.zip") as pages:
        assert len(pages.namelist()) == 4
    windows.assert_nothing_left()


def test_an_agents_own_output_and_input_never_meet_the_referees(windows):
    code = """\
import os, subprocess, sys
from arena.sdk.agents import serve, take_over_streams
streams = take_over_streams()
def choose(turn):
    print("printed", repr(sys.stdin.read()), flush=True)
    subprocess.run("echo child", shell=True)
    return "Ł" if 0 < turn.time_left() <= 45 else "late"
serve(streams, choose)
"""
    lines = b"arena 1\ngame anirac seat=0 players=2 seed=1\ngo time=60000\nquit\n"
    done = windows.python(windows.write("agent.py", code), input=lines, encoding=None)
    assert done.stdout.decode() == "ready skip=legal\nmove Ł\n"
    assert done.stderr.split() == [b"printed", b"''", b"child"]


def test_kaggles_loader_names_the_agents_line_and_a_notebook_runs_without_ipython(windows):
    windows.write("main.py", "import aid.pick\ndef agent(observation): pass\n")
    windows.write("aid/pick.py", "\r\n1 / 0\r\n")
    view = "view observation={} configuration={}"
    lines = f"arena 1\ngame g seat=0 players=2 seed=1\n{view}\ngo time=60000\n"
    done = windows.python("-m", "arena.sdk.kaggle_agent", "main.py", input=lines, status=1)
    assert done.stderr.endswith("ZeroDivisionError in aid/pick.py, line 2: division by zero\n")

    code = "import sys; sys.modules['IPython'] = None; from arena.sdk.notebook import run_cells"
    windows.write("cells.py", f"{code}\nrun_cells(['!dir\\r\\nx = 6', 'display(x * 7)'])")
    assert windows.python("cells.py").stdout == "42\n"
