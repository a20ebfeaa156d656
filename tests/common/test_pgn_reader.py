"""arena's own reader of PGN is held to the standard, to `chess.pgn` and to limits of work."""

import io
import tracemalloc
import warnings
from random import Random

import pytest

from arena.commands.rate import rate_pgn
from arena.common.errors import ArenaError
from arena.common.pgn_reader import read_games

NAMES = ["Ann", "Réti, R.", "a {b} ; c", "[x] (y)", "1-0", "%"]
COMMENTS = [
    "{}",
    "{ 1-0 (a; {b }",
    "{two\nlines\n\n[%clk 0:01:00]}",
    "; 0-1 { (\n",
    "$14",
    "\n%x {\n",
]


def read(text):
    return list(read_games(io.BytesIO(text.encode())))


def game(number, movetext="1. e4 e5 1-0", result="1-0"):
    """Return a game of seven lines, or with no moves of four."""
    tags = f'[Event "e"]\n[White "p{number % 3}"]\n[Black "p{(number + 1) % 3}"]\n'
    return tags + f'[Result "{result}"]\n' + (f"\n{movetext}\n\n" if movetext else "")


def rated(tmp_path, text):
    """Return how many games of a PGN count, and the warnings about the file."""
    (path := tmp_path / "a.pgn").write_bytes(text.encode())
    with warnings.catch_warnings(record=True, action="always") as caught:
        games = rate_pgn([path], None).table["games"].sum() // 2
    said = [str(warning.message) for warning in caught]
    return games, [text.partition("a.pgn: ")[2] for text in said if "a.pgn: " in text]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("others", ["1. e4 e5 1-0", "1. e4 {good} e5 1-0"])
@pytest.mark.parametrize(
    ("movetext", "cause"),
    [
        ("1. e4 {oops e5 1-0", "a `{` that is never closed, at line 8 (see line 13)"),
        ("1. e4 (1. d4 1-0", "a `(` that is never closed, at line 8 (see line 13)"),
        ("1. e4 0-1", "one result in the tags and another after the moves, at line 8"),
    ],
)
def test_a_damaged_game_is_named_and_all_others_count(tmp_path, line_end, others, movetext, cause):
    text = "".join(game(number, movetext if number == 1 else others) for number in range(100))
    assert rated(tmp_path, text.replace("\n", line_end)) == (99, [f"left out 1 game with {cause}"])


@pytest.mark.parametrize("between", ["\n", " ", "\n\n", ""])
def test_games_that_are_only_tags_count_however_they_are_spaced(tmp_path, between):
    text = "".join(game(number // 2, "") for number in range(20))
    assert rated(tmp_path, text.replace("\n", between)) == (20, [])


def test_a_game_never_borrows_the_next_ones_tags(tmp_path):
    games = [game(number, "", "*" if number == 4 else "1-0") for number in range(6)]
    games[1] = games[1].replace('[Result "1-0"]', "")
    said = ["left out 2 games without a result or two players, at lines 5 and 17"]
    assert rated(tmp_path, "".join(games)) == (4, said)


@pytest.mark.parametrize("cut", ["[Resu", '[Result "1-', '[White "p'])
def test_a_game_that_is_cut_inside_its_tags_is_left_out_and_the_next_counts(tmp_path, cut):
    whole = game(1).replace("[White", '[Site "s"]\n[White')
    text = game(0) + f'[Event "e"]\n[Site "s"]\n{cut}{whole}'
    cause = 'a tag that is not of the form [Name "value"], at line 8 (see line 10)'
    assert rated(tmp_path, text) == (2, [f"left out 1 game with {cause}"])


def test_a_game_that_is_cut_inside_its_moves_counts_with_a_warning(tmp_path):
    said = ["counted 1 game whose moves break off without a result, at line 8"]
    assert rated(tmp_path, game(0) + game(1, "1. e4 e5 2. N")) == (2, said)


def test_one_name_for_both_players_is_given_as_the_cause(tmp_path):
    with pytest.raises(ArenaError, match="White and Black must have different names"):
        rated(tmp_path, game(0).replace("p1", "p0"))


def test_a_file_that_is_given_twice_is_pointed_out(tmp_path):
    (path := tmp_path / "a.pgn").write_text(game(0))
    (link := tmp_path / "b.pgn").symlink_to(path)
    with pytest.warns(UserWarning, match="b.pgn is given again"):
        assert rate_pgn([path, link], None).table["games"].tolist() == [2, 2]


def test_the_first_few_groups_that_never_meet_are_named(tmp_path):
    games = [game(0).replace('"p', f'"{group}') for group in "abcdefg"]
    (path := tmp_path / "a.pgn").write_text("".join(games) + game(1).replace('"p', '"g'))
    with pytest.warns(UserWarning, match=r"7 groups.*: \(g0, g1 and g2\), \(a0 and a1\).* 2 more"):
        rate_pgn([path], None)


def test_a_stray_brace_that_closes_an_open_comment_is_reported(tmp_path):
    text = game(0) + game(1, "1. e4 { 1-0") + game(2) + game(3, "1. e4 } 1-0")
    said = ["counted 1 game with another game's tags inside a comment, at line 8 (see line 13)"]
    assert rated(tmp_path, text) == (2, said)


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ('[FEN "a"] *\n[FEN "b"] * [FEN "c"]*', [({"FEN": fen}, []) for fen in "abc"]),
        ('[ A\n"a"\n]\n\n\n[B"b"] e4 *', [({"A": "a", "B": "b"}, ["e4"])]),
        ('[Result "*"]\n\n[A "a"]\n\n1 . e4 1... e5*', [({"Result": "*", "A": "a"}, ["e4", "e5"])]),
        ('[A "a"] [B "1"] [B "2"] e4', [({"A": "a", "B": "2"}, ["e4"])]),
        (
            r'[A "\"x\"] \\"] [B "C:\"] [C "a "b""]',
            [({"A": '"x"] \\', "B": "C:\\", "C": 'a "b"'}, [])],
        ),
        ('e4 {see\n[Event "x"]\n} e5 *\n\x1a', [({}, ["e4", "e5"])]),
        ("1. e4 e5\n\n1. Nf3 d5", [({}, ["e4", "e5"]), ({}, ["Nf3", "d5"])]),
        ("exd6e.p. cxd3 e.p. e4. Nf3!? *", [({}, ["exd6", "cxd3", "e4", "Nf3"])]),
    ],
)
def test_the_import_format_of_the_standard(text, games):
    assert [(found.tags, found.moves) for found in read(text)] == games


