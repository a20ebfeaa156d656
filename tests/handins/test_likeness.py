"""Which entries count as having the same code, and who is told."""

import pytest

from arena.handins.likeness import MAX_BYTES, code_hash
from arena.handins.limits import OverLimit
from arena.results.public_store import PublicStore
from arena.store.reader import Store
from tests.report.test_feedback import feedback, words_of
from tests.results.test_marks import grades, run_grades

pytestmark = pytest.mark.usefixtures("trusted_games")

PYTHON = "def f(a):\n    if a:\n        a = g(a, 'x y')\n    return a\n"
C = '#include <stdio.h>\nint main() {\n  if (1) puts("a b"); // Hello\n}\n'


@pytest.mark.parametrize(
    ("files", "other_files", "are_same"),
    [
        ({"a.py": PYTHON}, {"B.PY": "\ufeff# Bob\r\n" + PYTHON.replace("    ", "\t")}, True),
        ({"a.py": PYTHON}, {"a.py": PYTHON.replace("(a, 'x y')", '(\n a,  # 1\n "x y",\n)')}, True),
        ({"a.py": PYTHON}, {"a.py": PYTHON.replace(":\n", ':\n    """Mine."""\n', 1)}, True),
        ({"a.py": PYTHON}, {"a.py": PYTHON.replace("    return", "        return")}, False),
        ({"a.py": PYTHON}, {"a.py": PYTHON.replace("x y", "x  y")}, False),
        ({"a.py": "x = None"}, {"a.py": "x = 'None'"}, False),
        ({"a.py": "x[1:]"}, {"a.py": "x[:1]"}, False),
        ({"a.py": PYTHON}, {"a.py": PYTHON, "README.md": "Mine", "__init__.py": "# Bob"}, True),
        ({"a.py": PYTHON, "b.c": C}, {"z.py": PYTHON, "y.c": C}, True),
        ({"a.py": "def (:  # Ann"}, {"a.py": "def ( :\n"}, True),
        ({"a.c": C}, {"a.c": '/* B */\n#include <stdio.h>\nint\nmain(){if(1)puts("a b");}'}, True),
        ({"a.c": C}, {"a.c": C.replace("stdio", "other")}, False),
        ({"a.c": C}, {"a.c": C.replace("a b", "ab")}, False),
        ({"a.js": "let a = b - -1; // Ann"}, {"b.js": "/* Bob */\nlet a=b- -1;"}, True),
        ({"A.java": "class A { int b; }"}, {"A.java": "/** B */ class A\n{\n\tint b;\n}"}, True),
    ],
)
def test_what_makes_no_difference(scripted, files, other_files, are_same):
    first, second = (
        code_hash(
            [scripted.folder / scripted.write(f"{side}/{name}", text) for name, text in items]
        )
        for side, items in enumerate((files.items(), other_files.items()))
    )
    assert first and second and (first == second) == are_same


def test_too_much_code_is_not_read(scripted):
    assert code_hash([scripted.folder / scripted.write("a.py", "1\n" * MAX_BYTES)]) == ""


def test_each_version_is_read_once_and_one_over_a_limit_matches_only_itself(scripted, monkeypatch):
    jobs = []

    def over_limit(_, files, seconds):
        jobs.append(files)
        raise OverLimit("takes too long")

    monkeypatch.setattr("arena.runner.code_hashes.run_limited", over_limit)
    bots = [scripted.bot(name, go=code) for name, code in (("a", "1"), ("b", "1"), ("c", "1 #"))]
    assert [row["same_as"] for row in grades(scripted.play(bots).out)] == ["b", "a", ""]
    scripted.play(bots, rounds=3)
    assert len(jobs) == 2


def test_copies_and_templates_under_a_harness(space):
    choose = "def choose(turn):\n    return turn.legal[{}]\n"
    space.write("course/main.py", "import agent\nfrom arena.sdk import run\nrun(agent.choose)\n")
    space.write("course/agent.py", choose.format(0))
    for name, code in {
        "Ann/agent.py": choose.format(-1),
        "Ann/main.py": "print('my own harness')",
        "Bobby/mine.py": "# By Bobby\n" + choose.format(" - 1 "),
        "Cy.py": choose.format(0),
        "Dee/agent.py": "# By Dee\n" + choose.format(0),
        "Dee/test_agent.py": "import agent",
        "Ann/tests/rules.py": "import agent",
    }.items():
        space.write(f"entries/anirac/{name}", code)
    keys = {"submissions": "entries", "harness": "course", "hand_in": "agent.py", "rounds": 1}
    space.league(None, against=[space.bot("runner")], **keys)
    out = space.play().out
    rows = {row["name"]: row for row in grades(out)}
    assert [row["same_as"] for row in rows.values()] == ["Bobby", "Ann", "", ""]
    assert [name for name in rows if "template" in rows[name]["problem"]] == ["Cy", "Dee"]
    assert "file names:\n  Ann; Bobby\n" in run_grades(out).stdout
    with Store(out) as store:
        (public,) = PublicStore(store).manifest().divisions
    assert not any(entrant.code for entrant in public.entrants)
    pages = feedback(out)
    assert "Bobby" not in pages["Ann"].read_text() and "the template" not in words_of(pages["Ann"])
    assert "is the template" in words_of(pages["Dee"])
    assert "--harness course --hand-in agent.py" in words_of(pages["Dee"])
