"""This module tells whether a notebook's cells would fail as plain Python, and so need IPython.

A notebook that plays as plain Python must stay so, or it would get a new version. So a `%` or `!`
line counts only where the other code depends on it.
"""

import ast
import builtins
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from arena.common.cells import CELL_MAGIC, IPYTHON_LINE, file_written_by
from arena.process import system

_IPYTHON_NAMES = frozenset("display get_ipython In Out _ __ ___".split())
_SUPPLIED_NAMES = frozenset(("__file__", "display"))  # A plain script is run with these.
_IPYTHON_SYNTAX = re.compile(r"(?:^|=)\s*+[!%?]|\?$|^\s*+(?:>>>|In \[)")
_RUNNING_MAGICS = ("time", "prun")  # These run Python in the notebook's own namespace.
_DEFINING_MAGICS = ("run", "pylab", "store")  # These define names that their line does not show.
_LINE_MAGIC = re.compile(r"%(?P<name>\w+)(?P<arguments>.*)")
# A larger cell holds data, and its syntax tree could take hundreds of times its size.
_MAX_CELL_READ = 500_000

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_ExpressionWithScope = ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def needs_ipython(cells: list[str], plain_cells: list[str], folder: Path) -> bool:
    """Return whether `plain_cells` lack something that `cells` would do in Jupyter, in `folder`."""
    pairs = zip(cells, plain_cells, strict=True)
    changed = [(cell, plain) for cell, plain in pairs if cell != plain]
    text = "\n".join(plain for plain in plain_cells if len(plain) <= _MAX_CELL_READ)
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(text)
        except SyntaxError as error:
            # The league's Python may know newer syntax than this one, so the fault must show.
            has_syntax = _IPYTHON_SYNTAX.search((error.text or "").rstrip())
            is_indented = isinstance(error, IndentationError)
            is_cut_wrongly = not all(tree_of(plain) for _, plain in changed)
            return bool(has_syntax) or is_indented or is_cut_wrongly
        except (ValueError, RecursionError, MemoryError):
            return False
        try:
            compile(tree, "notebook", "exec", dont_inherit=True)
        except SyntaxError:  # Only a cell may `await`, or import from __future__ after other code.
            return True
        except (RecursionError, MemoryError):
            return False
        script = _Script(tree, folder)
        is_sure_to_fail = script.undefined & _IPYTHON_NAMES & _loaded_names(_sure_to_run(tree))
        return bool(is_sure_to_fail) or any(script.depends_on_cell(cell) for cell, _ in changed)


def tree_of(code: str) -> ast.Module | None:
    """Return the syntax tree of some code, or None if it cannot be read."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.parse(code[:_MAX_CELL_READ])
    return None


def _bound_names(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Yield each name that one of the nodes gives a value, in any scope."""
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(name := getattr(node, "name", None), str):
            yield name


def _loaded_names(nodes: Iterable[ast.AST]) -> set[str]:
    names = (node for node in nodes if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def _local_names(tree: ast.Module) -> set[ast.AST]:
    """Return the nodes that name a function's or a comprehension's own variables."""
    local: set[ast.AST] = set()
    waiting: list[ast.AST] = [tree]
    while waiting:
        scope = waiting.pop()
        if isinstance(scope, ast.FunctionDef | ast.AsyncFunctionDef):
            inside = [node for statement in scope.body for node in ast.walk(statement)]
            inside += [node for node in ast.walk(scope.args) if isinstance(node, ast.arg)]
        elif isinstance(scope, _ExpressionWithScope):
            inside = list(ast.walk(scope))
        else:
            waiting += ast.iter_child_nodes(scope)
            continue
        shared = {name for node in inside if isinstance(node, ast.Global) for name in node.names}
        own = set(_bound_names(inside)) - shared
        local.update(
            node
            for node in inside
            if isinstance(node, ast.arg) or (isinstance(node, ast.Name) and node.id in own)
        )
    return local


def _sure_to_run(tree: ast.Module) -> Iterator[ast.AST]:
    """Yield the nodes that run whatever happens: those in no function, branch, loop or `try`."""
    waiting: list[ast.AST] = [tree]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, ast.If | ast.IfExp | ast.While):
            waiting.append(node.test)
        elif isinstance(node, ast.BoolOp):
            waiting.append(node.values[0])
        elif isinstance(node, ast.For):
            waiting.append(node.iter)
        elif not isinstance(node, _Definition | _ExpressionWithScope | ast.Try | ast.Match):
            waiting += ast.iter_child_nodes(node)


def _base_name(node: ast.AST) -> str:
    """Return the name with which an expression such as `table[key].items` starts, if any."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _looks_for_jupyter(statement: ast.Try) -> bool:
    """Return whether a `try` starts by using one of IPython's names, and survives its lack."""
    if not _loaded_names(ast.walk(statement.body[0])) & (_IPYTHON_NAMES - {"_"}):
        return False
    return not isinstance(statement.body[0], ast.For | ast.While) and any(
        not handler.type or _loaded_names(ast.walk(handler.type)) & {"NameError", "Exception"}
        for handler in statement.handlers
    )


