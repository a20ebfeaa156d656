"""A harness is tried with its template or a stand-in in its gap, and with no entrant's file."""

import tempfile
from importlib.util import decode_source
from pathlib import Path
from symtable import symtable

from arena.process.files import hash_of, link_files, list_files, move_into_place
from arena.process.staging import digest
from arena.records.bots import Bot

# The stand-in logs this once it has given the harness a value. What follows may be that value's
# doing.
USED = "[the stand-in for the entry was called]"
_PYTHON_STAND_IN = f'''\
def _stand_in(names):
    import os
    from unittest.mock import DEFAULT, MagicMock

    def note_use(*_, **__):
        os.write(2, b"{USED}\\n")
        return DEFAULT

    class Anything(MagicMock):
        def __init__(self, *_, **options):
            super().__init__(**dict(options, side_effect=note_use))

    def value_of(name):
        if name.startswith("__"):
            raise AttributeError(name)
        value = Anything()
        if name[0].isupper():  # Every entry's class gives an object, so that is no use of a value.
            value.side_effect = None
        return value

    if __name__ == "__main__":
        note_use()
    globals().update((name, value_of(name)) for name in names)
    if not names:
        globals()["__getattr__"] = value_of
'''


def is_python(bot: Bot) -> bool:
    """Tell whether the gap in a bot's harness is filled by a Python module."""
    return bool(bot.fitting and bot.fitting.entry.lower().endswith(".py"))


def with_stand_in(bot: Bot, copies: Path, template: Path | None = None) -> Bot:
    """Return a bot's harness with a stand-in for a Python module, or else with an empty file.

    The module has the names that `template` defines, or any name if it defines none. Each is a
    value that can be called, and has any member.
    """
    if not is_python(bot):
        return _with_filling(bot, copies, b"")
    names = _names_defined(template) if template else []
    return _with_filling(bot, copies, f"{_PYTHON_STAND_IN}_stand_in({names!r})\n".encode())


def _names_defined(template: Path) -> list[str]:
    """Return a template's top-level names, or none if it has no function or class to fill in."""
    try:
        module = symtable(decode_source(template.read_bytes()), template.name, "exec")
    except (SyntaxError, ValueError):  # A template may have blanks for its entrants to fill.
        return []
    names = [symbol.get_name() for symbol in module.get_symbols() if symbol.is_local()]
    return [name for name in names if not name.startswith("__")] if module.has_children() else []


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
        with tempfile.TemporaryDirectory(dir=copies) as folder:
            (file := Path(folder, "filling")).write_bytes(filling)
            file.chmod(0o755)
            link_files({bot.fitting.entry: file}, draft)
    name = digest({name: hash_of(file) for name, file in list_files(draft).items()})
    move_into_place(draft, copies / name)
    version = digest(name, bot.version)
    return bot._replace(name=bot.fitting.harness, version=version, files=name, origin="")
