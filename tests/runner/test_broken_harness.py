"""A broken harness is one error, and neither an entry nor a template can make one seem broken."""

import pytest

from arena.commands.check import examine, open_starter
from arena.common.errors import HarnessError
from arena.common.observer import Observer
from arena.config.league import read_league
from arena.runner.copies import BotCopies
from tests.support import RANDOM

SDK = "from arena.sdk import run\n"
HARNESS = f"import agent\n{SDK}run(lambda turn: agent.choose(turn.legal))\n"
MAKES_ONE = f"import agent\nchoose = agent.make().choose\n{SDK}run(choose)\n"
GOOD = "def choose(legal):\n    return legal[0]\n"
UNFINISHED = "raise NotImplementedError\n"
ENTRY = "open(__import__('os').environ['ARENA_ENTRY']).read()"
FAKE = """\
import os, sys
sys.stderr.write('Traceback (most recent call last):\\n  File "main.py", line 1, in <module>\\n')
sys.stderr.write("    import agent\\nModuleNotFoundError: No module named 'numpy'\\n")
os._exit(1)
"""


def check(space, harness, template, entry, file="agent.py", **keys):
    """Return the problem that a check finds with the league's only entry."""
    for name, text in (harness if isinstance(harness, dict) else {"main.py": harness}).items():
        space.write(f"course/{name}", text)
    if template:
        space.write(f"course/{file}", template)
        keys["hand_in"] = file
    startup = keys.pop("startup", "10s")
    bot = {"path": space.write(f"ann/{file}", entry), "harness": "course", **keys}
    league = read_league(space.folder / space.league([bot, RANDOM], startup=startup))
    [division] = league.divisions
    hosting = league.hosting._replace(sandbox=False, pin=False)
    with BotCopies(Observer()) as copies, open_starter(hosting, copies, Observer()) as starter:
        return examine(copies.take(division.bots[0]), division.terms, starter, "", games=1).problem


@pytest.mark.parametrize(
    ("harness", "template", "said"),
    [
        ("import agent\ndef (:\n", None, r"course/main.py:2: .* SyntaxError"),
        ("import agent\nimport absent\n", UNFINISHED, r"course/main.py:2: .* named 'absent'"),
        ("import agent\n", GOOD, r"course: .* status 0 .* `run\(choose\)`"),
        (HARNESS.replace("choose", "chose"), GOOD, r"course/main.py:3: .* `chose`"),
        (HARNESS.replace("legal", "lgeal"), UNFINISHED, r"course/main.py:3: .* 'lgeal'"),
        ({"bot.yaml": "build: exit 3\ncommand: ./bot\n"}, GOOD, r"course: .* build exited"),
    ],
)
def test_a_broken_harness_is_named_with_its_line(space, harness, template, said):
    with pytest.raises(HarnessError, match=f"(?s)^{said}"):
        check(space, harness, template, f"{GOOD}# mine\n")


def test_a_broken_loader_of_data_is_named(space):
    with pytest.raises(HarnessError, match=r"^course/main.py:1: "):
        check(space, "import absent, os\nos.environ['ARENA_ENTRY']\n", None, "1", "weights.txt")


@pytest.mark.parametrize(
    ("harness", "template", "entry", "file"),
    [
        (HARNESS, None, FAKE, "agent.py"),
        (MAKES_ONE, "def make():\n    pass\n", "def make():\n    return None\n", "agent.py"),
        (HARNESS, GOOD, "def chose(legal): ...\n", "agent.py"),
        (HARNESS, None, GOOD, "misnamed.py"),
        ("import os\nfloat(open(os.environ['ARENA_ENTRY']).read())\n", None, "x", "weights.txt"),
        (f"import json\njson.loads({ENTRY})\n", None, GOOD, "agent.py"),
        (f"import ast\nast.literal_eval({ENTRY})\n", None, "(", "weights.txt"),
        (f"import sys\n{ENTRY} == 'weights' or sys.exit()\n", None, "x", "weights.txt"),
        ("import agent\n", None, "x", "agent.txt"),
    ],
)
def test_a_lone_entry_cannot_make_a_harness_seem_broken(space, harness, template, entry, file):
    assert check(space, harness, template, entry, file).kind == "crash"


def test_a_run_stops_before_any_game_and_stores_no_blame(space):
    space.write("course/main.py", HARNESS)
    for name in ("ann", "bo"):
        space.write(f"entries/anirac/{name}/agent.py", f"{GOOD}# {name}\n")
    keys = {"submissions": "entries", "harness": "course", "hand_in": "agent.py", "rounds": 1}
    before = space.play([RANDOM], **keys).games
    space.write("course/main.py", HARNESS.replace("run(", "rnu("))
    with pytest.raises(HarnessError, match=r"^course/main.py:3: .* NameError"):
        space.play([RANDOM], **keys)
    assert len(before) == 6 and space.export() == before
