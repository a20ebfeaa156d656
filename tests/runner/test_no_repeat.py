from collections import Counter

import pytest

from arena.common.errors import ArenaError
from arena.results.standings import LeagueResults
from arena.store.reader import Store

RUMMY = {"game": "prime-rummy", "repeat": False}


def test_each_deal_is_played_once_with_alternating_seats_and_a_run_resumes(scripted):
    bots = scripted.plain_bots(2)
    first = scripted.play(bots, rounds=3, **RUMMY)
    assert "only if `rounds` is a multiple of 2" in " ".join(first.warnings)
    played = scripted.play(bots, rounds=6, **RUMMY)
    assert played.games[:3] == first.games and scripted.stored() == 6 and not played.warnings
    assert [game["bots"][0] for game in played.games] == ["bot0", "bot1"] * 3
    assert [game["id"][-3:] for game in played.games] == [f"{number}-1" for number in range(1, 7)]
    assert len({game["setup"] for game in played.games}) == 6
    assert [row.games for row in played.rows] == [6, 6]
    assert "`repeat` changed" in " ".join(scripted.play(bots, game="prime-rummy").said)


def test_three_bots_go_through_every_seating(scripted):
    played = scripted.play(scripted.plain_bots(3), rounds=6, players=3, **RUMMY)
    assert len({tuple(game["bots"]) for game in played.games}) == len(played.games) == 6


def test_a_gauntlet_gives_each_bot_each_seat(scripted):
    reference, *bots = scripted.plain_bots(3)
    played = scripted.play(bots, against=[reference], rounds=4, repeat=False)
    assert Counter(game["bots"][0] for game in played.games) == {"bot0": 4, "bot1": 2, "bot2": 2}


@pytest.mark.parametrize("name", ["swiss", "knockout", "adaptive"])
def test_a_format_that_needs_every_seating_refuses(scripted, name):
    with pytest.raises(ArenaError, match=rf"yaml:\d+: repeat: `format: {name}` needs `repeat: t"):
        scripted.play(scripted.plain_bots(4), format=name, repeat=False)


def test_a_single_bot_plays_itself_until_another_joins(space):
    space.league([space.bot("mine")], rounds=5, repeat=False)
    printed = space.arena("run", "league.yaml", "--out", "out").stdout
    games = space.export()
    assert [game["bots"] for game in games] == [["mine", "mine"]] * 5
    wins = sum(game["scores"][0] == 1 for game in games)
    sentence = f"mine played itself: {wins} win"
    page = (space.folder / "out/index.html").read_text()
    assert sentence in printed and sentence in page and "No games yet" not in page
    (row,) = space.play().rows
    assert (row.games, row.elo, row.score, row.wins, row.losses) == (5, None, None, 0, 0)
    joined = space.play(["mine.py", space.bot("other")], repeat=False)
    assert [row.games for row in joined.rows] == [2, 2]


def test_a_single_bot_still_needs_a_rival_by_default(scripted):
    with pytest.raises(ArenaError, match="1 bot cannot fill 2 seats"):
        scripted.play(scripted.plain_bots(1))


def test_self_play_says_why_its_wins_outnumber_its_games(scripted):
    bot = scripted.bot("mine", "move = 'nonsense' if seat == 0 else move")
    out = scripted.play([bot], rounds=1, players=3, **RUMMY).out
    with Store(out) as store:
        (standings,) = LeagueResults(store).divisions
        assert "1 game had more than one winner. 1 game had a fault." in standings.self_play
