import numpy as np
import pytest

from arena.stats.sequential import BOUND, Hypotheses, SequentialTest
from benchmarks.worlds import sequential_trial


@pytest.mark.parametrize(
    ("pairs", "elo0", "elo1", "llr"),
    [
        ([40, 210, 500, 250, 60], 0, 10, 3.52),
        ([310, 0, 2400, 0, 300], 0, 10, -7.52),
        ([5, 30, 90, 60, 15], 0, 20, 5.26),
        ([120, 900, 2000, 880, 100], -5, 5, -5.19),
        ([0, 0, 0, 0, 60], 0, 10, 1.70),
        ([0, 0, 400, 0, 0], 0, 10, -11.67),
    ],
)
def test_known_log_likelihood_ratios(pairs, elo0, elo1, llr):
    test = SequentialTest(2, Hypotheses(elo0, elo1))
    for halves, rounds in enumerate(pairs):
        test.add(halves / 2, rounds)
    assert test.llr == pytest.approx(llr, abs=0.005)
    assert round(BOUND, 2) == 2.94


def test_with_four_seats_double_the_weight_is_120_elo():
    test = SequentialTest(4, Hypotheses(0, 10))
    test.add(1, 4000)
    test.add(2, 6000)  # 40% of the points, which is 2 / (2 + 3).
    elo, margin = test.estimate()
    assert elo == pytest.approx(400 * np.log10(2), abs=0.1) and 0 < margin < 3


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize(("lead", "wrong"), [(0, "accepted"), (40, "rejected")])
def test_error_rates(seats, lead, wrong):
    rng = np.random.default_rng(seats)
    verdicts = [sequential_trial(seats, lead, 40, 0.5, rng).verdict for _ in range(300)]
    assert verdicts.count(wrong) / 300 <= 0.075  # 5%, and what 300 trials leave to chance.
