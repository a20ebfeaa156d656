"""Kaggle's environments and agents play as under kaggle-environments' own runner."""

import json
import random
import sys
import zlib
from importlib.util import find_spec
from itertools import count
from random import Random
from textwrap import dedent
from time import sleep

import pytest

from arena.commands.arguments import GameOptions
from arena.commands.check import open_starter
from arena.commands.games import describe
from arena.commands.import_class import import_class
from arena.commands.init import init
from arena.commands.starters import new, new_harness
from arena.common.errors import ArenaError, GameError
from arena.common.observer import Observer
from arena.config.league import read_league
from arena.games.adapters import kaggle_library
from arena.games.blame import blaming
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.players.bot import retire
from arena.players.random_mover import RandomMover
from arena.records.games import BotError
from arena.referee.deal import GamePlan, draw_deal
from arena.referee.referee import Referee
from arena.runner.copies import BotCopies
from tests.scripted import ScriptedPlayer
from tests.support import needs_sandbox, notebook, tarred
from tests.test_docs import follow

pytestmark = pytest.mark.skipif(
    not find_spec(kaggle_library.PACKAGE), reason="needs the kaggle extra"
)

# This agent's action follows from all that it sees, so any difference changes the game.
AGENT = """
import json, random, zlib
def agent(obs, config):
    seen = {{key: obs[key] for key in obs if key != "remainingOverageTime"}}
    rng = random.Random(zlib.crc32(json.dumps(seen, sort_keys=True).encode()))
    if obs.step >= 4:
        {later}
    return {action}
"""
ACTIONS = {
    "connectx": "rng.choice([c for c in range(config.columns) if not obs.board[c]])",
    "hungry_geese": "rng.choice(['NORTH', 'EAST'])",
    "halite": "{ship: rng.choice(['NORTH', 'EAST']) for ship in obs.players[obs.player][2]}",
    "orbit_wars": "[(p[0], rng.random() * 6, 2) for p in obs.planets if p[1] == obs.player]",
    "kaggriculture": "{'farmer': ['EAST'], 'market': [['BUY_SEED', 'WHEAT', rng.randrange(4)]]}",
}
LEFT = "def agent(obs): return obs.board.index(0)"


def terms_of(name, *rules, **flags):
    return GameOptions(f"kaggle:{name}", rules=rules, **flags).terms(f"kaggle:{name}")


def play(terms, players, round_number=0):
    game = load_game(terms.game)
    seats = tuple(range(game.players))
    plan = GamePlan(0, seats, seats, *draw_deal(game, terms.openings, b"secret", round_number))
    with blaming(game.name):
        return Referee(game).play(plan, players)


def scripts(*codes):
    return [ScriptedPlayer(code) for code in codes]


def files_of(record):
    return {name: zlib.decompress(packed) for name, packed in record.attachments}


def replay_of(record):
    return json.loads(files_of(record)["replay.json"])


class Agents:
    """This writes agents, and starts their processes as a worker would."""

    def __init__(self, folder, copies, starter):
        self.folder, self.copies, self.starter = folder, copies, starter
        self.running = []
        self._numbers = count()

    def write(self, code, **others):
        folder = self.folder / f"agent{next(self._numbers)}"
        folder.mkdir()
        for stem, text in {"main": code, **others}.items():
            (folder / f"{stem}.py").write_text(dedent(text))
        return folder / "main.py"

    def start(self, terms, *bots):
        options = GameOptions(terms.game.name)
        sources = [options.bot(str(getattr(bot, "parent", bot))) for bot in bots]
        started = [self.starter.start(self.copies.take(source), terms) for source in sources]
        self.running += started
        return started


@pytest.fixture(scope="module")
def starting(tmp_path_factory):
    with (
        BotCopies(Observer()) as copies,
        open_starter(GameOptions().hosting, copies, Observer()) as starter,
    ):
        yield Agents(tmp_path_factory.mktemp("agents"), copies, starter)


