"""Unpacking what the release left in `files/`, and comparing today's output with the release's."""

import csv
import io
import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import as_released

FILES = Path(__file__).parent / "files"
# Starting arena takes longer than most of its commands do, so this runs many in one process.
_COMMANDS = """
import json, shlex, sys
from importlib.metadata import entry_points
from click.testing import CliRunner
main = entry_points(group="console_scripts")["arena"].load()
done = [CliRunner().invoke(main, shlex.split(line), sys.argv[1], catch_exceptions=False)
        for line in sys.argv[2:]]
print(json.dumps([[one.exit_code, one.stdout, one.stderr] for one in done]))
"""


def unpack(space, *names):
    """Copy folders into the workspace beside the shared bots, and make databases of their dumps."""
    for name in ("bots", *names):
        shutil.copytree(FILES / name, space.folder / name, dirs_exist_ok=True)
        for dump in (space.folder / name).rglob("*.db.sql"):
            with closing(sqlite3.connect(dump.with_suffix(""))) as database:
                database.executescript(dump.read_text("utf-8"))
            dump.unlink()


def expected_of(name):
    return json.loads((FILES / name / "expected.json").read_text("utf-8"))


def run_all(space, folder, commands, *, prefix=(), typed="", statuses=None):
    """Return what each command line printed. Its exit status must be 0, or as in `statuses`."""
    program = (*prefix, sys.executable, "-c", _COMMANDS, typed, *commands)
    done = json.loads(space.run(*program, cwd=space.folder / folder).stdout)
    for command, (status, stdout, stderr) in zip(commands, done, strict=True):
        assert status == (statuses or {}).get(command, 0), f"{command}\n{stdout}{stderr}"
    return [stdout for _, stdout, _ in done]


def assert_reads(space, name, reading, prefix=()):
    """Each command in `reading` must print in that folder what it printed under the release."""
    printed = run_all(space, name, list(reading), prefix=prefix)
    for (command, released), text in zip(reading.items(), printed, strict=True):
        assert_prints(command, text, released)


def read_only(space, folder):
    """Return the words before a command that leave it unable to write in the folder."""
    if os.geteuid():
        space.run("chmod", "-R", "a-w", folder)
        return []
    return ["bwrap", "--dev-bind", "/", "/", "--ro-bind", folder, folder]  # No mode stops root.


def parsed(command, text):
    """Return a command's output as data where it is data, and otherwise as lines."""
    if "--json" in command or command.endswith("--format json"):
        return json.loads(text)
    if command.endswith(("--format csv", "--format excel")):
        assert text.startswith("\ufeff") == command.endswith("excel"), command
        return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
    if command.startswith("export") and not command.endswith(("pgn", "sgf")):
        return [json.loads(line) for line in text.splitlines()]
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def _roughly(released):
    if isinstance(released, dict):
        return {key: _roughly(value) for key, value in released.items()}
    if isinstance(released, list):
        return list(map(_roughly, released))
    return pytest.approx(released, abs=1e-6) if isinstance(released, float) else released


def assert_same(found, released, what=""):
    """Data may have gained keys, and another machine may round a number's last digits otherwise."""
    assert as_released(found, released) == _roughly(released), what


def assert_same_input(found, released, what=""):
    """A bot's input may have gained kinds of line and keys, which a bot must ignore."""
    kinds = {line.split()[0] for line in released}
    keys = {word.split("=")[0] for line in released for word in line.split() if "=" in word}
    known = [
        " ".join(word for word in line.split() if "=" not in word or word.split("=")[0] in keys)
        for line in found
        if line.split()[0] in kinds
    ]
    assert known == released, what


def assert_holds(found, released, what=""):
    """Text may have gained words, but has all of the release's in their order."""
    words = iter(" ".join(found).split())
    lost = next((line for line in released if not all(one in words for one in line.split())), None)
    assert lost is None, what


def assert_prints(command, text, released):
    found = parsed(command, text)
    if "--transcript" in command:
        assert_same_input(found, released, command)
    elif isinstance(released, list) and released and isinstance(released[0], str):
        assert_holds(found, released, command)
    else:
        assert_same(found, released, command)
