"""The library is the folder from which Python bots import arena's SDK and a plugin's rules.

It is a copy, so that a sandbox never has to show a checkout, which may hold results.
"""

import os
import subprocess
from pathlib import Path

from arena.process import harness_startup
from arena.process.files import copy_files, list_files
from arena.process.library_cache import LibraryCache
from arena.process.scratch import Scratch
from arena.records.bots import Fitting

_PACKAGE = Path(__file__).parent.parent
_SDK = (
    *("*.py", "common/*.py", "games/**/*.py", "records/*.py", "sdk/*.py"),
    *("process/__init__.py", "process/harness_startup.py", "process/ticks.py"),
)
_WARM_UP = """
import arena.sdk
from arena.games import lookup
for name in lookup.FIRST_GAMES:
    lookup.load_class(name)
"""


def copy_sdk(library: Path, python: Path, scratch: Scratch) -> None:
    """Copy the parts of arena that bots import into `library`, with bytecode for `python`."""
    sources = [file for pattern in _SDK for file in _PACKAGE.glob(pattern)]
    cache = LibraryCache(python, _PACKAGE, sources)
    if cache.restore(library):
        return
    copy_files({str(file.relative_to(_PACKAGE.parent)): file for file in sources}, library)
    # Sandboxed bots cannot write bytecode, and would each compile the SDK again. A Python too
    # old for the SDK fails here, and can still run bots that do not import it.
    if _run_python(python, library, scratch, "-c", _WARM_UP):
        cache.save(library)


def compile_folder(library: Path, python: Path, scratch: Scratch, folder: str) -> None:
    """Compile one folder of the library to bytecode, unless that has been done."""
    if not (library / folder / "__pycache__").exists():
        _run_python(python, library, scratch, "-m", "compileall", folder)


def _run_python(python: Path, library: Path, scratch: Scratch, *words: str) -> bool:
    """Run the bots' Python with the arguments `words`, to write bytecode into `library`.

    Return whether it succeeded. A failure is no error, since the bytecode only saves time.
    """
    # The organiser's PYTHON variables could send the bytecode elsewhere, or turn it off.
    env = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
    # If arena is killed, its watchdog removes the library, where this Python may still be writing.
    # `scratch.mark` is an environment variable by which the watchdog finds and ends it first.
    env |= scratch.mark
    scratch.expect_launch()
    done = subprocess.run([python, *words], cwd=library, env=env, capture_output=True, umask=0o22)
    return done.returncode == 0


def add_package(library: Path, package: Path) -> None:
    """Copy a plugin's package or single module into the library, unless it is there."""
    if not (library / package.name).exists():
        target = library / package.name if package.is_dir() else library
        copy_files(list_files(package), target)


def add_startup(library: Path, fitting: Fitting) -> str:
    """Put a harness's start-up module in a folder of the library, and return the folder's name."""
    name = f"harness-{fitting.harness_version}"
    if not (library / name).exists():
        copy_files({"sitecustomize.py": Path(harness_startup.__file__)}, library / name)
        listing = os.fsencode("\n".join(fitting.harness_files))
        add_file(library / name, harness_startup.HARNESS_FILES, listing)
    return name


def add_file(library: Path, name: str, contents: bytes) -> None:
    """Write a file into the library, so that any user can read it."""
    (library / name).write_bytes(contents)
    (library / name).chmod(0o644)
