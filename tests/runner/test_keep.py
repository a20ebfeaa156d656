"""`--keep` lets a changed bot's or game's stored games go on counting."""

import pytest

from arena.common.errors import ArenaError
from arena.store.reader import Store
from tests.support import EXAMPLES

pytestmark = pytest.mark.usefixtures("trusted_games")
COMMENT = ("from arena.games", "# A comment.\nfrom arena.games")
FINAL = [{"name": "Open"}, {"name": "Final", "from": {"Open": 2}, "format": "knockout"}]


def test_a_kept_bot_plays_no_game_again_in_this_run_or_later(scripted):
    first = scripted.play(scripted.plain_bots(3), divisions=FINAL)
    stored = scripted.stored()
    for comment, keep in (("one", ["bot0"]), ("one", []), ("two", ["bot0"]), ("two", ["bot0"])):
        scripted.bot("bot0", go=f"# {comment}")
        kept = scripted.play(keep=keep)
        assert (kept.games, kept.rows, scripted.stored()) == (first.games, first.rows, stored)
        assert "counting" not in " ".join(kept.said)
    for code in ("", "# one"):  # The file is changed back.
        scripted.bot("bot0", go=code)
        assert (scripted.play().games, scripted.stored()) == (first.games, stored)


@pytest.mark.parametrize("name", ["bot0", "stones", "turns_game.py"])
def test_the_advice_to_keep_still_works_after_the_run_that_gave_it(scripted, name):
    first = scripted.play(scripted.plain_bots(2), game=scripted.example("turns"))
    if name == "bot0":
        scripted.bot("bot0", go="# A comment.")
    else:
        scripted.example("turns", *COMMENT)
    assert scripted.play().games != first.games
    assert scripted.play(keep=[name]).games == first.games
    again = scripted.play(keep=[name])
    assert again.games == first.games and "it has not changed" in again.said[0]


@pytest.mark.parametrize("example", sorted(path.stem for path in EXAMPLES.glob("*.py")))
def test_a_kept_game_goes_on_as_an_unbroken_run_would(scripted, example):
    bots = [
        *scripted.plain_bots(3),
        scripted.bot("fragile", go="random.random() < 0.2 and fail('crash')"),
    ]
    game = scripted.example(example)
    unbroken = scripted.play(bots, game=game, rounds=4, out="unbroken")
    assert any(game["faults"] for game in unbroken.games)
    scripted.play(bots, game=game)
    stored = scripted.stored()
    scripted.example(example, *COMMENT)
    assert "nothing to play" in scripted.play(keep=[game]).said[-1]
    assert scripted.stored() == stored
    assert scripted.play(bots, game=game, rounds=4).games == unbroken.games


def test_a_kept_game_may_gain_an_option_and_its_replays_use_the_new_code(scripted):
    first = scripted.play(scripted.plain_bots(2), game=scripted.example("turns"))
    game = scripted.example("turns", "options = {", 'options = {"colour": Option("red"), ')
    assert scripted.play(keep=["stones"]).games == first.games
    with Store(first.out) as store:
        assert b"colour" in store.find_game(first.games[0]["id"]).terms.game.source
    blue = scripted.play(scripted.plain_bots(2), game=game, rules={"colour": "blue"})
    assert "because `rules` changed" in blue.said[0]


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        (("Outcome.win(self.seat,", "Outcome.win(1 - self.seat,"), "and would now be"),
        (("(1, 2, 3)", "(1, 2)"), "is no longer legal"),
        (("self.stones == 0", "self.stones <= 3"), "the game is already over"),
        (('self.rules["pile"]', 'self.rules["pile"] + 1'), "is not over after its last move"),
        (("1 - self.seat\n", "self.seat\n"), "falls to another seat"),
        (("int(move)", "int(move) // 0"), "ZeroDivisionError"),
    ],
)
def test_a_change_that_affects_play_is_refused_and_changes_nothing(scripted, change, difference):
    first = scripted.play(scripted.plain_bots(2), game=scripted.example("turns"))
    scripted.example("turns", *change)
    before = (first.out / "results.db").read_bytes()
    with pytest.raises(ArenaError, match=difference) as refusal:
        scripted.play(keep=["stones"])
    assert any(game["id"] in str(refusal.value) for game in first.games)
    assert (first.out / "results.db").read_bytes() == before


def test_a_wrong_name_is_refused_before_the_folder_is_made(scripted):
    with pytest.raises(ArenaError, match="--keep: unknown bot or game 'bot9'; did you mean"):
        scripted.play(scripted.plain_bots(2), keep=["bot9"])
    assert not (scripted.folder / "out").exists()


def test_keeping_one_bot_does_not_keep_another(scripted):
    scripted.play(scripted.plain_bots(3))
    for name in ("bot0", "bot1"):
        scripted.bot(name, go="# A comment.")
    said = " ".join(scripted.play(keep=["bot0"]).said)
    assert "8 stored games stop counting, because the bot bot1 changed" in said


def test_a_broken_edit_in_between_does_not_hide_the_games_to_keep(space):
    first = space.play(space.plain_bots(2))
    space.bot("bot0", start="raise SystemExit(3)")
    assert space.play().row("bot0").status != "ok"
    space.bot("bot0", start="pass")
    assert space.play(keep=["bot0"]).games == first.games


@pytest.mark.parametrize("runs_first", [False, True])
def test_a_keep_does_not_undo_an_older_change_in_another_division(scripted, runs_first):
    rival = scripted.bot("rival")
    divisions = [
        {"name": name, "bots": [rival, scripted.write(f"{name}/mine.py", "fail('crash')")]}
        for name in "ab"
    ]
    scripted.play([rival], divisions=divisions)
    scripted.write("b/mine.py", "")
    mended = scripted.play()
    scripted.write("a/mine.py", "fail('crash')  # A comment.")
    if runs_first:
        scripted.play()
    kept = scripted.play(keep=["mine"])
    assert kept.games == mended.games and "--keep" not in " ".join(kept.said)


def test_a_change_that_was_undone_leaves_nothing_to_keep(scripted):
    first = scripted.play(scripted.plain_bots(2), game=scripted.example("turns"))
    scripted.bot("bot0", go="fail('crash')")
    scripted.example("turns", *COMMENT)
    scripted.play()
    scripted.bot("bot0")
    scripted.example("turns")
    scripted.play()
    assert scripted.play(keep=["bot0", "stones"]).games == first.games


def test_games_under_other_rules_are_replayed_too(scripted):
    for pile in (21, 9):
        scripted.play(scripted.plain_bots(2), game=scripted.example("turns"), rules={"pile": pile})
    scripted.example("turns", 'self.rules["pile"]', 'min(10, self.rules["pile"])')
    with pytest.raises(ArenaError, match="the change affects play"):
        scripted.play(keep=["stones"])
