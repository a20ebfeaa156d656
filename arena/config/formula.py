"""This module reads a league's `mark` into small steps, which are safe to give to pandas.

`DataFrame.eval` would call any method that an expression names, and stored results may come from
somebody else. So it gets only the templates below, with variables that are made up here.
"""

import ast
import math
import re
from typing import NamedTuple

from arena.common.text import listed, shorten, unknown

MAX_LENGTH = 1000
_MAX_DEPTH = 100

# Every step gives a column of floats, since pandas takes the sum of two truths for their `or`.
_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "{0} + {1}",
    ast.Sub: "{0} - {1}",
    ast.Mult: "{0} * {1}",
    ast.Div: "{0} / {1}",
    ast.FloorDiv: "{0} // {1}",
    ast.Mod: "{0} % {1}",
    ast.Pow: "{0} ** {1}",
    ast.UAdd: "{0}",
    ast.USub: "-{0}",
    ast.Not: "{0} == 0",
    ast.Invert: "{0} == 0",
    ast.And: "({0} != 0) & ({1} != 0)",
    ast.Or: "({0} != 0) | ({1} != 0)",
    ast.Eq: "{0} == {1}",
    ast.NotEq: "{0} != {1}",
    ast.Lt: "{0} < {1}",
    ast.LtE: "{0} <= {1}",
    ast.Gt: "{0} > {1}",
    ast.GtE: "{0} >= {1}",
}
_FUNCTIONS = ("abs", "ceil", "exp", "floor", "log", "log10", "sqrt")
# Each method has its parameters, with a default for any that may be left out, and its template.
_METHODS: dict[str, tuple[dict[str, float | None], str]] = {
    "abs": ({}, "{0}.abs()"),
    "between": ({"left": None, "right": None}, "({0} >= {1}) & ({0} <= {2})"),
    "clip": ({"lower": -math.inf, "upper": math.inf}, "{0}.clip({1}, {2})"),
    "fillna": ({"value": None}, "{0}.fillna({1})"),
    "mask": ({"cond": None, "other": None}, "{0}.mask({1} != 0, {2})"),
    "max": ({}, "{0}.max()"),
    "mean": ({}, "{0}.mean()"),
    "median": ({}, "{0}.median()"),
    "min": ({}, "{0}.min()"),
    "round": ({"decimals": 0}, "{0}.mul(10 ** {1}).round() / 10 ** {1}"),
    "std": ({}, "{0}.std()"),
    "where": ({"cond": None, "other": None}, "{0}.where({1} != 0, {2})"),
}
# This matches a quoted text, and what pandas reads in another way than Python does.
_PANDAS_TOKEN = re.compile(r"""(?P<text>"[^"]*"|'[^']*')|`(?P<column>[^`]*)`|[&|]""")
_QUOTED = "_quoted_column_"
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+|\d+,\d\d?)")
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


class Use(NamedTuple):
    """A use is one way in which a formula reads a column."""

    column: str
    is_text: bool = False  # True if the column is compared with a text. Otherwise it is a number.
    may_be_empty: bool = False  # True if `.fillna` follows it.

    def read(self, cell: object) -> float | str:
        """Return a cell's value, with NaN for an empty number. Raise ValueError if it is unfit."""
        if self.is_text:
            return "" if cell is None else str(cell)
        if isinstance(cell, int | float):
            return float(cell)
        text = "" if cell is None else str(cell).strip()
        if _NUMBER.fullmatch(text):
            return float(text.replace(",", "."))
        if text.lower() in _TRUTHS:
            return _TRUTHS[text.lower()]
        if text not in ("", "-"):  # Moodle writes a dash where it has no grade.
            raise ValueError(f"`{self.column}` is not a number")
        if not self.may_be_empty:
            raise ValueError(f"`{self.column}` is empty")
        return math.nan


