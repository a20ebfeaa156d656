"""The house bots keep the rules and their time, and play as their descriptions say."""

from importlib import import_module
from itertools import count
from random import Random

import pytest

from arena.games.anirac import Anirac
from arena.games.prime_rummy import DECK, PrimeRummy
from arena.sdk.turn import GameSoFar, Turn
from tests.support import BOTS, RANDOM, needs

REAL_CLOCK = "using Clock = std::chrono::steady_clock;"
# This clock gains a millisecond whenever it is read, so it measures work and not time.
COUNTING_CLOCK = """struct Clock {
    using time_point = std::chrono::steady_clock::time_point;
    static time_point now() {
        static time_point time;
        return time += std::chrono::milliseconds(1);
    }
};"""


@pytest.mark.parametrize(
    ("folder", "keys"),
    [
        ("anirac", {"game": "anirac", "rules": {"size": 6}}),
        ("anirac", {"game": "anirac", "rules": {"size": 5, "ko": True, "swap": True}}),
        ("prime_rummy", {"game": "prime-rummy", "rounds": 15}),
        (
            "prime_rummy",
            {
                "game": "prime-rummy",
                "players": 3,
                "rules": {"upcard_offer": True, "ignore_faces": True},
            },
        ),
    ],
)
def test_house_bots_keep_the_rules_and_their_time_and_beat_random(space, folder, keys):
    bots = [RANDOM, f"{BOTS / folder}/*.py", str(BOTS / "mcts.py")]
    played = space.play(bots, format="gauntlet", time="100ms", **{"rounds": 3} | keys)
    assert [game["fault"] for game in played.games if game["fault"]] == []
    assert played.row("random_bot").score < 0.6 / keys.get("players", 2)


@needs("c++")
@pytest.mark.parametrize(
    "keys",
    [
        {"rules": {"size": 8, "ko": True, "swap": True}, "openings": 0},
        {"rules": {"size": 9}, "time": "2s+20ms"},
        {"rules": {"size": 19, "swap": True}, "openings": 1},
    ],
)
def test_the_compiled_bot_knows_every_rule_and_beats_random(space, keys):
    bots = [str(BOTS / "anirac/deep.cpp"), RANDOM]
    played = space.play(bots, game="anirac", **{"rounds": 2, "time": "100ms"} | keys)
    assert [game["fault"] for game in played.games if game["fault"]] == []
    assert played.row("deep").score == 1


@needs("c++")
def test_the_compiled_bot_knows_orthogonal_flips_and_beats_random_on_a_tiny_board(space):
    # Random play wins about one game in a hundred here. With a real clock, the load on the machine
    # would decide how deep the bot searches, and so which games are played.
    source = (BOTS / "anirac/deep.cpp").read_text()
    assert REAL_CLOCK in source
    bots = [space.write("deep.cpp", source.replace(REAL_CLOCK, COUNTING_CLOCK)), RANDOM]
    rules = {"size": 4, "flips": "orthogonal"}
    played = space.play(bots, game="anirac", rules=rules, rounds=2, time="100ms")
    assert [game["fault"] for game in played.games if game["fault"]] == []
    assert played.row("deep").score == 1


@needs("c++")
def test_the_compiled_bot_keeps_to_ko_where_it_would_like_to_flip_back(space):
    bots = [{"name": name, "path": str(BOTS / "anirac/deep.cpp")} for name in "ab"]
    played = space.play(bots, game="anirac", rules={"ko": True}, rounds=6, time="30ms")
    assert "illegal" not in {game["fault"]["kind"] for game in played.games if game["fault"]}
    assert any("-" in move for game in played.games for _, move in game["moves"])


def alphabeta_plays(moves, **rules):
    """Play `moves`, let alphabeta make the next one, and return the position."""
    game = Anirac(rules=rules)
    state = game.start("")
    game_so_far = GameSoFar(lambda: game, len(moves.split()) % 2, 2, 0)
    game_so_far.history += [(state.seat, state.play(move)) for move in moves.split()]
    turn = Turn(game_so_far, state.view(state.seat), state.legal_moves(), 1.0, None)
    # The bot gets a number of positions, since a busy machine would search fewer in a second.
    turn.time_left = count(20_000, -1).__next__
    state.play(import_module("bots.anirac.alphabeta").choose(turn))
    return state


def test_alphabeta_wins_by_a_flip():
    state = alphabeta_plays("d1 c3 b4 d4 a4 b3 a2 c2 a4-b3", size=4)
    assert (state.last, state.outcome.scores) == ("b3-c2", (0, 1))


def test_alphabeta_takes_a_repetition_when_all_else_loses():
    state = alphabeta_plays("b1 b2 c1 d4 b3 d2 d1 b2-c1 a1 b4 c1-d1 c1-d1 c1-d1", size=4)
    assert state.outcome.ending == "repetition"


def test_the_counters_odds_are_exact():
    counter = import_module("bots.prime_rummy.counter")
    game = PrimeRummy()
    rng = Random(0)
    for _ in range(50):
        hand = rng.sample(DECK, 10)
        wanted = counter.winning_kinds(game, hand)
        for card in set(DECK) - set(hand):
            assert (counter.KIND[card] in wanted) == game.goes_out_with(hand, card)
