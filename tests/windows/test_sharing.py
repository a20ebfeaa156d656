"""On Windows, processes share files and folders as they do on Linux."""

from tests.windows.support import PYTHON

WRITER = """\
import sys
from pathlib import Path
from arena.process import system
from arena.process.log_file import LogFile
log = LogFile("Łog.txt", print)
print("ready", flush=True)
sys.stdin.readline()
for number in range(300):
    log.write("Engine", [f"{sys.argv[1]} {number}"])
for _ in range(20):
    with system.locked_folder(Path()):
        Path("count").write_text(Path("count").read_text() + "f")
for _ in range(20):
    with open("lock", "a") as lock:
        system.lock(lock)
        Path("other").write_text(Path("other").read_text() + "l")
"""


def test_appends_and_locks_lose_nothing(windows):
    for name in ("count", "other"):
        windows.write(name, "")
    windows.write("writer.py", WRITER)
    writers = [windows.start(PYTHON, "writer.py", name, stdin=-1) for name in "ab"]
    assert [writer.stdout.readline() for writer in writers] == ["ready\n"] * 2
    for writer in writers:
        print(file=writer.stdin, flush=True)
    assert [writer.communicate() for writer in writers] == [("", "")] * 2
    lines = (windows.folder / "Łog.txt").read_text().splitlines()
    expected = {f"{name} {number}" for name in "ab" for number in range(300)}
    assert {line.partition("> ")[2] for line in lines} == expected
    assert [len((windows.folder / name).read_text()) for name in ("count", "other")] == [40, 40]


EARLY_WRITER = """\
import _winapi, os
from arena.process.system.windows import pipes
connect = _winapi.ConnectNamedPipe
for stays in (True, False):
    name = pipes.new_name()
    def connect_late(*args, **options):
        os.write(writer := os.open(name, os.O_WRONLY), b"early")
        if not stays:
            os.close(writer)
        return connect(*args, **options)
    _winapi.ConnectNamedPipe = connect_late
    poller = pipes.Poller()
    poller.register(pipe := pipes.listen(name), pipes.READABLE)
    print(poller.poll(20_000) and pipes.read(pipe, 99))
    pipes.close(pipe)
"""


def test_a_pipe_hears_a_writer_who_came_before_it_listened(windows):
    assert windows.python("-c", EARLY_WRITER).stdout.split() == ["b'early'"] * 2
