"""The `windows` fixture gives what a user of Windows has."""

import json

from tests.support import ROOT, wait_until
from tests.windows.support import ARENA, PYTHON

FACTS = """\
import importlib.util, json, locale, os, shutil, subprocess, sys, tempfile
print(json.dumps({
    "platform": sys.platform,
    "encodings": [locale.getpreferredencoding(), sys.stdout.encoding],
    "in a venv": sys.prefix != sys.base_prefix,
    "folders": [os.getcwd(), tempfile.gettempdir(), os.environ["LOCALAPPDATA"]],
    "code": importlib.util.find_spec("arena").origin,
    "command": shutil.which("arena").lower(),
    "node": subprocess.check_output(["node", "-p", "process.platform"], text=True, input=""),
}))
"""
PARENT = """\
import subprocess, sys, time
sleep = [sys.executable, "-c", "import time; time.sleep(200)", "orphan"]
subprocess.Popen(sleep, env={}, creationflags=subprocess.DETACHED_PROCESS)
try:
    print("started", flush=True)
    time.sleep(200)
except KeyboardInterrupt:
    sys.exit(7)
"""


def test_python_is_a_windows_venv_with_this_checkout_and_folders_of_its_own(windows):
    assert json.loads(windows.python(windows.write("facts.py", FACTS)).stdout) == {
        "platform": "win32",
        "encodings": ["cp1252", "cp1252"],
        "in a venv": True,
        "folders": [windows.path(), windows.path("temp"), windows.path("cache")],
        "code": windows.path(ROOT.resolve() / "arena/__init__.py"),
        "command": ARENA.lower(),
        "node": "win32\n",
    }
    assert windows.path().startswith("C:\\Zoë Łuk ")


def test_ctrl_c_reaches_a_program_and_what_it_leaves_is_found(windows):
    parent = windows.start(PYTHON, windows.write("parent.py", PARENT))
    assert parent.stdout.readline() == "started\n"
    windows.interrupt(parent)
    assert parent.wait(60) == 7
    wait_until(lambda: {"orphan" in each.cmdline() for each in windows.processes()} == {True})


def test_the_arena_command_starts(windows):
    assert windows.arena("--version").stdout.startswith("arena, version ")
    windows.assert_nothing_left()
