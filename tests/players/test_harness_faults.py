"""A fault under a harness points at the entrant's own line, and their prints disturb nothing."""

import pytest

from arena.players.code_lines import entrants_line
from arena.records.bots import Fitting
from tests.support import RANDOM, needs, with_and_without_sandbox

BY_HAND = """\
import os, sys
import game_agent
assert os.path.samefile(os.environ["ARENA_ENTRY"], game_agent.__file__)
assert os.path.isabs(os.environ["ARENA_ENTRY"])
while (words := input().split())[0] != "quit":
    if words[0] == "arena":
        print("ready")
    elif words[0] == "legal":
        print("move", game_agent.choose(words[1:]))
"""
CHATTY = """\
import io, pprint, sys
print("ready")
print("move nowhere", end="")
sys.stdout = io.TextIOWrapper(sys.stdout.buffer, write_through=True)
def choose(legal):
    sys.stdout.write("move nowhere\\n")
    pprint.pprint({"from": "a library"})
    print("unfinished", end="")
    return legal[0]
"""
# Each entry's code, the line that is to blame, and more that its author must be told.
FAULTY = {
    "imported": ("x = 1\ny = x / 0\n", 2, "ZeroDivisionError"),
    "syntax": ("\n\ndef choose(legal)\n    pass\n", 3, "SyntaxError"),
    "asks": ("name = input('Your name? ')\n", 1, "nobody is there to type"),
    "exits": ("import sys\nsys.exit()\n", 2, "__main__"),
    "reads": ("import sys\ndef choose(legal):\n    return sys.stdin.readline()\n", 3, "input()"),
    "helped": ("import tools\ndef choose(legal):\n    tools.pick(legal, 99)\n", 3, "IndexError"),
    "loops": ("def choose(legal):\n    while True: print('thinking')\n", 2, "or loops"),
}


def entries(space, harness, codes, file="game_agent.py"):
    return [
        {"path": space.write(f"{name}/{file}", code), "name": name, "harness": harness}
        for name, code in codes.items()
    ]


def test_each_fault_names_the_entrants_line_before_any_other(space):
    space.write("course/main.py", BY_HAND)
    space.write("course/tools.py", "def pick(moves, index):\n    return moves[index]\n")
    bots = entries(space, "course", {name: code for name, (code, *_) in FAULTY.items()})
    played = space.play([*bots, RANDOM], rounds=1, time="500ms", openings=0)
    for name, (_, number, said) in FAULTY.items():
        problem = played.row(name).problem
        assert f"game_agent.py, line {number}" in problem and said in problem, problem
        assert "main.py" not in problem and "tools.py" not in problem


@with_and_without_sandbox
def test_an_entrants_prints_go_to_the_log(space, sandbox):
    space.write("course/main.py", BY_HAND)
    space.write(
        "course/bot.yaml", 'build: test -f "$ARENA_ENTRY"\ncommand: cd / && python3 $OLDPWD/main.py'
    )
    bots = entries(space, "course", {"chatty": CHATTY})
    played = space.play([*bots, RANDOM], rounds=1, sandbox=sandbox)
    assert played.row("chatty").problem == "" and played.row("chatty").games == 2
    assert "move nowhere\n{'from': 'a library'}\nunfinished" in "".join(played.logs_of("chatty"))


def test_an_entry_that_is_the_main_program_speaks_for_itself(space):
    space.write("course/main.py", "import runpy\nrunpy.run_path('game_agent.py', None, '__main__')")
    program = (space.folder / space.bot("program")).read_text()
    program = program.replace(
        "os.write(1, text if isinstance(text, bytes) else text.encode())", "print(text)"
    )
    played = space.play([*entries(space, "course", {"own": program}), RANDOM], rounds=1)
    assert played.row("own").problem == "" and played.row("own").games == 2


def test_a_file_that_only_defines_a_function_is_told_of_harnesses(space):
    space.write("agent.py", "def choose(turn):\n    return turn.legal[0]\n")
    problem = space.play(["agent.py", RANDOM, space.bot("other")], rounds=1).row("agent").problem
    assert "`harness`" in problem and "SDK's `run(choose)`" in problem


def build_problem(space, build, main, file, code):
    """Return what a run says of one entry that fails to build in a C harness."""
    space.write("course/bot.yaml", f"build: {build}\ncommand: ./bot\n")
    space.write("course/main.c", f"{main}\nint main(void) {{ return choose(); }}\n")
    bots = entries(space, "course", {"slip": code}, file)
    return space.play([*bots, RANDOM, space.bot("other")], rounds=1).row("slip").problem


@needs("cc")
def test_a_build_names_the_entrants_line(space):
    build, code = 'cc -o bot main.c "$ARENA_ENTRY"', "int choose(void) {\n return x;\n}\n"
    problem = build_problem(space, build, "int choose(void);", "agent.c", code)
    assert "status 1: agent.c, line 2: error" in problem


@needs("cc")
def test_a_build_that_fails_in_the_harness_says_that_the_entry_does_not_fit(space):
    code = "int main(void) { return 0; }\n"
    problem = build_problem(space, "cc -o bot main.c", '#include "agent.h"', "agent.h", code)
    assert "agent.h does not fit it" in problem


def traceback(*frames, error):
    lines = [f'  File "{file}", line {number}, in f\n    code()\n' for file, number in frames]
    return f"Traceback (most recent call last):\n{''.join(lines)}{error}\n"


OWN = traceback(("main.py", 1), ("agent.py", 7), ("/usr/lib/json.py", 3), error="KeyError: 1")
WRAPPED = traceback(("main.py", 9), error="RuntimeError: the agent failed")
CAUSE = "\nThe above exception was the direct cause of the following exception:\n\n"


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (OWN + CAUSE + WRAPPED, ("agent.py", 7, "code()", "KeyError: 1")),
        (OWN + "carrying on\n" + WRAPPED, None),
        (
            traceback(("agent.py", 1), ("<cell 2>", 4), error="Oops"),
            ("<cell 2>", 4, "code()", "Oops"),
        ),
        (
            "Error: no\n    at f (node:internal/a.js:9:1)\n    at g (lib.js:5:3)",
            ("lib.js", 5, "", ""),
        ),
        ("\tat java.util.List.get(List.java:427)\n", None),
        ("score 0.5:3\nagent.py:3: DeprecationWarning: old\n", None),
    ],
)
def test_only_the_last_failure_and_its_causes_are_searched(output, expected):
    fitting = Fitting("course", "", ("main.py",), "agent.py", is_template=False)
    assert entrants_line(output, fitting) == expected
