"""Where the interpreters and compilers that bots need are installed."""

import json
import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.process.forms import spell_command
from arena.records.terms import Command

# Only these are looked up on the organiser's PATH: a stranger's command must not be able to
# bring any program that it likes into its sandbox.
_TOOLCHAINS = frozenset(
    "cc c++ gcc g++ clang clang++ make node java javac go cargo rustc ruby perl lua julia".split()
)
_TOOLCHAIN_PARTS = (
    "bin lib lib64 libexec include conf jre release pkg src share/julia go.env VERSION".split()
)
# Never a whole prefix: a virtual environment may be a project's own folder.
_PYTHON_PARTS = ("bin", "lib", "lib64", "pyvenv.cfg")
_ASK_PYTHON = """
import json, site, sys
user_site = site.getusersitepackages() if site.ENABLE_USER_SITE else None
print(json.dumps([sys.executable, [sys.prefix, sys.base_prefix], user_site]))
"""


class Install(NamedTuple):
    program: Path
    paths: tuple[Path, ...]  # What a sandbox must show for it to run.
    libraries: tuple[Path, ...] = ()  # What Python would find only through the user's home.


def find_python(python: str) -> Install:
    try:
        answer = subprocess.run(
            [python, "-c", _ASK_PYTHON], capture_output=True, check=True, timeout=60, cwd="/"
        )
        program, prefixes, user_site = json.loads(answer.stdout)
    except (OSError, subprocess.SubprocessError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it does not act like Python"
        raise ArenaError(f"cannot run {python}, the league's `python`: {reason}") from None
    libraries = (Path(user_site),) if user_site and os.path.isdir(user_site) else ()
    parts = [Path(root, part) for root in sorted(set(prefixes)) for part in _PYTHON_PARTS]
    return Install(Path(program), (*parts, Path(program), *libraries), libraries)


def find_toolchains(command: Command) -> list[Install]:
    words = set(re.split(r"[\s;&|()]+", spell_command(command))) & _TOOLCHAINS
    return [install for word in sorted(words) if (install := _find_toolchain(word))]


@cache
def _find_toolchain(name: str) -> Install | None:
    found = shutil.which(name)
    if not found:
        return None
    program = Path(found).absolute()
    if name in ("cargo", "rustc") and (rustup := shutil.which("rustup")):
        # These are stand-ins that find the real toolchain through the user's home.
        real = subprocess.run([rustup, "which", name], capture_output=True, text=True)
        program = Path(real.stdout.strip() or program)
    return install_of(program)


def install_of(program: Path) -> Install:
    root = program.resolve().parent.parent
    shared = program.resolve().parent.name != "bin" or root in (
        Path.home(),
        Path.home() / ".local",
        Path("/"),
    )
    parts = [] if shared else [root / part for part in _TOOLCHAIN_PARTS]
    return Install(program, (*parts, program))