class Formula:
    """This is a checked expression. Making one raises ValueError if the text has a mistake.

    `uses`, `constants` and `steps` each give variables their values, and `result` is the variable
    that holds the mark. A step is a pandas expression over the variables before it.
    """

    def __init__(self, text: str) -> None:
        self.uses: dict[str, Use] = {}
        self.constants: dict[str, float | str] = {}
        self.steps: dict[str, str] = {}
        self._quoted: dict[str, str] = {}  # The columns in backticks, by what stands for them.
        self.result = self._number(self._parse(text))

    def _parse(self, text: str) -> ast.expr:
        if len(text) > MAX_LENGTH:
            raise ValueError(f"it is over the limit of {MAX_LENGTH:,} characters")
        python = _PANDAS_TOKEN.sub(self._as_python, " ".join(text.splitlines())).strip()
        try:
            tree = ast.parse(python, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise ValueError(
                f"{shorten(text, 80)!r} is no expression; check its brackets, compare with ==, and"
                " put a column whose name has blanks in backticks, as in 60 * `vs runner`"
            ) from None
        level: list[ast.AST] = [tree]
        for _ in range(_MAX_DEPTH):
            level = [child for node in level for child in ast.iter_child_nodes(node)]
        if level:
            raise ValueError(f"it is over the limit of {_MAX_DEPTH} operations in a chain")
        return tree

    def _as_python(self, token: re.Match[str]) -> str:
        if token["column"] is not None:
            name = f"{_QUOTED}{len(self._quoted)}_"
            self._quoted[name] = token["column"]
            return f" {name} "
        return token["text"] or {"&": " and ", "|": " or "}[token[0]]

    def _spell(self, node: ast.AST) -> str:
        """Return a part of the expression for a message."""
        text = ast.unparse(node)
        for name, column in self._quoted.items():
            text = text.replace(name, f"`{column}`")
        return repr(shorten(text, 60))

    def _new_variable(self) -> str:
        return f"v{len(self.uses) + len(self.constants) + len(self.steps)}"

    def _column(self, name: ast.Name, *, is_text: bool = False, may_be_empty: bool = False) -> str:
        variable = self._new_variable()
        self.uses[variable] = Use(self._quoted.get(name.id, name.id), is_text, may_be_empty)
        return variable

    def _constant(self, value: float | str) -> str:
        variable = self._new_variable()
        self.constants[variable] = value
        return variable

    def _step(self, template: str, *operands: str) -> str:
        variable = self._new_variable()
        self.steps[variable] = template.format(*operands)
        return variable

    def _chain(self, operator: type[ast.AST], operands: list[str]) -> str:
        """Return the variable for operands that have one operator between each two of them."""
        result, *others = operands
        for other in others:
            result = self._step(_OPERATORS[operator], result, other)
        return result

    def _number(self, node: ast.expr) -> str:
        """Add the steps that work out a part of the expression, and return its variable."""
        match node:
            case ast.Name():
                return self._column(node)
            case ast.Constant(int() | float() as value) if abs(value) < 1e15:
                return self._constant(float(value))
            case ast.UnaryOp(operator, operand):
                return self._step(_OPERATORS[type(operator)], self._number(operand))
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return self._chain(type(op), [self._number(left), self._number(right)])
            case ast.BoolOp(junction, values):
                return self._chain(type(junction), list(map(self._number, values)))
            case ast.Compare(left, [ast.In() | ast.NotIn() as test], [items]):
                return self._membership(left, items, is_negated=isinstance(test, ast.NotIn))
            case ast.Compare(left, tests, others):
                return self._comparison(tests, [left, *others])
            case ast.Call(ast.Name(name), [argument], []) if name in _FUNCTIONS:
                return self._step(f"{name}({{0}})", self._number(argument))
            case ast.Call(ast.Attribute(subject, name)):
                return self._method(subject, name, node)
        raise ValueError(f"{self._spell(node)} is not something that a mark can have{_hint(node)}")

    def _text(self, node: ast.expr) -> str:
        match node:
            case ast.Name():
                return self._column(node, is_text=True)
            case ast.Constant(str() as text):
                return self._constant(text)
        raise ValueError(f"{self._spell(node)} is no text, and cannot be compared with one")

    def _comparison(self, tests: list[ast.cmpop], operands: list[ast.expr]) -> str:
        """Return the variable for a comparison, which may be a chain such as `0 < a < 1`."""
        if any(type(test) not in _OPERATORS for test in tests):
            raise ValueError("a comparison has ==, !=, <, <=, > or >=, or else one `in`")
        has_text = any(
            isinstance(node, ast.Constant) and isinstance(node.value, str) for node in operands
        )
        variables = list(map(self._text if has_text else self._number, operands))
        pairs = zip(tests, variables, variables[1:], strict=False)
        return self._chain(ast.And, [self._chain(type(test), pair) for test, *pair in pairs])

    def _membership(self, subject: ast.expr, items: ast.expr, *, is_negated: bool) -> str:
        if not (isinstance(subject, ast.Name) and isinstance(items, ast.List | ast.Tuple)):
            raise ValueError('`in` stands between a column and a list, as in name in ["Ann"]')
        tests = [self._comparison([ast.Eq()], [subject, item]) for item in items.elts]
        found = self._chain(ast.Or, [self._constant(0.0), *tests])
        return self._step(_OPERATORS[ast.Not], found) if is_negated else found

    def _method(self, subject: ast.expr, name: str, call: ast.Call) -> str:
        if name not in _METHODS:
            raise ValueError(unknown("method", name, _METHODS))
        defaults, template = _METHODS[name]
        given = dict(zip(defaults, call.args, strict=False))
        given |= {keyword.arg or "": keyword.value for keyword in call.keywords}
        needed = {parameter for parameter, default in defaults.items() if default is None}
        is_each_once = len(given) == len(call.args) + len(call.keywords)
        if not (is_each_once and needed <= given.keys() <= defaults.keys()):
            raise ValueError(f"{self._spell(call)} should end in .{name}({', '.join(defaults)})")
        if name == "fillna" and isinstance(subject, ast.Name):
            operands = [self._column(subject, may_be_empty=True)]
        else:
            operands = [self._number(subject)]
        for parameter, default in defaults.items():
            node = given.get(parameter)
            operands.append(self._number(node) if node else self._constant(default or 0.0))
        return self._step(template, *operands)


def _hint(node: ast.expr) -> str:
    """Return advice on what to write in place of a part that is not allowed, if there is any."""
    match node:
        case ast.IfExp():
            return "; write A.where(CONDITION, B)"
        case ast.BinOp(op=ast.BitXor()):
            return "; a power is written **"
        case ast.Constant(str()):
            return "; a text can only be compared, and a column's name goes in backticks"
        case ast.Call(ast.Name("min" | "max")):
            return "; write (A).clip(LOWEST, HIGHEST)"
        case ast.Call(ast.Name("round")):
            return "; write (A).round(DECIMALS)"
        case ast.Call(ast.Name()):
            return f"; its functions are {listed(_FUNCTIONS)}, each of one number"
    return ""
