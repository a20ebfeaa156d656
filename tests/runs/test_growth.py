"""Leagues that change between runs."""

import shutil

import pytest

from arena.errors import ArenaError
from tests.support import RANDOM, script, wait_until


def test_only_missing_games_are_played(space):
    bots = space.plain_bots(4)
    first = space.play(bots[:3])
    assert space.play().said == ["anirac: reusing 12 stored games, nothing to play"]
    grown = space.play(bots)
    assert grown.said == ["anirac: reusing 12 stored games, 12 games to play (new: bot3)"]
    longer = space.play(bots, rounds=3)
    assert "reusing 24 stored games, 12 games to play (`rounds` went from 2 to 3)" in longer.said[0]
    assert all(game in longer.games for game in first.games) and space.stored() == 36
    assert space.play(bots[:3]).games == first.games


def test_a_changed_bot_plays_new_deals_and_changing_back_restores_the_old(space):
    first = space.play(space.plain_bots(3), game="prime-rummy")
    space.bot("bot0", start="edited = True")
    changed = space.play()
    assert "reusing 4 stored games, 8 games to play (changed: bot0)" in changed.said[0]
    assert not {game["setup"] for game in changed.games_of("bot0")} & {
        game["setup"] for game in first.games
    }
    space.bot("bot0")
    assert (space.play().games, space.stored()) == (first.games, 20)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"seed": 2}, "the seed changed"),
        ({"time": "4s"}, "`time` changed"),
        ({"memory": "2GB"}, "`memory` changed"),
        ({"openings": 1}, "`openings` changed"),
        ({"rules": {"size": 4, "ko": True}}, "`rules` changed"),
    ],
)
def test_a_change_of_terms_stops_games_from_counting(space, change, reason):
    bots = space.plain_bots(2)
    first = space.play(bots)
    assert space.play(bots, **change).said == [f"anirac: 4 games to play ({reason})"]
    assert (space.play(bots).games, space.stored()) == (first.games, 8)


def test_the_same_terms_spelt_differently_are_no_change(space):
    space.play(space.plain_bots(2), time="1s")
    again = space.play(
        space.plain_bots(2), time="1000 ms", rules={"ko": False, "size": 4, "max_plies": 64}
    )
    assert "nothing to play" in again.said[0]


def test_a_moved_folder_opens_and_nothing_is_played_again(space):
    first = space.play(space.plain_bots(2), seed=None)
    shutil.move(space.folder / "out", space.folder / "else where?#")
    moved = space.play(out="else where?#")
    assert "nothing to play" in moved.said[0] and moved.games == first.games


def test_redo_sees_what_a_hash_cannot(space):
    library = space.folder / "library"
    bots = [space.bot("needy", go=f"open({str(library)!r})"), *space.plain_bots(2)]
    assert space.play(bots, sandbox=False).row("needy").faults == 8
    library.touch()
    again = space.play(redo=["needy"])
    assert "reusing 4 stored games, 8 games to play (--redo needy)" in again.said[0]
    assert again.row("needy").faults == 0
    with pytest.raises(ArenaError, match="did you mean 'needy'"):
        space.play(redo=["nedy"])


def test_editing_a_bot_during_a_run_changes_nothing(space):
    space.bot("restarting", line="if word == 'result': sys.exit()")
    space.league(["restarting.py", RANDOM], rounds=20)
    run = space.start_run("--workers", "1")
    wait_until(space.stored)
    space.write("restarting.py", "def (")
    assert run.wait(120) == 0
    assert [game["fault"] for game in space.export()] == [None] * 40


@pytest.mark.parametrize("game", ["anirac", "prime-rummy"])
def test_a_bot_that_always_hangs_is_left_out_after_twenty_games(space, game):
    # Against this one it often never has to move, which must not save it.
    quitter = space.bot("quitter", go="move = 'resign'")
    bots = [space.bot("hanger", go="time.sleep(99)"), quitter, RANDOM]
    played = space.play(bots, game=game, time="50ms", rounds=100)
    assert played.row("hanger").status.startswith("timed out in 20 games in a row")
    assert played.games_of("hanger") == [] and len(played.games) == 200
    assert space.stored() < 400
    again = space.play()
    assert "nothing to play" in again.said[-1] and again.row("hanger").rank is None
    space.write("hanger.py", script())
    assert space.play().row("hanger").games == 400


def test_a_bad_submission_is_left_out_and_never_stops_the_league(space):
    for name in ("good.py", "bot0.py"):
        space.write(f"entries/Prime_Rummy/{name}", script())
    space.write("entries/Prime_Rummy/empty/notes", "")
    space.write("entries/anirac/elsewhere.py", script())
    played = space.play(space.plain_bots(1), game="prime-rummy", submissions="entries")
    assert {row.bot: row.status for row in played.rows} == {
        "bot0": "ok",
        "good": "ok",
        "bot0 (Prime_Rummy/bot0.py)": "another bot already has its name",
        "empty": "the folder has neither a main.py nor a bot.yaml",
    }


def test_an_adaptive_league_keeps_its_budget_and_favours_a_newcomer(space):
    bots = space.plain_bots(7)
    first = space.play(bots[:6], format="adaptive", games=20, workers=1)
    assert len(first.games) == 60 and first.warnings == []
    assert (
        space.play(bots[:6][::-1], format="adaptive", games=20, workers=5, out="five").games
        == first.games
    )
    grown = space.play(bots, format="adaptive", games=20)
    assert [game for game in grown.games if "bot6" not in game["bots"]] == first.games
    assert len(grown.games) == 70
    assert space.play(bots[:6], format="adaptive", games=20).games == first.games
