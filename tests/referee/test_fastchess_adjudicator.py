import re

import pytest

from arena.commands.arguments import GameOptions
from arena.common.errors import ArenaError
from arena.games.spec import load_game
from arena.records.terms import Adjudication
from arena.referee.adjudicator import adjudicator_for
from arena.results.notations import pgn
from arena.store.reader import Store

pytest.importorskip("chess", reason="needs the chess extra")
KNIGHTS = "g1f3 g8f6 b1c3 b8c6 f3g5 f6g4 c3b5 c6b4"
PAWN_THIRD = "g1f3 g8f6 e2e3 b8c6 f3g5 f6g4 b1c3 c6b4"
START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"
WHITE, BLACK, DRAWN = (1, 0), (0, 1), (0.5, 0.5)


def chess_as(counting):
    return load_game(GameOptions(adjudicate_as=counting).terms("chess").game)


def verdict(scores, moves=KNIGHTS, setup="", **rules):
    """Return after how many plies the game is ended, and its scores."""
    game = chess_as("fastchess")
    state = game.start(setup)
    adjudicator = adjudicator_for(Adjudication(**rules, as_fastchess=True), game, state)
    for ply, (score, move) in enumerate(zip(scores.split(","), moves.split(), strict=False), 1):
        seat = state.seat
        state.play(move)
        if outcome := adjudicator.judge(seat, f"score {score}" if score else "", ply):
            return ply, tuple(outcome.scores)
    return None


@pytest.mark.parametrize(
    ("rule", "scores", "end"),
    [
        ((600, 2), "cp -600,cp -1,cp -700", (3, BLACK)),
        ((600, 2), ",mate -5,,cp -600 upperbound", (4, WHITE)),
        ((600, 2), "cp -600,,,,cp -600,,cp -600", (7, BLACK)),
        ((600, 1), "cp 900,mate 0,mate 2,cp -5 score cp -900 upperbound", None),
        ((0, 2), "cp 0,cp 5,cp 0,cp -1", (4, WHITE)),
        ((600, 0), "cp 0,cp 1,cp -1", (3, BLACK)),
    ],
)
def test_a_bot_resigns_by_its_own_scores(rule, scores, end):
    assert verdict(scores, resign=rule) == end


@pytest.mark.parametrize(
    ("scores", "end"),
    [
        ("cp -600,cp 0,cp -600,cp 0,cp -600", None),
        ("cp -600,cp 600,cp -600,cp 600,cp -600", (5, BLACK)),
        ("cp 600,cp 600,mate 0,cp -600", (4, WHITE)),
        ("cp 600,,cp 600,cp -600,cp 600,cp -600", (6, WHITE)),
    ],
)
def test_a_twosided_count_takes_any_large_scores_and_waits_for_the_loser(scores, end):
    assert verdict(scores, resign=(600, 2), is_twosided=True) == end


def test_a_draw_goes_by_the_move_number_and_is_counted_afresh_from_a_pawn_move():
    level = ",".join(["cp 10"] * 8)
    assert verdict(level, draw=(10, 2, 0)) == (4, DRAWN)
    assert verdict(level, PAWN_THIRD, draw=(10, 2, 0)) == (6, DRAWN)
    assert verdict(level, draw=(10, 1, 12)) is None
    assert verdict(level, setup=f"{START} 0 10", draw=(10, 1, 12)) == (6, DRAWN)
    assert verdict("cp 0,mate 0,cp 0,,cp 0,cp 11,cp 0,cp 0", draw=(10, 1, 0)) == (8, DRAWN)
    assert verdict(",,,,", draw=(0, 0, 2)) == (4, DRAWN)


def test_a_resignation_comes_before_a_draw():
    assert verdict("cp 0,cp -5", resign=(5, 1), draw=(10, 1, 0), max_moves=1) == (2, WHITE)


