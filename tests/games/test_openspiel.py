import sys
from itertools import pairwise
from urllib.parse import unquote

import pytest

from arena.errors import ArenaError
from arena.games.spec import GameChoice
from arena.results.playback import transcript
from arena.store.reader import Store
from arena.testing import check_game
from tests.support import BOTS, RANDOM

pyspiel = pytest.importorskip("pyspiel", reason="needs the openspiel extra")

GAMES = [
    ("connect_four", {}),
    ("hex", {"board_size": 5}),
    ("othello", {}),
    ("backgammon", {}),
    ("leduc_poker", {"players": 3}),
]


def replay_in_openspiel(spiel, game):
    """Each state in which a seat moved, and then the last."""
    state, luck = spiel.new_initial_state(), iter(game["setup"].split(","))
    for seat, move in [*game["moves"], (None, None)]:
        while state.is_chance_node():
            state.apply_action_with_legality_check(int(next(luck)))
        yield state
        if move:
            assert state.current_player() == seat
            state.apply_action_with_legality_check(int(move))


@pytest.mark.parametrize(("name", "rules"), GAMES)
def test_stored_games_replay_in_openspiel_itself(space, name, rules):
    played = space.play(
        [RANDOM, *space.plain_bots(2)], game=f"openspiel:{name}", rules=rules, rounds=3
    )
    spiel = pyspiel.load_game(name, rules)
    assert len(played.games) == (9 if spiel.num_players() == 3 else 18)
    for game in played.games:
        *_, state = replay_in_openspiel(spiel, game)
        assert state.is_terminal() and not game["fault"]
        worst, seats = spiel.min_utility(), spiel.num_players()
        assert [worst - share * seats * worst for share in game["scores"]] == pytest.approx(
            state.returns()
        )


@pytest.mark.parametrize(("name", "rules"), [*GAMES, ("phantom_ttt", {}), ("liars_dice", {})])
def test_conformance(name, rules):
    check_game(f"openspiel:{name}", rules=rules, players=rules.get("players", 2), games=2)


@pytest.mark.parametrize(
    ("name", "players", "others_moves"), [("leduc_poker", 3, "012"), ("phantom_ttt", 2, "?")]
)
def test_a_seat_is_sent_only_its_own_information(scripted, name, players, others_moves):
    played = scripted.play(scripted.plain_bots(players), game=f"openspiel:{name}", players=players)
    spiel = pyspiel.load_game(name, {"players": 3} if players == 3 else {})
    with Store(played.out) as store:
        for game in played.games:
            lines = [
                line.split() for line in transcript(store.find_game(game["id"]), 1).splitlines()
            ]
            assert [unquote(" ".join(words[1:])) for words in lines if words[0] == "view"] == [
                f"state={state.information_state_string(1)}"
                for state in replay_in_openspiel(spiel, game)
                if state.current_player() == 1
            ]
            assert {w[2] for w in lines if w[0] == "played" and w[1] != "1"} <= set(others_moves)


@pytest.mark.parametrize("name", ["tic_tac_toe", "kuhn_poker"])
def test_the_search_bot_plays_them(space, name):
    played = space.play([RANDOM, str(BOTS / "mcts.py")], game=f"openspiel:{name}", time="200ms")
    assert [game["fault"] for game in played.games] == [None] * 4


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("goofspiel", "not turn-based"),
        ("hanabi", "not constant-sum"),
        ("2048", "one player"),
        ("othelo", "did you mean 'othello'"),
    ],
)
def test_other_kinds_are_refused_with_the_reason(name, reason):
    with pytest.raises(ArenaError, match=reason):
        GameChoice(f"openspiel:{name}")


@pytest.mark.parametrize(
    ("module", "words", "command"),
    [
        ("pyspiel", ["games", "openspiel:hex"], "open_spiel"),
        ("distributed", ["run", "league.yaml", "--cluster", "x"], "dask[distributed]"),
    ],
)
def test_a_missing_extra_gets_the_command_that_installs_it(space, module, words, command):
    space.league(space.plain_bots(2))
    code = f"import sys, arena.cli; sys.modules[{module!r}] = None; arena.cli.main({words})"
    assert f"pip install '{command}'" in space.run(sys.executable, "-c", code, status=2).stderr


def test_failed_tries_in_a_phantom_game_are_not_told(scripted):
    played = scripted.play(scripted.plain_bots(2), game="openspiel:phantom_ttt", rounds=10)
    assert any(a[0] == b[0] for game in played.games for a, b in pairwise(game["moves"]))
    with Store(played.out) as store:
        for game in played.games:
            assert "?\nplayed 0 ?" not in transcript(store.find_game(game["id"]), 1)


def test_universal_poker_seats_three(scripted):
    played = scripted.play(scripted.plain_bots(3), game="openspiel:universal_poker", players=3)
    assert [game["ending"] for game in played.games] == ["finished"] * 6
