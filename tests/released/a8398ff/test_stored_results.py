"""The results that the release stored open whole, and have nothing left to play."""

import html
import json
import shlex
from importlib.util import find_spec

import pytest

from tests.released.a8398ff.kept import (
    assert_prints,
    assert_reads,
    assert_same,
    expected_of,
    parsed,
    read_only,
    run_all,
    unpack,
)
from tests.support import needs_sandbox, zipped


def with_extra(name, module):
    needs = pytest.mark.skipif(not find_spec(module), reason=f"needs the {module} package")
    return pytest.param(name, marks=needs)


ENGINES, OPENSPIEL = with_extra("engines", "chess"), with_extra("openspiel", "pyspiel")
LEAGUES = ["kinds", "keys", "class", "event", ENGINES, OPENSPIEL]
# By league: bots that between them meet all the others.
REDONE = {
    "kinds": ["sdk", "tired"],
    "keys": ["built", "007"],
    "class": ["reference"],
    "event": ["ash", "beech", "cedar", "elm"],
    "engines": ["attacker", "proud", "gloomy", "calm", "plain", "wall", "weak"],
    "openspiel": ["plain"],
}


def contents_of(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def without_wording(games):
    """A fault that is made again may be told in other words."""
    return [
        game | {"fault": None, "faults": [(one["seat"], one["kind"]) for one in game["faults"]]}
        for game in games
    ]


@needs_sandbox
@pytest.mark.parametrize("name", [*LEAGUES, "tuning", "versus", "ladder", "closed_ladder"])
def test_results_open_whole_from_a_read_only_folder_with_no_other_file(space, name):
    unpack(space, name)
    (space.folder / "moved").mkdir()
    out = (space.folder / name / "out").rename(space.folder / "moved/out")
    assert_reads(space, "moved", expected_of(name)["reading"], read_only(space, out))


@pytest.mark.parametrize("name", LEAGUES)
def test_a_league_has_nothing_left_to_play_and_its_bots_play_the_same_games_again(space, name):
    unpack(space, name)
    expected, stored = expected_of(name), space.stored(f"{name}/out")
    run, reading = expected["again"], expected["reading"]
    redo = shlex.join(word for bot in REDONE[name] for word in ("--redo", bot))
    commands = [run, *reading, f"{run} {redo}", "export out"]
    statuses = {one: expected["status"] for one in commands if one.startswith("run")}
    _, *printed, _, again = run_all(space, name, commands, statuses=statuses)

    # A game that had been played again would have other times in its replay.
    for (command, released), text in zip(reading.items(), printed, strict=True):
        assert_prints(command, text, released)
    assert_same(without_wording(parsed("export", again)), without_wording(reading["export out"]))
    assert space.stored(f"{name}/out") == stored
    assert (space.folder / name / "out/index.html").exists()


@pytest.mark.parametrize("name", ["tuning", "versus"])
def test_a_tuning_or_a_sequential_test_has_nothing_left_to_play(space, name):
    unpack(space, name)
    expected, stored = expected_of(name), space.stored(f"{name}/out")
    verdict, games = run_all(space, name, [expected["again"], "export out"])
    assert_same(json.loads(verdict), expected["verdict"])
    assert json.loads(verdict)["report"].endswith("out/index.html")
    assert_prints("export out", games, expected["reading"]["export out"])
    assert space.stored(f"{name}/out") == stored


def test_a_class_gets_the_same_feedback_and_reading_writes_nothing(space):
    unpack(space, "class")
    expected, before = expected_of("class"), contents_of(space.folder / "class/out")
    run_all(space, "class", ["feedback out feedback", *expected["reading"]])
    assert contents_of(space.folder / "class/out") == before
    pages = {
        file.name: html.unescape(file.read_text("utf-8"))
        for file in (space.folder / "class/feedback").iterdir()
    }
    found = {
        name: [fact for fact in facts if fact in pages.get(name, "")]
        for name, facts in expected["feedback"].items()
    }
    assert found == expected["feedback"]


def test_a_download_that_is_imported_again_gives_every_bot_the_version_that_it_had(space):
    unpack(space, "class")
    expected, stored = expected_of("class"), space.stored("class/out")
    download = space.folder / "class/download"
    files = {str(file.relative_to(download)): held for file, held in contents_of(download).items()}
    space.write("class/download.zip", zipped(files))
    (space.folder / "class/submissions").rename(space.folder / "earlier")
    run, reading = expected["again"], ["export out", "grades out --format json"]
    commands = ["import download.zip --to league.yaml --game anirac", run, *reading]
    _, _, *printed = run_all(space, "class", commands, statuses={run: 1})
    for command, text in zip(reading, printed, strict=True):
        assert_prints(command, text, expected["reading"][command])
    assert space.stored("class/out") == stored


@pytest.mark.parametrize("name", [ENGINES])
def test_the_pgn_of_stored_games_is_rated_as_it_was(space, name):
    unpack(space, name)
    (pgn,) = run_all(space, name, ["export out --format pgn"])
    space.write(f"{name}/games.pgn", pgn)
    assert_reads(space, name, expected_of(name)["rate"])
