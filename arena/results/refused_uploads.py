"""This module adds to a league's people why their uploads to its ladder do not play."""

import re
from collections.abc import Sequence

from arena.common.text import listed, one_line, shorten, slug
from arena.config.groups import Groups
from arena.config.roster import Roster
from arena.records.manifest import Division, Manifest, Person
from arena.records.terms import GameSpec
from arena.results.visibility import people_in
from arena.store.ladder_uploads import Verdict, read_ladder_uploads
from arena.store.reader import Store

_LONGEST_PROBLEM = 300
REMOVED = "an organiser removed them from the ladder"
TAKEN_OUT = "their bot was taken out after it played in a cup"
_OPENING_NOTES = re.compile(r"\A(Note: .*\n\n)+")
_LAST_LINE_OF_OUTPUT = re.compile(r"^Its output:\n(?:(?:  .*)?\n)*  (.+)", re.MULTILINE)


def people_with_refusals(store: Store) -> tuple[Person, ...]:
    """Return a league's people. On a ladder, their problems say why a game has no bot of theirs.

    Somebody who has uploaded, but has neither a bot nor a row in the roster, comes at the end.
    """
    manifest = store.manifest()
    uploads = read_ladder_uploads(store.folder)
    people = {person: person for person in people_in(manifest)}
    owners: dict[str, list[Person]] = {}
    for person in people:
        for bot in person.bots:
            owners.setdefault(bot, []).append(person)
    roster = Roster(list(people))
    groups = Groups(roster)
    for name in [*uploads.removed, *uploads.verdicts]:
        if group := groups.with_entry(name):
            senders = list(group.members)
        elif not (senders := owners.get(name, [])):
            sender = roster.find(name) or (None if name in uploads.removed else Person(name))
            senders = [sender] if sender else []
        for person in senders:
            problems = dict(person.problems)
            for game in _games_without_bot(person, manifest):
                verdicts = uploads.verdicts.get(name)
                problems[game.name] = _problem_in(game, verdicts) if verdicts else REMOVED
            people[person] = person._replace(problems=tuple(problems.items()))
    removed = set(uploads.removed)
    return tuple(_with_why_gone(person, manifest, removed) for person in people.values())


def _with_why_gone(person: Person, manifest: Manifest, removed: set[str]) -> Person:
    """Add a problem for each game in which a drawn cup has kept a bot that is no longer entered."""
    in_cups, entered = [], set()
    for division in manifest.divisions:
        if _has_bot_in(person, division):
            if division.is_drawn_cup:
                in_cups.append(division.terms.game.name)
            elif not division.sources:  # A later stage may have taken the bot from a cup.
                entered.add(division.terms.game.name)
    reason = TAKEN_OUT if removed.isdisjoint((person.name, *person.bots)) else REMOVED
    explained = {*entered, *dict(person.problems)}
    gone = {game: reason for game in in_cups if game not in explained}
    return person._replace(problems=(*person.problems, *gone.items()))


def _has_bot_in(person: Person, division: Division) -> bool:
    return any(entrant.id.name in person.bots for entrant in division.entrants)


def _games_without_bot(person: Person, manifest: Manifest) -> list[GameSpec]:
    played = {
        division.terms.game.name for division in manifest.divisions if _has_bot_in(person, division)
    }
    games = [division.terms.game for division in manifest.divisions]
    return [game for game in games if game.name not in played]


def _problem_in(game: GameSpec, verdicts: Sequence[Verdict]) -> str:
    """Say why none of an entrant's uploads plays a game. The newest verdict comes first."""
    spellings = {slug(game.name), slug(game.reference)}
    for_game = [
        verdict
        for verdict in verdicts
        if not verdict.games or spellings.intersection(map(slug, verdict.games))
    ]
    if not for_game:
        return f"the latest upload was only for {listed(verdicts[0].games)}"
    latest = for_game[0]
    if latest.status == "refused":
        return _summary(latest.reason)
    if latest.status != "accepted":
        return "the upload is waiting for its check"
    return "the upload was accepted, but is not in these results"


def _summary(reason: str) -> str:
    """Shorten a refusal to its cause and the bot's last line of output, which names an error."""
    summary = _OPENING_NOTES.sub("", reason).partition("\n\n")[0]
    if output := _LAST_LINE_OF_OUTPUT.search(reason):
        summary += f": {output[1].strip()}"
    return shorten(one_line(f"the upload was refused. {summary}"), _LONGEST_PROBLEM)
