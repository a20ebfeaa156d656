"""A league may change between runs, and only what is missing is played."""

import shutil

import pytest

from arena.common.errors import ArenaError
from tests.support import RANDOM, wait_until


def test_only_missing_games_are_played(scripted):
    bots = scripted.plain_bots(4)
    first = scripted.play(bots[:3])
    assert scripted.play().said == ["anirac: reusing 12 stored games, nothing to play"]
    grown = scripted.play(bots)
    assert grown.said == ["anirac: reusing 12 stored games, 12 games to play (new: bot3)"]
    longer = scripted.play(bots, rounds=3)
    assert "reusing 24 stored games, 12 games to play (`rounds` went from 2 to 3)" in longer.said[0]
    assert all(game in longer.games for game in first.games) and scripted.stored() == 36
    assert scripted.play(bots[:3]).games == first.games


def test_a_changed_bot_plays_new_deals_and_changing_back_restores_the_old(scripted):
    first = scripted.play(scripted.plain_bots(3), game="prime-rummy")
    scripted.bot("bot0", go="edited = True")
    changed = scripted.play()
    assert "reusing 4 stored games, 8 games to play (changed: bot0)" in changed.said[1]
    assert not {game["setup"] for game in changed.games_of("bot0")} & {
        game["setup"] for game in first.games
    }
    scripted.bot("bot0")
    assert (scripted.play().games, scripted.stored()) == (first.games, 20)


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
def test_a_change_of_terms_stops_games_from_counting(scripted, change, reason):
    bots = scripted.plain_bots(2)
    first = scripted.play(bots)
    assert scripted.play(bots, **change).said[1:] == [f"anirac: 4 games to play ({reason})"]
    assert (scripted.play(bots).games, scripted.stored()) == (first.games, 8)


def test_the_same_terms_spelt_differently_are_no_change(scripted):
    scripted.play(scripted.plain_bots(2), time="1s")
    again = scripted.play(
        scripted.plain_bots(2), time="1000 ms", rules={"ko": False, "size": 4, "max_plies": 64}
    )
    assert "nothing to play" in again.said[0]


def test_a_moved_folder_opens_and_nothing_is_played_again(scripted):
    first = scripted.play(scripted.plain_bots(2), seed=None)
    shutil.move(scripted.folder / "out", scripted.folder / "else where?#")
    moved = scripted.play(out="else where?#")
    assert "nothing to play" in moved.said[0] and moved.games == first.games


def test_redo_sees_what_a_hash_cannot(space):
    library = space.folder / "library"
    bots = [space.bot("needy", go=f"open({str(library)!r})"), *space.plain_bots(2)]
    assert space.play(bots, sandbox=False).row("needy").faults == 8
    library.touch()
    again = space.play(redo=["needy"])
    assert "--redo deletes 8 stored games" in again.said[0]
    assert "reusing 4 stored games, 8 games to play (--redo needy)" in again.said[1]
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
def test_a_bot_that_always_hangs_is_left_out_after_twenty_games(scripted, game):
    # Against this one it often never has to move, which must not save it.
    quitter = scripted.bot("quitter", go="move = 'resign'")
    bots = [scripted.bot("hanger", go="fail('timeout')"), quitter, scripted.bot("plain")]
    played = scripted.play(bots, game=game, time="50ms", rounds=100)
    assert played.row("hanger").status.startswith("timed out in 20 games in a row")
    assert played.games_of("hanger") == [] and len(played.games) == 200
    assert scripted.stored() < 400
    again = scripted.play()
    assert "nothing to play" in again.said[-1] and again.row("hanger").rank is None
    scripted.bot("hanger")
    assert scripted.play().row("hanger").games == 400


def test_a_bad_submission_is_left_out_and_never_stops_the_league(scripted):
    for name in ("good.py", "bot0.py"):
        scripted.write(f"entries/Prime_Rummy/{name}", "")
    scripted.write("entries/Prime_Rummy/empty/notes", "")
    scripted.write("entries/anirac/elsewhere.py", "")
    played = scripted.play(scripted.plain_bots(1), game="prime-rummy", submissions="entries")
    assert {row.bot: row.status for row in played.rows} == {
        "bot0": "ok",
        "good": "ok",
        "bot0 (Prime_Rummy/bot0.py)": "another bot already has its name",
        "empty": "the folder has neither a main.py nor a bot.yaml",
    }


def test_a_process_that_always_hangs_is_left_out(space):
    # Only the hanger has the short limit, which a busy machine could make its opponent miss.
    hanger = {"path": space.bot("hanger", go="time.sleep(99)"), "time": "20ms"}
    played = space.play([hanger, RANDOM], rounds=50)
    assert played.row("hanger").status.startswith("timed out in 20 games in a row")
    assert played.games == [] and space.stored() < 40
