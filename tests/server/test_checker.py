"""These tests show that one entrant's upload costs no other entrant any time."""

import errno
import io
import sys
from itertools import islice

import psutil
import pytest

from arena.common.errors import MachineError
from arena.server import verdicts
from arena.server.check_places import Load, Places
from arena.server.ladder import Ladder
from tests.server.site import Site
from tests.support import needs_sandbox, script, wait_until, zipped

# This checker has one place of each kind, and soon takes a check to be heavy.
CHECKER = """
from pathlib import Path
from arena.server import check_process, checker
from arena.server.check_places import Places
from arena.server.ladder import Ladder
Places.of_this_machine = lambda: Places(quick=1, heavy=1, memory=2**40)
check_process._HEAVY_SECONDS = {heavy_seconds}
checker._SECONDS_AFTER_TROUBLE = checker._SLOW_SECONDS = 0
real_check = check_process.check
def check(ladder, upload):
    if upload.name == "troubled.py":
        raise OSError("only this upload meets it")
    real_check(ladder, upload)
check_process.check = check
checker.check_for_ever(Ladder(Path("league.yaml"), Path("out")))
"""


def built_by(command):
    return zipped({"bot.py": script(), "bot.yaml": f"build: {command}\ncommand: python3 bot.py"})


class Queue:
    """This is a ladder of which only the checker runs."""

    def __init__(self, space, **keys):
        Site(space, **keys)
        self.space = space
        self.ladder = Ladder(space.folder / "league.yaml", space.folder / "out")

    def start(self, heavy_seconds=1000):
        code = CHECKER.format(heavy_seconds=heavy_seconds)
        self.checker = self.space.start(sys.executable, "-c", code)

    def add(self, who, contents, name="bot.py"):
        self.ladder.accounts.invite([who], is_organiser=False, only_new=True)
        account = next(account for account in self.ladder.accounts.all() if account.name == who)
        data = contents.encode() if isinstance(contents, str) else contents
        return self.ladder.uploads.add(account, name, io.BytesIO(data), None, 50)

    def now(self, upload):
        return self.ladder.uploads.with_id(upload.id)

    def verdict(self, upload):
        wait_until(lambda: self.now(upload).status in ("accepted", "refused"))
        return self.now(upload).status


@needs_sandbox
def test_uploads_that_never_end_hold_up_only_their_owners_after_a_restart_too(space):
    queue = Queue(space, time="1000s", startup="1000s")
    stuck = [
        queue.add("builder", built_by("sleep 9999"), "bot.zip"),
        queue.add("other builder", built_by("sleep 9998"), "bot.zip"),
        queue.add("sleeper", script(start="time.sleep(9999)")),
        queue.add("thinker", script(go="time.sleep(999)")),
    ]
    behind_own = queue.add("builder", script())
    for name in ("quick", "quick after the restart"):
        quick = queue.add(name, script())
        queue.start()
        assert queue.verdict(quick) == "accepted"
        wait_until(lambda: all(queue.now(upload).status == "checking" for upload in stuck))
        assert queue.now(behind_own).status == "queued"
        queue.checker.kill()
        space.assert_nothing_left()


@needs_sandbox
def test_heavy_checks_have_places_of_their_own(space):
    queue = Queue(space)
    busy = [
        queue.add(name, built_by("while true; do true; done"), "bot.zip") for name in ("a", "b")
    ]
    queue.start(heavy_seconds=1)

    def is_one_waiting():
        uploads = list(map(queue.now, busy))
        return {(upload.status, upload.is_heavy) for upload in uploads} == {
            ("checking", True),
            ("queued", True),
        }

    wait_until(is_one_waiting)
    assert queue.verdict(queue.add("quick", "no program", "notes.txt")) == "refused"
    assert is_one_waiting()
    queue.checker.kill()
    space.assert_nothing_left()


def test_after_the_deadline_few_uploads_wait_behind_a_slow_one(space):
    queue = Queue(space, sandbox=False, startup="1000s", closes="2020-01-01T00:00:00Z")
    uploads = [queue.add("a", script(start="time.sleep(999)")) for _ in range(6)]
    queue.start()
    statuses = ["checking", "refused", "refused", "queued", "queued", "queued"]
    wait_until(lambda: [queue.now(upload).status for upload in uploads] == statuses)
    assert "only for your newest 3" in queue.now(uploads[1]).reason
    queue.checker.kill()
    space.assert_nothing_left()


