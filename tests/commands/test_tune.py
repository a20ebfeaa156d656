import json
import re
import signal
from pathlib import Path

import pytest
import yaml

from tests.commands.in_process import scripted_tuning, without_report
from tests.support import ARENA, EXAMPLES, RANDOM, needs, wait_until

RUMMY = ("--game", "prime-rummy", "--seed", "1")
# Without chance or secrets, one process plays all of a bot's games, so fewer are started.
ANIRAC = ("--game", "anirac", "--rule", "size=4", "--seed", "1")
PARSES = """
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("--aim", type=float, default=0)
parser.add_argument("--size", type=int, default=0)
given = parser.parse_args()
"""
# This does the work of PARSES without argparse, which is slow to load. A tuning starts many bots.
READS = """
class given:
    flags = dict(zip(sys.argv[1::2], sys.argv[2::2]))
    aim, size = float(flags.get("--aim", 0)), int(flags.get("--size", 0))
"""
# It goes out when it can only as often as `aim` is near 0.7.
SKILL = """
outs = [one for one in legal if "out" in one]
rest = [one for one in legal if "out" not in one]
is_keen = random.random() > 3 * (given.aim - 0.7) ** 2
move = outs[0] if outs and is_keen else random.choice(rest or legal)
"""


def tune(space, *words):
    return json.loads(without_report(space, "tune", *words, "--json").stdout)


def test_it_finds_the_best_value_and_tests_it_on_other_games(space, tab):
    bot = space.bot("mine", start=READS, go=SKILL)
    words = (bot, *RUMMY, "--param", "aim=0.2:0:1", "--param", "size=3:1:9", "--games", "1000")
    words += ("--out", "out", "--workers", "1")
    done = space.arena("tune", *words)
    result = json.loads(space.arena("tune", *words, "--json").stdout)
    assert Path(result["report"]).is_file()
    assert abs(result["best"]["aim"] - 0.7) < 0.2 and type(result["best"]["size"]) is int
    assert 0 < result["low"] < result["elo"] < result["high"]
    assert (result["games"], result["test_games"], space.stored()) == (1000, 200, 1000)
    games = space.export()
    assert len(games) == 200 and set(games[0]["bots"]) == {"mine (tuned)", "mine (start)"}
    (entry,) = yaml.safe_load(re.search("In a league: +(.*)", done.stdout)[1])
    assert entry == {"path": bot, "options": result["best"]}
    assert f"--option aim={result['best']['aim']} --option size=" in done.stdout
    tab.goto(Path(done.stdout.splitlines()[-1].removeprefix("Report: ")).as_uri())
    shown = int(re.search(r"(\+\d+) Elo", tab.inner_text("#tuning"))[1])
    assert abs(shown - result["elo"]) <= 0.5  # The JSON is rounded too.
    assert (
        tab.eval_on_selector_all("#tuning img", "all => all.map(one => one.naturalWidth > 0)")
        == [True] * 2
    )
    assert (
        "holds a tuning"
        in space.arena("versus", bot, RANDOM, *RUMMY, "--out", "out", status=2).stderr
    )


def test_neither_workers_nor_a_stop_change_the_result(space):
    bot = space.bot("mine", start=READS, go=SKILL)
    words = (bot, *RUMMY, "--param", "aim=0.2:0:1", "--games", "300", "--against", RANDOM)
    with space.servers.turned_off():
        run = space.start(*ARENA, "tune", *words, "--out", "out", "--workers", "1")
    wait_until(lambda: space.stored() > 60)
    run.send_signal(signal.SIGINT)
    assert "run the same command again" in run.communicate()[1]
    assert "best values so far" in Path(space.arena("report", "out").stdout[8:-1]).read_text()
    assert tune(space, *words, "--out", "out") == tune(space, *words, "--workers", "3")
    assert space.stored() == 300


@pytest.mark.parametrize(
    "game",
    [
        (*RUMMY, "--players", "3"),
        ("--game", "prisoners-dilemma"),
        ("--game", str(EXAMPLES / "solo.py")),
        ("--game", str(EXAMPLES / "teams.py")),
    ],
    ids=["three seats", "points", "solo", "teams"],
)
def test_a_parameter_that_changes_nothing_shows_no_gain(scripted, game):
    with scripted_tuning():
        result = tune(scripted, scripted.bot("mine"), *game, "--param", "x=1:0:5", "--games", "30")
    assert result["low"] < 0 < result["high"] and result["games"] == 30


@pytest.mark.parametrize("where", ["start", "go"])
def test_values_that_crash_the_bot_are_avoided_and_named(space, where):
    code = {"start": READS, "go": SKILL}
    code[where] += "assert given.aim < 0.6, 'too far'"
    done = without_report(
        space, "tune", space.bot("mine", **code), *RUMMY, "--param", "aim=0.4:0:1", "--games", "400"
    )
    assert float(re.search(r"which have aim(?: from |=)([\d.]+)", done.stdout)[1]) >= 0.6
    assert "too far" in done.stdout and "(tuned) lost" not in done.stdout
    assert float(re.search(r"--option aim=(\S+)", done.stdout)[1]) < 0.6


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--param", "aim"], "NAME=START:LOW:HIGH"),
        (["--param", "aim=0,5:0:1"], "NAME=START:LOW:HIGH"),
        (["--param", "aim=nan:0:1"], "NAME=START:LOW:HIGH"),
        (["--param", "aim=2:0:1"], "outside its range"),
        (["--param", "aim=1:1:1"], "LOW must be below"),
        (["--param", "aim=1:0:1e999"], "must be within"),
        (["--param", "aim=1:0:2"] * 2, "twice"),
        (["--param", "aim=1:0:2", "--games", "9"], "at least 10"),
        (["--param", "ain=1:0:2"], "unrecognized arguments: --ain"),
        (["--param", "size=1.5:0:2"], "invalid int value"),
    ],
)
def test_mistakes_are_errors_before_any_game(space, words, cause):
    bot = space.bot("mine", start=PARSES)
    assert cause in space.arena("tune", bot, *RUMMY, *words, "--out", "out", status=2).stderr
    assert space.stored() == 0


def test_a_bot_that_always_fails_is_not_tuned(space):
    done = without_report(
        space,
        "tune",
        space.bot("mine", go="1 / 0"),
        *RUMMY,
        "--param",
        "x=1:0:9",
        "--games",
        "200",
        status=1,
    )
    assert "fails whatever its values" in done.stderr and "ZeroDivisionError" in done.stderr


@needs("stockfish")
def test_an_engine_gets_uci_options_within_its_own_ranges(space):
    engine = ("stockfish", "--protocol", "uci", "--depth", "1", "--max-moves", "5", "--games", "10")
    assert 0 <= tune(space, *engine, "--param", "skill level=5:0:20")["best"]["skill level"] <= 20
    for param in ("Skill Level=5:0:21", "Skil=5:0:20", "Skill Level=5:0:20.0"):
        assert "Skil" in without_report(space, "tune", *engine, "--param", param, status=2).stderr


@pytest.mark.parametrize("crashes", ["given.size == 3", "given.size >= 3"])
def test_a_start_that_crashes_is_never_chosen(space, crashes):
    bot = space.bot("mine", start=READS, go=f"assert not {crashes}")
    result = tune(space, bot, *ANIRAC, "--param", "size=3:1:9", "--games", "100")
    assert result["best"]["size"] != 3 and result["elo"] > 0
    assert "==" in crashes or result["best"]["size"] < 3
