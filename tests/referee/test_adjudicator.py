import pytest

from arena.common.errors import ArenaError
from arena.games.spec import GameChoice, load_game
from arena.records.terms import Adjudication
from arena.referee.adjudicator import Adjudicator

RESIGN, DRAW = Adjudication(resign=(600, 2)), Adjudication(draw=(10, 2, 3))


@pytest.mark.parametrize(
    ("rules", "scores", "end"),
    [
        (RESIGN, "cp 600,cp -600,cp 700,cp -900", (4, (1, 0))),
        (RESIGN, "mate -3,mate 3,mate 0,mate 1", (4, (0, 1))),
        (RESIGN, "cp 900,cp 0,cp 900,cp 0,cp 900,cp 0", None),
        (RESIGN, "cp 900,cp 900,cp 900,cp 900", None),
        (RESIGN, "cp 900,cp -900,,cp -900,cp 900,cp -900,cp 900", (7, (1, 0))),
        (DRAW, "cp 0,cp 10,cp -10,cp 0,cp 0,cp 0", (6, (0.5, 0.5))),
        (DRAW, "cp 0,,cp 0,,cp 0,,cp 0,", None),
        (DRAW, "mate 0,mate 0,mate 0,mate 0,mate 0,mate 0", None),
        (Adjudication(max_moves=2), ",,,,,", (4, (0.5, 0.5))),
    ],
)
def test_when_a_game_is_ended(rules, scores, end):
    adjudicator = Adjudicator(rules, load_game(GameChoice("anirac").specify(None, {})))
    verdict = None
    for ply, score in enumerate(scores.split(",")):
        info = f"score {score}" if score else ""
        if outcome := adjudicator.judge(ply % 2, info, ply + 1):
            verdict = ply + 1, tuple(outcome.scores)
            break
    assert verdict == end


@pytest.mark.parametrize("rule", [{"max_moves": 5}, {"resign": {"score": 100}}])
def test_a_division_that_ranks_by_points_cannot_be_adjudicated(scripted, rule):
    points = ('win(self.seat, 2, "last-stone")', 'from_points([self.seat, 0.5], "last-stone")')
    game = scripted.example("turns", *points)
    with pytest.raises(ArenaError, match=r"league.yaml:\d+: .*cut short would have no points"):
        scripted.play(scripted.plain_bots(2), game=game, rank_by="points", adjudicate=rule)
