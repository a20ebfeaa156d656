"""This module spots a hand-in that is not the bot that its author meant."""

import re
from pathlib import Path

from arena.config.bots import BOT_FILE
from arena.handins.projects import CARGO_FILE, PROJECT_SUFFIXES
from arena.handins.sources import (
    PROGRAM_SUFFIXES,
    code_of,
    could_start,
    list_names,
    stem_of,
    suffix_of,
    visible_in,
)
from arena.process.files import refusal

_SUFFIXES = (*PROGRAM_SUFFIXES, *PROJECT_SUFFIXES)


def refuse_kit(folder: Path) -> None:
    """Raise BotError if a folder is a ladder's kit."""
    has_scripts = all((folder / name).is_file() for name in ("install.py", "arena"))
    if has_scripts and any(folder.glob("arena_tournament-*.whl")):
        raise refusal(
            "it is the whole kit, and not a bot",
            hint="Zip only your bot's folder, `mine/`, and hand that in.",
        )


def note_on_rivals(program: Path) -> str:
    """Say which file runs, if a `bot.*`, a `main.*` or a Cargo project lies unused beside it."""
    if not program.is_file() or not (program.name == BOT_FILE or suffix_of(program) in _SUFFIXES):
        return ""
    rivals = [path for path in visible_in(program.parent) if path != program and _is_rival(path)]
    code = code_of(program) if rivals else ""
    unused = [path for path in rivals if not _is_used(path, program, code)]
    if program.name == BOT_FILE:
        named = [path for path in rivals if path not in unused]
        if not (named and unused):
            return ""
        return f"{BOT_FILE} runs {list_names(named)}, and does not name {list_names(unused)}"
    if not unused:
        return ""
    return (
        f"{program.name} runs, and not {list_names(unused)};"
        f" if {program.name} is not meant to start the bot, delete it"
    )


def _is_rival(path: Path) -> bool:
    is_named = stem_of(path).lower() in ("bot", "main") and suffix_of(path) in _SUFFIXES
    return (is_named or path.name == CARGO_FILE) and path.is_file() and could_start(path)


def _is_used(rival: Path, program: Path, code: str) -> bool:
    """Tell whether the `code` of a program seems to import, build or start another file."""
    if rival.name == CARGO_FILE:
        return bool(re.search(r"(?i)cargo|target/|subprocess", code))
    if rival.suffix != program.suffix:
        return rival.name in code
    return bool(
        re.search(rf"\b(?:import|from|require|include|mod)\b.{{,100}}\b{rival.stem}\b", code)
    )
