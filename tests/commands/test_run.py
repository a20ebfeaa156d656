"""`run`, the commands that read its results, and the Python API."""

import csv
import io
import json
import sys

import pytest

import arena
from arena.games import lookup
from tests.support import BOTS, RANDOM


def test_the_commands_and_the_python_api_agree(space, monkeypatch):
    space.league([RANDOM, str(BOTS / "prime_rummy/greedy.py")], game="prime-rummy", rounds=30)
    done = space.arena("run", "league.yaml")
    assert done.stdout.strip().endswith("reports/league/index.html") and "greedy" in done.stdout
    assert "60/60 games" in done.stderr and "\x1b" not in done.stderr

    games = list(map(json.loads, space.arena("export", "reports/league").stdout.splitlines()))
    assert (
        list(games[0])[:10] == "id division game deal bots scores ending fault setup moves".split()
    )
    for game in games:
        state = lookup.load_class(game["game"])().start(game["setup"])
        for seat, move in game["moves"]:
            assert state.seat == seat
            state.play(move)
        assert state.outcome == (tuple(game["scores"]), game["ending"])
    table = space.arena("export", "reports/league", "--format", "csv").stdout
    assert [json.loads(row["moves"]) for row in csv.DictReader(io.StringIO(table))] == [
        game["moves"] for game in games
    ]

    rows = json.loads(space.arena("standings", "reports/league", "--format", "json").stdout)
    assert list(rows[0])[:10] == "division rank bot elo low high games score faults status".split()
    assert [(row["rank"], row["bot"], row["games"]) for row in rows] == [
        (1, "greedy", 60),
        (2, "random_bot", 60),
    ]
    assert rows[0]["elo"] + rows[1]["elo"] == pytest.approx(3000, abs=0.11)
    pairs = json.loads(
        space.arena("standings", "reports/league", "--pairs", "--format", "json").stdout
    )
    assert pairs[0]["stronger"] == rows[0]["above_next"] > 0.99

    monkeypatch.chdir(space.folder)
    for results in (arena.load("reports/league"), arena.run("league.yaml")):
        assert results.games.to_dict("records") == games
        assert list(results.standings["elo"]) == [row["elo"] for row in rows]
        rated = arena.rate(results.games)
        assert list(rated["low"].round(1)) == [row["low"] for row in rows]


def test_a_script_needs_no_main_guard(space):
    space.league(space.plain_bots(2))
    space.write("mine.py", "import arena\nprint(len(arena.run('league.yaml', 'out').games))")
    assert space.run(sys.executable, "mine.py").stdout == "4\n"


def test_the_summary_groups_faults_and_names_a_game(space):
    space.league([RANDOM, space.bot("crasher", go="1 / 0"), space.write("broken.py", "def (")])
    summary = space.arena("run", "league.yaml", "--out", "out", status=1).stdout
    assert "Faults: crasher, crash in 4 games" in summary
    assert "Left out: broken" in summary and "SyntaxError" in summary
    assert "SyntaxError" in (space.folder / "out/index.html").read_text()
    replay = space.arena(*summary.split("See: arena ")[1].splitlines()[0].split()).stdout
    assert "> go time=5000" in replay and "Traceback" in replay


@pytest.mark.parametrize("command", ["standings", "export", "report"])
def test_a_folder_without_results_is_refused(space, command):
    assert "holds no results.db" in space.arena(command, "nowhere", status=2).stderr


def test_help_and_bots_load_no_heavy_library(space):
    code = "import sys, arena.cli, arena.sdk, arena.workers.worker_process; print(*sys.modules)"
    loaded = space.run(sys.executable, "-c", code).stdout.split()
    assert not {"numpy", "pandas", "matplotlib", "rich", "jinja2", "yaml"} & set(loaded)


def test_a_bot_does_not_load_the_records_that_are_slow_to_import(space):
    code = "import sys, arena.sdk, arena.games.anirac; print(*sys.modules)"
    loaded = space.run(sys.executable, "-c", code).stdout.split()
    assert not {"arena.records.terms", "arena.records.time_control"} & set(loaded)
