import sys
from itertools import pairwise
from urllib.parse import unquote

import pytest

from arena.common.errors import ArenaError
from arena.games.spec import GameChoice
from arena.results.playback import positions, transcript
from arena.store.reader import Store
from arena.testing import check_game
from tests.support import RANDOM, SEARCHERS

pyspiel = pytest.importorskip("pyspiel", reason="needs the openspiel extra")

GAMES = [
    ("connect_four", {}),
    ("hex", {"board_size": 5}),
    ("othello", {}),
    ("backgammon", {}),
    ("leduc_poker", {"players": 3}),
]


def replay_in_openspiel(spiel, game):
    """Play a stored game in OpenSpiel, and yield each state in which a seat moved, and the last."""
    state = spiel.new_initial_state()
    luck = iter(game["setup"].split(","))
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
        worst = spiel.min_utility()
        seats = spiel.num_players()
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
            heard = {words[2] for words in lines if words[0] == "played" and words[1] != "1"}
            assert heard <= set(others_moves)


@pytest.mark.parametrize("name", ["tic_tac_toe", "kuhn_poker"])
def test_the_search_bot_plays_them(space, name):
    played = space.play(SEARCHERS, game=f"openspiel:{name}")
    assert [game["fault"] for game in played.games] == [None] * 4


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("mfg_garnet", "mean-field"),
        ("tarok", "its own random numbers"),
        ("misere", "another game"),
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
    assert f'pip install "{command}"' in space.run(sys.executable, "-c", code, status=2).stderr


def test_failed_tries_in_a_phantom_game_are_not_told(scripted):
    played = scripted.play(scripted.plain_bots(2), game="openspiel:phantom_ttt", rounds=10)
    assert any(a[0] == b[0] for game in played.games for a, b in pairwise(game["moves"]))
    with Store(played.out) as store:
        for game in played.games:
            assert "?\nplayed 0 ?" not in transcript(store.find_game(game["id"]), 1)


def test_universal_poker_seats_three(scripted):
    played = scripted.play(scripted.plain_bots(3), game="openspiel:universal_poker", players=3)
    assert [game["ending"] for game in played.games] == ["finished"] * 6


def test_at_least_ninety_games_are_played_stored_and_replayed(scripted):
    # In this process, Kaggle's library may have registered games of its own with OpenSpiel.
    listing = scripted.arena("games", "openspiel").stdout
    names = [name.removeprefix("openspiel:") for name in listing.split()]
    names.remove("snake")  # Kaggle's game of that name takes its place, and cannot be replayed.
    # Random bots would play these games for up to a thousand moves.
    shorter = {
        "capture_the_flag": {"horizon": 50},
        "chinese_checkers": {"max_moves": 50},
        "go": {"max_game_length": 50},
        "laser_tag": {"horizon": 50},
    }
    divisions = []
    for name in names:
        spec = GameChoice(f"openspiel:{name}").specify(None, {})
        bots = scripted.plain_bots(spec.places)
        divisions.append({"game": spec.name, "rules": shorter.get(name, {}), "bots": bots})
    played = scripted.play(["bot0.py"], game="anirac", divisions=divisions, rounds=1)
    assert len({game["game"] for game in played.games if game["points"]}) == len(names) >= 90
    with Store(played.out) as store:
        for game in {game["game"]: game for game in played.games}.values():
            *_, (state, _) = positions(store.find_game(game["id"]))
            assert list(state.outcome.points) == game["points"], game["game"]


@pytest.mark.parametrize(
    ("name", "ranks_by", "bots"),
    [
        ("oshi_zumo", "elo", 2),
        ("matrix_pd", "points", 2),
        ("catch", "points", 1),
        ("tiny_hanabi", "points", 1),
    ],
)
def test_other_kinds_conform_and_rank_as_suits_them(space, name, ranks_by, bots):
    check_game(
        f"openspiel:{name}",
        players=GameChoice(f"openspiel:{name}").specify(None, {}).players,
        games=2,
    )
    played = space.play(SEARCHERS, game=f"openspiel:{name}", rounds=1)
    with Store(played.out) as store:
        assert store.manifest().divisions[0].rank_by == ranks_by
    assert {(len(set(game["bots"])), game["fault"]) for game in played.games} == {(bots, None)}


def test_close_shares_can_be_ranked_by_points(scripted):
    keys = {"game": "openspiel:dou_dizhu", "rounds": 3}
    first = scripted.play(scripted.plain_bots(3), **keys)
    assert "use `rank_by: points`" in first.warnings[0]
    again = scripted.play(scripted.plain_bots(3), rank_by="points", **keys)
    assert (again.games, again.warnings) == (first.games, [])
