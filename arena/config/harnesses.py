"""These readers find the harness that a division, a bot or a command's flags name."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from arena.common.fields import Fields
from arena.common.housekeeping import LITTER
from arena.common.text import parse_switch
from arena.config import bot_paths
from arena.config.revisions import check_revision, revision_in
from arena.games.folders import has_referee
from arena.records.bots import Harness

HARNESS_KEYS = ("harness", "hand_in", "whole_programs")
_MAX_NAME_BYTES = 200


def read_harness(fields: Fields, folder: Path) -> Harness | None:
    """Return the harness that `fields` name, if they name one. Its path is relative to `folder`."""
    hand_in = fields.get("hand_in", _parse_hand_in, "")
    whole_programs = fields.get("whole_programs", parse_switch, False)
    if "harness" not in fields.nodes and "harness" not in fields.misspelt:
        for key, value in (("hand_in", hand_in), ("whole_programs", whole_programs)):
            if value:
                advice = f"it needs {fields.spell('harness')}, the bot that runs an entry's files"
                fields.complain(key, advice)
    if not (harness := fields.get("harness", partial(_parse_harness, folder=folder), None)):
        return None
    file = fields.mistakes.file
    place = f"{file}:{fields.nodes['harness'].line}: harness" if file else fields.spell("harness")
    return harness._replace(hand_in=hand_in, whole_programs=whole_programs, place=place)


def _parse_harness(text: str, folder: Path) -> Harness:
    """Return the harness at a path, or at a PATH@REV."""
    if bot := revision_in(text, folder):
        check_revision(bot)
        return Harness(name=f"{bot.path.name}@{bot.revision}", path=bot.path, revision=bot.revision)
    path = bot_paths.locate(text, folder)
    if not os.path.exists(path):
        raise ValueError(bot_paths.explain_missing(text, path, "harness"))
    path = Path(os.path.abspath(path))
    return Harness(name=path.name, path=path)


def _parse_hand_in(text: str) -> str:
    """Return the path that a hand-in has within its harness."""
    text = normalize("NFC", text.strip())
    path = PurePosixPath(text)
    is_inside = path.name and not path.is_absolute() and ".." not in path.parts
    is_plain = not text.endswith("/") and not set(text) & set("\\*?\n")
    is_copied = LITTER.isdisjoint(path.parts) and len(os.fsencode(text)) <= _MAX_NAME_BYTES
    if not (is_inside and is_plain and is_copied):
        raise ValueError(f"expected the name of one file, such as agent.py, not {text[:80]!r}")
    if text == "bot.yaml":
        raise ValueError("an entry cannot hand in bot.yaml, since the harness says how it is run")
    return str(path)


def secrets_of_game(fields: Fields, folder: Path) -> list[Path]:
    """Return where a division's book, and its game's referee or `private` folder, would be."""
    paths = []
    for key, inside in (("book", ""), ("game", "private")):
        if key in fields.nodes and isinstance(text := fields.nodes[key].value, str):
            path = bot_paths.locate(text, folder)
            paths.append(path if has_referee(path) else path / inside)
    return [path for path in paths if os.path.exists(path)]


def keeping_out(harness: Harness | None, paths: Iterable[Path | None]) -> Harness | None:
    """Return a harness whose copy lacks these files and folders, even if they lie inside it."""
    if not harness:
        return None
    root = Path(os.path.realpath(harness.path))
    real_paths = (Path(os.path.realpath(path)) for path in paths if path)
    inside = {path for path in real_paths if root in path.parents}
    return harness._replace(private=tuple(sorted(inside)))
