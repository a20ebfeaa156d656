"""The table of moves, EPD and both kinds of PGN, as other programs read them."""

import csv
import io
import json
import re
from datetime import date

import pytest

import arena
from arena.common.errors import ArenaError
from arena.records.games import Fault, Problem
from arena.records.time_control import TimeControl
from arena.results.export import league_games, write_export
from arena.results.notations import fastchess_pgn, pgn
from arena.results.notations.fastchess_pgn import PgnOptions, closing_remark
from arena.store import reader
from arena.store.reader import Store
from tests.scripted import ScriptedWorkspace

chess = pytest.importorskip("chess", reason="needs the chess extra")
chess_pgn = pytest.importorskip("chess.pgn")
SEARCH = "depth 12 seldepth 15 score {} nodes 1234 nps 9000 hashfull 7 time 50 pv a2a3 a7a6"
ENGINE = f"""
    move = {{1: "e7e5", 2: "d8h4"}}[turn] if seat else {{1: "g2g4"}}[turn]
    info = {SEARCH!r}.format({{"e7e5": "cp 31", "g2g4": "mate -1", "d8h4": "mate 1"}}[move])
    seconds = 0.053
"""


def exported(out, form, **options):
    with Store(out) as store:
        write_export(file := io.StringIO(), store, form, **options)
    return file.getvalue()


def stored_games(out):
    with Store(out) as store:
        return list(league_games(store, store.manifest()))


@pytest.fixture(scope="module")
def mated(tmp_path_factory):
    """Return the folder of two fool's mates, whose first move is from a book."""
    with ScriptedWorkspace(tmp_path_factory.mktemp("mated")) as space:
        space.write("book.txt", "f3")
        return play(space, ENGINE, book="book.txt", time="60s+1s", rounds=1)


def play(space, code, **keys):
    bots = [space.bot(name, code) for name in "ab"]
    return space.play(bots, **{"game": "chess"} | keys).out


def finished(out, options=None, **changes):
    game = stored_games(out)[0]
    game = game._replace(record=game.record._replace(**changes))
    return fastchess_pgn.write_finished(game, options or PgnOptions(), 7)


def test_each_move_has_a_row_in_every_table_format(mated):
    rows = [json.loads(line) for line in exported(mated, "jsonl", by_move=True).splitlines()]
    id = stored_games(mated)[0].id
    assert [list(row.values()) for row in rows[:4]] == [
        [id, 0, 0, "a", "f2f3", None, "", None, None, None, ""],
        [id, 1, 1, "b", "e7e5", 0.053, SEARCH.format("cp 31"), 31, 12, 1234, ""],
        [id, 2, 0, "a", "g2g4", 0.053, SEARCH.format("mate -1"), -32765, 12, 1234, ""],
        [id, 3, 1, "b", "d8h4", 0.053, SEARCH.format("mate 1"), 32766, 12, 1234, ""],
    ]
    text = exported(mated, "csv", by_move=True)
    cells = [{key: "" if cell is None else str(cell) for key, cell in row.items()} for row in rows]
    assert list(csv.DictReader(io.StringIO(text))) == cells
    assert exported(mated, "excel", by_move=True) == f"\ufeff{text}"
    frame = arena.load(mated).moves
    assert json.loads(frame.to_json(orient="records")) == rows
    assert frame.nodes.dtype == "Int64"
    with pytest.raises(ArenaError, match="--moves makes a table"):
        exported(mated, "pgn", by_move=True)


def test_any_game_has_moves_whatever_its_bots_say(scripted):
    words = "info = 'nodes ' + '9' * 30 + ' depth deep, score cp 5 lowerbound'"
    played = scripted.play([scripted.bot("odd", words), scripted.bot("mute")])
    frame = arena.load(played.out).moves
    assert frame[["seat", "move"]].to_numpy().tolist() == [
        move for game in played.games for move in game["moves"]
    ]
    assert frame[["evaluation", "depth", "nodes"]].isna().all(axis=None)


def test_games_are_read_whole_however_few_fit_in_memory(mated, monkeypatch):
    games = stored_games(mated)
    monkeypatch.setattr(reader, "_BYTES_AT_ONCE", 1)
    assert stored_games(mated) == games and len(games) == 2


def test_pgn_has_a_date_and_one_comment_for_both_kinds_of_reader(mated):
    text = exported(mated, "pgn")
    game = chess_pgn.read_game(io.StringIO(text))
    day = date.fromtimestamp(stored_games(mated)[0].record.ended_at)
    assert abs(date.today() - day).days <= 1
    assert (game.headers["Date"], game.headers["TimeControl"]) == (f"{day:%Y.%m.%d}", "60+1")
    reply = game.next().next()
    assert (reply.eval().white().score(), reply.eval_depth()) == (-31, 12)
    assert (reply.clock(), reply.emt()) == (60.947, 0.053)
    assert re.findall(r"\{([^/{]*)/12 0.053s, n=1234, sd=15, ", text)[:3] == ["+0.31", "-M2", "+M1"]


@pytest.mark.parametrize(
    ("time", "limits", "tag"),
    [
        (TimeControl(500), "", "1/0.5"),
        (TimeControl(500), " nodes 9", "-"),
        (TimeControl(500, margin_ms=0), " nodes 9", "1/0.5"),
        (TimeControl(3_600_000, is_unlimited=True), "", "-"),
        (TimeControl(1_234_567, 10, 40), " nodes 9", "40/1234.567+0.01"),
    ],
)
def test_the_time_control_is_what_the_engines_were_told(mated, time, limits, tag):
    game = stored_games(mated)[0]
    terms = game.terms._replace(limits=game.terms.limits._replace(time=time))
    record = game.record._replace(dialects=dict.fromkeys((0, 1), ("uci", limits)))
    game = game._replace(terms=terms, record=record)
    assert f'[TimeControl "{tag}"]' in pgn.write(game)
    their_tag = "0.5/move" if tag == "1/0.5" else tag
    assert f'[TimeControl "{their_tag}"]' in fastchess_pgn.write_stored(game)


