"""This module works out what a submitted bot is checked as, and stored as, in each game."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.commands.check import CheckResult
from arena.config.division import DivisionConfig
from arena.handins.entering import NewEntry
from arena.handins.programs import is_wrapped
from arena.records.bots import Bot, BotSource
from arena.records.games import BotError
from arena.runner.copies import BotCopies


class Form(NamedTuple):
    """This is a submitted bot as one game takes it."""

    entry: NewEntry  # What is stored if it passes. That never holds a harness.
    bots: dict[str, Bot]  # What is checked, by the name of the division.


def forms_by_game(
    source: BotSource, file_name: str, divisions: Sequence[DivisionConfig], copies: BotCopies
) -> tuple[dict[str, Form], list[CheckResult]]:
    """Return a bot's form for each game, and a result for each game in which it can have none."""
    by_game: dict[str, list[DivisionConfig]] = {}
    for division in divisions:
        by_game.setdefault(division.terms.game.name, []).append(division)
    forms, refusals = {}, []
    for game, own_divisions in by_game.items():
        try:
            forms[game] = form_for(source, file_name, own_divisions, copies)
        except BotError as error:
            refusals.append(CheckResult(terms=own_divisions[0].terms, problem=error.problem))
    return forms, refusals


def form_for(
    source: BotSource, file_name: str, divisions: Sequence[DivisionConfig], copies: BotCopies
) -> Form:
    """Copy a bot for one game's divisions. The copy that is checked is the one that is entered."""
    harnesses = copies.harnesses_of(divisions)
    if fitted := copies.fit(source, harnesses) if any(harnesses) else None:
        files, file_name = fitted.folder, source.name
    else:
        files = copies.folder / copies.take(source._replace(engine=divisions[0].engine)).files
        if not becomes_folder(source):
            files /= source.path.name
    bots = {}
    for division in divisions:
        # A bot that qualifies for a later stage brings its harness along.
        harness = harnesses[0] and harnesses[0].named if division.sources else division.harness
        stored = source._replace(path=files, is_exact=False) if fitted or harness else source
        bot = copies.take(stored._replace(engine=division.engine, harness=harness))
        bots[division.terms.division] = bot
    entry = NewEntry(files, divisions[0].terms.game.name, file_name, in_harness=any(harnesses))
    return Form(entry, bots)


def becomes_folder(source: BotSource) -> bool:
    """Tell whether a bot is entered as a folder, as one in a zip or a notebook is too."""
    return source.path.is_dir() or is_wrapped(source)
