"""Interpreters and compilers are found here, with the files that a sandbox must show for them."""

import json
import os
import re
import site
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.process import system
from arena.process.forms import spell_command
from arena.process.sandbox import SYSTEM_PATH
from arena.records.bots import Command

# Only these are looked up on the organiser's PATH: a stranger's command must not be able to
# bring any program that it likes into its sandbox.
_TOOLCHAINS = frozenset(
    "cc c++ gcc g++ clang clang++ make node java javac go cargo rustc ruby perl lua julia".split()
)
# A toolchain needs these entries of its prefix, which is the folder above its `bin`.
_TOOLCHAIN_PARTS = (
    "bin lib lib64 libexec include conf jre release pkg src share/julia go.env VERSION".split()
)
# A whole prefix is never shown, since a virtual environment may be a project's own folder.
_PYTHON_PARTS = ("bin", "include", "lib", "lib64", "pyvenv.cfg")
_ASK_PYTHON = """
import json, site, sys
user_site = site.getusersitepackages() if site.ENABLE_USER_SITE else None
print(json.dumps([sys.executable, [sys.prefix, sys.base_prefix], user_site]))
"""


class Install(NamedTuple):
    """A program that is installed on this machine, and the files that it needs."""

    program: Path
    paths: tuple[Path, ...]  # The files and folders that a sandbox must show for it to run.
    libraries: tuple[Path, ...] = ()  # The folders that Python finds only through the user's home.


def _ask_python(python: str) -> tuple[str, list[str], str | None]:
    """Return an interpreter's program, its prefixes, and its user's own library if it has one."""
    # This process can answer for its own Python, unless a flag has changed where it looks.
    if python == sys.executable and not (sys.flags.no_site or sys.flags.no_user_site):
        user_site = site.getusersitepackages() if site.ENABLE_USER_SITE else None
        return python, [sys.prefix, sys.base_prefix], user_site
    try:
        answer = subprocess.run(
            [python, "-c", _ASK_PYTHON], capture_output=True, check=True, timeout=60, cwd="/"
        )
        program, prefixes, user_site = json.loads(answer.stdout)
    except (OSError, subprocess.SubprocessError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it does not act like Python"
        raise ArenaError(f"cannot run {python}, the league's `python`: {reason}") from None
    return program, prefixes, user_site


def find_python(python: str) -> Install:
    """Ask the interpreter `python` where its files are. Raise ArenaError if it cannot be run."""
    program, prefixes, user_site = _ask_python(python)
    libraries = (Path(user_site),) if user_site and os.path.isdir(user_site) else ()
    parts = [Path(root, part) for root in sorted(set(prefixes)) for part in _PYTHON_PARTS]
    return Install(
        program=Path(program), paths=(*parts, Path(program), *libraries), libraries=libraries
    )


def find_toolchains(command: Command) -> list[Install]:
    """Return the install of each well-known compiler or runtime that `command` names."""
    words = set(re.split(r"[\s;&|()]+", spell_command(command))) & _TOOLCHAINS
    return [install for word in sorted(words) if (install := _find_toolchain(word))]


@cache
def toolchains_for_builds() -> list[Install]:
    """Return the well-known toolchains that the system's own folders lack, such as rustup's.

    A makefile or a build script may call any of them.
    """
    names = [name for name in sorted(_TOOLCHAINS) if not system.find_program(name, SYSTEM_PATH)]
    return [install for name in names if (install := _find_toolchain(name))]


@cache
def _find_toolchain(name: str) -> Install | None:
    """Look for a toolchain's program on the PATH, and return its install if it is there."""
    on_path = system.find_program(name)
    if not on_path:
        return None
    program = Path(on_path).absolute()
    if name in ("cargo", "rustc") and (rustup := system.find_program("rustup")):
        # These are stand-ins that find the real toolchain through the user's home.
        answer = subprocess.run([rustup, "which", name], capture_output=True, text=True)
        program = Path(answer.stdout.strip() or program)
    return install_of(program)


def install_of(program: Path) -> Install:
    """Work out from where a program lies which other files it needs.

    A program in `PREFIX/bin` gets the usual parts of that prefix. It gets none if the prefix is the
    root or the user's home, since those hold much else.
    """
    folder = program.resolve().parent
    prefix = folder.parent
    if folder.name != "bin" or prefix in (Path.home(), Path.home() / ".local", Path("/")):
        return Install(program=program, paths=(program,))
    parts = [prefix / part for part in _TOOLCHAIN_PARTS]
    return Install(program=program, paths=(*parts, program))
