"""A harness is tried with its template or a stand-in in its gap, and with no entrant's file."""

import tempfile
from pathlib import Path

from arena.process.files import hash_of, link_files, list_files, move_into_place
from arena.process.staging import digest
from arena.records.terms import Bot

# The stand-in logs this once it has given the harness a value. What follows may be that value's
# doing.
USED = "[the stand-in for the entry was called]"
_PYTHON_STAND_IN = f"""\
import sys
from unittest.mock import DEFAULT, MagicMock


def _note_use(*_, **__):
    print({USED!r}, file=sys.stderr)
    return DEFAULT


class _Anything(MagicMock):
    def __init__(self, *_, **options):
        super().__init__(**{{**options, "side_effect": _note_use}})


def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return _Anything()


if __name__ == "__main__":
    _note_use()
"""


def is_python(bot: Bot) -> bool:
    """Tell whether the gap in a bot's harness is filled by a Python module."""
    return bool(bot.fitting and bot.fitting.entry.lower().endswith(".py"))


def with_stand_in(bot: Bot, copies: Path) -> Bot:
    """Return a bot's harness with a module that has every name, or else with an empty file."""
    return _with_filling(bot, copies, _PYTHON_STAND_IN.encode() if is_python(bot) else b"")


def with_template(bot: Bot, copies: Path) -> Bot | None:
    """Return a bot's harness with its own template, or None if it has none."""
    assert bot.fitting
    template = bot.fitting.template
    return _with_filling(bot, copies, template.read_bytes()) if template else None


def _with_filling(bot: Bot, copies: Path, filling: bytes) -> Bot:
    """Return a bot like this one, whose copy has only its harness's files and `filling`."""
    assert bot.fitting
    draft = Path(tempfile.mkdtemp(dir=copies))
    draft.chmod(0o755)
    link_files({name: copies / bot.files / name for name in bot.fitting.harness_files}, draft)
    if bot.fitting.entry != ".":
        with tempfile.NamedTemporaryFile(dir=copies) as file:
            file.write(filling)
            file.flush()
            Path(file.name).chmod(0o755)
            link_files({bot.fitting.entry: Path(file.name)}, draft)
    name = digest({name: hash_of(file) for name, file in list_files(draft).items()})
    move_into_place(draft, copies / name)
    version = digest(name, bot.version)
    return bot._replace(name=bot.fitting.harness, version=version, files=name, origin="")
