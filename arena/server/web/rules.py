"""What an entrant reads first: the games' rules, the protocol and a starter."""

import inspect
import re
import tempfile
from pathlib import Path

from flask import Blueprint, Response, abort
from markdown_it import MarkdownIt
from markupsafe import Markup

from arena.commands import starters
from arena.games.lookup import built_in_names
from arena.games.spec import load_game
from arena.protocol import spell
from arena.records.terms import GameSpec
from arena.results.visibility import without_paths
from arena.server.web.visit import ladder, page

routes = Blueprint("rules", __name__)
_LANGUAGES = {"py": "Python", "js": "JavaScript", "c": "C"}


def _html(markdown: str) -> Markup:
    """Links to other files would lead nowhere, so they become plain words."""
    markdown = re.sub(r"!?\[([^\]]*)\]\((?!https?:)[^)]*\)", r"\1", markdown)
    return Markup(MarkdownIt("js-default").render(markdown))


def _manual(name: str) -> str:
    file = starters.shipped("docs", "docs") / f"{name}.md"
    return file.read_text("utf-8") if file.is_file() else ""


def _rules_of(spec: GameSpec) -> Markup:
    game = load_game(spec)
    own = [inspect.cleandoc(type(game).__doc__ or game.summary()), game.move_help, game.view_help]
    is_built_in = spec.reference in built_in_names()
    return _html((is_built_in and _manual(spec.reference)) or "\n\n".join(filter(None, own)))


@routes.get("/rules")
def rules() -> str:
    return page(
        "rules.html",
        games=[(name, _rules_of(spec)) for name, spec in ladder().games.items()],
        languages=_LANGUAGES,
        protocol=_html(_manual("protocol")),
        setting=lambda value: without_paths(spell(value)),
    )


@routes.get("/starters/<int:number>/bot.<suffix>")
def starter(number: int, suffix: str) -> Response:
    if number >= len(games := list(ladder().games.values())) or suffix not in _LANGUAGES:
        abort(404)
    with tempfile.TemporaryDirectory() as folder:
        file, spec = Path(folder, f"bot.{suffix}"), games[number]
        starters.new(file, spec.reference if spec.source is None else None)
        headers = {"Content-Disposition": f"attachment; filename={file.name}"}
        return Response(file.read_bytes(), headers=headers, mimetype="application/octet-stream")
