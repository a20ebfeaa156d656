"""Each format plays the tables that it should, and as many games as it plans."""

from itertools import combinations
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.commands.arguments import GameOptions
from arena.formats import LEAGUE_FORMATS, format_of
from arena.formats.base import round_blocks
from arena.records.bots import BotId
from arena.records.manifest import Division, Entrant
from arena.results.standings import LeagueResults
from arena.store.reader import Store


@given(st.integers(1, 20_000))
def test_blocks_hold_each_round_once(rounds):
    assert [number for block in round_blocks(rounds) for number in block] == list(range(rounds))


@given(st.integers(2, 14), st.integers(2, 4), st.integers(1, 20))
def test_a_round_robin_has_each_table_once_however_it_is_grouped(bots, seats, at_hand):
    (terms,) = GameOptions("prime-rummy", seats).candidates([])
    members = [BotId(f"bot{n:02}", "", None) for n in range(bots)]
    division = Division(
        terms=terms,
        context="",
        format="round-robin",
        rounds=1,
        games=0,
        anchor=None,
        entrants=tuple(map(Entrant, members)),
    )
    assert sorted(format_of(division).tables(at_hand)) == list(combinations(members, seats))
    assert format_of(division).planned_rounds() == comb(bots, seats)


def test_a_gauntlet_has_only_the_first_bots_tables(scripted):
    played = scripted.play(scripted.plain_bots(4)[::-1], format="gauntlet", anchor="bot1")
    assert [played.row(f"bot{n}").games for n in range(4)] == [4, 4, 4, 12]
    assert played.row("bot1").elo == 1500


def test_an_adaptive_league_keeps_its_budget_and_favours_a_newcomer(scripted):
    bots = scripted.plain_bots(7)
    first = scripted.play(bots[:6], format="adaptive", games=20, workers=1)
    assert len(first.games) == 60 and first.warnings == []
    assert (
        scripted.play(bots[:6][::-1], format="adaptive", games=20, workers=5, out="five").games
        == first.games
    )
    grown = scripted.play(bots, format="adaptive", games=20)
    assert [game for game in grown.games if "bot6" not in game["bots"]] == first.games
    assert len(grown.games) == 70
    assert scripted.play(bots[:6], format="adaptive", games=20).games == first.games


@pytest.mark.parametrize("format", LEAGUE_FORMATS)
@pytest.mark.parametrize("keys", [{}, {"game": "prime-rummy", "players": 3}])
def test_a_format_plays_what_it_plans_whatever_the_workers(scripted, format, keys):
    bots = scripted.plain_bots(5)
    keys = keys | {"players": 2} if LEAGUE_FORMATS[format].most_sides else keys
    alone = scripted.play(bots, format=format, games=30, workers=1, **keys)
    with Store(alone.out) as store:
        assert LeagueResults(store).divisions[0].planned == len(alone.games) == scripted.stored()
    assert scripted.play(workers=7, out="seven").games == alone.games
