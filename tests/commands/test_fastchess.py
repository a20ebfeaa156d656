"""`arena fastchess`, with mock engines. The expected output is what fastchess 1.8.2 printed."""

import json
import re
import signal
import sys
import zlib

import pytest

from arena.commands.fastchess.flags import IGNORED, REFUSED
from arena.commands.fastchess.saved import read_command_line
from arena.commands.fastchess.schedule import BookOrder, Schedule
from arena.commands.fastchess.settings import FLAGS
from arena.commands.fastchess.terms import read_terms_and_book
from arena.common.errors import ArenaError
from arena.records.time_control import NO_CLOCK, TimeControl
from tests.support import ARENA, ROOT, needs_sandbox

pytest.importorskip("chess", reason="needs the chess extra")

# It plays a move that follows from the position and its name, and counts pieces for its score.
ENGINE = """\
#!{python}
import os, random, sys, time, chess
name = os.path.basename(sys.argv[0])
for line in sys.stdin:
    word, *rest = line.split()
    if word == "uci":
        print("option name Hash type spin default 16 min 1 max 64")
        print("option name Threads type spin default 1 min 1 max 8")
        print("option name EvalFile type string default none\\nuciok", flush=True)
    elif word == "isready":
        print("readyok", flush=True)
    elif word == "position":
        board = chess.Board(" ".join(rest[1:7]) if rest[0] == "fen" else chess.STARTING_FEN)
        for move in rest[rest.index("moves") + 1 :] if "moves" in rest else ():
            board.push_uci(move)
    elif word == "go":
        moves = sorted(board.legal_moves, key=str)
        move = random.Random(name + board.board_fen()).choice(
            [move for move in moves if board.is_capture(move)] or moves
        )
        lead = sum(1 if piece.color == board.turn else -1 for piece in board.piece_map().values())
        print(f"info depth 1 seldepth 2 score cp {{100 * lead}} nodes 7 pv {{move}}")
        {go}
        print("bestmove", move, flush=True)
    elif word == "quit":
        break
    {line}
"""
BOOK = str(ROOT / "configs/chess-openings.epd")
TWO = "-engine cmd=./a -engine cmd=./b -each nodes=7 option.Hash=16"
QUICK = f"-openings file={BOOK} -resign movecount=1 score=200 -maxmoves 15"
SPRT_OUTPUT = """\
Started game 1 of 80 (a vs b)
Finished game 1 (a vs b): 1-0 {White wins by adjudication}
Started game 2 of 80 (b vs a)
Finished game 2 (b vs a): 1-0 {White wins by adjudication}
Started game 3 of 80 (a vs b)
Finished game 3 (a vs b): 1/2-1/2 {Draw by adjudication}
Started game 4 of 80 (b vs a)
Finished game 4 (b vs a): 1-0 {White wins by adjudication}
--------------------------------------------------
Results of a vs b (7 nodes, 1t, 16MB, chess-openings.epd):
Elo: -88.74 +/- 136.27, nElo: -245.67 +/- 340.48
LOS: 7.86 %, DrawRatio: 50.00 %, PairsRatio: 0.00
Games: 4, Wins: 1, Losses: 2, Draws: 1, Points: 1.5 (37.50 %)
Ptnml(0-2): [0, 1, 1, 0, 0], WL/DD Ratio: inf
LLR: -0.95 (-111.6%) (-0.85, 0.85) [0.00, 150.00]
--------------------------------------------------
SPRT ([0.00, 150.00]) completed - H0 was accepted
Finished match
"""
FIRST_EPD = "Bn2k2r/p1p1bppp/5n2/1b6/3P1P2/8/PP2P2P/R1BQK1NR w KQk - hmvc 1; fmvn 10;"
# fastchess gives the last row's NaNs a sign.
GAUNTLET_ENDING = """\
Finished game 4 (c vs a): 0-1 {Black wins by adjudication}
Score of a vs c: 2 - 0 - 0  [1.000] 2
Rank Name                             Elo        +/-       nElo        +/-      Games      Score       Draw
   1 b                             190.85        nan     347.44     481.51          2      75.0%      50.0%
   2 a                              88.74        nan     104.76     340.48          4      62.5%      25.0%
   3 c                               -inf        nan       -inf        nan          2       0.0%       0.0%
"""  # noqa: E501


def write_engines(space, *names, go="pass", line="pass"):
    for name in names:
        space.write(name, ENGINE.format(python=sys.executable, go=go, line=line))
        (space.folder / name).chmod(0o755)


