"""What arena leaves behind when even its watchdogs are killed is cleared up by the next start."""

import errno
import os
import subprocess
import sys
import tempfile
from contextlib import suppress

import psutil
import pytest

from arena.process.scratch import Scratch
from arena.process.watchdog import LOCK_FILE
from tests.server.site import Site
from tests.support import needs_sandbox, wait_until

OWNER = """
import subprocess, sys
from arena.process.scratch import Scratch
scratch = Scratch()
bot = subprocess.Popen(["/bin/sleep", "60"], env=scratch.mark, start_new_session=True)
print(scratch.folder, bot.pid, flush=True)
sys.stdin.read()
"""


def kill_watchdogs_of(process):
    for child in psutil.Process(process.pid).children():
        with suppress(psutil.NoSuchProcess):  # A worker may end at any moment.
            if "watchdog.py" in " ".join(child.cmdline()):
                child.kill()


def test_a_start_sweeps_up_after_the_dead_and_spares_the_living(space, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(space.temp))
    (space.temp / "arena-notes").mkdir()
    (space.temp / "arena-notes" / LOCK_FILE).touch()
    owner = space.start(sys.executable, "-c", OWNER, stdin=subprocess.PIPE)
    folder, bot_id = owner.stdout.readline().split()
    bot = psutil.Process(int(bot_id))

    def folders_after_a_start():
        Scratch().close()
        return {str(path) for path in space.temp.glob("arena-*")}

    assert folders_after_a_start() == {folder, str(space.temp / "arena-notes")}
    assert bot.status() != psutil.STATUS_ZOMBIE
    kill_watchdogs_of(owner)
    owner.kill()
    owner.wait()
    assert folders_after_a_start() == {str(space.temp / "arena-notes")}
    wait_until(lambda: not bot.is_running() or bot.status() == psutil.STATUS_ZOMBIE)


def test_a_start_spares_the_folder_of_another_machine(tmp_path):
    for digit, machine in enumerate((os.uname().nodename, "another-machine")):
        (folder := tmp_path / f"arena-{digit:016x}").mkdir()
        (folder / f".owner-{machine}").touch()
    Scratch(str(tmp_path)).close()
    assert list(tmp_path.iterdir()) == [folder]


def test_a_folder_that_cannot_be_made_leaves_no_watchdog(tmp_path):
    before = set(psutil.Process().children())
    with pytest.raises(FileNotFoundError):
        Scratch(str(tmp_path / "missing"))
    assert set(psutil.Process().children()) <= before


def test_a_temporary_folder_without_locks_works_and_is_never_swept(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr("fcntl.flock", refuse)
    with Scratch() as scratch:
        Scratch().close()
        assert scratch.folder.exists()
    assert not scratch.folder.exists()


@needs_sandbox
@pytest.mark.cold
def test_a_ladders_helpers_end_with_it_though_its_watchdogs_are_dead(space):
    site = Site(space).start()
    site.wait_for_games(4)
    kill_watchdogs_of(site.process)
    site.process.kill()
    wait_until(lambda: not space.processes())
    site.start("--port", str(site.port)).stop()
    space.assert_nothing_left()