def test_a_search_with_only_a_bound_has_a_score_in_pgn_but_no_eval(mated):
    game = stored_games(mated)[0]
    record = game.record._replace(infos={1: SEARCH.format("cp 31 lowerbound")})
    assert "{+0.31/12 0.053s, n=1234, sd=15, [%clk " in pgn.write(game._replace(record=record))


def test_fastchess_s_pgn_has_the_figures_that_are_asked_for(mated):
    assert finished(mated).split("\n\n")[1].splitlines() == [
        "1. f3 {book} e5 {+0.31/12 0.053s} 2. g4 {-M2/12 0.053s}",
        "Qh4# {+M1/12 0.053s, Black mates} 0-1",
    ]
    switches = "nodes seldepth nps hashfull tbhits pv timeleft latency".split()
    options = PgnOptions("lan", event="E", site="S", **dict.fromkeys(switches, True))
    text = finished(mated, options)
    assert (
        "Qd8h4# {+M1/12 0.053s, tl=61.894s, latency=0.003s, n=1234, sd=15, nps=9000, hashfull=7,"
        ' tbhits=0, pv="a2a3 a7a6", Black mates}'
    ) in text
    assert re.match(r'\[Event "E"]\n\[Site "S"]\n\[Date "[\d.]{10}"]\n\[Round "7"]', text)
    least = finished(mated, PgnOptions("uci", min=True), ended_at=None)
    assert least.endswith('[Result "0-1"]\n\n1. f2f3 e7e5 2. g2g4 d8h4 0-1\n\n')
    assert "?.?" not in least


def test_an_engine_s_words_cannot_break_the_pgn(mated):
    infos = {1: 'info string pgncomment "}\nscore cp -5 upperbound pv } 1-0'}
    options = PgnOptions(pv=True, match_lines=("^info string pgn",))
    text = finished(mated, options, infos=infos)
    assert """{-0.05/0 0.053s, pv=") 1-0", line="info string pgncomment ')"}""" in text
    assert len(list(chess_pgn.read_game(io.StringIO(text)).mainline())) == 4


@pytest.mark.parametrize(
    ("ending", "scores", "remark", "termination"),
    [
        ("adjudication", [1, 0], "White wins by adjudication", "adjudication"),
        ("adjudication", [0.5, 0.5], "Draw by adjudication", "adjudication"),
        ("repetition", [0.5, 0.5], "Draw by 3-fold repetition", "normal"),
        ("timeout", [0, 1], "White loses on time", "time forfeit"),
        ("illegal", [0, 1], "White makes an illegal move", "illegal move"),
        ("crash", [0, 1], "White disconnects", "abandoned"),
    ],
)
def test_an_ending_is_told_in_fastchess_s_words(mated, ending, scores, remark, termination):
    faults = [Fault(0, Problem(ending, ""), 4)] if scores == [0, 1] else []
    changes = {"ending": ending, "scores": scores, "faults": faults}
    assert closing_remark(stored_games(mated)[0].record._replace(**changes)) == remark
    text = finished(mated, **changes)
    assert f", {remark}}}" in text and f'[Termination "{termination}"]' in text


def test_epd_has_the_mover_s_evaluation_and_white_s_result(mated):
    lines = exported(mated, "epd").splitlines()[:4]
    operations = [chess.Board.from_epd(line)[1] for line in lines]
    assert [(found.get("c0"), found.get("ce"), found["c9"]) for found in operations] == [
        ("book", None, "0-1"),
        (None, 31, "0-1"),
        (None, -32765, "0-1"),
        (None, 32766, "0-1"),
    ]
    assert (operations[1]["acd"], operations[1]["acn"]) == (12, 1234)


# This player castles, takes en passant and promotes whenever it can.
FANCY = """
    from chess import KING, ROOK, parse_square
    board = state.board
    is_rare = lambda move: board.is_castling(move) or board.is_en_passant(move) or move.promotion
    is_calm = lambda move: board.piece_type_at(parse_square(move[:2])) not in (KING, ROOK)
    rare = [str(move) for move in board.legal_moves if is_rare(move)]
    move = random.choice(rare or list(filter(is_calm, legal)) or legal)
"""


@pytest.mark.parametrize("is_chess960", [False, True])
def test_positions_and_pictures_are_those_of_a_board_that_plays_the_game(scripted, is_chess960):
    from arena.games.chess import display, score_sheet

    keys = {"rules": {"chess960": is_chess960}, "rounds": 4, "adjudicate": {"max_moves": 40}}
    out = play(scripted, FANCY, **keys)
    text = exported(out, "epd")
    assert "sm O-O" in text and "=" in text
    lines = iter(text.splitlines())
    for game in stored_games(out):
        board = score_sheet.first_board(game.record.setup, is_chess960)
        _, pictures = score_sheet.illustrated(board.copy(), game.record.moves)
        for move, picture in zip(game.record.moves, pictures[1:], strict=True):
            line, read = next(lines), chess.Board(chess960=is_chess960)
            operations = read.set_epd(line)
            assert line.startswith(board.epd(shredder=is_chess960))
            assert (read.fen(), str(operations["sm"])) == (board.fen(), move)
            assert operations.get("c1") == ("chess960" if is_chess960 else None)
            board.push_uci(move)
            assert picture.shapes == display.draw(board).shapes
    assert next(lines, None) is None
