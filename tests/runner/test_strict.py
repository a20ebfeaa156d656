import re

import pytest

from arena.commands.run import run_league
from arena.common.observer import Observer
from arena.runner.strict import StrictStop

SMALL = ("--game", "anirac", "--rule", "size=4", "--time", "30s", "--workers", "1", "--strict")
COUNT_GAMES = {"start": "games = 0", "line": "games += word == 'game'"}


def fails_in_its_third_game(space):
    return space.bot("flaky", go="move = 'nonsense' if games == 3 else move", **COUNT_GAMES)


def test_a_strict_league_stops_at_a_fault_until_the_bot_is_changed(space):
    bots = [fails_in_its_third_game(space), space.bot("sound")]
    space.league(bots, rounds=100_000)
    said = space.arena("run", "league.yaml", "--out", "out", "--strict", status=1).stderr
    game = re.search(r"FAILED \(illegal\): flaky, in game (\S+): .*'nonsense'", said)[1]
    assert f"See: arena replay out {game}" in said
    stored = space.stored()
    assert [bool(game["faults"]) for game in space.export()[:3]] == [False, False, True]

    def run_again():
        with (
            space.servers.forked_workers(),
            run_league(space.folder / "league.yaml", space.folder / "out", Observer(), strict=True),
        ):
            pass

    with pytest.raises(StrictStop, match=game):
        run_again()
    assert space.stored() == stored
    space.league([space.bot("flaky"), bots[1]], rounds=2)
    run_again()
    assert space.stored() == stored + 4


def test_a_strict_test_keeps_its_games_even_without_a_folder(space):
    bots = fails_in_its_third_game(space), space.bot("sound")
    said = space.arena("versus", *bots, *SMALL, status=1).stderr
    assert space.stored(re.search(r"See: arena replay (\S+)", said)[1]) >= 3


def test_a_strict_tuning_stops_at_a_fault_and_again_when_it_is_resumed(space):
    tune = ("tune", fails_in_its_third_game(space), "--param", "x=1:0:9", "--out", "out", *SMALL)
    assert "at this fault" in space.arena(*tune, status=1).stderr
    assert "at an earlier run's fault" in space.arena(*tune, status=1).stderr