def fastchess(space, line, **options):
    return space.arena("fastchess", *line.split(), **options)


def settings_of(line):
    return read_command_line(line.split())[0]


def games_in(path):
    return re.findall(r'\[Round "(\d+)"\]\n\[White "(\w+)"\]', path.read_text())


def test_a_test_prints_and_writes_what_fastchess_does(space):
    write_engines(space, "a", "b")
    line = (
        f"{TWO} {QUICK} -openings order=random start=2 -srand 5 -rounds 40 -ratinginterval 0"
        " -sprt elo0=0 elo1=150 alpha=0.3 beta=0.3 -pgnout file=g.pgn nodes=true -epdout file=g.epd"
    )
    printed = fastchess(space, line).stdout
    assert printed.partition("Total Time: ")[0] == SPRT_OUTPUT
    assert printed.endswith(" (hours:minutes:seconds)\n\n")
    assert (space.folder / "g.epd").read_text().splitlines()[0] == FIRST_EPD
    assert re.search(r"\{[+-]\d\.00/1 [\d.]+s, n=7\}", (space.folder / "g.pgn").read_text())
    left = {path.name for path in space.folder.iterdir()}
    assert left == {"a", "b", "g.pgn", "g.epd", "config.json", "temp"}
    resumed = fastchess(space, "-config file=config.json").stdout
    assert "Started" not in resumed and "was accepted" in resumed


def test_a_gauntlet_in_cutechess_spelling_has_a_table_and_a_report(space):
    write_engines(space, "a", "b", "c")
    line = (
        f"{TWO} -engine cmd=./c {QUICK} -tournament gauntlet -rounds 1 -repeat 2 -wait 5"
        " -output format=cutechess -pgnout g.pgn min fi -report-dir out"
    )
    done = fastchess(space, line)
    assert done.stdout.partition("Finished match")[0].endswith(GAUNTLET_ENDING)
    assert "note: -wait is ignored" in done.stderr
    assert games_in(space.folder / "g.pgn") == [("1", "a"), ("1", "b"), ("2", "a"), ("2", "c")]
    assert "{" not in (space.folder / "g.pgn").read_text()
    assert (space.folder / "out/index.html").exists() and len(space.export("out")) == 4


def test_the_same_line_again_is_a_new_match(space):
    write_engines(space, "a", "b")
    line = f"{TWO} {QUICK} -games 1 -rounds 3 -reverse -srand 1 -pgnout file=g.pgn -crc32 pgn=true"
    fastchess(space, line)
    printed = fastchess(space, line).stdout
    pgn = space.folder / "g.pgn"
    assert games_in(pgn) == [("1", "b"), ("2", "a"), ("3", "b")] * 2
    assert re.findall("File g.pgn has CRC32: (.*)", printed)[-1] == hex(
        zlib.crc32(pgn.read_bytes())
    )


def test_an_interrupted_match_goes_on_with_no_game_doubled(space):
    # The engines hang in the second round while a file is there.
    hang = 'time.sleep(600 * (games > 2 and os.path.exists("hang")))'
    count = 'games = globals().get("games", 0) + (word == "ucinewgame")'
    write_engines(space, "a", "b", go=hang, line=count)
    space.write("hang", "")
    line = f"{TWO} {QUICK} -rounds 3 -sandbox off -pgnout g.pgn append=false -config outname=m.json"
    process = space.start(*ARENA, "fastchess", *line.split())
    next(text for text in process.stdout if text.startswith("Started game 3"))
    process.send_signal(signal.SIGINT)
    assert "run: arena fastchess -config file=m.json\nFinished match" in process.stdout.read()
    assert process.wait() == 1

    (space.folder / "hang").unlink()
    printed = fastchess(space, "-config file=m.json").stdout
    assert printed.startswith("Started game 3 of 6") and "Games: 6," in printed
    assert games_in(space.folder / "g.pgn") == [(n, name) for n in "123" for name in "ab"]
    stats = json.loads((space.folder / "m.json").read_text())["stats"]["a vs b"]
    assert stats["wins"] + stats["losses"] + stats["draws"] == 6


@pytest.mark.parametrize(
    ("flags", "status", "games"), [("", 1, 1), ("-recover", 0, 2), ("-recover -strict", 1, 1)]
)
def test_a_crash_stops_a_match_unless_it_recovers(space, flags, status, games):
    write_engines(space, "a")
    write_engines(space, "b", go="sys.exit(3)")
    done = fastchess(space, f"{TWO} -rounds 1 {flags}", status=status)
    assert "Finished game 1 (a vs b): 1-0 {Black disconnects}\n" in done.stdout
    assert f"Player: b\n  Timeouts: 0\n  Crashed: {games}\n" in done.stdout


