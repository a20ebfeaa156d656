"""A stranger's files are read in a child process, under limits of time and memory."""

import os
import re
import struct
import tracemalloc
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from arena.handins import limits
from arena.handins.limits import OverLimit, run_limited
from arena.handins.programs import unwrap
from arena.records.bots import BotSource
from arena.records.games import BotError
from tests.support import needs_linux, notebook, script, wait_until, zipped


def unwrapped(folder, name, contents):
    """Unwrap a file, and check that this process held little memory for it."""
    (folder / name).write_bytes(contents)
    tracemalloc.start()
    try:
        return unwrap(BotSource("it", folder / name, is_exact=True), folder).path
    finally:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 10 * 2**20


@pytest.mark.parametrize("filler", ["\n", " ", " \n", ";", "from ", "main ", "/*", "require("])
@pytest.mark.parametrize("name", ["player.py", "Bot.java"])
def test_a_million_of_one_thing_before_the_code_is_read_within_the_limits(tmp_path, name, filler):
    code = filler * (990_000 // len(filler)) + "main()"
    bot = unwrapped(tmp_path, "it.zip", zipped({name: code}))
    assert name in (bot / "bot.yaml").read_text()


def test_a_notebook_that_is_one_long_list_keeps_its_bytes(tmp_path):
    cell = f"x = [{'0,' * 1_000_000}]"
    bot = unwrapped(tmp_path, "it.ipynb", notebook(cell).encode())
    assert (bot / "main.py").read_text() == f"# Code cell 1\n{cell}\n\n"


def test_a_member_that_hides_its_size_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "packed", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("bot.py", bytes(30 * 2**20))
    true_size, stated_size = (struct.pack("<I", size) for size in (30 * 2**20, 10))
    with pytest.raises(BotError, match="not a zip that can be read"):
        unwrapped(
            tmp_path, "it.zip", (tmp_path / "packed").read_bytes().replace(true_size, stated_size)
        )


@needs_linux
def test_a_job_is_ended_at_the_limit_of_memory():
    with pytest.raises(OverLimit, match="limit of 512 MB of memory"):
        run_limited(bytearray, limits.MEMORY, seconds=60)


def test_a_job_is_ended_at_the_limit_of_time_and_the_next_is_done(tmp_path):
    with pytest.raises(OverLimit, match=r"limit of 0\.2 s"):
        run_limited(re.fullmatch, "(a+)+b", "a" * 40, seconds=0.2)
    assert (unwrapped(tmp_path, "it.zip", zipped({"bot.py": script()})) / "bot.yaml").exists()


def test_one_child_does_many_jobs_and_a_busy_one_holds_up_no_other(tmp_path):
    children = {run_limited(os.getpid, seconds=60) for _ in range(50)}
    assert len(children) < 10 and os.getpid() not in children
    os.mkfifo(gate := tmp_path / "gate")
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(run_limited, gate.read_text, seconds=60)
        with gate.open("w"):  # This returns once the first job has begun.
            assert run_limited(len, "other", seconds=60) == 5 and not waiting.done()
        assert wait_until(waiting.done) and waiting.result() == ""
