"""PettingZoo's games, played in this process by scripted players."""

import json
import zlib
from collections import Counter
from importlib import import_module
from pathlib import Path
from random import Random

import numpy as np
import pytest

from arena.commands.arguments import GameOptions
from arena.common.errors import ArenaError
from arena.config.league import read_league
from arena.games.adapters.pettingzoo_codec import decode, encode, encode_action, make_space
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.referee.deal import GamePlan
from arena.referee.hosted import HostedPlay
from tests.scripted import ScriptedPlayer

pytest.importorskip("pettingzoo", reason="needs pettingzoo")
pytestmark = pytest.mark.filterwarnings(
    "ignore:The old environment creation", "ignore:.*precision lowered"
)

RELAY_FILE = Path(__file__).with_name("zoo_env.py")
RELAY = f"pettingzoo:{RELAY_FILE}"
SEED = 2**40 + 5
PLAYS_AT_RANDOM = "move = self.state.random_move(seat, random)"


def full_name(stem):
    """Return an environment's name with the version that is installed."""
    from arena.games.adapters.pettingzoo_modules import known_names

    if stem.startswith("mpe2"):
        pytest.importorskip("mpe2", reason="needs mpe2")
    if "hanabi" in stem:
        pytest.importorskip("pyspiel", reason="needs open_spiel")
    return max(name for name in known_names() if name.rpartition("_v")[0] == stem)


def game_of(name, teams=(), players=None, **rules):
    flags = [f"{key}={value}" for key, value in rules.items()]
    return load_game(GameOptions(players=players, rules=flags, teams=teams).terms(name).game)


def play(game, *codes, **names):
    """Play one game, in which the first seats run `codes` and the others act at random."""
    seats = tuple(range(game.players))
    codes = [*codes, *[PLAYS_AT_RANDOM] * game.players]
    players = [ScriptedPlayer(codes[seat], **names) for seat in seats]
    for player in players:
        player._names["self"] = player
    return HostedPlay(game, GamePlan(0, seats, seats, str(SEED), ()), players).play(), players


def positions_of(record):
    packed = dict(record.attachments)[".positions"]
    return [position for _, position in json.loads(zlib.decompress(packed))]


def policy(observation, space):
    """Choose an action that depends on every byte of the observation."""
    is_dict = isinstance(observation, dict)
    array = np.asarray(observation["observation"] if is_dict else observation)
    rng = Random(f"{array.dtype} {array.shape} {zlib.crc32(array.tobytes())}")
    if space.shape:
        return np.float32([rng.uniform(-0.2, 1.2) for _ in range(space.shape[0])])
    return rng.choice(np.flatnonzero(observation["action_mask"]) if is_dict else range(space.n))


def move_by_policy(view):
    space = make_space(decode(view["action_space"]))
    return encode_action(policy(decode(view["observation"]), space))


def own_loop(env, seed, choose=policy):
    """Return each agent's rewards and the number of actions, from PettingZoo's usual loop."""
    env.reset(seed=seed)
    points, actions = Counter(), 0
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        points[agent] += float(reward)
        is_done = terminated or truncated
        actions += not is_done
        env.step(None if is_done else choose(observation, env.action_space(agent)))
    return [points[agent] for agent in env.possible_agents], actions


@pytest.mark.parametrize(
    ("stem", "rules"),
    [
        ("classic.chess", {}),
        ("classic.connect_four", {}),
        ("classic.go", {"board_size": 5, "komi": 0.5}),
        ("classic.hanabi", {"players": 3, "colors": 3, "ranks": 3, "hand_size": 2}),
        ("classic.leduc_holdem", {}),
        ("classic.rps", {"num_actions": 5}),
        ("classic.texas_holdem", {"num_players": 3}),
        ("classic.texas_holdem_no_limit", {}),
        ("classic.tictactoe", {}),
        ("mpe2.simple_adversary", {}),
        ("mpe2.simple_spread", {"N": 2, "continuous_actions": True}),
        ("mpe2.simple_tag", {"num_adversaries": 2}),
    ],
)
def test_points_equal_those_of_the_environments_own_loop(stem, rules):
    name = full_name(stem)
    game = game_of(f"pettingzoo:{name}", **rules)
    code = "move = choose(self.state.view(seat))"
    record, _ = play(game, *[code] * game.players, choose=move_by_policy)
    module = import_module(name if stem.startswith("mpe2") else f"pettingzoo.{name}")
    points, actions = own_loop(module.env(**rules), SEED % 2**31 if "hanabi" in stem else SEED)
    assert (list(record.points), len(record.moves), record.faults) == (points, actions, ())


