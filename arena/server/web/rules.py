"""These routes give what an entrant needs first: the rules, the protocol and a starter bot."""

import inspect
import re
import tempfile
from contextlib import suppress
from datetime import datetime
from functools import cache, lru_cache
from io import BytesIO
from itertools import chain
from pathlib import Path
from time import time
from typing import NamedTuple

from flask import Blueprint, Response, abort, send_file
from markdown_it import MarkdownIt
from markupsafe import Markup

from arena.commands import starters
from arena.commands.languages import LANGUAGES
from arena.common.errors import ArenaError
from arena.common.shipped import shipped
from arena.config.ladder import LARGEST_ABOUT
from arena.formats import LEAGUE_FORMATS
from arena.formats.event import Event
from arena.games.folders import is_index
from arena.games.hooks import hooks_of
from arena.games.lookup import built_in_names
from arena.games.spec import load_game
from arena.players.protocols import PROTOCOLS
from arena.records.bots import Harness
from arena.records.manifest import Division, Manifest
from arena.records.terms import GameSpec
from arena.results.visibility import Visibility
from arena.runner.copies import stamp_of
from arena.runner.harnesses import copy_harness
from arena.server import rulebook
from arena.server.ladder import local_time
from arena.server.signup import own_bots
from arena.server.software import software_for
from arena.server.web.visit import ladder, render_shared_page

routes = Blueprint("rules", __name__)


class _DivisionRules(NamedTuple):
    """This is what the rules page says of one division."""

    division: Division
    starts: datetime | None  # When it is played, if it is a cup.
    waits_for_close: bool
    who: str
    play: str
    ranking: str
    limits: dict[str, str]
    options: dict[str, str]


@lru_cache(maxsize=32)
def _html(markdown: str) -> Markup:
    """Render Markdown as HTML. Links to other files would lead nowhere, so they become words."""
    markdown = re.sub(r"!?\[([^\]]*)\]\((?!https?:|mailto:)[^)]*\)", r"\1", markdown)
    return Markup(MarkdownIt("js-default").render(markdown))


@cache
def _manual(name: str) -> str:
    """Return the Markdown of a page of arena's docs, or "" if there is no such page."""
    file = shipped("docs", "docs") / f"{name}.md"
    return file.read_text("utf-8") if file.is_file() else ""


def _rules_of(spec: GameSpec) -> Markup:
    """Return a game's rules as HTML: its page in arena's docs, or else what its class says."""
    if spec.reference in built_in_names() and (manual := _manual(spec.reference)):
        return _html(manual)
    game = load_game(spec)
    description = inspect.cleandoc(type(game).__doc__ or game.summary())
    view_help = game.view_help if _kind_of_bot(spec) == "arena" else ""  # An agent gets no view.
    helps = {"How to write a move": game.move_help, "What a bot sees": view_help}
    labelled = [f"### {label}\n\n{text}" for label, text in helps.items() if text]
    return _html("\n\n".join([description, *labelled]))


def _languages_for(spec: GameSpec) -> dict[str, str]:
    """Return the languages in which a game has a starter, by their files' suffixes."""
    templates = {} if is_index(spec.source) else starters.templates_of(type(load_game(spec)))
    return {one.suffix[1:]: one.name for one in LANGUAGES if one.suffix in templates}


def _kind_of_bot(spec: GameSpec) -> str:
    """Return the protocol of a game's uploads, or "referee" if the game talks to bots itself."""
    hooks = hooks_of(load_game(spec))
    if hooks.keeps_clocks:
        return "referee"
    divisions = ladder().league_in_force.divisions
    protocols = (one.engine.protocol for one in divisions if one.terms.game.name == spec.name)
    protocol = next(protocols, hooks.bot_protocol)
    return protocol if PROTOCOLS[protocol].loader else "arena"


