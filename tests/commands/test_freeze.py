"""Frozen results, and keeping games, from the command line."""

import errno
import json
import shutil
from types import SimpleNamespace

from arena.commands.freeze import is_frozen, set_frozen
from tests.commands.in_process import scripted_tuning, without_report
from tests.support import RANDOM, script

SMALL = ("--game", "anirac", "--rule", "size=4", "--seed", "1", "--workers", "1", "--out", "out")


def standings(space, out="out"):
    return json.loads(space.arena("standings", out, "--format", "json").stdout)


def test_frozen_results_never_change_until_they_are_reopened(space):
    broken = space.write("broken.py", "raise SystemExit(3)")
    space.league([*space.plain_bots(2), broken])
    space.arena("run", "league.yaml", "--out", "first", status=1)
    assert "not final until they are frozen" in space.arena("grades", "first").stderr
    assert "are frozen" in space.arena("freeze", "first").stdout
    frozen = standings(space, "first")
    shutil.move(space.folder / "first", space.folder / "out")
    run = ("run", "league.yaml", "--out", "out")
    assert "The league is as it was" in space.arena(*run).stderr

    space.league([*space.plain_bots(3), broken], rounds=3)
    space.bot("bot0", go="pass")
    said = space.arena(*run)
    for difference in ("bot0 changed (bot0.py differs)", "bot2 is new", "went from 2 to 3"):
        assert difference in said.stderr
    assert "These standings are final" in said.stdout
    assert "Final standings" in (space.folder / "out/index.html").read_text()
    assert "These grades are final" in space.arena("grades", "out").stderr
    assert "--undo" in space.arena(*run, "--redo", "bot0", status=2).stderr
    (space.folder / "bot2.py").unlink()
    assert "can no longer be read" in space.arena(*run).stderr
    assert (standings(space), space.stored()) == (frozen, 4)

    space.bot("bot2")
    assert "no longer final" in space.arena("freeze", "out", "--undo").stdout
    assert "no longer final" in (space.folder / "out/index.html").read_text()
    space.arena(*run, "--keep", "bot0", status=1)
    assert space.stored() == 18
    assert "The bot <strong>bot0" in (space.folder / "out/report/settings.html").read_text()


def test_only_a_folder_of_results_can_be_frozen(space):
    assert "holds no results.db" in space.arena("freeze", "typo", status=2).stderr
    assert not (space.folder / "typo").exists()


def test_a_stray_file_does_not_restart_a_test_in_silence(space):
    space.write("engine/main.py", script())
    versus = ("versus", "engine", RANDOM, *SMALL, "--max-games", "8", "--json")
    without_report(space, *versus, status=1)
    games = space.export()
    space.write("engine/games.pgn", "")
    assert (
        "did you mean 'engine'"
        in without_report(space, *versus, "--keep", "engin", status=2).stderr
    )
    said = without_report(space, *versus, status=1).stderr
    assert "8 stored games stop counting, because the bot engine changed (games.pgn is new)" in said
    assert "--keep engine" in said
    assert (
        "reusing 8 stored games"
        in without_report(space, *versus, "--keep", "engine", status=1).stderr
    )
    assert space.export() == games
    space.arena("freeze", "out")
    assert "are frozen" in without_report(space, *versus, status=2).stderr


@scripted_tuning()
def test_a_tuning_says_what_it_loses_and_can_keep_it(scripted):
    tune = ("tune", scripted.bot("mine"), *SMALL, "--games", "20", "--json", "--param")
    first = without_report(scripted, *tune, "depth=2:1:3").stdout
    scripted.bot("mine", go="pass")
    kept = without_report(scripted, *tune, "depth=2:1:3", "--keep", "mine")
    assert (kept.stdout, scripted.stored()) == (first, 20) and "counting" not in kept.stderr
    scripted.bot("mine", go="pass; pass")
    said = without_report(scripted, *tune, "depth=2:1:4").stderr
    assert "20 stored games stop counting" in said and "--keep mine" in said
    assert "the bot mine changed (mine.py differs) and --param changed" in said


def test_a_report_that_cannot_be_written_does_not_undo_a_freeze(scripted, monkeypatch):
    def fill_disk(results):
        raise OSError(errno.ENOSPC, "No space left on device")

    out = scripted.play([scripted.bot("one"), scripted.bot("two")]).out
    (out / "index.html").touch()
    monkeypatch.setattr("arena.commands.freeze.write_report", fill_disk)
    said = []
    assert set_frozen(out, SimpleNamespace(warn=said.append), frozen=True) and is_frozen(out)
    assert "No space left" in said[-1] and "`arena report`" in said[-1]
