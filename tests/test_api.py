"""The Python API, as it is used from a notebook."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import arena
from arena.cli import versus as versus_cli
from arena.cli.keywords import parse_call
from arena.config.league import read_league
from arena.games import Outcome
from tests.scripted import ScriptedPool
from tests.support import SMALL_ANIRAC

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
BOTS = ["a.py", "b.py"]
LEAGUE = SMALL_ANIRAC | {"bots": BOTS, "rounds": 2}


@pytest.fixture
def here(scripted, monkeypatch):
    """Make the current folder one with two scripted bots, and leave out the slow reports."""

    def open_pool(hosting, out, copies, *_):
        return ScriptedPool(1, copies.folder)

    def write_report(results, unless_current):
        return results.store.folder / "index.html"

    for command in ("run", "versus"):
        monkeypatch.setattr(f"arena.commands.{command}.open_pool", open_pool)
    for module in ("api", "report.site"):
        monkeypatch.setattr(f"arena.{module}.write_report", write_report)
    monkeypatch.chdir(scripted.folder)
    scripted.bot("a")
    scripted.bot("b", "move = legal[0]")
    return scripted


def error_of(function, *arguments, **keywords):
    with pytest.raises(arena.ArenaError) as caught:
        function(*arguments, **keywords)
    return str(caught.value)


def agent(observation):
    return 0


def test_a_mapping_plays_the_games_of_the_equal_file(here):
    here.write(
        "league.yaml",
        "{game: anirac, rules: {size: 4}, seed: 7, rounds: 2, pin: false, bots: [a.py,"
        " {path: b.py, name: 'null', args: [0.1, true, true], env: {DEPTH: 3}}]}",
    )
    second = {"path": "b.py", "name": "null", "args": (np.float32(0.1), True, np.True_)}
    league = {"game": "anirac", "rules": {"size": np.int64(4)}, "seed": 7, "rounds": 2.0}
    league |= {"pin": False, "time": None, "bots": (Path("a.py"), second | {"env": {"DEPTH": 3}})}
    assert arena.run(league).games.equals(arena.run("league.yaml").games)
    arena.run(league, "reports/league")
    assert here.stored("reports/league") == here.stored("reports/unnamed-league") == 4


def test_a_mapping_resumes_in_the_folder_of_its_name(here):
    first = arena.run(LEAGUE | {"name": "../My League"}).games
    second = arena.run(LEAGUE | {"name": "../My League", "rounds": 3}).games
    assert set(first.id) < set(second.id) and here.stored("reports/my-league") == 6


def test_bots_may_be_any_collection(here):
    for bots in (set(BOTS), np.array(BOTS), pd.Series(BOTS), Path().glob("*.py")):
        (division,) = read_league(LEAGUE | {"bots": bots}).divisions
        assert sorted(bot.name for bot in division.bots) == ["a", "b"]


def test_a_mappings_mistakes_name_their_places(here):
    division = {"game": "anirac", "rules": {"size": 99}, "bots": ["a.py", "a.py", "*.c"]}
    assert error_of(arena.run, {"roudns": 3, "time": 1, "divisions": [division]}).split("\n") == [
        "roudns: unknown key 'roudns'; did you mean 'rounds'?",
        "time: 1 needs a unit, as in 100ms or 2s",
        "divisions[0].rules.size: must be at most 19, not 99",
        "divisions[0].bots[1]: two bots are named 'a' (see divisions[0].bots[0]);"
        " give one a `name`",
        "divisions[0].bots[2]: no bot matches '*.c'; paths are relative to the current folder",
    ]
    assert not Path("reports").exists()


def test_values_that_no_file_could_hold_are_refused(here):
    circle = []
    circle.append(circle)
    assert error_of(arena.run, {"bots": circle}).startswith("bots: it is nested more than")
    assert error_of(arena.run, {"seed": object()}).startswith("seed: expected text, a number")
    message = error_of(arena.run, LEAGUE | {"bots": ["a.py", agent]})
    assert message.startswith("bots[1]: `agent` exists only") and "%%writefile" in message


def test_a_notebook_shows_the_standings_with_names_escaped(here):
    here.bot("c", "fail('crash')")
    bots = [{"path": "a.py", "label": "<i>"}, {"path": "c.py", "name": "<script>"}]
    results = arena.run(LEAGUE | {"bots": bots, "divisions": [{"name": "<u>&"}]})
    page = results._repr_html_()
    assert "<b>&lt;u&gt;&amp;</b> (4 games)" in page and "Faults: &lt;script&gt;: " in page
    assert f"<td>1</td><td>&lt;i&gt;</td><td>{results.standings.elo[0]:.0f}</td>" in page
    assert "<script>" not in page


def test_versus_returns_what_the_command_prints(here, capsys):
    flags = "a.py b.py --game anirac --rule size=4 --max-games 6 --elo0 -5 --seed 1 --out it --json"
    printed = CliRunner().invoke(versus_cli.versus, flags.split()).stdout
    Path("it").rename("earlier")
    keywords = {"max_games": np.int64(6), "elo0": -5, "seed": 1, "out": Path("it"), "time": None}
    result = arena.versus(Path("a.py"), "b.py", **SMALL_ANIRAC, **keywords)
    assert result == json.loads(printed) and result["verdict"] == "undecided"
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({"rule": "size=4", "rules": ["a=b"]}, "--rule size=4 --rule a=b"),
        ({"new_options": {"ponder": True, "hash": None}}, "--new-option ponder=true"),
        ({"mounts": (Path("a"), "-b"), "network": True}, "--mount a --mount -b --network"),
        ({"max_games": 1e3, "network": False, "time": None}, "--max-games 1000"),
    ],
)
def test_keywords_are_the_commands_flags(keywords, flags):
    expected = versus_cli.versus.make_context("versus", ["a", "b", *flags.split()]).params
    assert parse_call(versus_cli.versus, {"new": "a", "old": "b"}, keywords) == expected


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"max_game": 2}, "unknown keyword 'max_game'; did you mean 'max_games'?"),
        ({"max_games": 0}, "max_games: 0 is not in the range"),
        ({"network": "maybe"}, "network: expected true or false"),
        ({"time": 5}, "--time: 5 needs a unit"),
        ({"new": agent}, "new: `agent` exists only"),
        ({"new": "--help"}, "there is no bot at '--help'"),
        ({"old": "broken"}, "broken cannot play: its bot.yaml is wrong"),
    ],
)
def test_versus_raises_arenas_error(here, keywords, message):
    here.write("broken/bot.yaml", "comand: run")
    usual = {"new": "a.py", "old": "b.py", "game": "anirac"}
    assert error_of(arena.versus, **usual | keywords).startswith(message)


def test_a_warning_points_at_the_users_own_line(here):
    with pytest.warns(UserWarning, match="the same bot") as caught:
        arena.versus("a.py", "a.py", **SMALL_ANIRAC, max_games=2, out="out")
    assert {warning.filename for warning in caught} == {__file__}


def test_points_are_rated_as_the_scores_that_they_earn():
    bots = [["a", "b", "c"], ["c", "a", "b"], ["b", "c", "a"], ["a", "b"], ["b", "a"]]
    points = [[7, 3, 3], [None, -9, 2], np.array([np.nan, 0, np.nan]), [pd.NA, None], (1, -1)]
    order = [[7, 3, 3], [0, 1, 2], [0, 1, 0], [0, 0], [1, 0]]
    scores = [Outcome.from_points(game, "over").scores for game in order]
    rated = arena.rate(pd.DataFrame({"bots": bots, "points": points}))
    assert rated.equals(arena.rate(pd.DataFrame({"bots": bots, "points": order, "scores": scores})))


def test_scores_decide_where_there_are_points_too():
    games = pd.DataFrame({"bots": [["a", "b"]], "scores": [[1, 0]], "points": [[0, 5]]})
    assert arena.rate(games).bot[0] == "a"
    assert arena.rate(games.drop(columns="scores")).bot[0] == "b"


@pytest.mark.parametrize(
    ("points", "message"),
    [(None, "is not a list"), ([1], "`points` differ in length"), ([1, "x"], "`points` numbers")],
)
def test_wrong_points_are_explained(points, message):
    assert message in error_of(arena.rate, pd.DataFrame({"bots": [["a", "b"]], "points": [points]}))
