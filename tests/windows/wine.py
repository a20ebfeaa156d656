"""This module installs a Windows Python under Wine, and keeps Wine running for the tests.

All of it is kept in `.windows/`, or in the folder that ARENA_WINDOWS names. Several checkouts may
use one such folder at the same time, since each has a Windows venv of its own in it.
"""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PureWindowsPath

from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
HOME = Path(os.environ.get("ARENA_WINDOWS") or ROOT / ".windows").resolve()
PYTHON_VERSION = "3.12"
PYTHON = HOME / f"python-{PYTHON_VERSION}"
PREFIX = HOME / "prefix"
DRIVE_C = PREFIX / "drive_c"
FONT_CACHE = HOME / "matplotlib"

_WINDOWS = {"sys_platform": "win32", "platform_system": "Windows", "os_name": "nt"}
# pip reads the markers of indirect dependencies as on Linux, so it would miss the first two.
# The releases of numpy and pandas are ones that are known to run under Wine 8.
_ALSO_NEEDED = ["colorama", "tzdata", "pytest", "numpy==1.26.*", "pandas==2.2.*"]
_WARM_UP = (
    "import chess, click, dill, jinja2, matplotlib.pyplot, multiprocess, pandas, psutil, yaml\n"
    "import IPython, pytest, rich.console, rich.progress, rich.table"
)
# Wine 8 lacks this call, which `shutil.copy2` uses wherever Python has it.
_AT_START = "import _winapi; vars(_winapi).pop('CopyFile2', None)\n"
# pip makes a command in this way.
_MAKE_COMMANDS = (
    "import sys; from pip._vendor.distlib.scripts import ScriptMaker\n"
    "maker = ScriptMaker(None, sys.argv[1]); maker.variants = {''}\n"
    "maker.executable = '\"' + sys.argv[1] + r'\\python.exe\"'; maker.make_multiple(sys.argv[2:])"
)
_KEEPER = r"""
import contextlib, ctypes, sys, winreg
# Wine prefers these values in its registry to the ones that a test gives.
for root, key in [
    (winreg.HKEY_LOCAL_MACHINE, r"System\CurrentControlSet\Control\Session Manager\Environment"),
    (winreg.HKEY_CURRENT_USER, "Environment"),
    (winreg.HKEY_CURRENT_USER, "Volatile Environment"),
]:
    for name in ("TEMP", "TMP", "LOCALAPPDATA"):
        with contextlib.suppress(FileNotFoundError):
            winreg.DeleteValue(winreg.OpenKey(root, key, access=winreg.KEY_SET_VALUE), name)
# If a test's program started the desktop, the desktop would hold that program's pipes open.
ctypes.windll.user32.GetDesktopWindow()
print("ready", flush=True)
sys.stdin.read()
"""


def _requirements():
    extras = PROJECT["optional-dependencies"]
    listed = map(Requirement, [*PROJECT["dependencies"], *extras["chess"], *extras["notebooks"]])
    wanted = [each for each in listed if not each.marker or each.marker.evaluate(_WINDOWS)]
    return [*(str(each).partition(";")[0] for each in wanted), *_ALSO_NEEDED]


def _digest(*things):
    return hashlib.sha256(repr(things).encode()).hexdigest()[:8]


LIBRARIES = HOME / f"libraries-{_digest(PYTHON_VERSION, _requirements())}"
VENV = DRIVE_C / f"Zoë's venv {_digest(ROOT, LIBRARIES, PROJECT['scripts'], _AT_START)}"


def windows_path(path):
    """Return the name that a Linux path has under Wine, on C: if it lies there and else on Z:."""
    if path.is_relative_to(DRIVE_C):
        return str(PureWindowsPath("C:/", path.relative_to(DRIVE_C)))
    return str(PureWindowsPath("Z:", path))


def environment():
    """Return the variables with which Wine runs a program as in the activated venv."""
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(HOME),
        "LANG": "C.UTF-8",  # Linux's file names are then UTF-8, and Windows' code page is 1252.
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        # Python's `platform` crashes Wine 8 in wbemprox. The others would open dialogs or menus.
        "WINEDLLOVERRIDES": "mscoree,mshtml,wbemprox,winedbg.exe,winemenubuilder.exe=",
        "WINEPATH": ";".join(map(windows_path, [VENV / "Scripts", PYTHON, PYTHON / "Library/bin"])),
        "MPLCONFIGDIR": windows_path(FONT_CACHE),
    }