@pytest.fixture
def agents(starting):
    yield starting
    retire(starting.running)
    starting.running.clear()


def without_clocks(steps):
    steps = json.loads(json.dumps(steps, default=lambda value: value.tolist()))
    for step in steps:
        for agent in step:
            del agent["observation"]["remainingOverageTime"]
    return steps


def assert_same_as_kaggle(agents, name, files, steps=12):
    terms = terms_of(name, f"episodeSteps={steps}")
    record = play(terms, agents.start(terms, *files))
    seed = int(record.setup)
    key = "randomSeed" if name == "halite" else "seed"
    env = kaggle_library.library().make(name, {"episodeSteps": steps, key: seed % 2**31})
    random.seed(seed)
    env.run(list(map(str, files)))
    replay = replay_of(record)
    assert replay["rewards"] == [agent.reward for agent in env.state]
    assert replay["statuses"] == [agent.status for agent in env.state]
    assert without_clocks(replay["steps"]) == without_clocks(env.steps)
    return record, replay


@pytest.mark.parametrize("name", ACTIONS)
@pytest.mark.parametrize("later", ["pass", "1 / 0"])
def test_each_step_is_as_in_kaggles_own_runner(agents, name, later):
    sound, other = (AGENT.format(action=ACTIONS[name], later=code) for code in ("pass", later))
    seats = terms_of(name).game.players
    files = [agents.write(other), *[agents.write(sound)] * (seats - 1)]
    record, replay = assert_same_as_kaggle(agents, name, files)
    if later == "pass":
        assert (list(record.points), record.faults) == (replay["rewards"], ())
        return
    (fault,) = record.faults
    assert (fault.seat, fault.problem.kind, record.scores[0]) == (0, "crash", 0)
    assert fault.problem.quote == "ZeroDivisionError in main.py, line 7: division by zero"
    assert "kaggle_agent" not in fault.problem.output
    assert list(record.points[1:]) == replay["rewards"][1:]


@pytest.mark.parametrize(
    ("name", "action", "reason"),
    [
        ("connectx", "9", "Invalid column: 9"),
        ("connectx", "None", ""),
        ("connectx", "{1}", "{1} is not of type 'integer'"),
        ("connectx", "__import__('numpy').int64(3)", "NumPy's types are not Python's"),
        ("hungry_geese", "'north'", "'north' is not one of"),
        ("halite", "{'0-1': 'FLY'}", "'FLY' is not one of"),
        ("orbit_wars", f"tuple({ACTIONS['orbit_wars']})", ""),
        ("orbit_wars", f"list(__import__('numpy').array({ACTIONS['orbit_wars']}))", ""),
    ],
)
def test_kaggles_schema_judges_an_odd_action(agents, name, action, reason):
    sound, odd = (AGENT.format(action=ACTIONS[name], later=code) for code in ("pass", "return "))
    others = [agents.write(sound)] * (terms_of(name).game.players - 1)
    odd_file = agents.write(odd.replace("return \n", f"return {action}\n"))
    record, _ = assert_same_as_kaggle(agents, name, [odd_file, *others], steps=7)
    assert [(fault.seat, fault.problem.kind) for fault in record.faults] == (
        [(0, "illegal")] if reason else []
    )
    assert not reason or reason in record.fault.problem.quote


def test_a_late_goose_is_last_and_the_others_play_on():
    east = "move = 'EAST'"
    record = play(
        terms_of("hungry_geese", "episodeSteps=6"),
        scripts(east, f"{east}\nif turn == 2: fail('timeout')", east, east),
    )
    replay = replay_of(record)
    assert replay["statuses"] == ["DONE", "TIMEOUT", "DONE", "DONE"]
    assert (replay["rewards"][1], record.scores[1], len(replay["steps"])) == (None, 0, 6)


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("[5]", "the environment cannot take it (TypeError"),
        ("[1,", "not an action in JSON"),
        ("[" * 5000, "not an action in JSON"),
        ('{"$int8":"x"}', "not an action in JSON"),
        ('[{"a":' * 150 + "0" + "}]" * 150, "nested 50 deep"),
        ('[{"self":0}]', "no key called self"),
    ],
    ids=["breaks", "cut", "deep", "tag", "nested", "self"],
)
def test_an_action_that_would_break_the_environment_is_only_its_seats_fault(move, reason):
    terms = terms_of("orbit_wars", "episodeSteps=5", players=4)
    record = play(terms, scripts("move = '[]'", f"move = {move!r}", *["move = '[]'"] * 2))
    assert [(fault.seat, fault.problem.kind) for fault in record.faults] == [(1, "illegal")]
    assert reason in record.fault.problem.quote
    assert record.movers.count(0) == 4


