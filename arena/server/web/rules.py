"""These routes give what an entrant needs first: the rules, the protocol and a starter bot."""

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
from arena.records.terms import GameSpec, Terms
from arena.results.visibility import without_paths
from arena.server.web.visit import ladder, render_page
from arena.store.reader import Store

routes = Blueprint("rules", __name__)
_LANGUAGES = {"py": "Python", "js": "JavaScript", "c": "C"}


def _html(markdown: str) -> Markup:
    """Render Markdown as HTML. Links to other files would lead nowhere, so they become words."""
    markdown = re.sub(r"!?\[([^\]]*)\]\((?!https?:)[^)]*\)", r"\1", markdown)
    return Markup(MarkdownIt("js-default").render(markdown))


def _manual(name: str) -> str:
    """Return the Markdown of a page of arena's docs, or "" if there is no such page."""
    file = starters.shipped("docs", "docs") / f"{name}.md"
    return file.read_text("utf-8") if file.is_file() else ""


def _rules_of(spec: GameSpec) -> Markup:
    """Return a game's rules as HTML: its page in arena's docs, or else what its class says."""
    if spec.reference in built_in_names() and (manual := _manual(spec.reference)):
        return _html(manual)
    game = load_game(spec)
    description = inspect.cleandoc(type(game).__doc__ or game.summary())
    return _html("\n\n".join(filter(None, [description, game.move_help, game.view_help])))


def _terms_in_force() -> list[Terms]:
    """Return the terms that each division plays under. The files may say something else by now."""
    with Store(ladder().out) as store:
        return [division.terms for division in store.manifest().divisions]


def _games_in(divisions: list[Terms]) -> dict[str, GameSpec]:
    """Return the games by name. The last division that plays a game gives its spec."""
    return {terms.game.name: terms.game for terms in divisions}


@routes.get("/rules")
def rules() -> str:
    """Show each game's rules and limits, links to starter bots, and the protocol."""
    divisions = _terms_in_force()
    return render_page(
        "rules.html",
        divisions=divisions,
        games=[(name, _rules_of(spec)) for name, spec in _games_in(divisions).items()],
        languages=_LANGUAGES,
        protocol=_html(_manual("protocol")),
        spell_rule=lambda value: without_paths(spell(value)),
    )


@routes.get("/starters/<int:number>/bot.<suffix>")
def starter(number: int, suffix: str) -> Response:
    """Send a starter bot in the language of `suffix`. `number` counts the games from 0."""
    games = list(_games_in(_terms_in_force()).values())
    if number >= len(games) or suffix not in _LANGUAGES:
        abort(404)
    spec = games[number]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"bot.{suffix}")
        starters.new_for_game(file, spec)
        headers = {"Content-Disposition": f"attachment; filename={file.name}"}
        return Response(file.read_bytes(), headers=headers, mimetype="application/octet-stream")