def random_line(chess, rng, board, plies, depth=0):
    """Return random legal moves as movetext, with comments and variations among them."""
    words = []
    for _ in range(plies):
        if not (legal := list(board.legal_moves)):
            break
        move = rng.choice(legal)
        number = rng.choice(["", f"{board.fullmove_number}{'.' if board.turn else '...'}"])
        words.append(number + rng.choice(["", " "]) + board.san(move) + rng.choice(["", "", "!?"]))
        if rng.random() < 0.2:
            words.append(rng.choice(COMMENTS) + " $1")
        if depth < 2 and rng.random() < 0.1:
            words.append(f"({random_line(chess, rng, board.copy(), 2, depth + 1)})")
        board.push(move)
    return "".join(word + rng.choice("   \n") for word in words).strip()


@pytest.mark.parametrize("step", [128, 16_384])
def test_random_games_are_read_as_the_chess_package_reads_them(monkeypatch, step):
    chess = pytest.importorskip("chess", reason="needs the chess extra")
    chess_pgn = pytest.importorskip("chess.pgn")
    monkeypatch.setattr("arena.common.pgn_tokens._STEP", step)
    rng = Random(step)
    texts = []
    for _ in range(60):
        result = rng.choice(["1-0", "0-1", "1/2-1/2", "*"])
        tags = {"White": rng.choice(NAMES), "Black": rng.choice(NAMES), "Result": result}
        pairs = [f'[{name} "{value}"]\n' for name, value in rng.sample(list(tags.items()), 3)]
        moves = random_line(chess, rng, chess.Board(), rng.randrange(30))
        moves = moves.replace(" \n%", "\n%").replace("\n\n%", "\n%")  # A blank line ends its game.
        texts.append(f"{''.join(pairs)}\n{{{'long ' * rng.randrange(99)}}} {moves} {result}\n\n")
    file = io.StringIO("".join(texts))
    for ours in read(file.getvalue()):
        theirs = chess_pgn.read_game(file)
        assert ours.tags == {name: theirs.headers[name] for name in tags}
        assert ours.moves == [node.san() for node in theirs.mainline()]
        assert (ours.marker, ours.flaws) == (theirs.headers["Result"], {})
    assert chess_pgn.read_game(file) is None


def test_any_text_gives_ratings_or_a_clear_error(tmp_path):
    rng = Random(1)
    pieces = [*'{}()[]";%\\*$.\n\r\0é', "1-0", "[White", '[Result "1-0"]', "\n1.", "e4"]
    outcomes = set()
    for _ in range(150):
        text = list("".join(game(number) for number in range(2)))
        for _ in range(rng.randrange(1, 12)):
            at = rng.randrange(len(text))
            text[at : at + rng.randrange(4)] = rng.choice(pieces)
        try:
            games, said = rated(tmp_path, "".join(text))
        except ArenaError as error:
            assert "is it PGN" in str(error)
            games = 0
        else:
            assert games == 2 or said
        outcomes.add(games)
    assert outcomes == {0, 1, 2}


class CountingFile(io.BytesIO):
    bytes_read = 0

    def read(self, size):
        self.bytes_read += len(data := super().read(size))
        return data


@pytest.mark.parametrize(
    "piece",
    ["{", "(", "[*", '[a "', '{\n[a "b"]\n', '{\n[a "b"]}', '[a "b"]\n{', "; \n", "\n%", " "],
)
def test_work_grows_in_step_with_the_file_and_memory_stays_small(monkeypatch, piece):
    monkeypatch.setattr("arena.common.pgn_tokens._STEP", 64)
    monkeypatch.setattr("arena.common.pgn_tokens._SEARCH_STEP", 64)
    small, large = (CountingFile(piece.encode() * (size // len(piece))) for size in (2000, 20_000))
    for _ in read_games(small):
        pass
    tracemalloc.start()
    for _ in read_games(large):
        pass
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert large.bytes_read < 12 * small.bytes_read and peak < 20_000