def test_an_opponents_giving_up_is_no_fault_in_a_simultaneous_game():
    pytest.importorskip("pyspiel", reason="needs open_spiel")
    for submission in (-2, 0.0):
        moves = (json.dumps({"submission": one}) for one in (0, submission))
        record = play(terms_of("open_spiel_goofspiel"), scripts(*(f"move = {m!r}" for m in moves)))
        assert ([fault.seat for fault in record.faults], record.scores) == ([1], (1, 0))


def with_interpreter(monkeypatch, before):
    """Return the terms of a game whose interpreter first calls `before` with the state."""
    terms = terms_of("rps", "episodeSteps=3")
    parts = load_game(terms.game)._parts
    usual = parts["interpreter"]
    monkeypatch.setitem(parts, "interpreter", lambda state, env: before(state) or usual(state, env))
    return terms


def test_a_fault_ends_a_game_whose_environment_cannot_go_on(monkeypatch):
    terms = with_interpreter(monkeypatch, lambda state: state[0].status == "ERROR" and 1 / 0)
    record = play(terms, scripts("fail('crash')", "move = '0'"))
    assert ([fault.seat for fault in record.faults], record.scores) == ([0], (0, 1))
    assert replay_of(record)["steps"]


def test_no_bot_is_blamed_for_what_trials_do_to_an_engine(monkeypatch):
    failures = iter([False, True, False, True, True, True])  # The deal, the step, and the trials.
    terms = with_interpreter(monkeypatch, lambda _: next(failures) and 1 / 0)
    with pytest.raises(GameError, match="no bot is to blame"):
        play(terms, scripts("move = '0'", "move = '0'"))


def test_an_engine_that_deals_slowly_is_not_stuck(monkeypatch):
    monkeypatch.setattr("arena.games.blame.STUCK_SECONDS", 0.01)
    terms = with_interpreter(
        monkeypatch, lambda state: state[0].status == "INACTIVE" and sleep(2.2)
    )
    assert not play(terms, scripts("move = '0'", "move = '0'")).faults


def test_an_environments_own_failure_blames_no_bot(monkeypatch):
    terms = terms_of("connectx")
    names = kaggle_library.load("connectx")["interpreter"].__globals__
    monkeypatch.setitem(names, "is_win", lambda *_: 1 / 0)
    with pytest.raises(GameError, match="no bot is to blame"):
        play(terms, scripts("", ""))


def test_an_agent_is_loaded_and_called_as_kaggle_does_it(agents):
    code = """
        import os, random, brain
        calls = 0
        print("move 6")
        def agent(obs, config):
            raise AssertionError("the last function plays")
        def helper(obs, config):
            global calls
            calls += 1
            brain.calls += 1
            assert calls == brain.calls == obs.step // 2 + 1 == obs["step"] // 2 + 1
            assert __name__ == "builtins" and "__file__" not in globals()
            assert os.path.isfile(os.path.dirname(config["__raw_path__"]) + "/brain.py")
            print("drew", random.random())
            return brain.COLUMN
        if __name__ == "__main__":
            raise SystemExit
    """
    terms = terms_of("connectx")
    files = [agents.write(code, brain=f"calls = 0\nCOLUMN = {column}") for column in (2, 5)]
    players = agents.start(terms, *files)
    for _ in range(2):
        record = play(terms, players)
        assert (record.moves, record.faults) == (["2", "5"] * 3 + ["2"], ())
    retire(players)
    _, first, second = players[0].log.take().split("move 6\n")
    assert first == second and first.count("drew") == 4


