"""What runs in Jupyter runs as a bot, and a notebook that needs no IPython keeps its bytes."""

import subprocess
import sys
from importlib.util import find_spec

import pytest

from arena.commands.marks import marks_in
from arena.handins.notebooks import script_of
from tests.support import RANDOM, ROOT, needs_sandbox, notebook, script

needs_ipython = pytest.mark.skipif(not find_spec("IPython"), reason="needs IPython")
F = "def f():\n    return 7"
# Each of these leaves 7 in `t`, but would not as plain Python.
JUPYTER = {
    "time": [F, "%time t = f()"],
    "time over a value": [F, "t = 0\n%time t = f()"],
    "time of a call": ["def load():\n    global t\n    t = 7\nt = 0", "%time load()"],
    "time of a method": ["found = []", "%time found.append(7)", "t = sum(found)"],
    "time of a default": [F, "%time n = f()", "def g(n=n):\n    return n", "t = g()"],
    "time of a global": [F, "%time k = f()", "def g():\n    return [k for _i in 'a']", "[t] = g()"],
    "time's result": [F, "t = %time f()"],
    "prun": [F, "%%prun -q\nt = f()"],
    "module": [f"%%writefile helper.py\n{F}", "import helper\nt = helper.f()"],
    "package": ["!mkdir kit", f"%%writefile kit/a.py\n{F}", "from kit.a import f\nt = f()"],
    "data": ["%%writefile n.txt\n7", "t = int(open('n.txt').read())"],
    "run": ["%%writefile setup_t.py\nt = 0", "%run given.py", "t = seven"],
    "future": ["t = 7", "from __future__ import annotations", "def g(x: Unknown): pass"],
    "display after a timing": [F, "%time t = f()", "display(t)"],
    "get_ipython": ["get_ipython().run_line_magic('matplotlib', 'inline')\nt = 7"],
    "await": ["import asyncio\nt = await asyncio.sleep(0, 7)"],
    "shell's output": ["lines = !echo 7\nt = int(lines[0])"],
    "shell's file": ["n = 7\n!echo {n} > m.txt\nt = int(open('m.txt').read())"],
    "bash": ["%%bash\necho 7 > b.txt\nfalse", "t = int(open('b.txt').read())"],
    "capture": ["%%capture said\nprint(7)", "t = int(said.stdout)"],
    "env": ["%env LEVEL=7", "import os\nt = int(os.environ['LEVEL'])"],
    "last result": ["3 + 4", "t = _"],
    "indented": ["x = 1", "  t = 7\n  x = '''\\n'''"],
    "help": ["?len\nt = 7", "%pip install x\n%unknown"],
    "continued": ["!pip install a \\\n    b\nt = 7"],
}
PLAIN = {
    "installs": ["%pip install x\n!pip install y\n%matplotlib inline\n%cd /content\nt = 7"],
    "timings": [F, "%time f()\n%timeit f()\n%time unused = f()", "%%timeit\nf()", "t = 7"],
    "timing into a local's name": [
        "def choose(game):\n    move = game[0]\n    return move",
        "game = [7]\n%time move = choose(game)",
        "for i in [7]:\n    t = choose([i])",
        "%time moves = [choose(game) for i in range(9)]",
    ],
    "unused display": ["def show(x):\n    display(x)", "t = 7"],
    "switched off": ["DEBUG = False\nt = 7", "if DEBUG:\n    display(t)"],
    "display in a branch": [
        "def f(x):\n    if x < 0:\n        display(x)\n    return x",
        "t = f(7)",
    ],
    "only in Colab": ["import sys\nt = 7\nif 'google.colab' in sys.modules:\n    get_ipython()"],
    "own display": ["def display(x): pass", "t = 7\ndisplay(t)"],
    "looks for Jupyter": ["try:\n    get_ipython()\nexcept NameError:\n    t = 7"],
    "only a file": ["%%writefile bot.py\nt = 7"],
    "file handed in": ["%%writefile given.py\nseven = 7", "from given import seven as t"],
    "future first": ["# My bot", "from __future__ import annotations\nt = 7"],
    "remainder": ["t = (15\n%8)"],
}


