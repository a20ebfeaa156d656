"""A bot's `make` variables are handed to the `make` that its build runs."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from arena.common.errors import ArenaError
from arena.process.mounts import checked_mount
from arena.records.bots import Bot, Command

Variables = Sequence[tuple[str, str]]

# With this test, arena's own build script picks the program from the files that make has built.
IS_ENGINE = "$one == */engine"
# This finds `make` where a shell takes it for a command, which a function can then stand in for.
_CALLS_MAKE = re.compile(r"(?:^|[;&|({\n]|\b(?:then|else|do) )\s*(?:\w+=\S* +)*make(?![^\s;&|)])")


def require_makefile(bot: Bot) -> None:
    """Raise ArenaError unless the bot's build runs `make`, and so can take variables for it."""
    if not bot.build:
        cause = "has no makefile that arena builds"
    elif not _calls_make(bot.build):
        cause = "is not built by a plain `make` command"
    else:
        return
    raise ArenaError(
        f"{bot.name} {cause}, so it takes no `make` variables (--make). They are for a folder with"
        " a makefile, or with a bot.yaml whose `build` runs make"
    )


def _calls_make(build: Command) -> bool:
    if isinstance(build, str):
        return bool(_CALLS_MAKE.search(build))
    return os.path.basename(build[0]) in ("make", "gmake")


def with_variables(build: Command, variables: Variables) -> Command:
    """Return a build that gives `variables` to each make that it runs, after its own arguments."""
    if not variables:
        return build
    words = [f"{name}={value}" for name, value in variables]
    if not isinstance(build, str):
        return (*build, *words)
    if program := dict(variables).get("EXE"):
        build = build.replace(IS_ENGINE, f"$one == */{shlex.quote(PurePosixPath(program).name)}")
    return f'make() {{ command make "$@" {shlex.join(words)}; }}; {build}'


def files_named_in(variables: Variables) -> list[Path]:
    """Return the files that values name by their whole paths, such as a network to embed.

    They are mounted, so that the build finds them and a change to one makes a new version.
    """
    files = []
    for name, value in variables:
        if os.path.isabs(value) and os.path.isfile(value):
            try:
                files.append(checked_mount(Path(value)))
            except ValueError as error:
                raise ArenaError(f"the make variable {name}: {error}") from None
    return files


def hint_on_variables(bot: Bot, output: str) -> str:
    """Return advice if a failed build's `output` names a path from a variable, or else ""."""
    for name, value in bot.make:
        is_like_a_path = re.fullmatch(r"[^-\s]\S*(/|\.[A-Za-z])\S*", value)
        if is_like_a_path and value in output and value not in dict(bot.mounts):
            return (
                f"If make did not find {name}={value}: it runs beside the makefile, in a copy of"
                " the bot's files. Give any other file by its whole path, and list a folder in"
                " `mounts` (or --mount)."
            )
    return ""