def test_a_slow_first_move_comes_out_of_the_bank(agents):
    code = """
        import time
        time.sleep(0.3)
        def agent(obs, config):
            assert config.actTimeout == config["actTimeout"] == 0.1
            left = obs.remainingOverageTime
            assert left < 59.9 if obs.step else left == 60
            return 0
    """
    terms = terms_of("connectx", "actTimeout=0.1")
    assert str(terms.limits.time) == "100ms with a bank of 60s"
    record = play(terms, [*agents.start(terms, agents.write(code)), *scripts("move = '1'")])
    assert (record.points, record.faults) == ((1, -1), ())


def test_a_late_agent_is_told_its_line(agents):
    terms = terms_of("connectx", time="500ms", time_bank="0s")
    file = agents.write("def agent():\n    while True: pass")
    record = play(terms, [*agents.start(terms, file), *scripts("")])
    assert record.fault.problem.quote == "main.py, line 2: this line was running"
    assert (replay_of(record)["statuses"], record.scores) == (["TIMEOUT", "DONE"], (0, 1))


@needs_sandbox
def test_an_agent_finds_kaggles_folder_and_library(agents):
    code = """
        from kaggle_environments import make
        from kaggle_environments.envs.halite.helpers import *
        assert "def agent" in open("/kaggle_simulations/agent/main.py").read()
        assert make("rps").name == "rps"
        def agent(obs, config):
            board = Board(obs, config)
            assert board.configuration.random_seed == 0
            for ship in board.current_player.ships:
                ship.next_action = ShipAction.CONVERT
            return board.current_player.next_actions
    """
    terms = terms_of("halite", "episodeSteps=3", players=1)
    record = play(terms, agents.start(terms, agents.write(code)))
    assert (record.points, record.faults) == ((4500,), ())


def test_a_bot_for_the_sdk_is_told_of_its_protocol(agents):
    with pytest.raises(BotError) as refusal:
        agents.start(terms_of("connectx"), agents.write("from arena.sdk import run"))
    assert "--protocol arena" in refusal.value.problem.quote


def test_the_starter_and_a_stock_agent_play_the_same_game_twice(agents):
    terms = terms_of("hungry_geese", "episodeSteps=9", players=2)
    new(starter := agents.folder / "starter" / "main.py", terms.game.name)
    players = agents.start(terms, starter, "kaggle:greedy")
    first, second = (play(terms, players) for _ in range(2))
    assert (first.moves, first.faults) == (second.moves, ())


@pytest.mark.parametrize("name", [*ACTIONS, "planet_wars", "mab"])
def test_a_deal_repeats_and_no_agent_sees_its_seed(name):
    terms = terms_of(name, "episodeSteps=3")
    players = scripts(*["move = 'null'"] * terms.game.players)
    first, again, other = (play(terms, players, number) for number in (0, 0, 1))
    assert files_of(first) == files_of(again) != files_of(other)
    assert str(int(first.setup) % 2**31) not in "".join(player.heard for player in players)


def test_random_moves_come_from_the_environments_agent_and_leave_the_deal_alone():
    terms = terms_of("halite", "episodeSteps=8", players=2)
    record = play(terms, [RandomMover(Random(0)), RandomMover(Random(1))])
    assert not record.faults and len(set(record.moves)) > 3
    # A bot of arena's own protocol is sent such a move as an example.
    terms = terms_of("kore_fleets", "episodeSteps=2")
    states = [[], []]
    players = [
        ScriptedPlayer("move = '{}'; seen.append(luck())", seen=seen, luck=random.getstate)
        for seen in states
    ]
    play(terms, players)
    assert "\nexample {" in players[1].heard and states[0] == states[1]


