"""These routes give what an entrant needs first: the rules, the protocol and a starter bot."""

import inspect
import re
import tempfile
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from pathlib import Path

from flask import Blueprint, Response, abort, send_file
from markdown_it import MarkdownIt
from markupsafe import Markup

from arena.commands import starters
from arena.common.errors import ArenaError
from arena.games.folders import is_index
from arena.games.hooks import hooks_of
from arena.games.lookup import built_in_names
from arena.games.spec import load_game
from arena.players.protocols import PROTOCOLS
from arena.protocol import spell
from arena.records.bots import Harness
from arena.records.terms import GameSpec, Terms
from arena.results.visibility import without_paths
from arena.runner.copies import stamp_of
from arena.runner.harnesses import copy_harness
from arena.server.web.visit import ladder, render_page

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
    view_help = game.view_help if _kind_of_bot(spec) == "arena" else ""  # An agent gets no view.
    return _html("\n\n".join(filter(None, [description, game.move_help, view_help])))


def _languages_for(spec: GameSpec) -> dict[str, str]:
    """Return the languages in which a game has a starter, by their files' suffixes."""
    templates = {} if is_index(spec.source) else starters.templates_of(type(load_game(spec)))
    return {suffix: name for suffix, name in _LANGUAGES.items() if f".{suffix}" in templates}


def _kind_of_bot(spec: GameSpec) -> str:
    """Return the protocol of a game's uploads, or "referee" if the game talks to bots itself."""
    hooks = hooks_of(load_game(spec))
    if hooks.keeps_clocks:
        return "referee"
    divisions = ladder().league_in_force.divisions
    protocols = (one.engine.protocol for one in divisions if one.terms.game.name == spec.name)
    protocol = next(protocols, hooks.bot_protocol)
    return protocol if PROTOCOLS[protocol].loader else "arena"


def _terms_in_force() -> list[Terms]:
    """Return the terms that each division plays under. The files may say something else by now."""
    with ladder().results() as store:
        return [division.terms for division in store.manifest().divisions]


def _games_in(divisions: list[Terms]) -> dict[str, GameSpec]:
    """Return the games by name. The last division that plays a game gives its spec."""
    return {terms.game.name: terms.game for terms in divisions}


def _harnesses_for(game: str) -> list[Harness | None]:
    """Return the harnesses that run a game's entries. None stands for a division without one."""
    divisions = ladder().league_in_force.divisions
    harnesses = [
        division.harness
        for division in divisions
        if division.terms.game.name == game and not division.sources
    ]
    return list(dict.fromkeys(harnesses)) or [None]


def _template_of(harness: Harness) -> bytes | None:
    """Return a harness's template, or None if it has none or cannot be read just now."""
    stamps = stamp_of(harness.path), stamp_of(harness.path / harness.hand_in)
    with suppress(ArenaError):
        return _read_template(harness, stamps) if harness.hand_in else None
    return None


@lru_cache(maxsize=32)
def _read_template(harness: Harness, stamps: object) -> bytes | None:
    """Read a harness's template, which may lie in a zip or in git. `stamps` only key the cache."""
    with tempfile.TemporaryDirectory() as folder:
        template = copy_harness(harness, Path(folder)).template
        return template.read_bytes() if template else None


@routes.get("/rules")
def rules() -> str:
    """Show each game's rules and limits, links to starter bots, and the protocol."""
    divisions = _terms_in_force()
    return render_page(
        "rules.html",
        divisions=divisions,
        games=[(name, _rules_of(spec)) for name, spec in _games_in(divisions).items()],
        languages={name: _languages_for(spec) for name, spec in _games_in(divisions).items()},
        kinds={name: _kind_of_bot(spec) for name, spec in _games_in(divisions).items()},
        harnesses={name: _harnesses_for(name) for name in _games_in(divisions)},
        has_template=lambda harness: _template_of(harness) is not None,
        protocol=_html(_manual("protocol")),
        spell_rule=lambda value: without_paths(spell(value)),
    )


@routes.get("/starters/<int:number>/bot.<suffix>")
def starter(number: int, suffix: str) -> Response:
    """Send a starter bot in the language of `suffix`. `number` counts the games from 0."""
    games = list(_games_in(_terms_in_force()).values())
    if number >= len(games) or suffix not in _languages_for(games[number]):
        abort(404)
    spec = games[number]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, f"bot.{suffix}")
        starters.new_for_game(file, spec)
        headers = {"Content-Disposition": f"attachment; filename={file.name}"}
        return Response(file.read_bytes(), headers=headers, mimetype="application/octet-stream")


@routes.get("/starters/<int:number>/templates/<int:which>")
def template(number: int, which: int) -> Response:
    """Send the file that entrants fill in. `which` counts the game's harnesses from 0."""
    games = list(_games_in(_terms_in_force()))
    harnesses = _harnesses_for(games[number]) if number < len(games) else []
    harness = harnesses[which] if which < len(harnesses) else None
    if not harness or (contents := _template_of(harness)) is None:
        abort(404)
    name = Path(harness.hand_in).name
    return send_file(
        BytesIO(contents), "application/octet-stream", as_attachment=True, download_name=name
    )