@pytest.mark.parametrize("maker", ["env", "parallel_env"])
def test_agents_come_and_go_and_no_bot_learns_the_seed(tmp_path, maker):
    other = "parallel_env" if maker == "env" else "env"
    (tmp_path / "relay.py").write_text(f"{RELAY_FILE.read_text()}\ndel {other}\n")
    record, players = play(game_of(f"pettingzoo:{tmp_path}/relay.py", laps="[3, 2, 3]"))
    env = import_module("tests.games.zoo_env").env(laps=[3, 2, 3])
    points, actions = own_loop(env, SEED, lambda *_: 1)
    assert (list(record.points), len(record.moves)) == (points, actions)
    assert Counter(record.movers) == {0: 3, 1: 2, 2: 3}
    assert all("legal 1 3\n" in player.heard for player in players)
    assert not any(str(SEED) in player.heard for player in players)
    assert positions_of(record)[-1].startswith("step 5\n\nRewards so far\nrunner_0: ")


@pytest.mark.parametrize(
    ("space", "legal", "illegal"),
    [
        ("masked", ["3", "true"], ["2", "0", "4", "1.0", "[1]", "null", "up", "9" * 5000]),
        ("box", ["[0.1, 0]"], ["[0.2, 0]", "[NaN, 0]", "0", "[[0], 0]", '["0", 0]', "[" * 9000]),
        ("open", ["[-1e6]"], ["[1e30]", "[1e300]", "[-Infinity]", f"[{10**30}]", "[null]"]),
        ("pixels", ["[255]", "[3.0]"], ["[256]", "[-1]", "[0.5]", "[1e30]"]),
        ("multi", ["[0, 2]"], ["[1, 2]", "[0, 0]", "[0, 3]", "[0]", "{}"]),
        (
            "nested",
            ['{"keys": [1.0, false], "say": [1, "ab"]}'],
            ['{"keys": [1, 0]}', '{"keys": [2, 0], "say": [1, "a"]}', "[]"]
            + [f'{{"keys": [1, 0], "say": {say}}}' for say in ("[1]", '[1, "abcd"]', "[1, [1]]")],
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_action_is_its_bots_fault_and_the_others_keep_their_points(space, legal, illegal):
    game = game_of(RELAY, space=space)
    usual, _ = play(game)
    assert not usual.faults
    for move in legal:
        assert play(game, f"move = {move!r}")[0].points == usual.points, move
    for move in illegal:
        record, _ = play(game, f"move = {move!r}")
        assert [(fault.seat, fault.problem.kind) for fault in record.faults] == [(0, "illegal")]
        assert (record.points, record.scores[0]) == ((0, *usual.points[1:]), 0), move


def test_a_fault_ends_a_game_that_it_settles():
    record, _ = play(game_of("pettingzoo:classic.tictactoe_v3"), "move = '4'", "move = '4'")
    assert (record.moves, record.scores, record.fault.seat) == (["4"], (1, 0), 1)
    assert positions_of(record)[-1].startswith(". . .\n. X .\n. . .\n")
    record, _ = play(game_of(RELAY, teams=["runner_0,runner_1,runner_2"]), "fail('crash')")
    assert (record.moves, record.points) == ([], None)


def test_two_faults_in_one_step_are_both_recorded():
    record, _ = play(game_of("pettingzoo:classic.rps_v2"), "move = '3'", "fail('timeout')")
    assert [fault.problem.kind for fault in record.faults] == ["illegal", "timeout"]


def test_an_observation_keeps_its_types():
    image = np.random.default_rng(0).integers(0, 256, (40, 30, 3), np.uint8).transpose(1, 0, 2)
    observation = {
        "image": image,
        "parts": (np.float32([0.1, np.nan, np.inf]), [np.int8(3), np.float64(2), True, None]),
        "odd": {1: np.array(2), (2, 3): np.zeros((0, 2), bool), "$tuple": np.array(["a b", "%"])},
        "ragged": np.array([[1], (2, 3)], object),
    }
    received = decode(encode(observation))
    assert repr(received) == repr(observation)
    assert np.array_equal(received["image"], image)
    assert received["image"].flags.writeable
    with pytest.raises(TypeError, match="holds a set"):
        encode({1})


def league_game(scripted, text):
    scripted.write("relay.py", RELAY_FILE.read_text())
    league = scripted.write("league.yaml", f"{text}\nbots: {scripted.plain_bots(4)}")
    return read_league(scripted.folder / league).divisions[0].terms.game


def test_rules_are_typed_and_settle_the_seats(scripted):
    rules = "rules: {laps: [1, 2], bonus: 1, extra: null}"
    game = load_game(league_game(scripted, f"game: pettingzoo:relay\nplayers: 2\n{rules}"))
    env = game._make()
    assert repr((env.laps, env.bonus, env.extra)) == "((1, 2), 1.0, None)"
    assert game.seat_names == ("runner_0", "runner_1")
    assert game.rules == game_of(RELAY, laps="[1,2]", extra="None", bonus="1.0").rules
    assert game_of(RELAY, extra=".5").rules == {"extra": 0.5}
    assert game_of("pettingzoo:classic.texas_holdem_v4", players=4).rules == {"num_players": 4}


def test_teams_are_listed_in_any_order(scripted):
    teams = "teams: [runner_1, [runner_2, runner_0]]"
    assert league_game(scripted, f"game: pettingzoo:relay.py\n{teams}").teams == ((0, 2), (1,))
    together = GameOptions(teams=["runner_2, runner_0,runner_1"]).terms(RELAY).game
    assert (together.teams, together.rank_by) == (((0, 1, 2),), "points")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("teams: [[runner_0, runer_1], [runner_2]]", "did you mean 'runner_1'"),
        ("teams: [[runner_0, runner_1], [runner_1, runner_2]]", "runner_1 is listed twice"),
        ("teams: [[runner_0]]", "none has runner_1 and runner_2"),
        ("teams: [[runner_0, runner_1, runner_2], []]", "a team is empty"),
        ("rules: {lapps: 3}", "did you mean 'laps'"),
        ("rules: {bonus: high}", "bonus: expected a number"),
        ("rules: {laps: '[1,'}", "laps: expected JSON"),
        ("rules: {laps: 3}", "cannot be made with these rules: TypeError"),
        ("rules: {seed: 3}", "arena seeds each game itself"),
        ("rules: {space: sequence}", "cannot check the actions of a Sequence"),
        ("rules: {space: box}\nopenings: 2", "does not list its moves"),
        ("players: 2", "has 3 agents, not 2"),
    ],
)
def test_a_mistake_in_the_league_is_named_before_any_game(scripted, keys, message):
    with pytest.raises(ArenaError, match=message):
        league_game(scripted, f"game: pettingzoo:relay\n{keys}")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("connect_four", "did you mean pettingzoo:classic.connect_four_v"),
        ("classic/chess-v1", "did you mean pettingzoo:classic.chess_v"),
        ("my_package.my_env", "a module that is installed"),
        ("json", "no function env"),
        ("absent.py", "cannot read the game file"),
    ],
)
def test_an_unknown_environment_is_explained(name, message):
    with pytest.raises(ArenaError, match=message):
        game_of(f"pettingzoo:{name}")


