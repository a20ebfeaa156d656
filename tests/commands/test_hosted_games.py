"""A hosted game works in leagues and commands, or says before any game why it cannot."""

import json

import pytest
from click.testing import CliRunner

from arena.cli import main
from arena.common.errors import ArenaError
from tests.support import MCTS, RANDOM

FREE_FORM = """
from arena.games import HostedGame, Outcome

class Words(HostedGame):
    name = "words"

    def run(self, host):
        return Outcome.from_points([len(host.ask(seat, {})) for seat in (0, 1)], "said")
"""
SOLO = """
from arena.games import HostedGame, Outcome

class Debt(HostedGame):
    name = "debt"
    seats = (1,)

    def run(self, host):
        return Outcome.from_points([-50 - host.seed % 5 - int(host.ask(0, {}, ["0", "1"]))], "paid")
"""
SHOWS_SEED = ('"purse": purse', '"purse": purse, "seed": host.seed')


@pytest.fixture
def arena(space, monkeypatch):
    """Run a command in this process, and return all that it printed or the error that it raised."""
    monkeypatch.chdir(space.folder)
    monkeypatch.setattr("arena.cli._set_up_process", lambda: None)

    def run(*words, status=0):
        done = CliRunner().invoke(main, words, catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.output

    return run


def test_a_round_shares_its_deal_and_a_resumed_league_is_the_same(scripted):
    game, bots = scripted.example("hosted"), [scripted.bot(name) for name in "abc"]
    whole = scripted.play(bots, out="whole", game=game, players=3, rounds=4, openings=3)
    scripted.play(bots, game=game, players=3, rounds=1, openings=3)
    assert scripted.play(bots, game=game, players=3, rounds=4, openings=3).games == whole.games
    deals = {(game["deal"], game["setup"], str(game["moves"][:3])) for game in whole.games}
    assert (len(whole.games), len(deals), len({setup for _, setup, _ in deals})) == (12, 4, 4)


def test_no_process_meets_a_seed_twice_and_a_crash_leaves_the_others_playing(space):
    watchful = {
        "start": "seeds = []",
        "line": "if word == 'view' and 'left=4' in rest: seeds.append(rest[-1])",
        "go": "assert len(seeds) == len(set(seeds))",
    }
    bots = [space.bot(name, **watchful) for name in "ab"]
    bots.append(space.bot("crasher", go="assert turn < 2"))
    played = space.play(bots, game=space.example("hosted", *SHOWS_SEED), players=3)
    assert [(row.bot, row.faults) for row in played.rows][-1] == ("crasher", 6)
    for game in played.games:
        assert [game["bots"][fault["seat"]] for fault in game["faults"]] == ["crasher"]
        assert (len(game["moves"]), game["scores"][game["bots"].index("crasher")]) == (11, 0)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"openings": 2}, "openings: words is a hosted game, which does not list its moves"),
        ({"book": "book.txt"}, "book: words is a hosted game"),
        ({"adjudicate": {"max_moves": 5}}, "adjudicate: words is a hosted game"),
        ({"teams": [["a", "b"]]}, "teams: only a PettingZoo game"),
        ({"protocol": "kaggle"}, "kaggle is for a game named kaggle:NAME"),
    ],
)
def test_a_key_that_the_game_cannot_serve_is_refused(scripted, keys, message):
    scripted.write("book.txt", "a b\n")
    division = {"game": scripted.write("words.py", FREE_FORM), "bots": [RANDOM, MCTS], **keys}
    scripted.write("league.yaml", json.dumps(division))
    with pytest.raises(ArenaError, match=message):
        scripted.play()


def test_commands_that_need_a_position_say_so(space, arena):
    game = space.example("hosted")
    assert "only bots can play" in arena("play", RANDOM, "--game", game, status=2)
    assert "with --bot" in arena("balance", game, status=2)
    assert "gives out none" in arena("check", MCTS, "--game", game, status=1)


def test_a_bot_meets_itself_in_a_check_where_no_move_is_listed(space, arena):
    bot = space.bot("talker", start="legal = ['a few words']")
    assert "against itself" in arena("check", bot, "--game", space.write("words.py", FREE_FORM))


def test_a_crash_in_a_solo_game_is_worse_than_any_points(space, arena):
    bots = [space.bot("crasher", go="1 / 0"), space.bot("sound")]
    flags = ("--game", space.write("debt.py", SOLO), "--max-games", "8", "--workers", "1")
    verdict = json.loads(arena("versus", *bots, *flags, "--json", status=1).splitlines()[-1])
    assert verdict["elo"] < 0


def test_a_bank_covers_a_slow_move_once_in_any_game(space):
    # The bots compute, since a busy machine would be excused some of a sleep.
    slow = "end = time.process_time() + {}\nwhile turn {} and time.process_time() < end: pass"
    once = space.bot("once", go=slow.format(0.15, "== 1"))
    always = space.bot("always", go=slow.format(0.4, "> 0"))
    bots = [once, {"path": always, "time": "40ms"}]
    played = space.play(bots, time="50ms", time_bank="700ms", rounds=1, openings=0)
    assert played.faults_of("once") == []
    assert [fault["detail"].partition(".")[0] for fault in played.faults_of("always")] == [
        "ran over its 40ms a move, and used up its bank of 700ms"
    ] * 2
    game = next(game for game in played.games if game["bots"][0] == "once")
    transcript = played.transcript(game, 0)
    banks = [int(line.partition("bank=")[2]) for line in transcript.splitlines() if "bank=" in line]
    assert banks[0] == 700 and banks[1] <= 600


def test_a_bank_needs_a_limit_for_each_move(scripted):
    with pytest.raises(ArenaError, match="time_bank: it adds to a limit for each move"):
        scripted.play(scripted.plain_bots(2), time="10s+1s", time_bank="5s")
