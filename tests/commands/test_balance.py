"""`arena balance` is tried with the house bots, on games whose answers are known."""

import gc
import json
import re
from importlib import import_module
from unittest.mock import Mock

import pytest

from arena.commands import balance, balance_study
from arena.commands.arguments import GameOptions
from arena.commands.balance_players import lineup_for
from arena.common.observer import Observer
from arena.games.spec import load_game
from arena.referee.effort import Effort, effort_of
from arena.results.findings import findings_of
from arena.sdk.turn import GameSoFar, Turn
from tests.commands.in_process import without_report
from tests.support import EXAMPLES, needs

STONES = EXAMPLES / "turns.py"


def variants_of(space, game, *words):
    words += ("--seed", "1", "--workers", "1", "--out", "out", "--json")
    done = space.arena("balance", game, *words)
    findings = json.loads(done.stdout)
    assert (space.folder / "out/report/balance.html").samefile(findings["report"])
    return findings["variants"]


def only_variant_of(space, game, *words):
    """Return the findings for a game under one set of rules, without writing a report."""
    done = without_report(space, "balance", game, "--seed", "1", "--json", *words)
    (variant,) = json.loads(done.stdout)["variants"]
    return variant


def test_a_win_that_only_good_play_shows_is_found_and_is_the_first_page(space):
    words = ("--vary", "pile=24,25", "--work", "4", "--rounds", "20")
    variant, other = variants_of(space, STONES, *words)
    assert "Seat 0 goes from 0% to 100%" in other["difference"]["summary"]
    assert (variant["verdict"], variant["perfect_play"], variant["openings"]) == (
        "unfair",
        [0, 1],
        0,
    )
    assert variant["seats"][0]["low"] < 0.5 < variant["seats"][0]["high"]
    (level,) = variant["levels"]
    assert (
        level["players"] == "mcts at 4 playouts a move" and level["against_weaker"]["score"] > 0.5
    )
    (space.folder / "out/index.html").unlink()
    space.arena("report", "out")
    page = (space.folder / "out/index.html").read_text()
    assert all(text in page for text in ("Seat 1 can force a win", "random moves", "goes from 0%"))


def test_a_symmetric_game_is_fair_at_each_strength(space):
    words = ("--rule", "tosses=1", "--work", "16")
    variant = only_variant_of(space, EXAMPLES / "simultaneous.py", *words)
    assert variant["verdict"] == "fair" and "mcts at 16 playouts" in variant["summary"]
    assert [level["games"] for level in variant["levels"]] == [400, 400]


def test_a_short_dice_race_favours_the_first_seat(space):
    words = ("--rule", "target=5", "--work", "16", "--rounds", "60")
    variant = only_variant_of(space, EXAMPLES / "dice.py", *words)
    assert variant["summary"].startswith("Unfair in favour of Seat 0.")


def test_a_game_that_ranks_by_points_gives_a_levels_strength_in_points(space):
    (variant,) = variants_of(space, "prisoners-dilemma", "--rounds", "4")
    summary = variant["levels"][0]["against_weaker"]["summary"]
    own, theirs = map(float, re.findall(r"[\d.]+", summary))
    assert summary.startswith("averages ") and own > 100 and 0 <= theirs - own <= 5
    assert summary in (space.folder / "out/index.html").read_text()


@needs("c++")
def test_anirac_is_unfair_with_the_usual_players(space, monkeypatch):
    monkeypatch.setattr(balance_study, "_SOLVING_SECONDS", 0)
    options = GameOptions("anirac", seed="1")
    keys = {"rounds": 12, "work": None, "workers": 1, "out": space.folder / "out"}
    with balance.balance(options, None, (), Observer(), **keys) as results:
        (finding,) = findings_of(results)
    assert finding.verdict.headline == "Unfair in favour of Black"
    assert "deep at 16,000 positions" in finding.verdict.basis


def test_a_run_that_is_out_of_time_stops_and_says_so(space, monkeypatch):
    monkeypatch.setattr(balance, "MOST_SECONDS", 0)
    keys = {"rounds": None, "work": None, "workers": 1, "out": space.folder / "out"}
    with balance.balance(GameOptions("prime-rummy"), None, (), Observer(), **keys) as results:
        (finding,) = findings_of(results)
    assert finding.verdict.kind == "too-few-games" and "The run stopped" in finding.verdict.basis


def test_a_slower_game_gets_less_work_and_the_lineup_says_so():
    spec = GameOptions().terms(str(STONES)).game
    game = load_game(spec)
    quick, slow, too_slow = (
        lineup_for(spec, [(game, Effort(10, 1, 3, seconds, 0, 0))], None, None)
        for seconds in (1e-6, 1e-3, 0.1)
    )
    assert [player.bot.name for player in quick.players] == ["mcts-256", "mcts-64", "mcts-16"]
    assert (quick.games, quick.limit) == (400, "")
    assert (slow.players[0].bot.name, slow.games) == ("mcts-16", 100) and "cut down" in slow.limit
    assert too_slow.players[0].is_weak and too_slow.games == 100 and "too slow" in too_slow.limit


def test_effort_is_counted_in_lines_unless_the_clock_shows_far_more(monkeypatch):
    game = load_game(GameOptions().terms(str(STONES)).game)

    def effort_with(seconds):
        monkeypatch.setattr(
            "arena.referee.effort.perf_counter", Mock(side_effect=[0, seconds] * 999)
        )
        return effort_of(game)

    assert effort_with(0) == effort_with(1e-6)
    assert effort_with(0.03).step_seconds == pytest.approx(0.01)


def test_code_that_the_garbage_collector_runs_is_no_effort_of_the_game(monkeypatch, request):
    game = load_game(GameOptions().terms(str(STONES)).game)
    monkeypatch.setattr("arena.referee.effort.perf_counter", lambda: 0)
    undisturbed = effort_of(game)
    thresholds = gc.get_threshold()
    request.addfinalizer(lambda: (gc.callbacks.pop(), gc.set_threshold(*thresholds)))
    gc.callbacks.append(lambda *_: None)
    gc.set_threshold(1, 10**6)
    assert effort_of(game) == undisturbed and gc.isenabled()


def test_mcts_guesses_again_for_each_playout_where_only_the_moves_are_secret(monkeypatch):
    mcts = import_module("bots.mcts")
    game = import_module("examples.turns").Stones()
    game.secret_moves, game.sample = True, Mock(side_effect=lambda *_: game.start(""))
    monkeypatch.setattr(mcts.OPTIONS, "playouts", 30)
    mcts.choose(Turn(GameSoFar(lambda: game, 0, 2, 0), {}, ["1", "2", "3"], 1e6, None))
    assert game.sample.call_count == 1 + 30


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("--vary", "pile=,"), "--vary takes KEY=A,B"),
        (("--work", "9", "--time", "1s"), "--work takes the place of --time"),
    ],
)
def test_flags_that_make_no_sense_are_refused(space, words, said):
    assert said in space.arena("balance", STONES, *words, status=2).stderr