def obstacle():
    """Say what this machine lacks for the tests, if anything."""
    if not (shutil.which("wine") and shutil.which("wineserver")):
        return "The Windows tests need Wine. On Debian: apt install wine wine64"
    if not (_mark(PYTHON).exists() or shutil.which("micromamba")):
        return "The Windows tests need micromamba on the PATH, to fetch Python for Windows."
    return None


@contextmanager
def running():
    """Install what is missing and keep Wine running. The last of its users stops it."""
    HOME.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        with _alone():
            users = stack.enter_context(open(HOME / "users.lock", "w"))
            fcntl.flock(users, fcntl.LOCK_SH)
            stack.callback(_leave, users)
            _once(PYTHON, _install_python)
            _once(LIBRARIES, _install_libraries)
            _once(PREFIX, _make_prefix)
            stack.enter_context(_keeper())
            _once(VENV, _make_venv)
        yield


def _leave(users):
    with _alone(), users, suppress(BlockingIOError):
        fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
        for order in ("--kill", "--wait"):
            subprocess.run(["wineserver", order], env=environment())


@contextmanager
def _alone():
    with open(HOME / "setup.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _mark(folder):
    return folder / ".complete"


def _once(folder, make):
    if not _mark(folder).exists():
        print(f"Making {folder}", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        make()
        _mark(folder).touch()


def _wine(*command, output=subprocess.PIPE):
    streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": subprocess.STDOUT}
    done = subprocess.run(["wine", *command], env=environment(), cwd=HOME, **streams)
    if done.returncode:
        raise RuntimeError(f"Wine could not run {command}: {done.stdout}")


def _make_prefix():
    # Wine's services inherit the streams of its first program, so a pipe would never end.
    _wine("winecfg", "-v", "win10", output=subprocess.DEVNULL)


@contextmanager
def _keeper():
    """Run a program that waits for its input to end, since Wine stops when none is left."""
    command = ["wine", windows_path(PYTHON / "python.exe"), "-c", _KEEPER]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment(), cwd=HOME, **streams) as keeper:
        if not keeper.stdout.readline():
            raise RuntimeError(f"Wine could not run Python. Delete {HOME} to install it anew.")
        yield


def _install_python():
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", PYTHON, "--no-pyc"]
    source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
    subprocess.run([*create, *source, f"python={PYTHON_VERSION}", "nodejs=22"], check=True)


def _install_libraries():
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    target = ["--target", LIBRARIES, "--no-compile", "--no-warn-conflicts"]
    wheels = ["--platform=win_amd64", f"--python-version={PYTHON_VERSION}", "--only-binary=:all:"]
    subprocess.run([*install, *target, *wheels, *_requirements()], check=True)


def _make_venv():
    """Make a venv as `pip install --editable .` would leave it, with `arena.exe` in it."""
    python, scripts = windows_path(PYTHON / "python.exe"), VENV / "Scripts"
    _wine(python, "-m", "venv", "--without-pip", windows_path(VENV))
    folders = "".join(f"{windows_path(folder)}\n" for folder in (ROOT, LIBRARIES))
    (VENV / "Lib/site-packages/arena.pth").write_text(folders + _AT_START, encoding="cp1252")
    commands = [f"{name} = {function}" for name, function in PROJECT["scripts"].items()]
    pip = next(Path(PYTHON / "Lib/ensurepip/_bundled").glob("pip-*.whl"))
    with_pip = f"import sys; sys.path.append({windows_path(pip)!r})\n"
    _wine(python, "-c", with_pip + _MAKE_COMMANDS, windows_path(scripts), *commands)
    # These imports leave the bytecode that is needed, and matplotlib's list of fonts.
    _wine(windows_path(scripts / "python.exe"), "-c", _WARM_UP)


if __name__ == "__main__":
    if reason := obstacle():
        sys.exit(reason)
    with running():
        pass
