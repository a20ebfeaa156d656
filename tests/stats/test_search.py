import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.records.tuning import Parameter
from arena.stats.hazards import find_hazards
from arena.stats.matches import PointsLeads, ScoreLeads
from arena.stats.search import Comparison, Search, plan_wave


@given(st.integers(1, 100_000), st.integers(1, 40), st.integers(1, 1000))
def test_waves_spend_the_budget_exactly(rounds, parameters, wanted):
    left = rounds
    while left > 0:
        sizes = plan_wave(rounds, left, parameters, wanted)
        assert min(sizes) > 0
        left -= sum(sizes)
    assert left == 0


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("has_opponent", [False, True])
def test_it_climbs_within_the_ranges_and_around_a_hazard(seed, has_opponent):
    parameters = [Parameter("a", -40, -50, 50, True), Parameter("b", 0.001, 0, 0.01, False)]
    search, rng = Search(parameters, seed), np.random.default_rng(seed)

    def height(values):
        return -(((values[0] - 10) / 50) ** 2) - ((values[1] - 0.009) / 0.01) ** 2

    for _ in range(10):
        pairs = search.propose(6)
        tried = [one for pair in pairs for one in pair]
        assert all(a == int(a) and -50 <= a <= 50 and 0 <= b <= 0.01 for a, b in tried)
        pairs = [(one, None) for one in tried] if has_opponent else pairs
        comparisons = [
            Comparison(
                one,
                other,
                height(one) - (height(other) if other else -1) + rng.normal(0, 0.03),
                0.001,
            )
            for one, other in pairs
            if max(one[1], other[1] if other else 0) <= 0.006
        ]
        search.learn(comparisons, [one for one in tried if one[1] > 0.006])
    assert abs(search.best[0] - 10) < 8 and 0.005 < search.best[1] <= 0.006
    assert [hazard.axis for hazard in search.hazards] == [1]


@pytest.mark.parametrize("seats", [2, 4, None])
def test_a_matchs_lead_is_centred_and_varies_as_much_as_it_says(seats):
    rng, leads = np.random.default_rng(0), ScoreLeads(seats) if seats else PointsLeads()
    matches = rng.binomial(seats, 1 / seats, (2000, 50)) if seats else rng.normal(0, 7, (2000, 50))
    for match in matches.tolist():
        leads.add(match)
    lead, variance = np.array([leads.lead(match) for match in matches.tolist()]).T
    assert abs(lead.mean()) < 0.1 * lead.std()
    assert lead.var() == pytest.approx(variance.mean(), rel=0.1)


def test_a_value_is_never_spelt_like_a_flag():
    assert Parameter("", 0, -1e-4, 1e-4, False).spell(-1e-5) == "-0.00001"


def test_failures_at_random_are_not_laid_to_any_values():
    tries = np.random.default_rng(0).random((400, 4))
    assert find_hazards(tries[100:], tries[:100]) == []
    at_the_ends = (tries[:, 2] < 0.1) | (tries[:, 2] > 0.8)
    assert [one.axis for one in find_hazards(tries[~at_the_ends], tries[at_the_ends])] == [2, 2]
