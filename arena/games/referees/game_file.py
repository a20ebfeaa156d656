"""A referee's `game.yaml` is read and checked here."""

import re
import shlex
from pathlib import Path

from arena.common.document import Node
from arena.common.fields import Fields, FileMistakes, checked_fields, text_of
from arena.common.quantities import parse_duration
from arena.common.text import parse_whole, slug, unknown
from arena.games.referees.description import RULE_NAME, Description
from arena.records.bots import Command
from arena.records.terms import Value

KEYS = "name seats command each build result options rank_by lowest_points limit".split()
OWN_WORDS = ("bots", "bot", "n", "seed", "seed31", "replay", "python")  # No rule may have these.
_MOST_SEATS = 64


def read_description(file: Path) -> Description:
    """Read a `game.yaml`, or raise an ArenaError that gives the line of each mistake."""
    mistakes = FileMistakes(file)
    fields = checked_fields(mistakes.read_file(), "a game.yaml", KEYS, mistakes)
    for key in fields.nodes.keys() & {"command", "each"}:
        _restore_braces(fields.nodes[key])
    fields.require("command", "what starts the referee, as in ./referee {bots}")
    command = _read_command(fields, "command")
    if command and "{bots}" not in str(command):
        fields.complain("command", "it needs {bots}, where the referee is told how to start them")
    description = Description(
        name=fields.get("name", _parse_name, slug(file.resolve().parent.name)),
        seats=_read_seats(fields),
        command=command or "",
        each=fields.get("each", _parse_each, "{bot}"),
        build=_read_command(fields, "build"),
        result=fields.get("result", lambda text: _one_of(text, "lines", "json"), "lines"),
        options=_read_options(fields),
        rank_by=fields.get("rank_by", lambda text: _one_of(text, "elo", "points"), None),
        lowest_points=fields.get("lowest_points", _parse_points, None),
        limit_ms=fields.get("limit", parse_duration, 600_000),
    )
    mistakes.raise_if_any()
    return description


def _restore_braces(node: Node) -> None:
    """Turn an unquoted word such as {bot}, which YAML takes for a mapping, back into text."""
    if isinstance(node.value, list):
        for item in node.value:
            _restore_braces(item)
    elif isinstance(node.value, dict) and len(node.value) == 1:
        ((word, value),) = node.value.items()
        if value.is_empty:
            node.value = f"{{{word}}}"


def _read_command(fields: Fields, key: str) -> Command | None:
    """Return a command that is written either as a list of words or as a line for the shell."""
    if key in fields.nodes and isinstance(fields.nodes[key].value, list):
        if not fields.items(key):
            fields.complain(key, "the list is empty")
        return fields.texts(key) or None
    return fields.get(key, str.strip, None) or None


def _parse_name(text: str) -> str:
    if text.split() != [text]:
        raise ValueError("a game's name is one word")
    return text


def _parse_each(text: str) -> str:
    if "{bot}" not in text:
        raise ValueError("it needs {bot}, as in -p{n} {bot}")
    shlex.split(text)  # This raises ValueError for a quote that is not closed.
    return text.strip()


def _parse_points(text: str) -> float:
    if type(points := _typed(text)) not in (int, float):
        raise ValueError(f"expected a number, not {text!r}")
    return float(points)


def _one_of(text: str, *choices: str) -> str:
    if slug(text) not in choices:
        raise ValueError(unknown("value", text, choices))
    return slug(text)


def _read_seats(fields: Fields) -> tuple[int, ...]:
    """Return the numbers of players that the referee allows, in order."""
    try:
        seats = {parse_whole(text, 1, _MOST_SEATS) for text in fields.texts("seats")}
    except ValueError as error:
        fields.complain("seats", str(error))
        seats = set()
    return tuple(sorted(seats)) or (2,)


def _read_options(fields: Fields) -> tuple[tuple[str, Value], ...]:
    """Return the name and the default of each rule."""
    options = []
    for name, node in fields.section("options").given.items():
        try:
            if name in OWN_WORDS:
                raise ValueError(f"arena fills in {{{name}}} itself; choose another name")
            if not re.fullmatch(RULE_NAME, name):
                raise ValueError("a rule's name is one word that starts with a letter")
            options.append((name, text_of(node) if node.quoted else _typed(text_of(node))))
        except ValueError as error:
            fields.complain("options", f"{name}: {error}", node)
    return tuple(options)


def _typed(text: str) -> Value:
    """Return an unquoted default as a switch or a number, if it is written as one."""
    if text in ("true", "false"):
        return text == "true"
    if re.fullmatch(r"0|-?[1-9]\d{,30}", text):
        return int(text)
    return float(text) if re.fullmatch(r"-?\d+\.\d+", text) else text
