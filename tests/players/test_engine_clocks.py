import re

import pytest

from arena.common.errors import ArenaError
from arena.config.units import parse_time
from arena.games.spec import GameChoice, load_game
from arena.players.clock import Clock
from arena.players.uci_variations import VariationChecker
from arena.records.time_control import TimeControl
from tests.players.engines import gtp, uci

pytest.importorskip("chess", reason="needs the chess extra")
CHESS = {"game": "chess", "rounds": 1, "openings": 0, "adjudicate": {"max_moves": 2}}


def searches(played, bot):
    return set(re.findall(r"(?m)^< go (.*)", "".join(played.logs_of(bot))))


@pytest.mark.parametrize(
    ("text", "with_units"),
    [
        ("8+0.08", "8s+80ms"),
        ("40/60", "40/1m"),
        ("1:00+0.6", "1m+600ms"),
        ("40/1:30.5+1", "40/90500ms+1s"),
        ("2:00", "2m+0s"),
        (" 10 + .1 ", "10s+100ms"),
    ],
)
def test_a_game_clock_without_units_is_in_seconds(text, with_units):
    assert parse_time(text) == parse_time(with_units)


@pytest.mark.parametrize("text", ["100", "0.5", "10s+100", "8+", "1:", "0/60", "61:00+1", "-8+1"])
def test_an_unclear_or_impossible_time_is_refused(text):
    with pytest.raises(ValueError, match=r"unit|expected|must be"):
        parse_time(text)


def test_none_is_not_an_hour_and_a_margin_is_stored_only_when_set():
    none, hour = parse_time("None"), parse_time("1h")
    assert (none.is_unlimited, hour.is_unlimited, str(none)) == (True, False, "none")
    assert hour.stored == (3_600_000, None)
    for control in (none, hour._replace(margin_ms=0)):
        assert TimeControl(*control.stored) == control != hour


def test_a_late_move_empties_the_clock_which_then_gains_its_increment():
    clock = Clock(parse_time("1+0.1")._replace(margin_ms=200))
    assert clock.allowed_seconds == 1.2
    clock.charge(1.15)
    assert (clock.left_ms, clock.allowed_seconds) == (100, 0.3)


def test_a_margin_forgives_a_late_move_and_none_sends_no_clock(space):
    bots = [
        uci(space, "late", go="time.sleep(0.05)", time="10ms"),
        uci(space, "free", depth=3, go='say("info depth 1 score cp 0 pv " + move + " a1a1")'),
        {"path": space.bot("slow", go="time.sleep(0.05)"), "time": "10ms+0s"},
        {"path": space.bot("later", go="time.sleep(60)"), "time": "10ms", "time_margin": "20ms"},
    ]
    played = space.play(bots, time="none", time_margin="30s", format="gauntlet", **CHESS)
    assert [played.row(bot).faults for bot in ("late", "free", "slow", "later")] == [0, 0, 0, 2]
    assert "margin of 20ms" in str(played.faults_of("later"))
    assert searches(played, "late") == {"movetime 10"} and searches(played, "free") == {"depth 3"}
    game = played.games_of("free")[0]
    assert "go movetime 10\n" in played.transcript(game, game["bots"].index("late"))
    (warning,) = [text for text in played.said if "illegal PV" in text]
    assert re.match(r"free .*\n  position startpos.*\n  pv \w+ a1a1 ", warning)


def test_a_go_engine_is_told_no_time_under_none(space):
    line = 'known += ["time_settings", "time_left"] * (word == "list_commands")'
    bots = [gtp(space, "free", line=line), gtp(space, "timed", line=line) | {"time": "9s"}]
    played = space.play(bots, game="go", rounds=1, time="none")
    assert ["< time_" in "".join(played.logs_of(bot)) for bot in ("free", "timed")] == [False, True]


def test_a_search_that_nothing_would_end_is_an_error(space):
    engine = uci(space, "engine")
    with pytest.raises(ArenaError, match=r"yaml:\d+: bots: engine would search for ever"):
        space.play([engine, space.bot("plain")], time="none", **CHESS)
    said = space.arena("check", engine["path"], "--protocol", "uci", "--time", "none", status=2)
    assert "--nodes" in said.stderr


def chess_at(fen=""):
    return load_game(GameChoice("chess").specify(None, {})).start(fen)


@pytest.mark.parametrize(
    ("variation", "plies"),
    [
        ("e2e4 e7e5 e4e5 a7a6", 3),
        ("f2f3 e7e5 g2g4 d8h4 a2a3", 5),
        ("e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1 <TB> a1a1", 0),
        ("g1f3 g8f6 f3g1 f6g8 " * 3, 0),
    ],
    ids=["illegal", "after-mate", "remark", "past-a-repetition"],
)
def test_a_variation_is_cut_at_its_illegal_move(variation, plies):
    state = chess_at()
    found = VariationChecker().illegal_start(state, variation.encode(), 0.0)
    assert found == variation.split()[:plies] and not state.board.move_stack


def test_quick_searches_are_sampled_and_one_illegal_variation_is_enough():
    checker, state = VariationChecker(), chess_at()
    for _ in range(400):
        checker.illegal_start(state, b"e2e4", 0.0)
    found = [bool(checker.illegal_start(state, b"e2e5", 0.002)) for _ in range(100)]
    assert sum(found) == 1 and not found[0]


def test_a_clock_without_a_margin_is_sent_with_increments_of_0(space):
    played = space.play([uci(space, "one"), space.bot("plain")], **CHESS | {"time": "900+0"})
    assert {text.partition(" winc ")[2] for text in searches(played, "one")} == {"0 binc 0"}
