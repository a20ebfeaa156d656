"""Where a hand-in could mean several bots, the one that plays is named."""

import pytest

from arena.handins.notebooks import note_on
from tests.commands.test_class import moodle, set_up, take
from tests.handins.test_projects import CRATE
from tests.support import notebook, script, zipped

RUN = "from arena.sdk import run\nrun(lambda turn: turn.random_move())"
FILES = [f"%%writefile a.py\n{RUN}", f"%%writefile b.py\n{RUN}"]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([RUN, "x = 1", RUN], "code cell 1 plays, and not the one in code cell 3;"),
        ([f"{RUN}\nif __name__ == '__main__':\n  run(max)"], "only the first plays"),
        (FILES, "code cell 1 (a.py) plays, and not the one in code cell 2 (b.py)"),
        (["get_ipython()", *FILES], "(b.py) plays"),
        (["get_ipython()", *FILES, "%run a.py"], "(a.py) plays"),
        (["import subprocess\nsubprocess.run('ls')\ndef later(): run(max)", RUN], ""),
    ],
)
def test_the_cell_that_plays_is_named(tmp_path, cells, words):
    (file := tmp_path / "work.ipynb").write_text(notebook(*cells))
    note = note_on(file)
    assert words in note and bool(note) == bool(words)


def test_import_notes_what_it_passed_over(scripted):
    set_up(scripted, "name\nAnn Lee\nBob Ray\n")
    files = {
        moodle("Ann Lee", 1, "work.ipynb"): notebook(RUN, RUN),
        moodle("Bob Ray", 2, "p.zip"): zipped(CRATE | {"go.sh": "cargo run"}),
    }
    entries = take(scripted, files)
    assert "code cell 1 plays" in entries["Ann Lee"].notes[0]
    assert "go.sh runs, so the project with Cargo.toml is not built" in entries["Bob Ray"].notes[0]


def test_check_notes_which_cell_plays(space):
    bot = space.write("work.ipynb", notebook(script(), script()))
    assert "code cell 1 plays" in space.arena("check", bot, "--game", "anirac").stderr
