"""A referee's command is filled in here, so that no value is ever read as the shell's own code."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from arena.games.referees.description import RULE_NAME, Description
from arena.process import system
from arena.records.bots import Command
from arena.records.games import BotError

_PLACEHOLDER = re.compile(rf"(?<!\$)\{{(?P<key>{RULE_NAME})\}}")  # ${name} is the shell's.
_PLACEHOLDER_OR_QUOTING = re.compile(rf"{_PLACEHOLDER.pattern}|\\(?![{{'])[\s\S]|\\?'|\"")
_PLAIN = re.compile(r"[\w@%+=:,./-]+", re.ASCII)  # Such text means itself, in quotes or not.
# This is how a variable is spelt as part of one word, by the quote that is open.
_REFERENCES = {"": '"${%s}"', '"': "${%s}", "'": "'\"${%s}\"'"}


def filled_in(
    description: Description, bots: Sequence[str], values: Mapping[str, str]
) -> tuple[Command, dict[str, str]]:
    """Return the command for one game, and the environment variables that it needs.

    `bots` has the program of each seat, as a plain word. Braces around any word that is not among
    the `values` are left alone, since they may be the shell's or awk's.
    """
    seats = " ".join(
        description.each.replace("{n}", str(number)).replace("{bot}", bot)
        for number, bot in enumerate(bots, 1)
    )
    words: list[str] = []
    if isinstance(description.command, str):
        line = description.command.replace("{bots}", seats)
        with suppress(BotError):  # The line's launch then says what is wrong with it.
            # A value that is not plain would make any line need a shell, which Windows may lack.
            if not isinstance(split := system.without_shell(line), str):
                words += split
        if not words:
            return _for_shell(line, values)
    else:
        for word in description.command:
            is_seats = word == "{bots}"
            words += system.split_words(seats) if is_seats else [word.replace("{bots}", seats)]
    return tuple(_PLACEHOLDER.sub(lambda at: values.get(at[1], at[0]), word) for word in words), {}


def _for_shell(line: str, values: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """Fill in a line for the shell. A value that is not plain is passed in a variable."""
    variables: dict[str, str] = {}
    open_quote = ""

    def replacement(found: re.Match[str]) -> str:
        """Follow the quoting up to this match, and return the text to put in its place."""
        nonlocal open_quote
        if (value := values.get(found["key"])) is not None:
            if _PLAIN.fullmatch(value):
                return value
            variables[name := f"ARENA_VALUE_{len(variables)}"] = value
            return _REFERENCES[open_quote] % name
        # A backslash escapes nothing between single quotes.
        text = found[0].removeprefix("\\") if open_quote == "'" else found[0]
        if text == open_quote:
            open_quote = ""
        elif text in ("'", '"') and not open_quote:
            open_quote = text
        return found[0]

    return _PLACEHOLDER_OR_QUOTING.sub(replacement, line), variables