def converted(folder, *cells):
    (folder / "given.py").write_text("seven = 7")
    (folder / "it.ipynb").write_text(notebook(*cells))
    return script_of(folder / "it.ipynb")


def run(folder, code, *options):
    (folder / "main.py").write_text(code)
    words, env = [sys.executable, *options, "main.py"], {"PYTHONPATH": str(ROOT)}
    return subprocess.run(words, cwd=folder, env=env, input="", capture_output=True, text=True)


@pytest.mark.parametrize("name", JUPYTER)
def test_a_notebook_that_needs_ipython_is_given_to_it(tmp_path, name):
    assert "run_cells" in converted(tmp_path, *JUPYTER[name], "print(t)")


@pytest.mark.parametrize("name", PLAIN)
def test_a_notebook_that_played_without_ipython_stays_plain_python(tmp_path, monkeypatch, name):
    code = converted(tmp_path, *PLAIN[name], "print(t)")
    assert code.startswith("# Code cell 1\n") and code.endswith("\nprint(t)\n\n")
    monkeypatch.syspath_prepend(tmp_path)
    exec(code, names := {})
    assert names["t"] == 7


@needs_ipython
@needs_sandbox
def test_what_runs_in_jupyter_plays_in_the_sandbox(space):
    cells = [
        cell for name in JUPYTER for cell in (*JUPYTER[name], f"assert t == 7, {name!r}\ndel t")
    ]
    space.write("all/given.py", "seven = 7")
    space.write("all/it.ipynb", notebook(*cells, "!cat", script()))
    bot = f"%%writefile bot.py\n{script(start='import helper')}"
    space.write("kaggle.ipynb", notebook("%%writefile helper.py\nx = 1", bot))
    space.write("broken.ipynb", notebook("get_ipython()", "1 / 0", script()))
    bots = ["all", "kaggle.ipynb", "broken.ipynb"]
    played = space.play(bots, against=[RANDOM], rounds=1, sandbox=True, startup="120s")
    assert [(played.row(bot).games, played.row(bot).problem) for bot in ("all", "kaggle")] == [
        (2, "")
    ] * 2
    assert "ZeroDivisionError: division by zero" in played.row("broken").problem


@needs_sandbox
def test_a_plain_notebook_has_display_with_no_change_to_its_script(space):
    cells = ["def show(x):\n    display(x, raw=True)", "show(1)\nimport given", script()]
    assert "# Code cell 3" in converted(space.folder, *cells)
    space.write("shows/given.py", "")
    space.write("shows/it.ipynb", notebook(*cells))
    space.write("broken.ipynb", notebook("display(1)", "1 / 0"))
    played = space.play(["shows", "broken.ipynb"], against=[RANDOM], rounds=1, sandbox=True)
    assert (played.row("shows").games, played.row("shows").problem) == (2, "")
    assert "ZeroDivisionError: division by zero" in played.row("broken").problem


def test_without_ipython_cells_run_plainly_or_the_extra_is_named(tmp_path):
    cells = [*JUPYTER["future"], "if t:\n    display(t)"]
    assert run(tmp_path, converted(tmp_path, *cells), "-S").stdout == "7\n"
    failed = run(tmp_path, converted(tmp_path, *JUPYTER["time"], "print(t)"), "-S")
    assert "`notebooks` extra" in failed.stderr.splitlines()[-1]


def test_cells_reach_ipython_as_typed_and_keep_their_mark(tmp_path):
    cells = ["# A bot for anirac.\nget_ipython()", "x = '''a\\\n''' + '\\''\r\n# ''''\\", "y = ''"]
    code = converted(tmp_path, *cells)
    exec(code.removesuffix("run_cells(CELLS)\n"), names := {})
    assert names["CELLS"] == cells and marks_in(code) == ["anirac"]
