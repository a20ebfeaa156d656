import copy
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.games import Outcome

points = st.lists(st.sampled_from([-1e15, -2, 0, 0.5, 3, 1e15, 1e15 + 1]), min_size=1, max_size=6)


def test_pairs_split_the_point_and_an_outcome_is_still_a_pair():
    outcome = Outcome.from_points([7, 3, 3, 0], "end")
    for same in (outcome, copy.deepcopy(outcome), pickle.loads(pickle.dumps(outcome))):
        scores, ending = same
        assert (scores, ending, same.points) == ((0.5, 0.25, 0.25, 0), "end", (7, 3, 3, 0))
    assert Outcome.from_points([7, 7, 3], "end", winner_takes_all=True).scores == (0.5, 0.5, 0)
    assert Outcome.win(0, 2, "end").points is None


@given(points)
def test_shares_sum_to_one_and_keep_the_order(points):
    scores = Outcome.from_points(points, "end").scores
    assert sum(scores) == pytest.approx(1)
    assert [a < b for a in points for b in points] == [a < b for a in scores for b in scores]
