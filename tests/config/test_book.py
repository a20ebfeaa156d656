import re
import tracemalloc
from random import Random

import pytest

from arena.common.errors import ArenaError
from arena.config.book import read_book
from arena.games.spec import GameChoice, load_game
from arena.results.notations import pgn
from arena.store.reader import Store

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


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        ("4k3/7p/8/8/4P3/8/8/4K3 w - e3 0 1", "4k3/7p/8/8/4P3/8/8/4K3 w - - 0 1"),
        ("4k3/8/8/3P4/8/8/8/4K3 w - e6 0 1", "4k3/8/8/3P4/8/8/8/4K3 w - - 0 1"),
        ("4k3/7p/8/8/4P3/8/8/4K3 b - e3 0 1", "4k3/7p/8/8/4P3/8/8/4K3 b - e3 0 1"),
        (f"{ENDING} 0 0", f"{ENDING} 0 1"),
        (f"{ENDING} hmvc 3; fmvn 0;", f"{ENDING} 3 1"),
        (f"{ENDING}\t007\t08", f"{ENDING} 7 8"),
        (f"{ENDING} 5", f"{ENDING} 5 1"),
        ("r3k3/8/8/8/8/8/Q~7/R3K2R b AHa -", "r3k3/8/8/8/8/8/Q7/R3K2R b KQq - 0 1"),
    ],
)
def test_a_position_is_given_out_in_its_standard_spelling(tmp_path, written, standard):
    assert lines(read(tmp_path, "a.epd", written)) == {(standard, ())}
    assert lines(read(tmp_path, "a.pgn", f'[FEN "{written}"] *')) == {(standard, ())}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.epd", "4k3/7p/8/8/8/8/8/4K3 w KQ -", "a.epd:1: .*castling"),
        ("a.epd", f"{E4}\r4k3/4R3/8/8/8/8/8/4K3 w - -", "a.epd:2: .*opposite check"),
        ("a.epd", f"{ENDING} -1 5", "a.epd:1: .*negative"),
        ("a.epd", f"{ENDING} 0 {2**31}", "a.epd:1: the move number is over"),
        ("a.epd", f"{E4}\n#{' ' * 200_000}{E4}", "a.epd:2: the line is over the limit"),
        ("a.pgn", '[FEN "4k3/8/8/3P4/8/8/8/4K3 w - e6"] dxe6 *', "a.pgn:1: .*not legal"),
        ("a.pgn", "1. e4 *\n1. d4\n{ d5 *\n1. c4 *", "a.pgn:3: there is a `{`"),
        ("a.pgn", "1. e4 *\n1. d4 (1. c4 *\n1. c4 *", r"a.pgn:2: there is a `\(`"),
        ("a.pgn", f'[Event "?"]\n[FEN {E4}]\n*', "a.pgn:2: there is a tag"),
        ("a.pgn", "1. e4 e5 2. Sf3 *", "a.pgn:1: 'Sf3' cannot be played"),
        ("a.txt", "e4 e5 Sf3", "as in e4, Nf3 and O-O, or as in e2e4"),
        ("a.txt", "1. e4", "without a move number"),
        ("a.txt", "e4 e5 Nf6", "'Nf6' cannot be played: it is not legal"),
        ("a.txt", "d4 d5 Nf3 Nf6 Nd2", "more than one piece"),
    ],
    ids=lambda value: value[:30],
)
def test_a_line_that_could_be_misread_is_refused_by_number(tmp_path, name, text, cause):
    with pytest.raises(ArenaError, match=cause):
        read(tmp_path, name, text)


def test_games_on_one_line_are_different_openings(tmp_path):
    book = read(tmp_path, "a.pgn", f'1. e4 * 1. d4 * [FEN\n"{E4}"] * [FEN "{ENDING}"] *')
    expected = {("", ("e2e4",)), ("", ("d2d4",)), (f"{E4} 0 1", ()), (f"{ENDING} 0 1", ())}
    assert lines(book) == expected


SAMPLES = {
    "a.epd": f'{E4} bm e5; id "one";\n{ENDING} 0 0\n',
    "a.pgn": f'[A "a"]\n\n1.e4 f5 {{!}} 2. Qh5+! (2. d4) 2. ...g6 *\n\n[FEN "{E4}"]\n\nc7c5 1-0\n',
    "a.txt": "e4 e5 Nf3 # open\nd2d4\n",
}


def test_a_book_keeps_the_identity_that_its_stored_games_were_played_under(tmp_path):
    digests = [read(tmp_path, name, text).id.digest for name, text in SAMPLES.items()]
    assert digests == [
        "294aabda273881322ebd6f8e",
        "9110ff98f58cd0a2c9b599e8",
        "8751da9e160a7297c352ed84",
    ]


@pytest.mark.parametrize("name", SAMPLES)
def test_any_book_gives_sound_openings_or_an_error_that_names_it(tmp_path, name):
    chess = pytest.importorskip("chess")
    rng = Random(name)
    pieces = [*'{}()[]";%#/~-*.019 \t\n\r\0é²KkqPw', "e3", "e6", "9" * 5000]
    refused = 0
    for _ in range(300):
        text = list(SAMPLES[name])
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text[at : at + rng.randrange(3)] = [rng.choice(pieces)]
        try:
            book = read(tmp_path, name, "".join(text))
        except ArenaError as error:
            assert str(error).startswith(name) and len(str(error)) < 400
            refused += 1
            continue
        for setup, moves in lines(book):
            board = chess.Board(setup or chess.STARTING_FEN)
            assert board.is_valid() and setup in ("", board.fen(en_passant="fen"))
            assert [board.push_uci(move).uci() for move in moves] == list(moves)
    assert 30 < refused < 290


def test_a_stored_game_is_exported_with_a_standard_position(scripted, monkeypatch):
    scripted.write("book.epd", f"{ENDING.replace(' w ', ' b ')} 0 0")
    with monkeypatch.context() as patch:  # Earlier releases stored a position as it was written.
        patch.setattr("arena.games.chess.rules.ChessHooks.standard_setup", lambda _, setup: setup)
        keys = {"game": "chess", "book": "book.epd", "adjudicate": {"max_moves": 1}}
        played = scripted.play(scripted.plain_bots(2), rounds=1, **keys)
    with Store(played.out) as store:
        game = store.find_game(played.games[0]["id"])
    assert game.record.setup.endswith(" 0 0")
    assert re.search(r'(?s)b - - 0 1"]\n.*\n\n1\.\.\. Kg8 \{.*\} 2\. ', pgn.write(game))
