"""These tests show what bots are sent."""

import re

import pytest

from arena.results.playback import transcript
from arena.store.reader import Store
from tests.support import RANDOM, script

ECHO = "sys.stderr.write(line)"


def transcripts(played, bot):
    with Store(played.out) as store:
        return [
            transcript(store.find_game(game["id"]), game["bots"].index(bot))
            for game in played.games_of(bot)
        ]


def test_the_lines_of_a_game(space):
    played = space.play([space.bot("echo", line=ECHO), RANDOM], rules={"size": 3}, workers=1)
    assert re.match(
        r"arena 1\ngame anirac seat=0 players=2 seed=\d+ size=3 flips=any ko=false swap=false"
        r" max_plies=36\nplayed 0 \w\d\nplayed 1 \w\d\nview board=[BW./]{11} ply=2 last=\w\d\n"
        r"legal( [a-c1-3-]+)+\ngo time=5000\nplayed 0 ",
        played.logs_of("echo")[0],
    )


@pytest.mark.parametrize("time", ["5s", "5s+100ms"])
@pytest.mark.parametrize("skip", ["", " skip=view"])
def test_a_transcript_is_exactly_what_the_bot_got(space, time, skip):
    heard = space.folder / "heard"
    code = script(start=f"file = open({str(heard)!r}, 'w', 1)", line="file.write(line)")
    space.write("echo.py", code.replace('"ready', f'"ready{skip}'))
    played = space.play(["echo.py", RANDOM], time=time, workers=1, sandbox=False)
    games = [text[len("arena 1\n") : -len("quit\n")] for text in transcripts(played, "echo")]
    assert heard.read_text() == f"arena 1\n{''.join(games)}quit\n"
    assert ("\nview " in games[0]) == (not skip)
    for text, game in zip(games, played.games, strict=True):
        assert re.findall(r"^played (\d) (\S+)", text, re.M) == [
            (str(seat), move) for seat, move in game["moves"]
        ]


def test_a_hidden_information_game_sends_the_view_all_the_same(space):
    code = script(line=f"legal = ['draw']; {ECHO}").replace('"ready', '"ready skip=view,legal')
    played = space.play([space.write("terse.py", code), RANDOM], game="prime-rummy")
    text = transcripts(played, "terse")[1]
    assert "\nview phase=draw" in text and "legal" not in text


def test_a_move_sent_before_its_go_is_debug_output(space):
    eager = space.bot("eager", after=r"time.sleep(0.01); say('move z9\n')")
    played = space.play(
        [eager, space.bot("slow", go="time.sleep(0.25)")],
        rounds=1,
        rules={"size": 3, "max_plies": 6},
    )
    assert played.faults_of("eager") == []
    assert "move z9" in played.logs_of("eager")[0]


def test_the_referee_never_blocks_on_a_bot_that_does_not_read(space):
    space.write("wide.py", WIDE_GAME)
    played = space.play(
        [space.write("deaf.py", "print('ready'); import time; time.sleep(99)"), RANDOM],
        game="wide.py",
        time="500ms",
        rounds=1,
        openings=0,
    )
    assert [fault["kind"] for fault in played.faults_of("deaf")] == ["timeout"] * 2
    assert played.faults_of("random_bot") == []


WIDE_GAME = """
from arena.games import Game, Outcome, State

class Wide(Game):
    name = "wide"
    def start(self, setup):
        return Position()

class Position(State):
    def legal_moves(self):
        return ["on"]
    def view(self, seat):
        return {"more_than_a_pipe_holds": "x" * 300_000}
    def apply(self, move):
        self.outcome = Outcome.draw(2, "over") if self.seat else None
        self.seat = 1
"""


@pytest.mark.parametrize("players", [2, 4])
def test_no_process_sees_a_hidden_deal_twice(space, players):
    name = "sys.stderr.write(f'{me}\\n')"
    bots = [space.bot(f"b{n}", start="me = os.urandom(8).hex()", go=name) for n in range(players)]
    played = space.play(bots, game="prime-rummy", players=players, rounds=25, workers=2)
    sights = [
        (log.split()[0], game["setup"])
        for bot in played.games[0]["bots"]
        for log, game in zip(played.logs_of(bot), played.games, strict=True)
        if log
    ]
    assert len(set(sights)) == len(sights) > 20 * players
    assert len({process for process, _ in sights}) <= 2 * players**2  # They are kept alive.
