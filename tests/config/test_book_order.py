import pytest

from arena.commands.arguments import GameOptions
from arena.common.errors import ArenaError
from arena.records.identity import Context

pytest.importorskip("chess", reason="needs the chess extra")
FIRST_MOVES = [f"{file}2{file}{rank}" for file in "abcdefgh" for rank in "34"]
CHESS = {"game": "chess", "adjudicate": {"max_moves": 1}}


def book_of(tmp_path, name, text, **flags):
    (path := tmp_path / name).write_text(text)
    options = GameOptions(book=path, **flags)
    terms = options.terms("chess")
    return options.book_for(terms.game), terms


def test_lines_keep_their_places_though_they_repeat_or_end_the_game(tmp_path):
    text = "1. e4 e5 2. d4 d5 3. c4 * 1. e4 e5 2. d4 d5 3. f4 * 1. f3 e5 2. g4 Qh4# 0-1 1. c4 *"
    book, _ = book_of(tmp_path, "a.pgn", text, book_order="sequential", book_plies=4, book_start=2)
    lines = [" ".join(book.line_for(b"any", number).moves) for number in range(5)]
    centre = "e2e4 e7e5 d2d4 d7d5"
    assert lines == [centre, "f2f3 e7e5 g2g4", "c2c4", centre, centre]


def test_every_table_takes_the_lines_in_order_and_a_longer_run_goes_on(scripted):
    scripted.write("book.txt", "e4\nd4\nc4")
    bots, keys = scripted.plain_bots(3), {"book": "book.txt", "book_order": "sequential", **CHESS}
    scripted.play(bots, rounds=2, book_start=2, **keys)
    played = scripted.play(bots, rounds=4, book_start=2, **keys)
    firsts = {(int(game["id"].split("-")[1]), game["moves"][0][1]) for game in played.games}
    assert firsts == {(1, "d2d4"), (2, "c2c4"), (3, "e2e4"), (4, "d2d4")}
    assert len(played.games) == scripted.stored() == 24
    moved = scripted.play(bots, rounds=1, **keys)
    assert {game["moves"][0][1] for game in moved.games} == {"e2e4"}
    assert "the order of the book's lines changed" in " ".join(moved.said)


def test_runs_with_one_seed_and_different_starts_share_out_a_shuffled_book(scripted):
    scripted.write("book.txt", "\n".join(FIRST_MOVES))
    firsts = []
    for start in (1, 9):
        bots = [scripted.bot(f"{name}{start}") for name in "ab"]
        played = scripted.play(bots, book="book.txt", book_start=start, rounds=8, **CHESS)
        firsts += [game["moves"][0][1] for game in played.games[::2]]
    assert sorted(firsts) == FIRST_MOVES != firsts


def test_the_default_order_keeps_a_division_s_identity(tmp_path):
    def key(**flags):
        return Context("1", book_of(tmp_path, "a.txt", "e4\nd4", **flags)[1]).key

    assert key() == key(book_order="random", adjudicate_as="arena") != key(book_start=1)
    assert key(book_order="sequential") == key(book_order="sequential", book_start=1) != key()


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"book_order": "sequential"}, "book_order: there is no `book`"),
        ({"book": "book.txt", "book_order": "sorted"}, "book_order: unknown order"),
        ({"book": "book.txt", "book_start": 0}, "book_start: "),
        ({"book": "book.txt", "book_start": 2}, "book_start: 2 is past the end of the book"),
    ],
)
def test_an_order_that_cannot_be_followed_is_refused(scripted, keys, cause):
    scripted.write("book.txt", "e4")
    with pytest.raises(ArenaError, match=cause):
        scripted.play(scripted.plain_bots(2), **keys, **CHESS)
