"""This module makes up a league where its file may not, or cannot, be followed."""

from math import inf
from pathlib import Path

from arena.config.anchor import Anchor
from arena.config.division import DivisionConfig
from arena.config.groups import Groups
from arena.config.imports import read_imports
from arena.config.ladder import UploadRules
from arena.config.league import League
from arena.config.lineup import submitted_bots
from arena.config.roster import Roster
from arena.formats import format_of
from arena.formats.event import Event
from arena.formats.swiss import Swiss
from arena.records.bots import Engine, Hosting
from arena.records.manifest import Division, Manifest
from arena.runner.inputs import stored_inputs
from arena.store.reader import Store


def as_frozen(league: League, manifest: Manifest) -> League:
    """Return `league` with the terms and formats in `manifest`.

    A manifest does not say where bots and books lie, so those are still the league's.
    """
    divisions = tuple(_config_of(division, league) for division in manifest.divisions)
    return league._replace(divisions=divisions, anonymous=manifest.anonymous)


def league_of_results(store: Store, file: Path) -> League:
    """Return as much of a league as its results tell, for when its `file` cannot be read.

    That is enough to serve them. It has no listed bots, seed or roster, so it cannot be played.
    """
    manifest, inputs = store.manifest(), stored_inputs(store)
    league = League(
        name=manifest.name,
        seed=None,
        workers=None,
        hosting=Hosting(private=(str(file.resolve().parent), str(Path.home().resolve()))),
        submissions=Path(inputs.submissions) if inputs and inputs.submissions else None,
        publish_logs=False,
        divisions=(),
        groups=Groups(Roster(manifest.people or ())),
        uploads=UploadRules(closes=store.finality().frozen_at or -inf),
    )
    return as_frozen(league, manifest)


def with_present_entries(league: League) -> League:
    """Return a league that was read earlier, with the entries that its submissions hold now."""
    divisions = tuple(_with_entries(config, league) for config in league.divisions)
    return league._replace(divisions=divisions, imported=read_imports(league.submissions))


def has_place_for(name: str, division: Division) -> bool:
    """Tell whether an entrant's late bot can join a frozen division without a new draw."""
    format = format_of(division)
    if not isinstance(format, Event) or division.sources or division.at:
        return True
    # A knockout keeps the slot of a bot that withdrew, but a Swiss was paired without it.
    keeps_slots = not isinstance(format, Swiss)
    return any(
        entrant.id.name.casefold() == name.casefold()
        and (not entrant.left_out or (entrant.withdrew and keeps_slots))
        for entrant in division.entrants
    )


def _with_entries(config: DivisionConfig, league: League) -> DivisionConfig:
    """Return a division with its listed bots, and then the entries that its game has now."""
    if config.sources or not league.submissions:
        return config
    known = {bot.path: bot for bot in config.bots if bot.submitted}
    present = submitted_bots(
        league.submissions, config.terms.game.name, config.engine, config.harness
    )
    entries = [known.get(bot.path, bot) for bot in present]
    return config._replace(bots=(*(bot for bot in config.bots if not bot.submitted), *entries))


def _config_of(division: Division, league: League) -> DivisionConfig:
    game = division.terms.game.name
    # If the division has been renamed, another of its game may still list its bots.
    relatives = [config for config in league.divisions if config.terms.division == division.name]
    relatives += [config for config in league.divisions if config.terms.game.name == game]
    bots = relatives[0].bots if relatives else ()
    books = [config.book for config in league.divisions if config.book]
    config = DivisionConfig(
        terms=division.terms,
        format=division.format,
        rounds=division.rounds,
        games=division.games,
        anchor=Anchor(division.anchor, division.anchor_elo),
        rank_by=division.rank_by,
        bots=tuple(bot for bot in bots if not (bot.submitted and division.sources)),
        against=division.against,
        book=next((book for book in books if book.id == division.terms.book), None),
        engine=relatives[0].engine if relatives else Engine(),
        pairings=division.pairings,
        sources=division.sources,
        harness=relatives[0].harness if relatives else None,
        at=division.at,
    )
    return _with_entries(config, league)
