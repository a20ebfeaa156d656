import json
import sys
from importlib.util import find_spec
from itertools import combinations

import pytest

from arena.testing import check_game
from tests.support import BOTS

GAME = "prisoners-dilemma"
STRATEGIES = (
    "titfortat.TitForTat grudger.Grudger defector.Defector cooperator.Cooperator"
    " alternator.Alternator memoryone.WinStayLoseShift titfortat.TitFor2Tats"
    " titfortat.SuspiciousTitForTat prober.Prober gobymajority.GoByMajority"
).split()
AXELROD = """
import importlib.util, sys

# The whole package takes over ten seconds to load, so only these strategies' modules are.
axelrod = importlib.util.module_from_spec(importlib.util.find_spec("axelrod"))
sys.modules["axelrod"] = axelrod
strategies = sys.modules["axelrod.strategies"] = type(sys)("strategies")
strategies.__path__ = [axelrod.__path__[0] + "/strategies"]
from axelrod.random_ import RandomGenerator
axelrod._module_random = RandomGenerator()
from axelrod.action import Action
axelrod.Action = Action
from axelrod.player import Player

def load(strategy):
    module, name = strategy.split(".")
    return getattr(importlib.import_module("axelrod.strategies." + module), name)
"""
TOURNAMENT = """
import json
from axelrod.classifier import Classifiers
axelrod.Classifiers, axelrod.DEFAULT_TURNS = Classifiers, 200
from axelrod.tournament import Tournament
players = [load(strategy)() for strategy in sys.argv[1:]]
results = Tournament(players, turns=200, repetitions=1).play(progress_bar=False)
print(json.dumps([results.payoff_matrix, results.ranking, results.scores], default=int))
"""
WRAPPER = """
from arena.sdk import run
strategy = load(sys.argv[1])

def choose(turn):
    if not turn.memory:
        turn.memory.update(me=strategy(), other=Player())
    me, other = turn.memory["me"], turn.memory["other"]
    if turn.view["mine"]:
        last = (turn.view[key][-1].upper() for key in ("mine", "theirs"))
        own, theirs = map(Action.from_char, last)
        me.update_history(own, theirs)
        other.update_history(theirs, own)
    return str(me.strategy(other))

run(choose)
"""


def house_bots(*names):
    return [str(BOTS / f"prisoners_dilemma/{name}.py") for name in names]


@pytest.mark.parametrize("rules", [{"turns": 20}, {"noise": 0.2, "stop": 0.1}])
def test_it_conforms(rules):
    check_game(GAME, rules=rules, games=5)


@pytest.mark.skipif(not find_spec("axelrod"), reason="needs axelrod")
def test_ten_strategies_get_the_points_and_the_ranking_of_axelrods_own_tournament(space):
    wrapper = space.write("wrapper.py", AXELROD + WRAPPER)
    bots = [{"name": name, "path": wrapper, "args": [name]} for name in STRATEGIES]
    played = space.play(bots, game=GAME, rounds=1, startup="120s")
    theirs = space.run(sys.executable, "-c", AXELROD + TOURNAMENT, *STRATEGIES).stdout
    payoff_matrix, ranking, scores = json.loads(theirs)
    assert len(played.games) == 90
    for game in played.games:
        first, second = map(STRATEGIES.index, game["bots"])
        payoffs = [payoff_matrix[first][second], payoff_matrix[second][first]]
        assert game["points"] == pytest.approx([200 * payoff for payoff in payoffs])
    assert [row.bot for row in played.rows] == [STRATEGIES[n] for n in ranking]
    assert [row.points for row in played.rows] == pytest.approx([scores[n][0] / 9 for n in ranking])


def test_the_defector_needs_a_cooperator_to_come_first(space):
    names = ["tit_for_tat", "grudger", "defector", "alternator"]
    played = space.play(house_bots(*names, "cooperator"), game=GAME, rounds=1)
    assert played.rows[0].bot == "defector" and len(played.games) == 2 * len(
        [*combinations(range(5), 2)]
    )
    played = space.play(house_bots(*names), game=GAME, rounds=1)
    assert played.row("tit_for_tat").rank < played.row("defector").rank
    assert played.row("tit_for_tat").wins == 0


def test_the_opponent_sees_only_what_noise_made_of_a_move(scripted):
    bots = [scripted.bot(name, go="move = 'c'") for name in "ab"]
    played = scripted.play(bots, game=GAME, rules={"noise": 1, "turns": 3})
    game = played.games[0]
    assert game["points"] == [3, 3] and {move for _, move in game["moves"]} == {"d"}
    assert "played 0 c" not in (heard := played.transcript(game, 1)) and "theirs=dd " in heard


def test_stop_varies_the_length_by_deal(scripted):
    games = scripted.play(scripted.plain_bots(2), game=GAME, rules={"stop": 0.2}, rounds=200).games
    lengths = [len(game["moves"]) / 2 for game in games]
    assert lengths[::2] == lengths[1::2] and sum(lengths) / 400 == pytest.approx(5, abs=0.8)


def test_a_crash_neither_robs_the_opponent_nor_hands_it_a_maximum(scripted):
    crash = scripted.bot("crash", go="move = 'c'; turn == 3 and fail('crash')")
    played = scripted.play([crash, scripted.bot("steady", go="move = 'd'")], game=GAME)
    for game in played.games:
        crashed, steady = (game["points"][game["bots"].index(name)] for name in ("crash", "steady"))
        assert crashed == 0 and 500 < steady < 700 and len(game["moves"]) == 400
    heard = played.transcript(game, game["bots"].index("crash"))
    assert heard.count("go time") == 3 and "result" not in heard