def _games_in(manifest: Manifest) -> dict[str, GameSpec]:
    """Return the games by name. The last division that plays a game gives its spec.

    A cup that has been drawn is left out, since it keeps a game that may have changed since.
    """
    divisions = [one for one in manifest.divisions if not one.is_drawn_cup] or manifest.divisions
    return {division.terms.game.name: division.terms.game for division in divisions}


def _rules_of_divisions(manifest: Manifest) -> list[_DivisionRules]:
    """Return each division's rules, in which bots have the names that the public knows."""
    name_of = Visibility(manifest).name
    barred = {
        division.name: [name_of(one.id.name) for one in division.entrants if not one.qualifies]
        for division in manifest.divisions
    }
    own_names = {
        one.terms.division: [bot.label or name_of(bot.name) for bot in own_bots(one)]
        for one in ladder().league_in_force.divisions
    }
    all_rules = []
    for division in manifest.divisions:
        passed_over = {name for source, _ in division.sources for name in barred.get(source, ())}
        is_event = issubclass(LEAGUE_FORMATS[division.format], Event)
        public = division._replace(against=tuple(map(name_of, division.against)))
        all_rules.append(
            _DivisionRules(
                division=public,
                starts=None if division.at is None else local_time(division.at),
                waits_for_close=division.at is None and (is_event or bool(division.sources)),
                who=rulebook.who_plays(
                    public, sorted(passed_over), own_names.get(division.name, [])
                ),
                play=rulebook.how_it_is_played(public),
                ranking=rulebook.how_it_is_ranked(public),
                limits=rulebook.limits_of(division.terms),
                options=rulebook.options_of(division.terms.game),
            )
        )
    return all_rules


def _organisers_words() -> Markup:
    """Return the league's `about` as HTML, which is empty if there is no such file just now."""
    if about := ladder().league.about:
        with suppress(OSError), about.open("rb") as file:
            return _html(file.read(LARGEST_ABOUT).decode("utf-8-sig", "replace"))
    return Markup()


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
    """Show how to take part, the dates, the divisions, the limits, the games and the software."""
    with ladder().held_still() as league:
        manifest, deadline = ladder().manifest(), ladder().deadline()
        harnesses = {name: _harnesses_for(name) for name in _games_in(manifest)}
        present: dict[str, object] = {
            "about": _organisers_words(),
            "closes": local_time(deadline),
            "is_open": time() < deadline,
            "harnesses": harnesses,
            "with_template": [
                one for one in chain(*harnesses.values()) if one and _template_of(one) is not None
            ],
            "software": software_for(league.hosting),
        }
        return render_shared_page(
            "rules.html", (manifest, present), lambda: present | _lasting_rules(manifest)
        )


def _lasting_rules(manifest: Manifest) -> dict[str, object]:
    """Return the values of the rules page that change only with the manifest or the league."""
    games = _games_in(manifest)
    return {
        "divisions": _rules_of_divisions(manifest),
        "games": [(name, _rules_of(spec)) for name, spec in games.items()],
        "languages": {name: _languages_for(spec) for name, spec in games.items()},
        "kinds": {name: _kind_of_bot(spec) for name, spec in games.items()},
        "largest_upload": rulebook.spell_limit(ladder().league.uploads.size),
        "protocol": _html(_manual("protocol")),
    }


@routes.get("/starters/<int:number>/bot.<suffix>")
def starter(number: int, suffix: str) -> Response:
    """Send a starter bot in the language of `suffix`. `number` counts the games from 0."""
    games = list(_games_in(ladder().manifest()).values())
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
    games = list(_games_in(ladder().manifest()))
    harnesses = _harnesses_for(games[number]) if number < len(games) else []
    harness = harnesses[which] if which < len(harnesses) else None
    if not harness or (contents := _template_of(harness)) is None:
        abort(404)
    name = Path(harness.hand_in).name
    return send_file(
        BytesIO(contents), "application/octet-stream", as_attachment=True, download_name=name
    )
