"""A league from its file to its standings."""

import csv
import io
import json
import sys
from collections import Counter, defaultdict

import pytest

import arena
from arena.games import lookup
from tests.support import BOTS, RANDOM


@pytest.mark.parametrize("keys", [{}, {"game": "prime-rummy", "players": 3}])
def test_one_worker_and_eight_play_the_same_games(space, keys):
    bots = [*space.plain_bots(3), RANDOM]
    alone = space.play(bots, out="alone", workers=1, rounds=25, **keys)
    together = space.play(bots[::-1], out="together", workers=8, rounds=25, **keys)
    assert alone.games == together.games
    assert len({game["id"] for game in alone.games}) == 300


def test_a_round_is_one_deal_played_from_every_seat(space):
    played = space.play(space.plain_bots(4), game="prime-rummy", players=4, rounds=6)
    rounds = defaultdict(list)
    for game in played.games:
        rounds[game["deal"]].append(game)
    assert len({games[0]["setup"] for games in rounds.values()}) == 6
    for games in rounds.values():
        assert len({game["setup"] for game in games}) == 1
        assert all(len({game["bots"][seat] for game in games}) == 4 for seat in range(4))
    assert len({tuple(game["bots"]) for game in played.games}) == 24


def test_a_round_shares_an_opening_that_never_ends_the_game(space):
    played = space.play(space.plain_bots(2), rules={"size": 3}, openings=6, rounds=30)
    openings = Counter((game["deal"], str(game["moves"][:6])) for game in played.games)
    assert set(openings.values()) == {2} and len({moves for _, moves in openings}) > 25
    assert min(len(game["moves"]) for game in played.games) > 6


def test_without_a_seed_each_folder_has_its_own_secret(space):
    one = space.play(space.plain_bots(2), seed=None, game="prime-rummy")
    assert space.play(out="other").games[0]["setup"] != one.games[0]["setup"]
    assert space.play(redo=["bot0"]).games == one.games


def test_a_fault_shares_the_point_among_the_others(space):
    bots = [*space.plain_bots(2), space.bot("cheat", go="move = 'win'")]
    games = [
        game for game in space.play(bots, game="prime-rummy", players=3).games if game["fault"]
    ]
    assert games
    for game in games:
        assert game["scores"] == [0 if bot == "cheat" else 0.5 for bot in game["bots"]]


def test_a_gauntlet_has_only_the_first_bots_tables(space):
    played = space.play(space.plain_bots(4)[::-1], format="gauntlet", anchor="bot1")
    assert [played.row(f"bot{n}").games for n in range(4)] == [4, 4, 4, 12]
    assert played.row("bot1").elo == 1500


def test_deterministic_bots_get_a_warning_that_names_openings(space):
    bots = [space.bot(name, go="move = legal[0]") for name in ("a", "b")]
    assert "`openings`" in space.play(bots, openings=0, rounds=5).warnings[0]
    assert space.play(bots, openings=2, rounds=5).warnings == []


def test_the_commands_and_the_python_api_agree(space, monkeypatch):
    space.league([RANDOM, str(BOTS / "prime_rummy/greedy.py")], game="prime-rummy", rounds=30)
    done = space.arena("run", "league.yaml")
    assert done.stdout.strip().endswith("reports/league/index.html") and "greedy" in done.stdout
    assert "60/60 games" in done.stderr and "\x1b" not in done.stderr

    games = space.export("reports/league")
    assert list(games[0]) == "id division game deal bots scores ending fault setup moves".split()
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
    code = "import sys, arena.cli, arena.sdk, arena.workers.serve; print(*sys.modules)"
    loaded = space.run(sys.executable, "-c", code).stdout.split()
    assert not {"numpy", "pandas", "matplotlib", "rich", "jinja2", "yaml"} & set(loaded)
