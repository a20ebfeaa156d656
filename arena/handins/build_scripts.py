"""This module tells a shell script that only builds or tries a project from one that may play.

A script that plays must stay the bot's program, or the bot would get a new version. So any command
that is not known here is taken to start the bot.
"""

import re
from pathlib import Path

from arena.handins.sources import first_bytes, suffix_of

_MAX_BYTES = 10_000
_COMMENT = re.compile(r"(?m)^[ \t]*+#.*")
_BETWEEN_COMMANDS = re.compile(r"[\n;|`(]|(?<!>)&")
_PROJECT_TOOL = re.compile(
    r"(?:cargo\s++(?:build|check|clean|clippy|fmt|test|vendor)|go\s++(?:build|fmt|mod|test|vet)"
    r"|arena\s++(?:check|play|versus|submit)|rustc|javac|jar)(?:\s.*)?"
    r"|(?:\./)?(?:mvn|gradle)w?"
    r"(?:\s++(?:-\S++|assemble|build|clean|compile|install|jar|package|test|verify))++"
)
_CHORE = re.compile(r"(?:cd|chmod|cp|dirname|echo|exit|export|mkdir|mv|rm|set|zip)(?:\s.*)?")


def only_builds(file: Path) -> bool:
    """Return whether a file is a shell script that builds or tries a project, and starts no bot."""
    if suffix_of(file) not in (".sh", "") or not file.is_file() or file.stat().st_size > _MAX_BYTES:
        return False
    code = _COMMENT.sub("", first_bytes(file).decode(errors="replace")).replace("\\\n", " ")
    commands = filter(None, map(str.strip, _BETWEEN_COMMANDS.split(code)))
    work = [command for command in commands if not _CHORE.fullmatch(command)]
    return bool(work) and all(map(_PROJECT_TOOL.fullmatch, work))
