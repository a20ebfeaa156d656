import tracemalloc

import pytest

from arena.common.errors import ArenaError
from arena.config.book import read_book
from arena.games.spec import GameChoice, load_game

pytest.importorskip("chess", reason="needs the chess extra")
E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -"
ENDING = "7k/8/6K1/8/8/8/8/R7 w - -"


def read(tmp_path, name, text, game="chess", plies=None):
    (path := tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_book(path, load_game(GameChoice(game).specify(None, {})), plies)


def lines(book):
    return {book.line_for(b"", number) for number in range(10)}


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{E4}\r\n\r\n{ENDING}\r\n",
        f'# openings\n{E4} bm e5; id "one";\n  {ENDING} 0 1',
        f"{E4};\n{ENDING} hmvc 0; fmvn 1;\n{E4}\n",
    ],
)
def test_an_epd_as_people_save_it(tmp_path, text):
    clean, saved = (
        read(tmp_path, "a.epd", f"{E4} 0 1\n{ENDING} 0 1\n"),
        read(tmp_path, "b.EPD", text),
    )
    assert (saved.id, lines(saved)) == (clean.id, {(f"{E4} 0 1", ()), (f"{ENDING} 0 1", ())})


def test_a_pgn_gives_its_main_lines(tmp_path):
    text = (
        '[White "Réti"]\r\n\r\n1.Nf3 {a comment\r\n[with] (brackets} d5'
        " (1... c5 (1... e6)) 2. c4!? $1"
        f' e6 *\r\n\r\n[FEN "{E4} 0 1"]\r\n\r\n1... c5 ; the rest\r\n1/2-1/2\r\n'
    )
    book = read(tmp_path, "a.pgn", text.encode("latin-1"), plies=3)
    assert lines(book) == {("", ("g1f3", "d7d5", "c2c4")), (f"{E4} 0 1", ("c7c5",))}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", "e4 e5\n\ne4 e4", "a.txt:3: 'e4' cannot be played"),
        ("a.txt", "f3 e5 g4 Qh4", "a.txt:1: the game is already over"),
        ("a.epd", f"{E4}\n8/8/8/8/8/8/8/8 w - -", "a.epd:2: the position cannot arise"),
        ("a.epd", f"{E4}\nhello", "a.epd:2: "),
        ("a.epd", E4.encode("utf-16"), "save it as UTF-8"),
        ("a.pgn", "", "holds no opening"),
    ],
)
def test_a_bad_book_is_an_error_by_line(tmp_path, name, text, cause):
    with pytest.raises(ArenaError, match=cause):
        read(tmp_path, name, text)


def test_a_large_book_is_not_held_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.config.book.ALWAYS_CHECKED", 10)
    monkeypatch.setattr("arena.config.book._REPEATS_SOUGHT", 10)
    text = "".join(f"{E4} 0 {number}\n" for number in range(1, 100_001)).encode()
    read(tmp_path, "warm.epd", E4)
    tracemalloc.start()
    book = read(tmp_path, "a.epd", text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(text) / 2 and len(lines(book)) == 10


def test_a_table_meets_no_line_twice_until_all_are_used(scripted):
    scripted.write("book.txt", "\n".join(f"{column}{row}" for column in "abc" for row in "12"))
    played = scripted.play(scripted.plain_bots(2), book="book.txt", rounds=12)
    first_moves = [game["moves"][0][1] for game in played.games]
    assert first_moves[::2] == first_moves[1::2]
    assert len(set(first_moves[:12])) == len(set(first_moves[12:])) == 6
    scripted.write("book.txt", "d4")
    assert {game["moves"][0][1] for game in scripted.play().games} == {"d4"}