@pytest.mark.parametrize(
    ("setup", "move", "ours", "theirs"),
    [
        ("7k/8/8/8/8/2b5/1n6/B1B4K w - - 0 1", "a1b2", "insufficient-material", None),
        ("7k/8/8/8/8/2b5/1n6/B6K w - - 0 1", "a1b2", *["insufficient-material"] * 2),
        ("k7/2K5/8/2n5/8/8/8/6B1 w - - 0 1", "g1c5", "stalemate", "insufficient-material"),
        ("k7/2K5/8/8/8/8/8/1Q6 w - - 99 80", "b1b6", "stalemate", "fifty-moves"),
        ("k7/2K5/8/8/8/8/8/1Q6 w - - 99 80", "b1b7", "checkmate", "checkmate"),
    ],
)
def test_the_rules_end_a_game_as_they_do_in_fastchess(setup, move, ours, theirs):
    for counting, ending in (("arena", ours), ("fastchess", theirs)):
        state = chess_as(counting).start(setup)
        state.play(move)
        assert (state.outcome and state.outcome.ending) == ending


def test_an_epd_line_has_its_move_number_only_from_an_operation(tmp_path):
    (book := tmp_path / "a.epd").write_text(f"{START} 3 9\n{START} 3 9;\n{START} fmvn 7;\n")
    options = GameOptions(book=book, book_order="sequential", adjudicate_as="fastchess")
    lines = options.book_for(options.terms("chess").game)
    setups = [lines.line_for(b"", number).setup for number in range(3)]
    assert setups == [f"{START} 3 9", f"{START} 0 1", f"{START} 0 7"]


@pytest.mark.parametrize(
    ("rules", "plies", "reason"),
    [
        ({"max_moves": 2}, 8, "the limit of 2 moves a side after its opening"),
        ({"max_moves": 3, "draw": {"score": 700}}, 6, "both bots rated the game within 7.00"),
        ({"resign": {"score": 600, "moves": 2}}, 7, "the loser rated Black at least 6.00 pawns"),
        ({"resign": {"score": 9, "twosided": True}}, 6, "one side .* the loser rated White ahead"),
        ({"resign": {"score": 0}}, 5, "the loser rated Black ahead at its last move"),
    ],
)
def test_a_stored_game_says_why_it_was_adjudicated(scripted, rules, plies, reason):
    code = f"info = 'score cp -600'; move = {KNIGHTS.split()}[len(state.board.move_stack)]"
    scripted.write("book.txt", KNIGHTS[:19])
    keys = {"game": "chess", "book": "book.txt", "adjudicate": {"as": "fastchess", **rules}}
    played = scripted.play([scripted.bot(name, code) for name in "ab"], rounds=1, **keys)
    with Store(played.out) as store:
        game = store.find_game(played.games[0]["id"])
    assert len(game.record.moves) == plies
    assert re.search(reason, " ".join(pgn.write(game).split()))


@pytest.mark.parametrize(
    ("game", "flags", "cause"),
    [
        ("go", {"adjudicate_as": "fastchess"}, "--adjudicate-as: fastchess referees only chess"),
        ("chess", {"adjudicate_as": "fastches"}, "did you mean 'fastchess'"),
        ("chess", {"resign": "0:1"}, "--resign: SCORE"),
        ("chess", {"resign": "1:1", "twosided": True}, "--twosided needs --adjudicate-as"),
        ("chess", {"adjudicate_as": "fastchess", "twosided": True}, "this needs --resign"),
    ],
)
def test_what_cannot_be_counted_is_refused(game, flags, cause):
    with pytest.raises(ArenaError, match=cause):
        GameOptions(**flags).terms(game)


def test_the_flags_give_the_same_rules_as_the_keys():
    options = GameOptions(adjudicate_as="fastchess", twosided=True, resign="0:3", draw="0:0:5")
    expected = Adjudication((0, 3), (0, 0, 5), as_fastchess=True, is_twosided=True)
    assert options.terms("chess").adjudicate == expected
