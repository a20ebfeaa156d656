"""This module finds the languages and Python libraries that a ladder's bots can use.

It asks each program from where a bot would run, so that what the sandbox hides is not listed.
"""

import json
import os
import tempfile
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from arena.commands.languages import LANGUAGES, Language
from arena.common.errors import ArenaError
from arena.common.text import shorten
from arena.config.bots import BOT_FILE
from arena.handins.recipes import make_runnable
from arena.process.child import Streams
from arena.process.forms import PYTHON, spell_command
from arena.process.launcher import Launcher
from arena.records.bots import Hosting
from arena.records.games import BotError
from arena.results.visibility import without_paths
from arena.runner.copies import stamp_of

_GO = Language("Go", ".go", "go")  # arena builds it, but has no starter in it.
_ANSWER_SECONDS = 60
_MEMORY = 2**30
_LIST_LIBRARIES = """
import importlib.metadata as metadata, importlib.util, json, site
libraries = {}
for module, packages in metadata.packages_distributions().items():
    if module.isidentifier() and not module.startswith("_") and importlib.util.find_spec(module):
        for package in filter(None, packages):
            libraries.setdefault(package, set()).add(module)
rows = [[name, metadata.version(name), sorted(libraries[name])] for name in libraries]
print(json.dumps([rows, site.getsitepackages() + [site.getusersitepackages()]]))
"""


class Toolchain(NamedTuple):
    """A toolchain is a language that the server has."""

    language: Language
    version: str  # The first line that its program prints when it is asked.
    commands: list[str]  # What builds a bot of one file, if anything, and then what runs it.


class Library(NamedTuple):
    name: str
    version: str
    modules: list[str]  # The names that it is imported by.


class Software(NamedTuple):
    """This is all that a ladder's bots can use."""

    toolchains: list[Toolchain]
    libraries: list[Library] | None  # With None, the league's Python could not list them.
    stamps: dict[Path, object]  # Those of the folders that libraries are installed in.


_found: dict[Hosting, Software] = {}
_searching = Lock()


def software_for(hosting: Hosting) -> Software | None:
    """Return what bots can use. It is looked for again only once a library has been installed.

    Return None if that is not known: no bot can be started, or another thread is still looking.
    """
    hosting = Hosting(sandbox=hosting.sandbox, python=hosting.python, private=hosting.private)
    known = _found.get(hosting)
    if known and all(stamp_of(folder) == stamp for folder, stamp in known.stamps.items()):
        return known
    if not _searching.acquire(blocking=False):  # The site has few threads, and none may wait.
        return known
    try:
        _found[hosting] = _search(hosting)
    except (ArenaError, OSError):
        return known
    finally:
        _searching.release()
    return _found[hosting]


def _search(hosting: Hosting) -> Software:
    with Launcher(hosting) as launcher:
        toolchains = [
            Toolchain(language, version, _commands_for(language))
            for language in dict.fromkeys((*LANGUAGES, _GO))
            if (version := _version_of(launcher, language))
        ]
        answer = _output_of(launcher, PYTHON, "-c", _LIST_LIBRARIES)
    if not answer:
        return Software(toolchains=toolchains, libraries=None, stamps={})
    rows, folders = json.loads(answer[-1])
    return Software(
        toolchains=toolchains,
        libraries=sorted((Library(*row) for row in rows), key=lambda one: one.name.casefold()),
        stamps={folder: stamp_of(folder) for folder in map(Path, folders)},
    )


def _version_of(launcher: Launcher, language: Language) -> str:
    """Return the line in which a language's program gives its version, or "" if it cannot run."""
    flag = {"go": "version", "javac": "-version"}.get(language.program, "--version")
    lines = _output_of(launcher, language.program or PYTHON, flag)
    return shorten(without_paths(lines[0]), 80) if lines else ""


def _output_of(launcher: Launcher, *command: str) -> list[str]:
    """Run a command as a bot is run, and return the lines that it prints, or none if it fails."""
    folder = Path(tempfile.mkdtemp(dir=launcher.scratch.folder))
    folder.chmod(0o755)
    with open(os.devnull, "rb") as nothing, tempfile.TemporaryFile() as output:
        streams = Streams(stdin=nothing.fileno(), stdout=output.fileno())
        try:
            child = launcher.spawn(command, (), folder, env={}, memory=_MEMORY, streams=streams)
        except BotError:
            return []
        status = child.wait(_ANSWER_SECONDS)
        child.end()
        output.seek(0)
        return output.read().decode(errors="replace").splitlines() if status == 0 else []


def _commands_for(language: Language) -> list[str]:
    """Return the commands that an upload of one file in this language is given."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"{'Bot' if language.suffix == '.java' else 'bot'}{language.suffix}")
        file.touch()
        keys = json.loads((make_runnable(file, Path(folder)) / BOT_FILE).read_bytes())
    return [spell_command(keys[key]) for key in ("build", "command") if key in keys]
