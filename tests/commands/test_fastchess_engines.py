"""`arena fastchess` restarts its engines, sets their clocks and logs their lines."""

import os
import re

import pytest

from arena.commands.fastchess.match_log import logged
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.players.clock import Clock
from arena.players.logged_connection import EngineLines
from arena.process.log_file import LogFile
from arena.records.bots import Bot
from arena.records.time_control import TimeControl
from tests.support import ARENA, needs_sandbox

pytest.importorskip("chess", reason="needs the chess extra")

ENGINE = """\
#!/bin/sh
while read -r word rest; do
    case $word in
    uci)
        echo "option name Hash type spin default 24 min 1 max 64"
        echo "warming up" >&2
        echo uciok ;;
    isready) echo readyok ;;
    position) case $rest in *moves*) move=e7e5 ;; *) move=e2e4 ;; esac ;;
    go) {go}; echo "info depth 1 score cp 0"; echo "bestmove $move" ;;
    quit) exit ;;
    esac
done
"""


def write_engine(space, name, go=":"):
    space.write(name, ENGINE.format(go=go))
    (space.folder / name).chmod(0o755)


def messages_in(path):
    """Return a log's lines, with only the label left of each prefix."""
    return re.sub(
        r"(?m)^\[(\w+) *\] \[[\d:.]{15}\] < *\d+> +", r"\1 ", path.read_text()
    ).splitlines()


def test_the_log_shows_restarts_and_clocks_as_in_fastchess(space):
    write_engine(space, "a")
    space.write("m.log", "an earlier match\n")
    line = (
        "-engine name=x restart=on -engine name=y option.Hash=8 -each cmd=./a tc=800+8 -rounds 2"
        " -maxmoves 1 -log file=m.log engine=true append=false"
    )
    printed = space.arena("fastchess", *line.split()).stdout
    assert "Results of x vs y (800+8, NULL, 24MB - 8MB):" in printed
    log = messages_in(space.folder / "m.log")
    assert log[0].startswith("WARN fastchess --- without -openings")
    assert "INFO fastchess --- Finished game 4 (y vs x): 1/2-1/2 {Draw by adjudication}" in log
    for name, starts in (("x", 4), ("y", 1)):
        for text in ("{} <--- uci", "{} ---> uciok", "<stderr> {} ---> warming up", "{} <--- quit"):
            assert log.count(f"Engine {text.format(name)}") == starts
    first = log.index("Engine x <--- position startpos")
    assert [text for text in log[first:] if text.startswith("Engine")][1:4] == [
        "Engine x <--- go wtime 808000 btime 808000 winc 8000 binc 8000",
        "Engine x ---> info depth 1 score cp 0",
        "Engine x ---> bestmove e2e4",
    ]


def test_limits_are_sent_as_in_fastchess(space):
    write_engine(space, "a")
    line = (
        "-engine name=x tc=800 -engine name=y st=900 nodes=5 -each cmd=./a -rounds 1 -games 1"
        " -maxmoves 1 -log file=m.log engine=true"
    )
    space.arena("fastchess", *line.split())
    assert [text for text in messages_in(space.folder / "m.log") if "<--- go" in text] == [
        "Engine x <--- go wtime 800000 btime 900000",
        "Engine y <--- go nodes 5 movetime 900000",
    ]


@needs_sandbox
def test_a_match_recovers_after_a_file_nearby_is_deleted(space):
    write_engine(space, "bin/a")
    write_engine(space, "bin/b", go="while [ -s old.bin ]; do sleep 0.01; done; exit 3")
    space.write("old.bin", "data")
    line = "-engine cmd=bin/a -engine cmd=bin/b -each tc=800 -rounds 2 -recover -log file=m.log"
    process = space.start(*ARENA, "fastchess", *line.split(), "level=warn")
    assert process.stdout.readline().startswith("Started game 1")
    with (space.folder / "old.bin").open("r+") as file:
        (space.folder / "old.bin").unlink()
        file.truncate()  # The first game waits for this.
    assert "Player: b\n  Timeouts: 0\n  Crashed: 4\n" in process.stdout.read()
    assert process.wait() == 0
    log = "\n".join(messages_in(space.folder / "m.log"))
    assert log.count("old.bin is gone, so b now starts without it") == 1
    assert "WARN fastchess --- game 4: b: " in log and not re.search("(?m)^(INFO|Engine)", log)


def test_a_secret_is_masked_even_if_it_comes_in_pieces(tmp_path):
    bot = Bot("x", "", "", "", None, (), (), None, None, secrets=(("KEY", "hunter22"),))
    lines = EngineLines(LogFile(str(tmp_path / "log"), pytest.fail), bot)
    lines.add("stdout", b"key hunt")
    lines.add("stdin", b"hunter22\n")
    lines.add("stdout", b"er22\r\nlast hunte")
    lines.finish()
    expected = ["Engine x <--- ***", "Engine x ---> key ***", "Engine x ---> last ***"]
    assert messages_in(tmp_path / "log") == expected


def test_a_resumed_log_keeps_its_lines_and_ends_with_the_error(tmp_path):
    (path := tmp_path / "log").write_text("earlier\n")
    given = {"file": str(path), "append": False, "level": "err"}
    with pytest.raises(ArenaError), logged(given, print, Observer(), is_resumed=True) as (_, log):
        log.warn("too slight")
        raise ArenaError("no engine")
    assert messages_in(path) == ["earlier", "FATAL fastchess --- no engine"]


def test_a_named_pipe_does_not_end_between_lines(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as pipe:
        with logged({"file": str(path)}, print, Observer(), is_resumed=False) as (_, log):
            log.warn("one")
            assert pipe.read(1000).endswith(b"--- one\n")
            assert pipe.read(1000) is None  # The end would be b"".
        assert pipe.read(1000) == b""


def test_a_log_that_cannot_be_written_says_so_once(tmp_path):
    path, warnings = str(tmp_path / "no/log"), []
    with pytest.raises(ArenaError, match="-log: cannot write"):
        logged({"file": path}, print, Observer(), is_resumed=False).__enter__()
    file = LogFile(path, warnings.append)
    file.write("INFO", ["one"])
    file.write("INFO", ["two"])
    assert warnings == [f"the log {path} is cut short: No such file or directory"]


def test_a_leagues_clock_starts_without_an_increment_and_keeps_its_hash():
    time = TimeControl(8000, 80, margin_ms=5)
    assert Clock(time).left_ms == 8000 and time.stored == (8000, 80, None, 0, 5, False)
