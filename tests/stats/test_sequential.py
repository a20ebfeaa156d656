import numpy as np
import pytest

from arena.stats.sequential import Hypotheses, ScoreTest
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
    test = ScoreTest(2, Hypotheses(elo0, elo1))
    for halves, rounds in enumerate(pairs):
        test.add(halves / 2, rounds)
    assert test.llr == pytest.approx(llr, abs=0.005)
    assert test.llr / test.progress == pytest.approx(2.94 if test.llr > 0 else -2.94, abs=0.01)


def test_with_four_seats_double_the_weight_is_120_elo():
    test = ScoreTest(4, Hypotheses(0, 10))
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


@pytest.mark.parametrize(
    ("bounds", "pairs", "normalised", "logistic"),
    [  # The ratios are those that fishtest's LLRcalc gives.
        ((0, 2), [365, 16618, 36029, 16974, 390], 2.2505, 0.0196),
        ((-1.75, 0.25), [39, 2226, 31451, 2412, 40], 5.0336, 28.811),
        ((0, 5), [0, 12, 40, 25, 3], 0.5001, 0.9173),
        ((0, 10), [30, 80, 100, 60, 10], -2.6087, -3.6957),
    ],
)
def test_both_models_agree_with_fishtest(bounds, pairs, normalised, logistic):
    for is_normalised, llr in ((True, normalised), (False, logistic)):
        test = ScoreTest(2, Hypotheses(*bounds, is_normalised=is_normalised))
        for halves, count in enumerate(pairs):
            test.add(halves / 2, count)
        assert test.llr == pytest.approx(llr, abs=0.001)


def test_alpha_and_beta_set_the_two_limits():
    test = ScoreTest(2, Hypotheses(alpha=0.01, beta=0.2))
    for llr, verdict in (
        (4.3, "undecided"),
        (4.4, "accepted"),
        (-1.5, "undecided"),
        (-1.7, "rejected"),
    ):
        test.llr = llr
        assert test.verdict == verdict
