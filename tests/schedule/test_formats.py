from hypothesis import given
from hypothesis import strategies as st

from arena.schedule.formats import round_blocks


@given(st.integers(1, 20_000))
def test_blocks_hold_each_round_once(rounds):
    assert [number for block in round_blocks(rounds) for number in block] == list(range(rounds))