@needs_sandbox
def test_an_engine_reads_the_files_that_it_is_meant_to_and_no_others(space):
    checks = (
        'open("own.nnue"), open(sys.argv[1][2:]), open("../extra.txt"), open(globals()["net"]);'
        ' assert not os.path.exists("../private.txt")'
    )
    note_option = 'net = rest[-1] if "EvalFile" in rest else globals().get("net")'
    write_engines(space, "Engines/a", go=checks, line=note_option)
    for name in ("Engines/own.nnue", "Networks/AB12", "args.txt", "extra.txt", "private.txt"):
        space.write(name, "data")
    line = (
        "-engine name=x -engine name=x -each dir=Engines/ cmd=./a tc=inf depth=1 -rounds 1"
        " -each option.EvalFile=../Networks/AB12 args=f=../args.txt mount=../extra.txt"
    )
    done = fastchess(space, f"{line} {QUICK}")
    assert "Results of x vs x_2 (1 plies" in done.stdout and not done.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-each option.Hsh=1", "unknown option 'Hsh'; did you mean 'Hash'?"),
        ("-openings file=bad.epd", "bad.epd:1:"),
        ("-openings file=bad.txt format=epd", "bad.txt:1:"),
        ("-engine cmd=./absent", "there is no program ./absent"),
    ],
)
def test_a_bad_engine_or_book_is_an_error_that_touches_no_file(space, flags, message):
    write_engines(space, "a", "b")
    for name in ("bad.epd", "bad.txt", "g.pgn"):
        space.write(name, "no position\n")
    done = fastchess(space, f"{TWO} {flags} -pgnout file=g.pgn append=false", status=1)
    assert message in done.stderr and not done.stdout
    assert (space.folder / "g.pgn").read_text() and not (space.folder / "config.json").exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-tb /tables", "-tb is not supported"),
        ("-each restart=yes", "choose from off, auto, on"),
        ("-each tc=8+0.0005", "an increment must be 0 or at least 0.001 s, not 0.0005"),
        ("-log file=x level=loud", "-log level: 'loud' is not supported"),
        ("-each ponder", "ponder= is not supported"),
        ("-each proto=xboard", "'xboard' is not supported"),
        ("-round 3", "did you mean -rounds?"),
        ("-rounds", "-rounds takes exactly one value"),
        ("-recover yes", "-recover takes no value"),
        ("-pgnout node=true", "did you mean 'nodes'?"),
        ("-each tc=fast", "-each tc=fast:"),
        ("-games 3 -rounds 3", "-games must be 1 or 2"),
        ("-sprt elo0=0 elo1=5", "needs alpha= and beta="),
        ("-sprt elo0=nan", "-sprt elo0: expected a number"),
        ("-concurrency 1000", "-force-concurrency allows that"),
        ("-variant fischerandom", "needs a book"),
        (f"-config file={BOOK}", "is not a match that"),
    ],
)
def test_a_bad_flag_is_named(flags, message):
    with pytest.raises(ArenaError, match=re.escape(message)):
        settings_of(f"{TWO} {flags}")


@pytest.mark.parametrize(
    ("limit", "time"),
    [
        ("tc=10", TimeControl(10_000, 0, margin_ms=0)),
        ("tc=40/1:30+0.5s", TimeControl(90_000, 500, 40, margin_ms=0, starts_with_increment=True)),
        (
            "tc=8.00+0.08 timemargin=250",
            TimeControl(8000, 80, margin_ms=250, starts_with_increment=True),
        ),
        ("tc=0+1", TimeControl(1000, 1000, margin_ms=0)),
        ("st=0.1", TimeControl(100, margin_ms=0)),
        ("st=0.1 nodes=0 depth=0", TimeControl(100)),
        ("tc=inf", NO_CLOCK),
    ],
)
def test_time_controls_are_read_as_fastchess_reads_them(limit, time):
    assert settings_of(f"{TWO} -each {limit}").engines[1].time == time


def test_games_above_two_are_taken_for_rounds():
    settings = settings_of(f"{TWO} -games 100")
    assert (settings.rounds, settings.games) == (100, 2)


