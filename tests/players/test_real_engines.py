"""Debian's engines play here, and other programs check their games."""

import io
import json
import re
import shlex

import pytest

from arena.config.engines import installed_program
from arena.results.standings import LeagueResults
from arena.store.reader import Store
from tests.players.engines import gtp
from tests.support import RANDOM, ROOT, Workspace, needs, needs_sandbox

chess_pgn = pytest.importorskip("chess.pgn", reason="needs the chess extra")
sgf = pytest.importorskip("sgfmill.sgf", reason="needs sgfmill")
pytestmark = [needs_sandbox, needs("stockfish", "ethereal-chess", "toga2", "gnugo", "pgn-extract")]
ODD = 'say "hi" [x] \\ é'
GNUGO = "gnugo --mode gtp --chinese-rules --positional-superko --level 1"


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    engines = [
        {"name": ODD, "command": "stockfish", "nodes": 300, "options": {"Hash": 1}},
        {"name": "ethereal", "command": "ethereal-chess"},
        {"name": "toga", "command": "toga2", "options": {"OwnBook": False}},
        {"path": RANDOM, "protocol": "arena"},
    ]
    chess = {"game": "chess", "protocol": "uci", "depth": 2, "bots": engines, "rounds": 1}
    chess |= {"book": str(ROOT / "configs/chess-openings.txt")}
    go = {"game": "go", "protocol": "gtp", "rules": {"size": 7}, "rounds": 2}
    go |= {"bots": [{"name": name, "command": GNUGO} for name in (ODD, "gnugo")]}
    with Workspace(tmp_path_factory.mktemp("engines")) as space:
        keys = {"seed": 1, "time": "60s+1s", "sandbox": True, "divisions": [chess, go]}
        space.arena("run", space.write("league.yaml", json.dumps(keys)), "--out", "out")
        space.games = space.export()
        yield space


def test_all_play_sandboxed_without_a_fault(league):
    assert [game["faults"] for game in league.games] == [[]] * 16


def test_other_programs_read_every_game_of_chess(league):
    text = league.arena("export", "out", "--format", "pgn").stdout
    league.write("games.pgn", text)
    extracted = league.run(installed_program("pgn-extract"), "-s", "games.pgn")
    assert (extracted.stdout.count("[Event "), extracted.stderr) == (12, "")
    stored, file = {game["id"]: game for game in league.games}, io.StringIO(text)
    while game := chess_pgn.read_game(file):
        moves = [move for _, move in stored[game.headers["GameId"]]["moves"]]
        assert list(map(str, game.mainline_moves())) == moves
        assert game.end().clock() > 0
        assert game.end().board().result(claim_draw=True) == game.headers["Result"]
    download = next((league.folder / "out").rglob("*.pgn")).read_text()
    assert sorted(download.split("[Event ")) == sorted(text.split("[Event "))


def test_exported_games_can_be_rated(league):
    league.write(
        "rate.pgn", league.arena("export", "out", "--format", "pgn").stdout + '[Result "*"]\n\n*\n'
    )
    said = league.arena("rate", "rate.pgn", "--anchor", "toga", "--format", "json")
    rows = {row["bot"]: row for row in json.loads(said.stdout)}
    assert (rows["toga"]["elo"], rows[ODD]["games"], list(rows)[-1]) == (1500, 6, "random_bot")
    assert "left out 1 game" in said.stderr


def test_scores_of_go_are_those_of_gnu_go(league):
    texts = re.findall(r"(?s)\(;FF.*?\)\n", league.arena("export", "out", "--format", "sgf").stdout)
    results = []
    for text in texts:
        game = sgf.Sgf_game.from_string(text)
        assert {game.get_player_name(colour) for colour in "bw"} == {ODD, "gnugo"}
        if (result := game.get_root().get("RE"))[-1] != "R":
            asked = f"loadsgf {league.write('game.sgf', text)}\nfinal_score\n"
            said = league.run(installed_program("gnugo"), *shlex.split(GNUGO)[1:], input=asked)
            results.append((result, said.stdout.split()[-1]))
    assert len(texts) == 4 and results
    assert [ours for ours, _ in results] == [theirs for _, theirs in results]


def test_the_replay_has_algebraic_moves_and_a_graph(league, tab):
    game = next(game for game in league.games if set(game["bots"]) == {"toga", "ethereal"})
    league.arena("replay", "out", game["id"], "--html", "game.html")
    tab.goto((league.folder / "game.html").as_uri())
    assert re.search(r"\bN[a-h][1-8]\b", tab.inner_text("body"))
    assert tab.locator("svg polyline").count() == 2


def test_chess960_is_played_with_castling(space):
    bots = [{"name": name, "command": "stockfish"} for name in "ab"]
    keys = {"game": "chess", "rules": {"chess960": True}, "protocol": "uci", "nodes": 2000}
    played = space.play(bots, rounds=3, openings=0, adjudicate={"max_moves": 30}, **keys)
    assert [game["faults"] for game in played.games] == [[]] * 6
    assert "O-O" in space.arena("export", "out", "--format", "pgn").stdout


@needs("git", "make", "cc")
def test_versus_builds_a_revision_with_make(space):
    source = '#include <unistd.h>\nint main(int n, char **words) {{ return execv("{}", words); }}\n'
    space.write("engine/main.c", source.format(installed_program("toga2")))
    space.write("engine/Makefile", "mine: main.c\n\tcc -o mine main.c\n")
    git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.org")
    for words in (["init"], ["add", "engine"], ["commit", "-m", "first"]):
        space.run(*git, *words)
    space.write("engine/main.c", source.format(installed_program("stockfish")))
    flags = "--protocol uci --depth 1 --model normalized --alpha 0.1 --max-games 4 --max-moves 5"
    said = space.arena("versus", "engine", "engine@HEAD", *flags.split(), "--json", status=1)
    assert (json.loads(said.stdout)["verdict"], json.loads(said.stdout)["games"]) == (
        "undecided",
        4,
    )
    assert "fault" not in said.stderr.lower()


@pytest.mark.parametrize("flag", ["", "--capture-all-dead"])
def test_the_cure_for_disputed_dead_stones_works_with_gnu_go(space, flag):
    bots = [{"name": "gnugo", "command": f"{GNUGO} {flag}"}, gtp(space, "listless", ["= a1"])]
    keys = {"game": "go", "protocol": "gtp", "rules": {"size": 5}, "rounds": 1, "openings": 0}
    played = space.play(bots, time="60s", **keys)
    with Store(played.out) as store:
        cures = [text for text in LeagueResults(store).warnings if "`--capture-all-dead`" in text]
    winners = {game["bots"][game["scores"].index(1)] for game in played.games}
    assert (len(cures), winners == {"gnugo"}) == ((0, True) if flag else (1, False))
