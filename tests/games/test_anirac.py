from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.games import IllegalMove
from arena.games.anirac import Anirac


def after(moves, **rules):
    """Return the position after `moves`, which blanks separate."""
    state = Anirac(rules=rules).start("")
    for move in moves.split():
        state.play(move)
    return state


def count_sequences(state, plies):
    """Count the ways in which the next `plies` moves can be made."""
    if plies == 1:
        return len(state.legal_moves())
    total = 0
    for move in state.legal_moves():
        child = state.copy()
        child.play(move)
        total += count_sequences(child, plies - 1)
    return total


@pytest.mark.parametrize(
    ("rules", "counts"),
    [
        ({}, [64, 4032, 250404, 15327564]),
        ({"size": 3}, [9, 72, 544, 3904, 28520, 184088, 1210396]),
        ({"size": 3, "ko": True}, [9, 72, 544, 3864, 27640, 169928, 1048612]),
        ({"size": 3, "flips": "orthogonal"}, [9, 72, 528, 3552, 23004, 122340, 639892]),
        ({"size": 4, "swap": True}, [16, 256, 3684, 50736, 684480]),
    ],
)
def test_counts_of_move_sequences(rules, counts):
    assert [
        count_sequences(after("", **rules), plies + 1) for plies in range(len(counts))
    ] == counts


@pytest.mark.parametrize("flip", ["a1-b2", "B2-A1"])
def test_the_rule_sheets_example(flip):
    state = after("a3 b3 b2 a1", size=3)
    assert state.view(0)["board"] == "BW./.B./W.."
    assert state.play(flip) == "a1-b2"
    assert state.view(1) == {"board": "BW./.W./B..", "ply": "5", "last": "a1-b2"}


def test_swap_mirrors_the_disc_and_black_moves():
    state = after("b4 swap", size=4, swap=True)
    assert (state.view(0)["board"], state.seat) == ("..../..../...W/....", 0)


def test_repetition_outranks_the_limit_on_plies():
    moves = "c2 d3 c2-d3 c2-d3 c2-d3 c2-d3"
    assert after(moves, size=4, max_plies=6).outcome.ending == "repetition"
    assert after("c2 d3", size=4, max_plies=2).outcome == ((0.5, 0.5), "max-plies")


@pytest.mark.parametrize(
    ("moves", "rules", "reason"),
    [
        ("a1 a1", {}, "a1 is not empty"),
        ("i1", {}, "from a1 to h8"),
        ("a1 a3 a1-a3", {}, "not neighbours"),
        ("h1 a2 h1-a2", {}, "not neighbours"),
        ("a1 c3 a1-a2", {}, "one black and one white"),
        ("a1 b2 a1-b2", {"flips": "orthogonal"}, "do not share a side"),
        ("a1 b2 a1-b2 b2-a1", {"ko": True}, "ko forbids"),
        ("a1 swap", {}, "option is off"),
        ("a1 b1 swap", {"swap": True}, "only answer the first move"),
    ],
)
def test_an_illegal_move_says_why(moves, rules, reason):
    with pytest.raises(IllegalMove, match=reason):
        after(moves, **rules)


def has_chain(discs, colour, size):
    """Say whether a colour joins its edges, by a search that shares no code with the rules."""
    axis = 1 if colour == "B" else 0
    reached = [square for square, disc in discs.items() if disc == colour and square[axis] == 0]
    for file, rank in reached:
        around = product(range(file - 1, file + 2), range(rank - 1, rank + 2))
        reached += [near for near in around if discs.get(near) == colour and near not in reached]
    return any(square[axis] == size - 1 for square in reached)


@given(st.integers(), st.sampled_from([3, 4, 5, 8, 11]), st.booleans())
def test_games_end_as_a_plain_reading_of_the_rules_says(seed, size, ko):
    rng = Random(seed)
    state = after("", size=size, ko=ko)
    seen = []
    while not state.outcome:
        mover = state.seat
        state.play(rng.choice(state.legal_moves()))
        board = state.view(0)["board"]
        seen.append((board, state.seat))
        ranks = reversed(board.split("/"))
        discs = {
            (file, rank): disc for rank, row in enumerate(ranks) for file, disc in enumerate(row)
        }
        winners = [seat for seat in (mover, 1 - mover) if has_chain(discs, "BW"[seat], size)]
        if winners:
            assert (state.outcome.ending, state.outcome.scores[winners[0]]) == ("chain", 1)
        elif seen.count(seen[-1]) == 3:
            assert state.outcome.ending == "repetition"
        else:
            assert bool(state.outcome) == (len(seen) == 4 * size * size)
