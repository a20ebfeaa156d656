"""A ladder deletes the builds that it no longer needs, and no bot is the worse for it."""

from contextlib import closing

import pytest

from arena.common.housekeeping import cache_folder
from arena.server import checker
from arena.server.check_places import Places
from arena.server.spare_builds import delete_spare_builds, note_build
from tests.server.test_checker import Queue, built_by
from tests.server.test_cups import AT, OPEN, cup, ladder  # noqa: F401
from tests.support import script, wait_until


def test_only_builds_that_play_or_that_a_cup_needs_are_kept(ladder, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    cache = cache_folder("builds")
    (cache / "foreign").mkdir()

    def upload(name, key, began=None):
        queued = ladder.queue(name, key, began)
        note_build(ladder.ladder, queued, key)
        (cache / key / "built-1").mkdir(parents=True, exist_ok=True)
        return queued

    def kept():
        delete_spare_builds(ladder.ladder)
        return {path.name for path in cache.iterdir()} - {"foreign"}

    for name, key in (("Ann", "old"), ("Ann", "shared"), ("Bob", "shared"), ("Ann", "cup")):
        ladder.check(upload(name, key, AT - 1))
    ladder.check(upload("Ann", "playing"))
    ladder.settle()
    ladder.ladder.uploads.mark(upload("Ann", "refused"), "refused")
    ladder.check(upload("Ann", "next"))
    waiting = upload("Cat", "waiting")
    assert len(kept()) == 7
    ladder.configure(disk_limit="1GB", divisions=[OPEN, cup()])
    assert kept() == {"shared", "cup", "playing", "next", "waiting"}
    ladder.check(waiting)
    ladder.ladder.accounts.remove(ladder.ladder.accounts.with_id(waiting.account))
    ladder.ladder.withdraw("Cat")
    ladder.settle()
    assert ladder.games() and kept() == {"shared", "next"} and (cache / "foreign").exists()


def test_the_checker_deletes_a_refused_build_and_the_league_uses_the_other(space, monkeypatch):
    monkeypatch.setattr(checker, "_SECONDS_BETWEEN_SWEEPS", 0)
    queue, tally = Queue(space, sandbox=False, disk_limit="1GB", rounds=1), space.folder / "tally"
    uploads = [
        queue.add("Ann", built_by(f"echo >> {tally}; touch sound"), "bot.zip"),
        queue.add("Bob", built_by("mv bot.py unsound"), "bot.zip"),
    ]
    with closing(checker.Checker(queue.ladder, Places(quick=2, heavy=1, memory=2**40))) as one:
        wait_until(lambda: one.step() or not queue.ladder.uploads.queue())
        one.step()
    assert [queue.now(upload).status for upload in uploads] == ["accepted", "refused"]
    assert not list(cache_folder("builds").glob("*/*/unsound"))
    assert space.play().games_of("Ann") and len(tally.read_text()) == 1


@pytest.mark.parametrize("moment", ["start", "go"])
def test_a_bot_whose_build_vanishes_is_built_again_and_has_no_fault(space, moment):
    tally = space.folder / "tally"
    vanish = f"""
        import glob, os, shutil
        if os.path.getsize("{tally}") == 1:
            shutil.rmtree(os.path.dirname(*glob.glob("{cache_folder("builds")}/*/*/{moment}")))
            os._exit(1)
    """
    space.write("built/bot.py", script(**{moment: vanish}))
    space.write(
        "built/bot.yaml", f"build: echo >> {tally}; touch {moment}\ncommand: python3 bot.py"
    )
    played = space.play(["built", *space.plain_bots(1)], sandbox=False, rounds=1)
    assert len(played.games) == 2 and not played.faults_of("built") and not played.warnings
    assert len(tally.read_text()) == 2
