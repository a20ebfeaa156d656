"""This module posts a notice of what has changed whenever a ladder takes up other rules.

The rules that the entrants were last told of are stored beside the notices. So a change is told
once, even if it was made while the server was down.
"""

import json
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from arena.common.text import counted, listed
from arena.config.league import League
from arena.games.folders import public_files
from arena.games.lookup import is_folder
from arena.process.staging import digest
from arena.records.bots import Harness
from arena.records.manifest import Division, Manifest
from arena.records.terms import GameSpec, Terms
from arena.results.visibility import Visibility
from arena.runner.copies import BotCopies
from arena.server.database import Database
from arena.server.ladder import local_time
from arena.server.notices import post_change_of_rules
from arena.server.rulebook import limits_of, options_of, spell_limit, spell_sources

_LEAGUE = ""  # This stands in place of a division's name, for the rules of the whole league.
_GAME = "the game"
_OPTION = "the option "


class Fact(NamedTuple):
    """A fact is one rule. Its value tells whether it has changed, and its words tell entrants."""

    value: str
    words: str = ""  # Code has none.


Facts = dict[str, Fact]  # By what a sentence calls each.


def announce_changes(
    database: Database, league: League, copies: BotCopies, manifest: Manifest
) -> None:
    """Post a notice if the rules in `manifest` and `league` are not those last announced."""
    rules = _rules_of(league, copies, manifest)
    text = json.dumps(rules)
    stored = database.query("SELECT facts FROM announced_rules")
    if stored == [(text,)]:
        return
    with database.transaction() as transaction:
        transaction.execute("DELETE FROM announced_rules")
        transaction.execute("INSERT INTO announced_rules VALUES (?)", [text])
        if stored and (lines := list(_changes(_parse(stored[0][0]), rules))):
            post_change_of_rules(transaction, "\n".join(lines))


def _parse(text: str) -> dict[str, Facts]:
    return {
        name: {label: Fact(*fact) for label, fact in facts.items()}
        for name, facts in json.loads(text).items()
    }


def _changes(before: dict[str, Facts], after: dict[str, Facts]) -> Iterator[str]:
    """Yield a sentence for each change. One that several divisions share is told once."""
    divisions_by_change: dict[str, list[str]] = {}
    for name in after:
        for change in _changes_within(before.get(name, after[name]), after[name]):
            divisions_by_change.setdefault(change, []).append(name)
    for change, names in divisions_by_change.items():
        if names == [_LEAGUE]:
            yield f"{change[0].upper()}{change[1:]}."
        else:
            yield f"In {listed(names)}, {change}."
    for name in after:
        if name not in before:
            yield f"The division {name} was added."
    for name in before:
        if name not in after:
            yield f"The division {name} was removed."


def _changes_within(before: Facts, after: Facts) -> Iterator[str]:
    """Yield a clause for each changed fact. One that only applies before or after is no change."""
    has_other_game = before.get(_GAME) != after.get(_GAME)
    for label in before | after:
        is_option = label.startswith(_OPTION)
        if has_other_game and (is_option or label == "the game's code"):
            continue
        missing = _fact("unset") if is_option else None
        old, new = before.get(label, missing), after.get(label, missing)
        if old and new and old.value != new.value:
            how = f" from {old.words} to {new.words}" if old.words != new.words else ""
            yield f"{label} changed{how}"


def _fact(words: object) -> Fact:
    return Fact(str(words), str(words))


def _date(seconds: float | None) -> Fact:
    """Return a date as a fact that stays the same if the machine gets another time zone."""
    moment = local_time(inf if seconds is None else seconds)
    return Fact(str(seconds), f"{moment.day} {moment:%B %Y, %H:%M %Z}" if moment else "none")


def _rules_of(league: League, copies: BotCopies, manifest: Manifest) -> dict[str, Facts]:
    """Return all that entrants are told of when it changes, by division. None of it is secret."""
    uploads = league.uploads
    of_league = {
        "the deadline for uploads": _date(uploads.closes),
        "the size of the largest upload": Fact(str(uploads.size), spell_limit(uploads.size)),
        "the number of uploads allowed in 24 hours": _fact(uploads.a_day),
    }
    if league.signup:
        of_league["the size of the largest team"] = _fact(league.signup.team_size)
    rules = {_LEAGUE: of_league}
    visibility = Visibility(manifest)
    harnesses = {one.terms.division: one.harness for one in league.divisions if not one.sources}
    for division in manifest.divisions:
        facts = _facts_of_terms(division.terms) | _facts_of_format(division, visibility)
        if division.name in harnesses and not division.is_drawn_cup:
            facts |= _facts_of_harness(harnesses[division.name], copies)
        rules[division.name] = facts
    return rules


def _facts_of_terms(terms: Terms) -> Facts:
    game, book = terms.game, terms.book
    return {
        _GAME: _fact(game.name),
        "the game's code": Fact(_public_revision(game)),
        "the number of seats": _fact(game.players),
        **{f"{_OPTION}{name}": _fact(value) for name, value in options_of(game).items()},
        **{f"the {name}": _fact(words) for name, words in limits_of(terms).items()},
        "the number of random opening moves": _fact(terms.openings),
        "the opening book": Fact(digest(book.stored), counted(book.lines, "line"))
        if book
        else _fact("none"),
        "the rule for ending games early": Fact(
            digest(terms.adjudicate and terms.adjudicate.stored)
        ),
        "the deals": _fact("the same for all" if terms.shares_deals else "each table's own"),
        "the number of games on a deal": _fact(terms.games_in_a_round),
    }


def _public_revision(game: GameSpec) -> str:
    """Return a version of a game's code on which its private files have no bearing."""
    if game.source and is_folder(game.reference):
        return digest(public_files(game.source))
    return game.revision


def _facts_of_format(division: Division, visibility: Visibility) -> Facts:
    facts = {
        "the format": _fact(division.format),
        "the ranking": _fact("Elo" if division.rank_by == "elo" else "mean points"),
        "the field": _fact(spell_sources(division) or "every entrant"),
        "the date": _date(division.at),
    }
    if division.format == "adaptive":
        facts["the average number of games for a bot"] = _fact(division.games)
    else:
        facts["the number of deals that each table plays"] = _fact(division.rounds)
    if division.format == "swiss":
        facts["the number of pairings"] = _fact(division.pairings or "the usual")
    if division.against:
        facts["the reference bots"] = _fact(listed(map(visibility.name, division.against)))
    return facts


def _facts_of_harness(harness: Harness | None, copies: BotCopies) -> Facts:
    if not harness:
        return {"what you hand in": _fact("a whole bot")}
    copy = copies.harness(harness)
    hand_in = harness.hand_in or "a file for the organiser's program"
    return {
        "what you hand in": _fact(hand_in + (" or a whole bot" if harness.whole_programs else "")),
        "the organiser's program that runs your file (the harness)": Fact(
            digest(sorted(copy.hashes.items()), copy.command, copy.build)
        ),
    }
