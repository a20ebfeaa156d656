"""`arena rate` reads games from wherever they are, and says what they show as a whole."""

import gzip
import json
import os
import tracemalloc
from pathlib import Path
from random import Random

import pandas as pd
import pytest

import arena
from arena.commands.rate import rate_pgn

RESULTS = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}


def pgn(*kinds):
    """Return the PGN of some games. Each kind is White, Black, White's score and a number."""
    return "".join(
        f'[White "{white}"]\n[Black "{black}"]\n[Result "{RESULTS[score]}"]\n\n' * games
        for white, black, score, games in kinds
    )


def rated(tmp_path, *kinds, anchor=None):
    (path := tmp_path / "games.pgn").write_text(pgn(*kinds))
    return rate_pgn([path], anchor)


EVEN = [("a", "b", 1, 30), ("a", "b", 0.5, 10), ("b", "a", 1, 20), ("b", "a", 0, 20)]
DAMAGED = pgn(*EVEN[:1]) + '[White "a"]\n[Black "b"]\n\n1. e4 { oops\n\n' + pgn(*EVEN[1:])


def test_stdin_is_rated_and_the_summary_stays_out_of_the_rows(space):
    table = space.arena("rate", "-", "--anchor", "b=2800", input=DAMAGED)
    assert "stdin: left out 1 game with a `{` that is never closed, at line 121" in table.stderr
    summary = table.stdout.splitlines()[-2:]
    assert summary[0].startswith("White's advantage: +") and "scored 68.8%" in summary[0]
    assert summary[1] == "Draws: 12.5% of 80 games"
    rows = space.arena("rate", "-", "--anchor", "b=2800", "--format", "json", input=pgn(*EVEN))
    assert json.loads(rows.stdout)[1]["elo"] == 2800 and rows.stderr.splitlines() == summary


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_and_a_pipe_give_the_same_whether_gzipped_or_not(tmp_path, pack):
    (file := tmp_path / "games.pgn.gz").write_bytes(pack(DAMAGED.encode()))
    read_end, write_end = os.pipe()
    with open(read_end, "rb"):
        with open(write_end, "wb") as pipe:
            pipe.write(file.read_bytes())
        for path in (file, Path(f"/dev/fd/{read_end}")):
            with pytest.warns(UserWarning, match=r"at line 121 \(see line 124\)"):
                table = rate_pgn([path], None).table
            assert table.equals(rated(tmp_path, *EVEN).table)


def test_a_damaged_archive_and_stdin_twice_are_refused(tmp_path):
    (file := tmp_path / "games.pgn.gz").write_bytes(gzip.compress(DAMAGED.encode())[:-20])
    with pytest.raises(arena.ArenaError, match=r"games\.pgn\.gz: it is gzipped, but damaged"):
        rate_pgn([file], None)
    with pytest.raises(arena.ArenaError, match="only once"):
        rate_pgn([Path("-"), Path("-")], None)


def test_memory_does_not_grow_with_the_games(tmp_path):
    peaks = []
    for games in (1, 1500, 3000):
        text = pgn(("a", "b", 1, games), ("b", "a", 1, games))
        (file := tmp_path / "games.pgn.gz").write_bytes(gzip.compress(text.encode()))
        tracemalloc.start()
        assert rate_pgn([file], None).games == 2 * games
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 60_000


def test_counted_games_are_rated_as_the_same_games_one_by_one(tmp_path):
    rng = Random(1)
    kinds = [
        (*rng.sample("abcdef", 2), rng.choice([0, 0.5, 1]), rng.choice([1, 1, 7]))
        for _ in range(25)
    ]
    kinds += [(winner, loser, 1, 90) for winner, loser in ("ab", "bc", "ca")]
    rows = [((a, b), (score, 1 - score)) for a, b, score, games in kinds for _ in range(games)]
    with pytest.warns(UserWarning, match="in a circle") as said:
        counted = rated(tmp_path, *kinds).table
        one_by_one = arena.rate(pd.DataFrame(rows, columns=["bots", "scores"]))
    pd.testing.assert_frame_equal(counted, one_by_one)
    assert str(said[0].message) == str(said[1].message)


def test_the_advantage_is_not_fooled_by_who_had_white(tmp_path):
    # The odds are 3 to 1 for a, and 2 to 1 for White. So a wins 6 to 1 as White, and 3 to 2 else.
    kinds = [("a", "b", 1, 1800), ("a", "b", 0, 300), ("b", "a", 1, 200), ("b", "a", 0, 300)]
    assert rated(tmp_path, *kinds).advantage == pytest.approx(120.4, abs=1)
    assert "advantage: unknown" in rated(tmp_path, *kinds[:2]).summary()[0]
    assert 400 < rated(tmp_path, ("a", "b", 1, 9), ("b", "a", 1, 9)).advantage < 1000


GAMES = pd.DataFrame({"bots": [["a", "a=1"], ["a=1", "a"]], "scores": [[1, 0], [0.5, 0.5]]})


@pytest.mark.parametrize(
    ("anchor", "bot", "elo"),
    [("a=1", "a=1", 1500), ("a=2", "a", 2), ("a=1=-7.5", "a=1", -7.5), ({"a": 0}, "a", 0)],
)
def test_an_anchor_takes_any_rating_and_an_exact_name_wins(anchor, bot, elo):
    assert arena.rate(GAMES, anchor).set_index("bot").elo[bot] == elo


@pytest.mark.parametrize(
    ("anchor", "cause"),
    [
        ("b=1", "'b' is not among the bots, nor is 'b=1'"),
        ("a=nan", "expected a rating"),
        ({"a": None}, "expected a rating"),
        ({"a": 1, "a=1": 2}, "one bot"),
    ],
)
def test_a_bad_anchor_is_refused(anchor, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        arena.rate(GAMES, anchor)
