from itertools import combinations
from math import comb

from hypothesis import given
from hypothesis import strategies as st

from arena.records.manifest import Division, Entrant, Member
from arena.schedule.formats import fixed_tables, planned_rounds, round_blocks
from arena.tasks.options import GameOptions


@given(st.integers(1, 20_000))
def test_blocks_hold_each_round_once(rounds):
    assert [number for block in round_blocks(rounds) for number in block] == list(range(rounds))


@given(st.integers(2, 14), st.integers(2, 4), st.integers(1, 20))
def test_a_round_robin_has_each_table_once_however_it_is_grouped(bots, seats, at_hand):
    (terms,) = GameOptions("prime-rummy", seats).candidates([])
    members = [Member(f"bot{n:02}", "", None) for n in range(bots)]
    division = Division(terms, "", "round-robin", 1, 0, None, tuple(map(Entrant, members)))
    assert sorted(fixed_tables(division, at_hand)) == list(combinations(members, seats))
    assert planned_rounds(division) == comb(bots, seats)
