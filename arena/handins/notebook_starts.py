"""This module says which bot plays, of a notebook that holds several."""

import ast
import re
import warnings
from collections.abc import Iterable

from arena.common.cells import as_plain_python, file_written_by
from arena.common.text import listed, shorten
from arena.handins.notebook_needs import tree_of

_SDK_RUN = re.compile(r"(?:(?:arena\.)?sdk\.)?run")
_RUN_MAGIC = re.compile(r"(?m)^%run\s(?:.*\s)?(?:\./)?(\S+\.py)\b")
_MAX_NAMED = 6


def note_on_starts(cells: list[str], with_ipython: bool) -> str:
    """Say which of several starts of a bot is the one that plays. Return "" if there is no choice.

    The result is the rest of a sentence that starts with the notebook's name.
    """
    with warnings.catch_warnings(action="ignore"):
        trees = [tree_of(as_plain_python(cell)) for cell in cells]
    starts = [
        index for index, tree in enumerate(trees) if tree for _ in range(_count_starts(tree.body))
    ]
    if len(starts) < 2:
        return ""
    playing = _start_under_ipython(cells, starts) if with_ipython else starts[0]
    others = [_spell_cell(cells, index) for index in dict.fromkeys(starts) if index != playing]
    place = _spell_cell(cells, playing)
    if not others:
        return f"starts a bot {len(starts)} times in {place}, and only the first plays"
    return (
        f"starts several bots: the one in {place} plays, and not the one in"
        f" {listed(others[:_MAX_NAMED], 'or')}; to choose, keep only one"
    )


def _count_starts(statements: Iterable[ast.stmt]) -> int:
    """Count the statements that play until the league ends: the SDK's `run`, or a loop on stdin."""
    count = 0
    for statement in statements:
        match statement:
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
                count += _count_starts(statement.body)
            case ast.Expr(value=ast.Call(func=function)):
                count += bool(_SDK_RUN.fullmatch(_dotted_name(function)))
            case ast.For(iter=ast.Attribute(attr="stdin")):
                count += 1
    return count


def _dotted_name(node: ast.expr) -> str:
    """Return a name such as `arena.sdk.run`, or "" for any other expression."""
    names = []
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(names)]) if isinstance(node, ast.Name) else ""


def _start_under_ipython(cells: list[str], starts: list[int]) -> int:
    """Return the index of the cell whose bot plays. A file waits for `%run`, or for the end."""
    written: dict[str, int] = {}
    for index, cell in enumerate(cells):
        if index in starts:
            if not (file := file_written_by(cell)):
                return index
            written[file] = index
        for file in _RUN_MAGIC.findall(cell):
            if file in written:
                return written[file]
    return starts[-1]


def _spell_cell(cells: list[str], index: int) -> str:
    file = file_written_by(cells[index])
    return f"code cell {index + 1}" + (f" ({shorten(file, 60)})" if file else "")