@pytest.mark.parametrize(
    ("name", "rules"), [("connectx", ("rows=1", "inarow=7")), ("hungry_geese", ()), ("rps", ())]
)
def test_openings_are_sensible_moves(name, rules):
    assert terms_of(name).openings == 0
    terms = terms_of(name, "episodeSteps=9", *rules, openings=100)
    records = [play(terms, scripts(*[""] * terms.game.players), number) for number in range(4)]
    assert all(record.opening == len(record.moves) and not record.faults for record in records)
    assert len({tuple(record.moves) for record in records}) == 4


def test_rules_are_the_configuration():
    rules = ("episodeSteps=2", "startingMoney=7", 'marketParams={"WHEAT": {"base": 30}}')
    replay = replay_of(play(terms_of("kaggriculture", *rules), scripts(*["move = '{}'"] * 2)))
    assert replay["rewards"] == [7, 7]
    assert replay["configuration"]["marketParams"] == {"WHEAT": {"base": 30}}


@pytest.mark.parametrize(
    ("name", "flags", "cause"),
    [
        ("conectx", {}, "did you mean 'connectx'"),
        ("chess", {}, "only its viewer"),
        ("connectx", {"rules": ["colums=5"]}, "columns"),
        ("connectx", {"rules": ["rows=0"]}, "rows: 0 is less than the minimum of 1"),
        ("halite", {"rules": ["randomSeed=1"]}, "set the league's `seed`"),
        ("kaggriculture", {"rules": ["marketParams={"]}, "expected JSON"),
        ("orbit_wars", {"openings": 2}, "does not list its moves"),
    ],
)
def test_a_mistake_is_refused_before_any_game(name, flags, cause):
    with pytest.raises(ArenaError, match=cause):
        GameOptions(**flags).terms(f"kaggle:{name}")


@pytest.mark.parametrize(
    ("game", "cause"), [("kaggle:rps", "it has kaggle:rock"), ("anirac", "only a Kaggle game")]
)
def test_a_stock_agent_must_be_the_games_own(space, game, cause):
    options = GameOptions(game)
    with pytest.raises(ArenaError, match=cause):
        options.candidates([options.bot("kaggle:random")])
    with pytest.raises(ArenaError, match=cause):
        space.play(["kaggle:random", space.bot("other")], game=game)


def test_the_list_says_what_runs_and_why_the_rest_do_not(capsys):
    running, _, others = "\n".join(describe("kaggle")).partition("These do not run here")
    assert all(f"kaggle:{name} (" in running for name in ACTIONS)
    assert "kaggle:football: it needs the Python module gfootball" in others
    assert not capsys.readouterr().out


def test_only_the_wanted_environment_is_loaded_and_a_missing_library_is_named(space):
    code = """
        import sys
        from arena.games.lookup import load_class
        if sys.argv[1:]:
            sys.modules["kaggle_environments"] = None
        load_class("kaggle:connectx")
        print({name.split(".")[2] for name in sys.modules if "kaggle_environments.envs." in name})
    """
    assert space.run(sys.executable, "-c", dedent(code)).stdout == "{'connectx'}\n"
    assert "`kaggle` extra" in space.run(sys.executable, "-c", dedent(code), "-", status=1).stderr


def test_an_agents_text_stays_data_in_the_viewer():
    terms = terms_of("orbit_wars", "episodeSteps=2")
    record = play(terms, scripts("""move = '["</script>"]'""", "move = '[]'"))
    page = hooks_of(load_game(terms.game)).viewer_page(files_of(record))
    assert "<" not in page.game and page.before.endswith('"environment": ')
    assert json.loads(page.game)["steps"][1][0]["action"] == ["</script>"]


