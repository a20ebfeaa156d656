"""The house bots keep the rules and their time, and play as their descriptions say."""

from importlib import import_module
from itertools import count
from random import Random

import pytest

from arena.games.anirac import Anirac
from arena.games.prime_rummy import DECK, PrimeRummy
from arena.sdk.turn import GameSoFar, Turn
from tests.support import BOTS, MCTS, RANDOM, needs

DEEP = BOTS / "anirac/deep.cpp"
# Bots that would search until their time is up get a fixed amount of work instead.
WORK = {"alphabeta": ["--nodes", "500"], "mcts": ["--playouts", "20"]}
REAL_CLOCK = "using Clock = std::chrono::steady_clock;"
# This clock gains 100 ms whenever it is read, so it measures work and not time.
COUNTING_CLOCK = """struct Clock {
    using time_point = std::chrono::steady_clock::time_point;
    static time_point now() {
        static time_point time;
        return time += std::chrono::milliseconds(100);
    }
};"""
# Each process of pytest has its own cache of builds, so these tests share one process.
shares_a_build = pytest.mark.xdist_group("deep")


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
def test_house_bots_keep_the_rules_and_beat_random(space, folder, keys):
    files = [*sorted((BOTS / folder).glob("*.py")), BOTS / "mcts.py"]
    bots = [RANDOM, *({"path": str(file), "args": WORK.get(file.stem, [])} for file in files)]
    played = space.play(bots, format="gauntlet", time="100ms", **{"rounds": 3} | keys)
    assert [game["fault"] for game in played.games if game["fault"]] == []
    assert played.row("random_bot").score < 0.6 / keys.get("players", 2)


@pytest.mark.parametrize(
    ("bots", "keys"),
    [
        ([str(BOTS / "anirac/alphabeta.py"), MCTS], {"game": "anirac", "rules": {"max_plies": 6}}),
        ([RANDOM, MCTS], {"game": "prime-rummy", "rules": {"max_turns": 4}}),
    ],
)
def test_the_searchers_keep_their_time(space, bots, keys):
    played = space.play(bots, time="100ms", rounds=1, **keys)
    assert [game["fault"] for game in played.games] == [None] * 2


@needs("c++")
def test_the_compiled_bot_keeps_its_time(space):
    divisions = [
        {"name": "Move", "time": "100ms", "rules": {"size": 19, "max_plies": 8}},
        {"name": "Game", "time": "500ms+20ms", "rules": {"size": 7}},
    ]
    played = space.play([str(DEEP), RANDOM], game="anirac", divisions=divisions, rounds=1)
    assert [game["fault"] for game in played.games] == [None] * 4


def counting_deep(space):
    """Write a copy of the compiled bot whose depth of search does not depend on the load."""
    source = DEEP.read_text()
    assert REAL_CLOCK in source
    return space.write("deep.cpp", source.replace(REAL_CLOCK, COUNTING_CLOCK))


@needs("c++")
@shares_a_build
@pytest.mark.parametrize(
    "keys",
    [
        {"rules": {"size": 8, "ko": True, "swap": True}, "openings": 0},
        {"rules": {"size": 9}, "time": "20s+200ms"},
        {"rules": {"size": 19, "swap": True}, "openings": 1},
        {"rules": {"size": 4, "flips": "orthogonal"}, "time": "10s"},
    ],
)
def test_the_compiled_bot_knows_every_rule_and_beats_random(space, keys):
    bots = [counting_deep(space), RANDOM]
    played = space.play(bots, game="anirac", **{"rounds": 2, "time": "1s"} | keys)
    assert [game["fault"] for game in played.games if game["fault"]] == []
    assert played.row("deep").score == 1


@needs("c++")
@shares_a_build
def test_the_compiled_bot_keeps_to_ko_where_it_would_like_to_flip_back(space):
    bots = [{"name": name, "path": counting_deep(space)} for name in "ab"]
    played = space.play(bots, game="anirac", rules={"ko": True}, rounds=6, time="2s")
    assert [game["fault"] for game in played.games if game["fault"]] == []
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