def test_a_change_to_an_environment_gives_a_new_revision(scripted, monkeypatch):
    from arena.games.adapters.pettingzoo import game_class

    monkeypatch.syspath_prepend(scripted.folder)
    revisions = set()
    for number in range(2):
        for file in ("beside.py", "installed_zoo/relay.py"):
            scripted.write(file, f"{RELAY_FILE.read_text()}\n# {number}\n")
        revisions.add(game_class("installed_zoo.relay").revision)
        revisions.add(league_game(scripted, "game: pettingzoo:beside").revision)
    assert len(revisions) == 4


def test_the_environments_own_failure_blames_no_bot(scripted):
    scripted.write("relay.py", RELAY_FILE.read_text().replace("self.time += 1", "1 / 0"))
    bots = [scripted.bot(name) for name in "abc"]
    with pytest.raises(ArenaError, match=r"(?s)no bot is to blame.*relay.py.*ZeroDivisionError"):
        scripted.play(bots, game="pettingzoo:relay")


@pytest.mark.parametrize(
    ("stem", "teams", "advice"),
    [
        ("mpe2.simple_spread", (), "--team agent_0,agent_1,agent_2"),
        ("mpe2.simple_tag", (), "--team adversary_0,adversary_1,adversary_2 --team agent_0"),
        ("mpe2.simple_spread", ["agent_0,agent_1,agent_2"], ""),
        ("mpe2.simple_push", (), ""),
        ("classic.connect_four", (), ""),
    ],
)
def test_partners_without_teams_get_a_warning(stem, teams, advice):
    game = game_of(f"pettingzoo:{full_name(stem)}", teams)
    assert hooks_of(game).caution().partition("You probably want ")[2] == advice
