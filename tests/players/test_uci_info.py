from itertools import permutations
from random import Random

import pytest

from arena.players.uci import _SearchReader
from arena.players.uci_info import _read_any, _read_plain, scored_info
from arena.records.evaluation import evaluation_in


def test_the_fields_of_a_line_may_come_in_any_order():
    fields = ["depth 5 seldepth 9", "pv e2e4 e7e5", "score cp 20", "nodes 77", "multipv 1", "nps 3"]
    for order in permutations(fields):
        info = scored_info(" ".join(["info", *order]).encode())
        assert evaluation_in(info.figures) == (20, False, 5)
        assert (info.variation, info.nodes) == (b"e2e4 e7e5", 77)


def test_the_short_cut_reads_a_line_as_the_full_reader_does():
    rng = Random(1)
    names = "depth seldepth multipv nodes nps hashfull tbhits time".split()
    numbers = ["0", "1", "1", "1", "10", "205", "9999", "10000", "007", "-3", "-0", "9" * 16]
    scores = ["score cp {}", "score mate {}", "score cp {} lowerbound", "score mate {} upperbound"]
    taken = 0
    for _ in range(5000):
        fields = [f"{name} {{}}" for name in rng.choices(names, k=rng.randrange(5))]
        fields += rng.choices(scores, k=rng.choice([0, 1, 1, 1, 2]))
        rng.shuffle(fields)
        figures = " ".join(field.format(rng.choice(numbers)) for field in fields)
        end = rng.choice(["pv e2e4", "pv e2e4 a7a8q \r", "pv e2e4 time 5", "pv"])
        line = f"info {figures} {end}".encode()
        if info := _read_plain(line):
            taken += 1
            assert info == _read_any(line)
    assert taken > 300


@pytest.mark.parametrize(
    ("line", "figures"),
    [
        ("  info\tscore \t cp  +20\r", "score cp 20"),
        ("info pv e2e4 score mate -3 wdl 0 0 1000", "score mate -3"),
        ("info score cp 31000 mate 2", "score mate 2"),
        ("info ebf 1.5 depth 2 score cp 7 string depth 9 lowerbound", "depth 2 score cp 7"),
        ("info refutation d1h5 g6h5 score cp 1 currline 1 e2e4", "score cp 1"),
        ("info score lowerbound cp 20", "score cp 20 lowerbound"),
        ("info score cp 20 wdl 1 2 997 upperbound", "score cp 20 upperbound"),
        ("info pv d2d4 score cp 20 multipv 12", None),
        ("info string score cp 20", None),
        ("info depth 3 score", None),
        ("info score cp " + "9" * 5000, None),
        ("my score cp 20", None),
    ],
    ids=lambda value: str(value)[:40],
)
def test_only_a_score_of_the_main_line_is_read(line, figures):
    info = scored_info(line.encode())
    assert (info and info.figures) == figures


@pytest.mark.parametrize(
    ("lines", "kept"),
    [
        (["score cp 1 pv a b c d e f", "score cp 2 lowerbound"], "score cp 1 pv a b c d e f"),
        (["score cp 1 upperbound", "score cp 2 lowerbound"], "score cp 2 lowerbound"),
        (["score cp 1", "string pgncomment hi"], "info string pgncomment hi\nscore cp 1"),
    ],
)
def test_a_move_keeps_what_fastchess_would_however_the_lines_arrive(lines, kept):
    pieces = [f"info {line}\n".encode() for line in lines]
    for reads in (pieces, [b"".join(pieces)]):
        reader = _SearchReader()
        for piece in reads:
            reader.read(piece)
        assert reader.summary(str) == kept
