"""Filling in templates. Everything is escaped unless it comes from arena's own files."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Undefined
from markupsafe import Markup, escape

from arena.common import text
from arena.protocol import spell
from arena.report.template_cache import template_cache

STATIC = Path(__file__).parent / "static"


def file_name(name: str) -> str:
    """Return a short name for `name` alone, which is safe on every file system and in a URL."""
    plain = text.slug(name.encode("ascii", "ignore").decode())[:30].strip("-")
    return f"{plain or 'x'}-{sha256(name.encode(errors='replace')).hexdigest()[:6]}"


def is_arenas_page(page: Path, *marks: str) -> bool:
    """Tell whether arena wrote a file: its start must look like a page's, and hold the `marks`."""
    if not page.is_file():
        return False
    with page.open(encoding="utf-8", errors="replace") as file:
        head = file.read(2000)
    return all(mark in head for mark in ('<link rel="icon" href="data:,">', *marks))


def _finalize(value: object) -> object:
    """Spell out the control characters in any text that a template prints."""
    is_plain_text = isinstance(value, str) and not isinstance(value, Markup | Undefined)
    return text.printable(str(value)) if is_plain_text else value


def with_code(message: str) -> Markup:
    """Return a message as HTML, with each `word in backticks` set as code and all else escaped."""
    escaped = str(escape(text.printable(message)))
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escaped))


@cache
def _environment() -> Environment:
    """Return the Jinja environment that renders the report's templates, with its filters."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        bytecode_cache=template_cache(),
        auto_reload=False,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_finalize,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "chance": text.chance,
        "counted": text.counted,
        "duration": text.duration,
        "megabytes": text.megabytes,
        "spell": spell,
        "unquote": unquote,
        "file_name": file_name,
        "listed": text.listed,
        "points": text.spell_points,
        "with_code": with_code,
        "number": "{:,.0f}".format,
        "percent": lambda share, places=1: f"{share:.{places}%}",
    }
    environment.globals["live"] = False
    environment.globals["static"] = lambda name: Markup((STATIC / name).read_text("utf-8"))
    return environment


def render(template: str, **values: object) -> str:
    """Return the page that a file in `templates/` makes of `values`."""
    return _environment().get_template(template).render(values)
