"""A bot with `qualifies: false` plays in its own division, and in no later stage."""

import pytest

from arena.common.errors import ArenaError
from arena.report.site import write_report
from arena.results.outcomes import passages_from
from arena.results.standings import LeagueResults
from arena.store.reader import Store

FINAL = {"name": "Final", "format": "knockout", "from": {"Open": 2}}


def ranked(played, division):
    return [row.bot for row in played.rows if row.division == division]


def barring(bots, *names):
    return [{"path": bot, "qualifies": bot.removesuffix(".py") not in names} for bot in bots]


def test_the_next_bot_takes_the_place_and_no_game_is_played_again(scripted):
    bots = scripted.plain_bots(4)
    best, *others = ranked(scripted.play(bots, divisions=[{"name": "Open"}]), "Open")
    played = scripted.play(barring(bots, best), divisions=[{"name": "Open"}, FINAL])
    assert "nothing to play" in played.said[0]
    assert set(ranked(played, "Final")) == set(others[:2])
    with Store(scripted.folder / "out") as store:
        divisions = LeagueResults(store).divisions
        [passage] = passages_from(divisions[0], divisions)
    assert passage.bots == others[:2] and best not in passage.caution
    assert passage._replace(bots=[]).sentence.endswith(f"Final, not counting {best}.")


def test_a_league_that_cannot_grow_needs_enough_bots_that_qualify(scripted):
    bots = barring(scripted.plain_bots(3), "bot0", "bot1")
    with pytest.raises(ArenaError, match="only 1 bot that may qualify, so it has no top 2"):
        scripted.play(bots, divisions=[{"name": "Open"}, FINAL])


@pytest.mark.parametrize("entries", [0, 1])
def test_too_few_qualifiers_leave_stages_without_games(scripted, entries):
    bots = barring(scripted.plain_bots(2), "bot0", "bot1")
    stages = [
        FINAL | {"name": format, "format": format}
        for format in ("knockout", "swiss", "round-robin", "adaptive")
    ]
    scripted.play(bots, divisions=[{"name": "Open"}], submissions="entries")
    with Store(scripted.folder / "out") as store:
        game = store.manifest().divisions[0].terms.game.name
    for number in range(entries):
        scripted.bot(f"entries/{game}/entry{number}")
    last = FINAL | {"name": "Last", "from": {"swiss": 2}}
    played = scripted.play(bots, divisions=[{"name": "Open"}, *stages, last], submissions="entries")
    assert {game["division"] for game in played.games} == {"Open"}
    with Store(scripted.folder / "out") as store:
        results = LeagueResults(store)
        write_report(results)
        assert sum("too few bots" in warning for warning in results.warnings) == 5
