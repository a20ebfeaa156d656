import re

import pytest

from arena.common.errors import ArenaError
from arena.players.uci import move_time
from tests.players.engines import uci

pytest.importorskip("chess", reason="needs the chess extra")
CHESS = {"game": "chess", "rounds": 1, "openings": 0, "adjudicate": {"max_moves": 3}}


def heard(played, bot):
    return re.findall(r"(?m)^< (.*)", "".join(played.logs_of(bot)))


def test_a_talkative_engine_plays_and_its_last_exact_score_is_kept(space):
    talk = """
        say("\\ninfo string score cp 999\\n" + "info depth 1 score cp 1 pv a2a3\\n" * 3000)
        say("info depth 7 multipv 1 score cp 42 nodes 9 pv e2e4")
        say("info depth 7 multipv 2 score cp -500\\ninfo depth 8 score cp 700 lowerbound")
        move += " ponder e7e5"
    """
    played = space.play([uci(space, "loud", go=talk), space.bot("plain")], **CHESS)
    assert [(len(game["moves"]), game["faults"]) for game in played.games] == [(6, [])] * 2
    pgn = space.arena("export", "out", "--format", "pgn").stdout
    assert sorted(re.findall(r"%eval (\S+)]", pgn)) == ["-0.42,7"] * 3 + ["0.42,7"] * 3


def test_a_promotion_may_be_in_capitals(space):
    space.write("book.epd", "7k/P7/8/8/8/8/8/K7 w - -")
    bots = [uci(space, name, go='move = "a7a8Q" if board.pawns else move') for name in "ab"]
    keys = {"game": "chess", "rounds": 1, "book": "book.epd", "adjudicate": {"max_moves": 1}}
    assert [game["moves"][0][1] for game in space.play(bots, **keys).games] == ["a7a8q"] * 2


@pytest.mark.parametrize("answer", ["(none)", "0000", "e2e5"])
def test_no_move_or_a_wrong_one_is_illegal(space, answer):
    played = space.play([uci(space, "bad", go=f"move = {answer!r}"), space.bot("plain")], **CHESS)
    assert [fault["kind"] for fault in played.faults_of("bad")] == ["illegal"] * 2


def test_options_come_before_isready_and_the_transcript_is_what_was_sent(space):
    options = {
        "move overhead": 30,
        "Clear Hash": True,
        "PONDER": "no",
        "style": "very wild",
        "Threads": 2,
    }
    bots = [uci(space, "one", options=options, nodes=500), space.bot("plain")]
    played = space.play(bots, **CHESS | {"time": "2/60s+1s", "pin": True})
    game = played.games[0]
    sent = played.transcript(game, game["bots"].index("one")).splitlines()
    assert [sent[0], *sent[6:8]] == ["uci", "isready", "ucinewgame"]
    assert {line.removeprefix("setoption name ") for line in sent[1:6]} == {
        "Move Overhead value 30",
        "Clear Hash",
        "Ponder value false",
        "Style value Very Wild",
        "Threads value 2",
    }
    searches = [line for line in sent if line.startswith("go ")]
    form = r"go wtime \d+ btime \d+ winc 1000 binc 1000 movestogo (\d) nodes 500"
    assert [re.fullmatch(form, line)[1] for line in searches] == ["2", "1", "2"]
    assert int(searches[2].split()[2]) > 100_000
    real = "\n".join(heard(played, "one"))
    assert re.sub(r"time \d+", "", "\n".join(sent[7:-1])) in re.sub(r"time \d+", "", real)
    assert any("`pin`" in text for text in played.said)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"Hash": 1}, "option 'Hash'"), ({"Threads": 9}, "Threads.*8"), ({"Style": "x"}, "Style")],
)
def test_an_option_that_is_not_offered_is_an_error_before_any_game(space, options, cause):
    with pytest.raises(ArenaError, match=cause):
        space.play([uci(space, "one", options=options), space.bot("plain")], **CHESS)
    assert space.stored() == 0


def test_getting_ready_is_not_charged_to_a_move(space):
    slow = uci(space, "slow", line='time.sleep(1.5 * (word == "ucinewgame"))')
    played = space.play([slow, space.bot("plain")], **CHESS | {"time": "1s"})
    assert played.row("slow").faults == 0
    assert {line for line in heard(played, "slow") if line[:2] == "go"} == {"go movetime 925"}


def test_the_margin_never_takes_more_than_half():
    assert [move_time(limit) for limit in (1, 10, 100, 10_000)] == [1, 5, 70, 9475]


def test_a_wrong_protocol_is_explained(space):
    engine = uci(space, "engine")["path"]
    space.league([engine, space.bot("a"), space.bot("b")], startup="2s", **CHESS)
    said = space.arena("run", "league.yaml", "--out", "out", status=1)
    assert "`protocol: uci`" in said.stdout + said.stderr
    said = space.arena("check", space.write("gone.py", ""), "--protocol", "uci", status=1)
    assert "before answering `uci`" in said.stdout + said.stderr


def test_an_engine_is_submitted_and_checked_by_the_leagues_protocol(space):
    space.league([], submissions="entries", protocol="uci", **CHESS)
    space.arena("submit", uci(space, "engine")["path"], "--to", "league.yaml")
    assert (space.folder / "entries/chess/engine.py").exists()
