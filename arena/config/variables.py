"""These readers check a bot's `env`, `make` and `secrets`, and that its secrets are set."""

import os
import re
from collections.abc import Collection, Iterable

from arena.common.errors import ArenaError
from arena.common.fields import Fields, text_of
from arena.common.text import listed, one_line
from arena.games.lookup import GAME_VARIABLE
from arena.process import system
from arena.process.variables import OWN_NAMES
from arena.records.bots import BotSource, HiddenText

_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_MAKE_NAME = re.compile(r"\w[\w.-]*", re.ASCII)


def read_env(fields: Fields) -> tuple[tuple[str, str], ...]:
    """Return the names and values in a bot's `env`."""
    return fields.pairs("env", _parse_variable)


def _parse_variable(name: str, value: str) -> tuple[str, str]:
    """Return an environment variable. Raise ValueError if no variable can have its name."""
    if not _NAME.fullmatch(name):
        raise ValueError("it cannot be the name of a variable")
    return name, HiddenText(value)


def read_make(fields: Fields) -> tuple[tuple[str, str], ...]:
    """Return the variables for a bot's makefile, in order of name."""
    variables = {}
    for name, node in fields.section("make").given.items():
        try:
            if not _MAKE_NAME.fullmatch(name):
                raise ValueError("it cannot be the name of a variable")
            variables[name] = value = text_of(node)
            if one_line(value) != value:
                raise ValueError("its value may hold no line break")
        except ValueError as error:
            fields.complain("make", f"{name!r}: {error}", node)
    return tuple(sorted(variables.items()))


def read_secrets(fields: Fields) -> tuple[str, ...]:
    """Return the names in a bot's `secrets`, sorted and once each. They need not be set."""
    in_env = fields.section("env").given
    names = set()
    for node in fields.items("secrets"):
        try:
            names.add(_parse_secret(text_of(node).strip(), in_env))
        except ValueError as error:
            fields.complain("secrets", str(error), node)
    return tuple(sorted(names))


def _parse_secret(name: str, in_env: Collection[str]) -> str:
    """Return the name of a secret. Raise ValueError if that variable cannot be passed on."""
    if not _NAME.fullmatch(name):  # The text is not quoted, since it may well be the key itself.
        raise ValueError("expected only the name of a variable, such as API_KEY, and not its value")
    if name in in_env:
        raise ValueError(f"{name} is in `env` too; keep one of the two")
    if name in OWN_NAMES or name == GAME_VARIABLE:
        raise ValueError(f"arena sets {name} itself; choose another name")
    return name


def spell_export(name: str) -> str:
    """Return how the user sets a variable, as part of a sentence."""
    return listed((f"`{command}`" for command in system.spell_export(name)), "or")


def require_secrets(bots: Iterable[BotSource]) -> None:
    """Raise an ArenaError that names each secret of these bots that is not set, or is empty."""
    lines = []
    for bot in bots:
        for name in bot.secrets:
            if not os.environ.get(name, "").strip():
                state = "empty" if name in os.environ else "not set"
                lines.append(
                    f"{bot.name} needs the secret {name}, which is {state};"
                    f" run {spell_export(name)} first"
                )
    if lines:
        raise ArenaError("\n".join(dict.fromkeys(lines)))
