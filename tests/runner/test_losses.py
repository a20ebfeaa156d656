"""A run says which stored games are about to stop counting, why, and how to keep them."""

import pytest

from arena.commands.run import dry_run
from tests.support import Played

pytestmark = pytest.mark.usefixtures("trusted_games")


def loss_in(played):
    (loss,) = [text for text in played.said if "counting" in text]
    assert played.said[0] == loss, "it must come before all else"
    return " ".join(loss.split())


def dry(scripted, out="out", redo=(), keep=()):
    file = scripted.folder / "league.yaml"
    return "\n".join(dry_run(file, scripted.folder / out, Played(), redo=redo, keep=keep))


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_changed_bot_is_named_with_its_file(scripted):
    scripted.play(scripted.plain_bots(3))
    scripted.bot("bot1", go="# A comment.")
    assert loss_in(scripted.play()) == (
        "anirac: 8 stored games stop counting, because the bot bot1 changed (bot1.py differs)."
        " If that does not affect play, keep them: run the command again with --keep bot1"
    )


@pytest.mark.parametrize(
    ("setting", "part"),
    [
        ({"args": ["--fast"]}, "`args` differs"),
        ({"env": {"KEY": "hush-hush"}}, "`env: KEY` is new"),
        ({"network": True}, "`network` differs"),
    ],
)
def test_a_changed_setting_of_a_bot_is_named_without_its_value(scripted, setting, part):
    first, second = scripted.plain_bots(2)
    scripted.play([first, second])
    played = scripted.play([first, {"path": second, **setting}])
    assert f"the bot bot1 changed ({part})" in loss_in(played)
    assert b"hush-hush" not in (played.out / "results.db").read_bytes()


@pytest.mark.parametrize(
    ("bots", "keys", "games", "cause"),
    [
        (3, {"time": "4s"}, 12, "`time` changed"),
        (3, {"seed": 2}, 12, "the seed changed"),
        (3, {"rounds": 1}, 6, "`rounds` went from 2 to 1"),
        (2, {}, 8, "the bot bot2 is no longer in it"),
        (3, {"format": "gauntlet"}, 4, "`format` went from round-robin to gauntlet"),
        (
            3,
            {"divisions": [{"name": "New"}]},
            12,
            "the league no longer has a division of that name",
        ),
        (3, {"game": "anirac", "rules": {"size": 5}}, 12, "`rules` changed"),
    ],
)
def test_a_changed_key_is_named(scripted, bots, keys, games, cause):
    scripted.play(scripted.plain_bots(3))
    assert loss_in(scripted.play(scripted.plain_bots(bots), **keys)) == (
        f"anirac: {games} stored games stop counting, because {cause}."
        " They stay stored, and count again if that is changed back."
    )


def test_more_rounds_and_more_bots_lose_nothing(scripted):
    scripted.play(scripted.plain_bots(2))
    assert "counting" not in " ".join(scripted.play(scripted.plain_bots(3), rounds=3).said)


def test_the_changed_files_of_a_game_folder_are_named(scripted):
    scripted.write("stones/game.py", (scripted.folder / scripted.example("turns")).read_text())
    scripted.write("stones/old.txt", "")
    scripted.play(scripted.plain_bots(2), game="stones/")
    (scripted.folder / "stones/old.txt").rename(scripted.folder / "stones/notes.txt")
    loss = loss_in(scripted.play())
    assert "the game stones changed (notes.txt is new; old.txt is gone)" in loss
    assert loss.endswith("--keep stones")


FINAL = [{"name": "Open"}, {"name": "Final", "from": {"Open": 2}, "format": "knockout"}]


def test_a_final_that_must_wait_again_is_pointed_out(scripted):
    scripted.play(scripted.plain_bots(3), divisions=FINAL)
    scripted.league(scripted.plain_bots(3), divisions=FINAL, rounds=3)
    said = dry(scripted)
    assert "Open: reusing 12 stored games, 6 games to play" in said
    assert "Final: it waits for Open to finish, and then has about 6 games" in said
    assert "Final: up to " in said and "because it waits for Open to finish again" in said


def test_redo_counts_what_it_deletes_from_a_final(scripted):
    scripted.play(scripted.plain_bots(2), divisions=FINAL)
    in_final = scripted.stored() - 4
    said = dry(scripted, redo=["bot0"])
    assert f"Final: --redo deletes {in_final} stored games" in said and "stay stored" not in said


def test_a_bot_that_cannot_start_loses_nothing_until_it_can(space):
    library = space.folder / "library"
    bots = [*space.plain_bots(3), space.bot("needy", start=f"open({str(library)!r})")]
    space.play(bots, format="swiss", rounds=1, pairings=2, sandbox=False)
    assert "nothing to play" in dry(space) and "No stored game would" in dry(space)
    assert "counting" not in " ".join(space.play().said)
    library.touch()
    assert "stop counting, because the bot needy can now play" in " ".join(space.play().said)


def test_a_new_option_that_is_set_is_a_change_of_rules(scripted):
    scripted.play(scripted.plain_bots(2), game=scripted.example("turns"))
    game = scripted.example("turns", "options = {", 'options = {"colour": Option("red"), ')
    loss = loss_in(scripted.play(scripted.plain_bots(2), game=game, rules={"colour": "blue"}))
    assert "and `rules` changed" in loss and loss.endswith("and change the rest back.")


def test_a_dry_run_says_what_the_run_then_does_and_changes_nothing(scripted):
    scripted.league(scripted.plain_bots(3))
    assert dry(scripted).startswith(f"anirac: 12 games to play\n{scripted.folder}/out holds no")
    assert not (scripted.folder / "out").exists()
    scripted.play()
    scripted.bot("bot0", go="# A comment.")
    before = files_in(scripted.folder)
    assert "reusing 12 stored games, nothing to play" in dry(scripted, keep=["bot0"])
    assert "--redo deletes 4 stored games" in dry(scripted, redo=["bot1"])
    said = dry(scripted)
    assert files_in(scripted.folder) == before
    loss, workload = scripted.play().said
    assert said == f"{workload}\n{loss}"