class _Script:
    """This holds what a notebook's plain Python defines and uses."""

    def __init__(self, tree: ast.Module, folder: Path) -> None:
        self._folder = folder
        self._file_names = set(os.listdir(folder))
        everything = list(ast.walk(tree))
        self._definitions: dict[str, list[ast.AST]] = {}
        self._variables: set[str] = set()
        self._switched_off = set()  # These are names that are only set to False, as DEBUG may be.
        for statement in tree.body:
            if isinstance(statement, _Definition):
                self._definitions.setdefault(statement.name, []).append(statement)
            elif isinstance(statement, ast.Assign | ast.AnnAssign):
                names = set(_bound_names(ast.walk(statement)))
                self._variables |= names
                if isinstance(statement.value, ast.Constant) and not statement.value.value:
                    self._switched_off |= names
        bound: set[str] = set()
        for name in _bound_names(everything):
            if name in bound:
                self._switched_off.discard(name)
            bound.add(name)
        running = list(self._reached_from(tree.body))
        self._loaded = _loaded_names(set(running) - _local_names(tree))  # These are global.
        self._texts = {
            node.value.removeprefix("./")
            for node in running
            if isinstance(node, ast.Constant) and isinstance(node.value, str)
        }
        self._modules = set(_imported_modules(running))
        self.undefined = self._loaded - bound - set(dir(builtins)) - _SUPPLIED_NAMES
        if "*" in bound and "IPython" in self._modules:
            self.undefined -= _IPYTHON_NAMES

    def _reached_from(self, statements: Iterable[ast.stmt]) -> Iterator[ast.AST]:
        """Yield the nodes that may run if these statements do, with those of what they call."""
        waiting: list[ast.AST] = [
            statement
            for statement in statements
            if not isinstance(statement, _Definition) or statement.decorator_list
        ]
        seen = set()
        while waiting:
            yield (node := waiting.pop())
            if isinstance(node, ast.Name) and node.id not in seen:
                seen.add(node.id)
                waiting += self._definitions.get(node.id, ())
            elif isinstance(node, ast.If) and self._is_never_true(node.test):
                waiting += node.orelse
            elif isinstance(node, ast.Try) and _looks_for_jupyter(node):
                waiting += [*node.handlers, *node.finalbody]
            else:
                waiting += ast.iter_child_nodes(node)

    def _is_never_true(self, test: ast.expr) -> bool:
        if isinstance(test, ast.Name):
            return test.id in self._switched_off
        return isinstance(test, ast.Constant) and not test.value

    def depends_on_cell(self, cell: str) -> bool:
        """Return whether the script needs something that was left out of this cell."""
        if magic := CELL_MAGIC.match(cell):
            cell = cell[magic.end() :]
            if file := file_written_by(magic[0]):
                # The file's text stays in the script, where anything but Python will fail.
                is_not_python = not file.endswith(".py") and bool(self.undefined)
                return is_not_python or self._lacks_file(file)
            if self.undefined & set(magic["arguments"].split()):  # As in `%%capture output`.
                return True
            if magic["name"] == "prun":
                return self._depends_on_code(cell)
            if magic["name"] not in ("time", "capture"):
                return self._lacks_file_named_in(cell)
        return any(self._depends_on_line(line["line"]) for line in IPYTHON_LINE.finditer(cell))

    def _depends_on_line(self, line: str) -> bool:
        """Return whether the script needs what a `%` or `!` line does."""
        magic = _LINE_MAGIC.match(line)
        if not magic:
            return self._lacks_file_named_in(line)
        name, arguments = magic["name"], magic["arguments"].strip()
        if name in _RUNNING_MAGICS:
            return self._depends_on_code(arguments)
        if name in _DEFINING_MAGICS:
            return bool(self.undefined)
        if name in ("env", "set_env"):
            return re.split("[ =]", arguments)[0] in self._texts
        if name == "cd":
            return arguments.strip("./'\"") in self._file_names
        return False

    def _depends_on_code(self, code: str) -> bool:
        """Return whether Python that a magic runs changes anything that the script uses."""
        if not (tree := tree_of(code)):
            return False
        if self._loaded.intersection(_bound_names(set(ast.walk(tree)) - _local_names(tree))):
            return True
        nodes = list(self._reached_from(tree.body))
        starts_play = (_loaded_names(nodes) - self._loaded) & {"run", "input"}
        return bool(starts_play) or any(map(self._has_lasting_effect, nodes))

    def _has_lasting_effect(self, node: ast.AST) -> bool:
        """Return whether a node reads the bot's input, or may change a variable of the script."""
        if isinstance(node, ast.Global):
            return not self._loaded.isdisjoint(node.names)
        if isinstance(node, ast.Attribute) and node.attr == "stdin":
            return True
        if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            changed: list[ast.expr] = [node]
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            changed = [node.value.func]  # A method whose result is dropped, as in `model.fit()`.
            if _base_name(node.value.func) in self._definitions:
                changed += node.value.args  # As in `train(model)`.
        else:
            return False
        names = map(_base_name, changed)
        return any(name in self._variables and name in self._loaded for name in names)

    def _lacks_file_named_in(self, command: str) -> bool:
        """Return whether a shell command names a file that the script lacks, or unpacks one."""
        words = set(re.findall(r"[\w./-]+", command))
        if words & {"unzip", "tar", "gunzip"}:
            return not words.isdisjoint(self._file_names)
        return any(self._lacks_file(word) for word in words if "." in word)

    def _lacks_file(self, name: str) -> bool:
        """Return whether the script opens or imports a file that was not handed in."""
        path = PurePosixPath(name)
        is_imported = path.suffix == ".py" and not self._modules.isdisjoint(
            path.with_suffix("").parts
        )
        is_used = is_imported or str(path) in self._texts or path.name in self._texts
        return is_used and not system.exists_as_spelt(self._folder, str(path))


def _imported_modules(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Yield each part of the name of each module that one of the nodes imports."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (part for alias in node.names for part in alias.name.split("."))
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module or "").split(".")
