"""`PATH@REV` is what a checkout would hold."""

from pathlib import Path

import pytest

from arena.commands.arguments import GameOptions
from arena.config.league import read_league
from arena.config.revisions import checked_out, revision_in
from tests.support import needs, script

pytestmark = needs("git")
SETTINGS = ("user.name=test", "user.email=test@example.com", "protocol.file.allow=always")


def git(space, folder, *words):
    space.run(
        "git", "-C", folder, *(word for setting in SETTINGS for word in ("-c", setting)), *words
    )


def commit(space, folder):
    for words in (["init"], ["add", "-A"], ["commit", "-m", "Add"]):
        git(space, folder, *words)


@pytest.mark.parametrize(("start", "path"), [("", "repo/bot"), ("repo", "bot"), ("repo/bot", ".")])
def test_it_has_submodules_and_filtered_files_from_anywhere(space, monkeypatch, start, path):
    space.write("library/helper.py", "old")
    commit(space, "library")
    space.write("repo/bot/weights.bin", "heavy")
    space.write("repo/.gitattributes", "*.bin filter=store\nbot/** export-ignore\n")
    git(space, "repo", "init")
    for step in ("clean", "smudge"):
        git(space, "repo", "config", f"filter.store.{step}", "tr a-z n-za-m")
    git(space, "repo", "submodule", "add", str(space.folder / "library"), "bot/library")
    commit(space, "repo")
    space.write("repo/bot/library/helper.py", "new")
    commit(space, "repo/bot/library")
    monkeypatch.chdir(space.folder / start)
    found = checked_out(revision_in(f"{path}@HEAD", Path()), space.temp).path
    assert (found / "weights.bin").read_text() == "heavy"
    assert (found / "library/helper.py").read_text() == "old"


@pytest.mark.parametrize("revision", ["", "@HEAD"])
def test_an_archive_keeps_its_longer_name_only_as_data(space, monkeypatch, revision):
    space.write("repo/model.tar.gz", "weights")
    space.write("load.py", "pass")
    commit(space, "repo")
    monkeypatch.chdir(space.folder)
    path = f"repo/model.tar.gz{revision}"
    names = [f"model{revision}", f"model.tar{revision}"]
    assert [GameOptions(harness=harness).bot(path).name for harness in (None, "load.py")] == names
    text = f"game: anirac\nbots: [{path}, {{path: {path}, harness: load.py}}]"
    (division,) = read_league(space.folder / space.write("league.yaml", text)).divisions
    assert [bot.name for bot in division.bots] == names


def test_a_needed_file_that_git_ignores_is_named(space):
    space.write("repo/bot/main.py", script(start="import tables"))
    space.write("repo/bot/tables.py", "")
    space.write("repo/.gitignore", "tables.py\n")
    commit(space, "repo")
    done = space.arena("versus", "repo/bot", "repo/bot@HEAD", "--game", "anirac", status=1)
    assert "It needs tables.py, which git lacks" in done.stderr


def test_a_lone_file_at_a_revision_is_told_that_its_neighbours_are_not_copied(space):
    space.write("repo/bot.py", script(start="import tables"))
    space.write("repo/tables.py", "")
    commit(space, "repo")
    done = space.arena("check", "repo/bot.py@HEAD", "--game", "anirac", status=1)
    assert "a one-file bot is copied alone" in done.stdout


def test_a_win_over_a_revision_that_lacks_files_comes_with_a_warning(space):
    space.write("repo/main.py", script(go="move = legal[-os.path.exists('weights')]"))
    commit(space, "repo")
    space.write("repo/weights", "")
    space.example("hosted", "from_points(winnings", "from_points([bids[0], bids[1]]")
    flags = ("--game", "hosted_game.py", "--rule", "prizes=1", "--elo1", "300", "--workers", "1")
    assert "played without weights" in space.arena("versus", "repo", "repo@HEAD", *flags).stderr
