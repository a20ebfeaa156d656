"""A folder on Wine's drive C:, in which a test runs arena as a user of Windows would."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import PureWindowsPath

import psutil

from tests.support import Workspace
from tests.windows import wine
from tests.windows.wine import windows_path

ARENA = windows_path(wine.VENV / "Scripts/arena.exe")
PYTHON = windows_path(wine.VENV / "Scripts/python.exe")
NODE = windows_path(wine.PYTHON / "node.exe")
_WINES_OWN = {"conhost.exe", "explorer.exe"}
_PLAY = """\
from pathlib import Path
from arena.commands.run import run_league
from arena.common.observer import Observer
class Printer(Observer):
    def warn(self, text):
        print(ascii(text))
with run_league(Path("league.yaml"), Path("out"), Printer()):
    pass
"""


class WindowsWorkspace(Workspace):
    """A `Workspace` whose commands run under Wine, in a venv that holds this checkout's arena.

        windows.league(windows.plain_bots(2))
        said = windows.arena("run", "league.yaml", "--out", "out").stdout
        games = windows.export()
        windows.assert_nothing_left()

    `folder`, `temp` (TEMP) and `cache` (LOCALAPPDATA) are Linux paths, and `path` gives Windows'
    name for one. `write`, `bot`, `league`, `export` and `stored` work on Linux, as in any
    workspace. To compare with Linux's arena, use the `space` fixture beside this one.

    `env` holds the variables of every command. Wine takes PATH, TEMP and TMP from WINEPATH,
    WINETEMP and WINETMP. Streams are pipes in code page 1252, unless a call gives another
    `encoding` (None for bytes).
    """

    def __init__(self, folder):
        super().__init__(folder)
        self.cache = folder / "cache"
        self.cache.mkdir()
        self.env = wine.environment() | {
            "WINETEMP": self.path(self.temp),
            "WINETMP": self.path(self.temp),
            "LOCALAPPDATA": self.path(self.cache),
        }

    def __exit__(self, *_):
        self._kill_all()
        super().__exit__()

    def path(self, name=""):
        """Return the full Windows path of a name in this folder, or of any full Linux path."""
        return windows_path(self.folder / name)

    def arena(self, *words, **options):
        """Run `arena.exe` to its end. The options are those of `run`."""
        return self.run(ARENA, *words, **options)

    def python(self, *words, **options):
        """Run the venv's `python.exe` to its end, as in `python("-c", code)` or `python(file)`."""
        return self.run(PYTHON, *words, **options)

    def run(self, *command, status=0, input=None, timeout=240, **options):
        """Run a Windows program to its end, and check its exit status unless `status` is None.

        Linux sees only the lowest byte of an exit status.
        """
        if input is not None:
            options["stdin"] = subprocess.PIPE
        process = self.start(*command, **options)
        said = process.communicate(input, timeout)
        done = subprocess.CompletedProcess(command, process.returncode, *said)
        assert status is None or done.returncode == status, f"{done.stdout}{done.stderr}"
        return done

    def start(self, *command, **options):
        """Start a Windows program, such as `ARENA` or `PYTHON`, and return its `Popen`."""
        usual = {"cwd": self.folder, "env": self.env, "start_new_session": True}
        usual |= {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        options = usual | {"encoding": "cp1252"} | options
        if options["encoding"]:
            options.setdefault("errors", "replace")
        self._started.append(subprocess.Popen(["wine", *map(str, command)], **options))
        return self._started[-1]

    def start_run(self, *words):
        """Start `arena run league.yaml --out out`, and return its `Popen`."""
        return self.start(ARENA, "run", "league.yaml", "--out", "out", *words)

    def play(self, bots, **keys):
        """Run a league without writing its report, and return its warnings and its games."""
        self.league(bots, **{"startup": "60s"} | keys)
        return self.python("-c", _PLAY).stdout, self.export()

    def interrupt(self, process):
        """Press Ctrl-C: Wine turns this signal into the event, in all that share the console."""
        os.killpg(process.pid, signal.SIGINT)

    def processes(self):
        """Return the live Windows processes that this workspace's commands led to, oldest first.

        Each is a `psutil.Process` of Linux, whose `kill()` ends it at once. Its `cmdline()` is
        Windows', followed by empty words, but its `pid` is not Windows' id. One command is three
        processes: `arena.exe`, the venv's `python.exe`, and the real one, which does the work.
        """
        return self._processes_but(_WINES_OWN)

    def _processes_but(self, names):
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError, IndexError):
                # A process inherits Linux's variables, whichever ones Windows is told to give it.
                ours = process.environ().get("WINETEMP") == self.path(self.temp)
                if ours and PureWindowsPath(process.cmdline()[0]).name not in names:
                    found.append(process)
        return sorted(found, key=lambda process: (process.create_time(), process.pid))

    def _kill_all(self):
        # A console whose program was killed as it started would hold the pipes for ever.
        while left := self._processes_but({"explorer.exe"}):
            for process in left:
                with suppress(psutil.Error):
                    process.kill()