@pytest.mark.parametrize("games", [1, 2])
@pytest.mark.parametrize("engines", [2, 3, 4])
def test_each_game_is_found_again_from_its_pair(engines, games):
    schedule = Schedule(engines, None, 3, games, noswap=False, reverse=False)
    for id in range(1, schedule.total + 1):
        pairing = schedule.pairing(id)
        pair, before = schedule.pairs.index(pairing.pair), schedule.games_before(pairing)
        assert schedule.nth_game(pair, before) == pairing
        has_changed = pairing.white != schedule.nth_game(pair, 0).white
        assert has_changed == (schedule.alternates and before % 2 == 1)


def test_machines_with_one_seed_get_different_parts_of_one_shuffle():
    first, second = (BookOrder(1000, start, 500, seed=9) for start in (1, 501))
    lines = [order.line_of(number) for order in (first, second) for number in range(500)]
    assert sorted(lines) == list(range(1000)) != lines


@pytest.mark.parametrize(
    ("suffix", "layout", "bad_line"),
    [
        ("epd", "\n4k3/8/8/8/8/8/4P3/4K3 w - - 0 {}\n", 8000),
        ("pgn", '[FEN "4k3/8/8/8/8/8/4P3/4K3 w - - 0 {}"]\n\ne4 *\n', 11998),
    ],
)
def test_a_short_match_reads_only_its_lines_of_a_large_book(tmp_path, suffix, layout, bad_line):
    file = tmp_path / f"large.{suffix}"
    file.write_text(
        "".join(map(layout.format, range(1, 4000))) + layout.replace("4K3", "8").format(1)
    )

    notes = []

    def read(flags, scratch):
        (tmp_path / scratch).mkdir()
        settings = settings_of(f"{TWO} -rounds 3 -openings file={file} {flags}")
        return read_terms_and_book(settings, tmp_path / scratch, notes.append)[1]

    book, order = read("order=random start=9 -srand 4", "first")
    setups = [book.line_for(b"", order.line_of(number)).setup for number in range(3)]
    of_whole_book = BookOrder(4000, start=9, rounds=3, seed=4)
    assert [int(fen.split()[-1]) - 1 for fen in setups] == [*map(of_whole_book.line_of, range(3))]
    assert book.id.lines == 3
    with pytest.raises(ArenaError, match=f"large.{suffix}:{bad_line}: "):
        read("start=3999", "second")
    read("start=4002", "third")
    assert len(notes) == 1 and notes[0].endswith("play starts at opening 2 of 4000")


def test_the_page_lists_every_flag():
    page = (ROOT / "docs/fastchess.md").read_text()
    assert [name for name in (*FLAGS, *IGNORED, *REFUSED) if f"`{name}" not in page] == []


def test_a_resumed_match_says_what_has_changed_and_doubles_no_game(space):
    write_engines(space, "a", "b")
    fastchess(space, f"{TWO} {QUICK} -rounds 1 -pgnout file=g.pgn append=false -report-dir out")
    longer = fastchess(space, "-config file=config.json -rounds 2").stderr
    assert "changed" not in longer and len(space.export("out")) == 4
    changed = fastchess(space, "-config file=config.json -rounds 3 -each nodes=9").stderr
    assert "have changed since the saved games" in changed and "has 2 of the 6 games" in changed
    shorter = fastchess(space, "-config file=config.json -rounds 1", status=1).stderr
    assert "already played more" in shorter
    bad_epd = f"{TWO} {QUICK} -pgnout file=g.pgn append=false -epdout file=no/such.epd"
    assert "cannot write no/such.epd" in fastchess(space, bad_epd, status=1).stderr
    assert len(games_in(space.folder / "g.pgn")) == 6


def test_a_match_leaves_a_leagues_results_alone_even_where_a_match_was(space):
    write_engines(space, "a", "b")
    line = f"{TWO} {QUICK} -rounds 1 -games 1 -report-dir out"
    fastchess(space, line)
    space.play(space.plain_bots(2), rounds=1)
    assert "holds other results" in fastchess(space, line, status=1).stderr


def test_openbenchs_remarks_on_moves_reach_the_pgn(space):
    write_engines(space, "a", "b", go='print("info string pgncomment well played")')
    line = f"{TWO} {QUICK} -rounds 1 -games 1 -pgnout file=g.pgn match_line=^info.string.pgncomment"
    assert "ignored" not in fastchess(space, line).stderr
    pgn = " ".join((space.folder / "g.pgn").read_text().split())
    assert 'line="info string pgncomment well played"' in pgn
    with pytest.raises(ArenaError, match="no regular expression"):
        settings_of(f"{TWO} -pgnout match_line=(")