def test_an_upload_that_kills_its_check_is_refused_and_the_next_one_is_checked(space):
    queue = Queue(space, sandbox=False)
    killer = queue.add("a", script(start="os.kill(os.getppid(), 9)"))
    mended = queue.add("a", script())
    queue.start()
    assert queue.verdict(killer) == "refused" and "signal 9" in queue.now(killer).reason
    assert queue.verdict(mended) == "accepted"
    wait_until(lambda: not psutil.Process(queue.checker.pid).children())


def test_a_removed_entrants_check_spares_what_they_upload_when_invited_again(space):
    queue = Queue(space, sandbox=False, startup="1000s")
    gate = space.folder / "gate"
    old = queue.add("a", script(start=f"while not os.path.exists({str(gate)!r}): time.sleep(0.1)"))
    queue.start()
    wait_until(lambda: queue.now(old).status == "checking")
    queue.ladder.accounts.remove(queue.ladder.accounts.with_id(old.account))
    new = queue.add("a", script())
    assert queue.verdict(queue.add("b", script())) == "accepted"
    assert queue.now(new).status == "queued"
    gate.touch()
    queue.verdict(old)
    assert queue.verdict(new) == "accepted" and set(queue.ladder.entries()) == {"a", "b"}


def test_trouble_counts_against_an_upload_only_while_others_pass(space):
    queue = Queue(space, sandbox=False)
    troubled = queue.add("a", script(), "troubled.py")
    queue.start()
    warnings = (line for line in queue.checker.stderr if "only this upload meets it" in line)
    assert len(list(islice(warnings, 5))) == 5
    assert queue.now(troubled).status != "refused"
    for _ in range(10):
        assert queue.verdict(queue.add("b", script())) == "accepted"
        if queue.now(troubled).status == "refused":
            break
    assert queue.verdict(troubled) == "refused"


def test_an_upload_that_the_disk_has_no_room_to_enter_is_not_refused(space, monkeypatch):
    def fail(renames):
        raise OSError(errno.ENOSPC, "No space left on device")

    queue = Queue(space, sandbox=False)
    upload = queue.add("a", script())
    monkeypatch.setattr("arena.handins.entering._rename_all", fail)
    with pytest.raises(MachineError, match="No space left"):
        verdicts.check(queue.ladder, upload)
    assert queue.ladder.uploads.queue() == [queue.now(upload)]


def load(id, age=1, memory=10, is_computing=True, is_heavy=False):
    return Load(id, age, memory, is_computing, is_heavy)


PLACES = Places(quick=1, heavy=2, memory=100, checks=4)


@pytest.mark.parametrize(
    ("running", "stopped"),
    [
        ([load(1, memory=500)], None),
        ([load(1, age=60, memory=40), load(2, memory=70)], 1),
        ([load(id, age=10 - id, is_heavy=True) for id in (1, 2, 3)], 3),
        ([load(id, age=10 - id, is_computing=False) for id in range(5)], 0),
        ([load(1, is_heavy=True), load(2, is_heavy=True), load(3)], None),
    ],
)
def test_the_checks_that_have_had_most_make_room(running, stopped):
    too_many = PLACES.one_too_many(running)
    assert (too_many and too_many.upload_id) == stopped


def test_a_check_that_was_stopped_for_its_memory_waits_until_it_fits():
    assert PLACES.admit_new([load(1, memory=500, is_heavy=True)])
    assert not PLACES.admit_heavy([load(1)], memory=95)
    assert PLACES.admit_heavy([load(1)], memory=90) and PLACES.admit_heavy([], memory=500)


def test_a_crowd_of_checks_begins_one_by_one():
    places = PLACES._replace(quick=4)
    assert not places.admit_new([load(1, age=0.1)])
    assert places.admit_new([load(1, age=2), load(2, age=0.5, is_computing=False)])
    starved = load(1, age=2)._replace(seconds_computed=0.3)
    assert places.admit_new([starved], waiting=4) and not places.admit_new([starved], waiting=5)
    assert places.admit_new([starved._replace(seconds_computed=1.5)], waiting=5)


def test_the_newest_upload_has_one_spare_place():
    assert not PLACES.admit_new([load(1)]) and PLACES.admit_newest([load(1)])
    assert not PLACES.admit_newest([load(1), load(2)])
    places, young = PLACES._replace(quick=4), [load(1, age=0.1)]
    assert places.admit_newest(young, waiting=4) and not places.admit_newest(young, waiting=5)