def test_a_league_takes_each_form_of_agent(space):
    space.write("agents/a/submission.tar.gz", tarred({"main.py": LEFT}))
    space.write(
        "agents/b/submission.tar.gz", tarred({"./main.py": "from b import *", "b.py": LEFT})
    )
    space.write("entries/kaggle-connectx/ada.tar.gz", tarred({"main.py": LEFT}))
    cells = [
        "!pip install kaggle-environments",
        "%%writefile submission.py\nfrom brain import agent",
        f"%%writefile brain.py\n{LEFT}",
        "env.run(['submission.py', 'random'])",
    ]
    bots = [space.write("book.ipynb", notebook(*cells)), "agents/*/*.tar.gz", "kaggle:random"]
    played = space.play(bots, game="kaggle:connectx", rounds=1, submissions="entries")
    assert {row.bot for row in played.rows} == {"a", "b", "ada", "book", "random"}
    assert len(played.games) == 20 and not any(game["faults"] for game in played.games)


@pytest.mark.parametrize("for_class", [False, True])
def test_a_new_league_keeps_kaggles_clock_and_imports_what_kaggle_takes(space, for_class):
    file = init(space.folder / "new", "kaggle:connectx", for_class=for_class)
    (division,) = read_league(file, playable=False).divisions
    assert division.terms.limits.time == terms_of("connectx").limits.time
    space.write("download/Ada/book.ipynb", notebook(f"%%writefile agent.py\n{LEFT}", "env.run()"))
    space.write("download/Bob/submission.tar.gz", tarred({"main.py": f"{LEFT}\n"}))
    import_class(space.folder / "download", file, None)
    entries = file.parent.glob("*/kaggle-connectx/*/main.py")
    assert [entry.read_text() for entry in entries] == [f"{LEFT}\n"] * 2


def test_a_harness_plays_an_entrants_last_function(space):
    new_harness(space.folder / "harness", "kaggle:connectx")
    bots = [{"path": space.write("ada.py", LEFT), "harness": "harness"}, "kaggle:random"]
    played = space.play(bots, game="kaggle:connectx", rounds=1)
    assert [game["faults"] for game in played.games] == [[], []]


def test_the_guide_works(space):
    assert "kaggle:connectx (10 games)" in follow(
        space, "kaggle.md", skip=("arena versus",), compare=True
    )


def test_a_duel_of_connectx_agents_without_luck_varies_its_games(space):
    bots = [space.write(f"{name}.py", f"{LEFT}  # {name}") for name in ("new", "old")]
    flags = ("--game", "kaggle:connectx", "--max-games", "8", "--seed", "1", "--workers", "1")
    space.arena("versus", *bots, *flags, "--out", "out", status=1)
    assert len({str(game["moves"]) for game in space.export()}) == 4


def test_a_fault_in_connectx_earns_the_points_of_a_loss():
    assert play(terms_of("connectx"), scripts("fail('crash')", "")).points == (-1, 0)


def test_a_nested_rule_needs_no_quotes(scripted):
    rules = {"marketParams": {"WHEAT": {"base": 30}}}
    scripted.league(["kaggle:random", "kaggle:pass"], game="kaggle:kaggriculture", rules=rules)
    (division,) = read_league(scripted.folder / "league.yaml").divisions
    assert json.loads(dict(division.terms.game.rules)["marketParams"]) == rules["marketParams"]


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("main.py", f"{LEFT}\nclass Search: pass", "last callable, `Search`, and not `agent`"),
        ("all.ipynb", notebook("import learntools", LEFT), "starts with %%writefile main.py"),
    ],
)
def test_a_crash_from_kaggles_way_of_loading_is_explained(space, name, text, advice):
    done = space.arena("check", space.write(name, text), "--game", "kaggle:connectx", status=1)
    assert advice in done.stdout


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (("check", "main.py"), "as in --game kaggle:halite"),
        (("check", "main.py", "--game", "halite"), "did you mean 'kaggle:halite'"),
        (("check", "negamax", "--game", "kaggle:connectx"), "would be kaggle:negamax"),
    ],
)
def test_a_forgotten_prefix_or_game_is_suggested(space, words, advice):
    space.write("main.py", "from kaggle_environments.envs.halite.helpers import *")
    assert advice in space.arena(*words, status=2).stderr
