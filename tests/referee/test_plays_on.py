"""`Game.plays_on` says whether a stand-in finishes the game of a seat that has made a fault."""

from math import isnan

import pytest

from arena.games.spec import GameChoice, load_game
from arena.referee.deal import GamePlan, draw_deal
from arena.referee.referee import Referee
from tests.scripted import ScriptedPlayer
from tests.support import EXAMPLES


def load(reference):
    return load_game(GameChoice(str(reference)).specify(None, {}))


def example_with(scripted, name, setting):
    """Load a copy of an example whose game has one more class attribute."""
    file = scripted.example(name, "    def start", f"    {setting}\n\n    def start")
    return load(scripted.folder / file)


def play_with_a_fault(game, fault="fail('crash')"):
    """Play a game in which seat 0 faults at its first turn, and is not asked again."""
    seats = range(game.players)
    players = [ScriptedPlayer(fault if seat == 0 else "") for seat in seats]
    record = Referee(game).play(
        GamePlan(0, tuple(seats), seats, *draw_deal(game, 0, b"", 0)), players
    )
    assert [fault.seat for fault in record.faults] == [0]
    assert players[0].heard.count("go time=") == 1
    return record


def stand_in_seats(record):
    timed = zip(record.movers, record.seconds, strict=True)
    return {seat for seat, seconds in timed if isnan(seconds)}


@pytest.mark.parametrize(
    ("reference", "plays_on"),
    [
        ("anirac", False),
        ("prime-rummy", False),
        ("light-cycles", True),
        ("prisoners-dilemma", True),
        (EXAMPLES / "turns.py", False),
        (EXAMPLES / "dice.py", False),
        (EXAMPLES / "teams.py", False),
        (EXAMPLES / "orders.py", False),
        (EXAMPLES / "simultaneous.py", True),
        (EXAMPLES / "solo.py", True),
        (EXAMPLES / "hangman", True),
    ],
)
def test_each_kind_of_game_has_its_default(reference, plays_on):
    game = load(reference)
    assert game.plays_on is plays_on
    assert stand_in_seats(play_with_a_fault(game)) == ({0} if plays_on else set())


def test_a_cooperative_game_plays_on(scripted):
    assert example_with(scripted, "turns", "teams = ((0, 1),)").plays_on is True


@pytest.mark.parametrize("fault", ["fail('crash')", "move = 'nonsense'"])
def test_set_to_true_a_stand_in_finishes_and_the_offender_still_loses(scripted, fault):
    record = play_with_a_fault(example_with(scripted, "turns", "plays_on = True"), fault)
    assert sum(map(int, record.moves)) == 15  # Every stone was taken.
    assert stand_in_seats(record) == {0}
    assert (record.scores, record.ending, record.fault.ply) == ((0, 1), "fault", 0)


def test_by_default_the_others_keep_their_points():
    record = play_with_a_fault(load(EXAMPLES / "simultaneous.py"))
    assert record.points[0] == 0 < record.points[1]


@pytest.mark.parametrize("fault", ["fail('crash')", "move = 'nonsense'"])
def test_set_to_false_a_fault_ends_a_game_of_points_with_none(scripted, fault):
    game = example_with(scripted, "simultaneous", "plays_on = False")
    record = play_with_a_fault(game, fault)
    assert game.rank_by == "points"
    assert (record.moves, record.points) == ([], None)
    assert (record.scores, record.ending) == ((0, 1), "fault")


def test_without_it_the_others_means_leave_a_faulty_game_out(scripted):
    game = scripted.example(
        "simultaneous", "    def start", "    plays_on = False\n\n    def start"
    )
    bots = [*scripted.plain_bots(2), scripted.bot("crash", go="fail('crash')")]
    played = scripted.play(bots, game=game)
    finished = [game for game in played.games_of("bot0") if not game["faults"]]
    points = [game["points"][game["bots"].index("bot0")] for game in finished]
    assert played.row("bot0").points == pytest.approx(sum(points) / len(points))
    assert played.row("crash").points == 0
