"""Files that define `act` play PettingZoo's games, as real processes."""

import shutil
import sys

import pytest

from arena.commands import starters
from arena.commands.games import describe
from arena.commands.init import init
from arena.store.reader import Store
from tests.server.site import Site
from tests.support import RANDOM, ROOT, Workspace
from tests.test_docs import follow

pytest.importorskip("pettingzoo", reason="needs pettingzoo")

TICTACTOE = "pettingzoo:classic.tictactoe_v3"
FOLDER_BOT = """
import pickle, random
from pathlib import Path
import numpy as np
import brain

class Net:
    pass

class Tensor:
    def __init__(self, value):
        self.tolist = lambda: int(value)

assert Path(__file__).with_name("weights.txt").read_text() == brain.WEIGHTS
assert pickle.loads(b"c__main__\\nNet\\n.") is Net

def act(observation, name, deterministic=True, *, memory):
    board = observation["observation"]
    memory["turns"] = memory.get("turns", 0) + 1
    assert board[:, :, 0].sum() == memory["turns"] - 1 and board.dtype == np.int8
    board[:] = 0
    print("move 99 as", name)
    legal = np.flatnonzero(observation["action_mask"])
    return Tensor(random.choice([random.choice(legal), np.random.choice(legal)]))

if __name__ == "__main__":
    raise SystemExit("training")
"""


def test_agents_of_each_form_play_and_their_games_can_be_repeated(space):
    space.write("folder/main.py", FOLDER_BOT)
    space.write("folder/brain.py", "WEIGHTS = 'heavy'")
    space.write("folder/weights.txt", "heavy")
    starters.new(space.folder / "starter.py", TICTACTOE)
    first = space.play(["folder", "starter.py"], game=TICTACTOE, rounds=4)
    assert not any(game["faults"] for game in first.games)
    assert len({str(game["moves"]) for game in first.games}) == 8
    assert any("move 99 as player_1" in log for log in first.logs_of("folder"))
    second = space.play(out="again")
    assert [game["moves"] for game in second.games] == [game["moves"] for game in first.games]


def test_an_agents_mistakes_are_explained(space):
    space.write("sdk.py", "from arena.sdk import run\nrun(lambda turn: turn.legal[0])")
    space.write("greedy.py", "def act(observation, agent, reward): return 0")
    space.write(
        "silent.py", "def act(observation, deterministic=True): assert deterministic is True"
    )
    bots = ["sdk.py", "greedy.py", "silent.py", {"path": RANDOM, "protocol": "arena"}]
    bots.append(space.write("typo.py", "def act(observation) pass"))
    played = space.play(bots, game=TICTACTOE, rounds=1)
    with Store(played.out) as store:
        entrants = store.manifest().divisions[0].entrants
    problems = {entrant.id.name: entrant.left_out for entrant in entrants}
    assert problems["typo"].output.lstrip().startswith('File "typo.py", line 1')
    assert "needs `protocol: arena`" in problems["sdk"].quote
    assert "act(observation, agent, reward) cannot be called" in problems["greedy"].quote
    assert [fault["kind"] for fault in played.faults_of("silent")] == ["illegal"] * 2
    assert not played.faults_of("random_bot")


def test_the_starter_and_the_house_bot_play_as_teams_with_continuous_actions(space):
    pytest.importorskip("mpe2", reason="needs mpe2")
    name = next(line.split()[0] for line in describe("pettingzoo") if "simple_tag" in line)
    starters.new(space.folder / "starter.py", name)
    played = space.play(
        ["starter.py", {"path": RANDOM, "protocol": "arena"}],
        game=name,
        rules={"num_adversaries": 2, "max_cycles": 3, "continuous_actions": True},
        teams=[["adversary_0", "adversary_1"], ["agent_0"]],
        rounds=1,
    )
    assert [(len(game["moves"]), game["faults"]) for game in played.games] == [(9, [])] * 2
    assert all(game["bots"][0] == game["bots"][1] != game["bots"][2] for game in played.games)


def test_a_new_class_plays_an_environment_of_the_teachers_own(space, monkeypatch):
    monkeypatch.chdir(space.folder)
    shutil.copy(ROOT / "tests/games/zoo_env.py", "relay.py")
    league = init(space.folder / "course", "pettingzoo:relay", for_class=True)
    text = league.read_text().replace("100ms", "5s").replace("rounds: 10", "rounds: 1")
    league.write_text(f"{text}\nrules: {{laps: [2, 2], space: multi}}\n")
    course = Workspace(league.parent)
    course.write("class.csv", "name\nAda\n")
    course.arena("submit", "harness/agent.py", "--to", "league.yaml", "--name", "Ada")
    played = course.play()
    assert [game["faults"] for game in played.games] == [[], []]


def test_a_ladder_offers_only_the_starter_that_it_takes(space):
    pytest.importorskip("flask", reason="needs flask")
    site = Site(space, bots=[], game=TICTACTOE)
    site.invite("Ann")
    site.start()
    rules = site.ask("/rules", "Ann").text
    assert "Starter in Python" in rules and "Starter in C" not in rules
    assert "act(observation)" in rules and "bot.py</code>" not in rules
    assert "The protocol" not in rules
    assert site.ask("/starters/0/bot.c", "Ann").status == 404
    starter = site.ask("/starters/0/bot.py", "Ann").text
    assert site.verdict("Ann", site.upload("Ann", starter, "bot.py"))["status"] == "accepted"


def test_a_missing_extra_is_named(space):
    code = "import sys; sys.modules['pettingzoo'] = None; from arena.cli import main; main()"
    done = space.run(sys.executable, "-c", code, "games", "pettingzoo", status=None)
    assert done.returncode
    assert "needs arena's `pettingzoo` extra" in done.stderr


def test_the_guide_rates_a_folder_of_checkpoints(space):
    standings = follow(space, "pettingzoo.md", skip=("arena versus", "arena check"))
    assert "step1" in standings
    assert "step2" in standings
    assert "pygame" not in standings
