"""The commands that read results say who has changed since the last run."""

import shutil

import pytest
from click.testing import CliRunner

from arena.cli import main
from tests.support import zipped


def complaints(*words):
    done = CliRunner().invoke(main, list(map(str, words)))
    assert done.exit_code == 0, done.output
    return done.stderr


@pytest.fixture
def course(scripted):
    """A class that has been played, with two students and a reference bot."""
    scripted.write("class.csv", "name,id\nStudent One,1\nStudent Two,2\nStudent Three,3\n")
    for name in ("Student One", "Student Two"):
        scripted.write(f"entries/anirac/{name}/bot.py", "")
    scripted.play(scripted.plain_bots(1), submissions="entries", roster="class.csv")
    return scripted


def test_each_changed_entry_and_person_is_named_until_the_next_run(course):
    out = course.folder / "out"
    course.write("entries/anirac/Student Two/bot.py", "")  # The same contents are no change.
    assert "out of date" not in complaints("grades", out)
    course.write("entries/anirac/Student One/bot.py", "# Better.")
    course.write("entries/anirac/Student Three/bot.py", "")
    shutil.rmtree(course.folder / "entries/anirac/Student Two")
    course.write("class.csv", "name,id\nStudent One,11\nStudent Three,3\nStudent Four,4\n")
    for command in (["grades"], ["standings"], ["feedback", course.folder / "pages"]):
        lines = complaints(command[0], out, *command[1:]).splitlines()
        assert sorted(line.strip() for line in lines if line.startswith("  ")) == [
            "Student Four has joined the roster",
            "Student Two has left the roster",
            "the bot Student One has changed",
            "the bot Student Three is new",
            "the bot Student Two is gone",
            "the roster's row for Student One has changed",
        ]
    course.play()
    assert "out of date" not in complaints("grades", out)


def test_results_are_compared_with_the_files_that_moved_with_them_or_stayed(
    course, tmp_path_factory
):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    shutil.copytree(course.folder, elsewhere / "all")
    shutil.copytree(course.folder / "out", elsewhere / "alone")
    course.bot("bot0", go="# Better.")
    assert "out of date" not in complaints("standings", elsewhere / "all/out")
    assert "the bot bot0 has changed" in complaints("standings", elsewhere / "alone")
    (course.folder / "league.yaml").unlink()
    assert "out of date" not in complaints("standings", elsewhere / "alone")


def test_an_import_says_that_frozen_results_need_undo(course):
    out, league = course.folder / "out", course.folder / "league.yaml"
    download = course.write(
        "late.zip", zipped({"Student Three_3_assignsubmission_file/bot.py": "#"})
    )
    complaints("freeze", out)
    assert "--undo" in complaints("import", course.folder / download, "--to", league)
    said = complaints("grades", out)
    assert "the bot Student Three is new" in said and "These grades are final" in said
    complaints("freeze", out, "--undo")
    assert "--undo" not in complaints("import", course.folder / download, "--to", league)
