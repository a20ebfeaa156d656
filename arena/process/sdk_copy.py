"""The library is the folder from which Python bots import arena's SDK and a plugin's rules.

It is a copy, so that a sandbox never has to show a checkout, which may hold results.
"""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from arena.process import harness_startup
from arena.process.files import copy_files, list_files
from arena.process.scratch import Scratch
from arena.records.terms import Fitting

_PACKAGE = Path(__file__).parent.parent
_SDK = ("*.py", "common/*.py", "games/**/*.py", "records/*.py", "sdk/*.py")
_WARM_UP = """
import arena.sdk
from arena.games import lookup
for name in lookup.FIRST_GAMES:
    lookup.load_class(name)
"""


class _KeptFile(NamedTuple):
    contents: bytes
    date_ns: int


# The compiled libraries that this process keeps in memory, by the Python that compiled them.
_kept: dict[Path, dict[Path, _KeptFile]] = {}


def keep_compiled(python: Path) -> None:
    """Compile the SDK now, so that neither this process nor a fork of it need do so again."""
    with Scratch() as scratch:
        copy_sdk(library := scratch.folder / "library", python, scratch)
        _kept[python] = {
            path.relative_to(library): _KeptFile(path.read_bytes(), path.stat().st_mtime_ns)
            for path in library.rglob("*.py*")
        }


def _write_kept(files: dict[Path, _KeptFile], library: Path) -> None:
    """Write a kept library, for any user to read. Bytecode is valid only for its source's date."""
    for folder in sorted({library / parent for name in files for parent in name.parents}):
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)
    for name, file in files.items():
        add_file(library, str(name), file.contents)
        os.utime(library / name, ns=(file.date_ns, file.date_ns))


def copy_sdk(library: Path, python: Path, scratch: Scratch) -> None:
    """Copy the parts of arena that bots import into `library`, and have `python` compile them."""
    if python in _kept:
        _write_kept(_kept[python], library)
        return
    files = {
        str(file.relative_to(_PACKAGE.parent)): file
        for pattern in _SDK
        for file in _PACKAGE.glob(pattern)
    }
    copy_files(files, library)
    # Sandboxed bots cannot write bytecode, and would each compile the SDK again. A Python too
    # old for the SDK fails here, and can still run bots that do not import it.
    _run_python(python, library, scratch, "-c", _WARM_UP)


def compile_folder(library: Path, python: Path, scratch: Scratch, folder: str) -> None:
    """Compile one folder of the library to bytecode, unless that has been done."""
    if not (library / folder / "__pycache__").exists():
        _run_python(python, library, scratch, "-m", "compileall", folder)


def _run_python(python: Path, library: Path, scratch: Scratch, *words: str) -> None:
    """Run the bots' Python with the arguments `words`, to write bytecode into `library`.

    A failure is ignored, since the bytecode only saves time.
    """
    # The organiser's PYTHON variables could send the bytecode elsewhere, or turn it off.
    env = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
    # If arena is killed, its watchdog removes the library, where this Python may still be writing.
    # `scratch.mark` is an environment variable by which the watchdog finds and ends it first.
    env |= scratch.mark
    scratch.expect_launch()
    subprocess.run([python, *words], cwd=library, env=env, capture_output=True, umask=0o22)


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
