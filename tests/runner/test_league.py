"""A league is played from its file to its standings."""

from collections import Counter, defaultdict

import pytest

from tests.support import RANDOM


@pytest.mark.parametrize("keys", [{}, {"game": "prime-rummy", "players": 3}])
def test_one_worker_and_four_play_the_same_games(space, keys):
    bots = [*space.plain_bots(3), RANDOM]
    alone = space.play(bots, out="alone", workers=1, rounds=10, **keys)
    together = space.play(bots[::-1], out="together", workers=4, rounds=10, **keys)
    assert alone.games == together.games
    assert len({game["id"] for game in alone.games}) == 120


def test_a_round_is_one_deal_played_from_every_seat(scripted):
    played = scripted.play(scripted.plain_bots(4), game="prime-rummy", players=4, rounds=6)
    rounds = defaultdict(list)
    for game in played.games:
        rounds[game["deal"]].append(game)
    assert len({games[0]["setup"] for games in rounds.values()}) == 6
    for games in rounds.values():
        assert len({game["setup"] for game in games}) == 1
        assert all(len({game["bots"][seat] for game in games}) == 4 for seat in range(4))
    assert len({tuple(game["bots"]) for game in played.games}) == 24


def test_a_round_shares_an_opening_that_never_ends_the_game(scripted):
    played = scripted.play(scripted.plain_bots(2), rules={"size": 3}, openings=6, rounds=30)
    openings = Counter((game["deal"], str(game["moves"][:6])) for game in played.games)
    assert set(openings.values()) == {2} and len({moves for _, moves in openings}) > 25
    assert min(len(game["moves"]) for game in played.games) > 6


def test_without_a_seed_each_folder_has_its_own_secret(scripted):
    first = scripted.play(scripted.plain_bots(2), seed=None, game="prime-rummy")
    assert scripted.play(out="other").games[0]["setup"] != first.games[0]["setup"]
    assert scripted.play(redo=["bot0"]).games == first.games


def test_a_fault_shares_the_point_among_the_others(scripted):
    bots = [*scripted.plain_bots(2), scripted.bot("cheat", go="move = 'win'")]
    games = [
        game for game in scripted.play(bots, game="prime-rummy", players=3).games if game["fault"]
    ]
    assert games
    for game in games:
        assert game["scores"] == [0 if bot == "cheat" else 0.5 for bot in game["bots"]]
