"""What each release stored, and programs written against it. These files are never edited."""

import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import ARENA, as_released, needs_sandbox

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))
# Runs many commands in one process, and prints what each printed.
COMMANDS = """
import json, sys
from click.testing import CliRunner
from arena.cli import main
done = {words: CliRunner().invoke(main, words.split()) for words in sys.argv[1:]}
print(json.dumps({words: one.stdout if not one.exit_code else repr(one) + one.stderr
                  for words, one in done.items()}))
"""


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def expected(request, space):
    shutil.copytree(request.param, space.folder, dirs_exist_ok=True)
    for out in ("league", "versus"):
        (space.folder / out).mkdir()
        with closing(sqlite3.connect(space.folder / out / "results.db")) as database:
            database.executescript((space.folder / f"{out}.sql").read_text())
    return json.loads((space.folder / "expected.json").read_text())


def read_only(space):
    folders = [str(space.folder / out) for out in ("league", "versus")]
    if os.geteuid():
        space.run("chmod", "-R", "a-w", *folders)
        return []
    binds = [word for folder in folders for word in ("--ro-bind", folder, folder)]
    return ["bwrap", "--dev-bind", "/", "/", *binds]  # No permission stops root.


@pytest.mark.parametrize("locked", [False, pytest.param(True, marks=needs_sandbox)])
def test_its_results_open_whole_and_reading_writes_nothing(space, expected, locked):
    before = {file: file.read_bytes() for file in space.folder.glob("*/results.db")}
    prefix = read_only(space) if locked else []
    said = space.run(*prefix, sys.executable, "-c", COMMANDS, *expected["reading"]).stdout
    for words, found in json.loads(said).items():
        released = expected["reading"][words]
        if words.startswith("export"):
            found = list(map(json.loads, found.splitlines()))
        elif words.startswith("standings"):
            found = json.loads(found)
        assert as_released(found, released) == released, words
    assert "partial" not in space.run(*prefix, *ARENA, "standings", "league").stdout
    assert {file: file.read_bytes() for file in space.folder.glob("*/results.db")} == before


def test_its_league_has_nothing_left_to_play_and_its_bots_play_the_same_games_again(
    space, expected
):
    def without_details(games):  # Which line a fault quotes is wording.
        return [game | {"fault": game["fault"] and game["fault"]["kind"]} for game in games]

    assert [text.endswith("nothing to play") for text in space.play(out="league").said] == [
        True
    ] * 3
    released = without_details(expected["reading"]["export league"])
    again = space.play(out="league", redo=["public", "tired"])
    assert as_released(without_details(again.games), released) == released


def test_its_sequential_test_has_nothing_left_to_play(space, expected):
    words, verdict = expected["versus"]
    stored = space.stored("versus")
    assert as_released(json.loads(space.arena(*words).stdout), verdict) == verdict
    assert space.stored("versus") == stored
    space.arena("report", "versus")


def test_a_script_that_uses_every_public_name_prints_the_same(space, expected):
    found = json.loads(space.run(sys.executable, "public_script.py").stdout)
    assert as_released(found, expected["script"]) == expected["script"]
    assert (space.folder / "league/index.html").exists()
