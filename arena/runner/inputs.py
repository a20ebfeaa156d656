"""A run notes the entries and the roster that it read, so that a reader can tell if they change.

Only files are looked at again. The league file is not, since reading it runs the game's code.
"""

import json
import ntpath
import os
import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.config.bot_paths import default_name, submitted_paths
from arena.config.imports import read_imports
from arena.config.league import League
from arena.config.roster import Roster
from arena.config.roster_columns import NamedColumns
from arena.config.roster_file import USUAL_COLUMNS, read_roster
from arena.process.files import hash_of, list_files
from arena.process.staging import digest
from arena.records.games import BotError
from arena.records.manifest import Person
from arena.store.reader import INPUTS, Store
from arena.store.writer import Writer


class _BotFiles(NamedTuple):
    """This is the state of one bot's file or folder."""

    name: str
    stamp: str  # A hash of the files' names, sizes and times, which is quick to take.
    contents: str  # A hash of their names and contents.
    kind: str = "bot"  # What a message calls it. It may also be a harness.


class Inputs(NamedTuple):
    """These are the files that a league's results were made from. Paths are absolute."""

    out: str
    league_file: str
    submissions: str | None
    games: list[str]
    roster_file: str | None
    bots: dict[str, _BotFiles]  # By path.
    people: dict[str, str]  # A hash of each person's row in the roster, by their name.
    refused: dict[str, str]  # Why each person's latest hand-in was not entered, by their name.
    roster_columns: NamedColumns = USUAL_COLUMNS
    games_in_harness: Sequence[str] = ()  # Those of `games` whose submissions have a harness.

    def read_roster(self) -> Roster | None:
        """Read the roster as it is now, if there is one. Raise ArenaError if it has a mistake."""
        if not self.roster_file:
            return None
        return read_roster(Path(self.roster_file), self.roster_columns)

    def moved_with(self, out: Path) -> "Inputs | None":
        """Return these inputs where they lie now that the results are in `out`, or None if lost.

        They may have been moved or copied along with the results, or have stayed behind. The
        results may come from another system, whose paths are spelt otherwise.
        """
        is_posix = self.out.startswith("/")
        paths, pure = (posixpath, PurePosixPath) if is_posix else (ntpath, PureWindowsPath)

        def beside(path: str) -> str:
            try:
                steps = pure(paths.relpath(path, self.out)).parts
            except ValueError:  # It was on another drive than the results.
                return path
            return os.path.abspath(os.path.join(out, *steps))

        if not os.path.isfile(beside(self.league_file)):
            return self if os.path.isfile(self.league_file) else None
        folder = pure(self.league_file).parent

        def moved(path: str) -> str:
            """Move a path along, unless it was outside the league's folder and is not there."""
            is_inside = pure(path).is_relative_to(folder)
            return beside(path) if is_inside or os.path.exists(beside(path)) else path

        return self._replace(
            league_file=beside(self.league_file),
            submissions=moved(self.submissions) if self.submissions else None,
            roster_file=moved(self.roster_file) if self.roster_file else None,
            bots={moved(path): files for path, files in self.bots.items()},
        )


def stored_inputs(store: Store) -> Inputs | None:
    """Return the inputs of the last run, where they lie now, or None if they cannot be found."""
    if not (text := store.fact(INPUTS)):
        return None
    inputs = Inputs(**json.loads(text))
    bots = {path: _BotFiles(*files) for path, files in inputs.bots.items()}
    columns = NamedColumns(*inputs.roster_columns)
    return inputs._replace(bots=bots, roster_columns=columns).moved_with(store.folder)


def inputs_of(league: League, store: Store) -> Inputs | None:
    """Return the present state of a league's files, or None if no file describes the league."""
    if not league.file:
        return None
    earlier = stored_inputs(store)
    known = earlier.bots if earlier else {}
    names = {
        os.path.abspath(bot.path): bot.name
        for division in league.divisions
        for bot in division.bots
        if not (bot.is_installed or bot.revision)
    }
    bots = {path: _files_of(name, path, known.get(path)) for path, name in names.items()}
    for harness in {harness for division in league.divisions for harness in division.harnesses}:
        if not (harness.private or harness.revision):
            path = str(harness.path)
            bots[path] = _files_of(harness.name, path, known.get(path))._replace(kind="harness")
    games = sorted({division.terms.game.name for division in league.divisions})
    return Inputs(
        out=os.path.abspath(store.folder),
        league_file=os.path.abspath(league.file),
        submissions=os.path.abspath(league.submissions) if league.submissions else None,
        games=games,
        roster_file=os.path.abspath(league.roster_file) if league.roster_file else None,
        bots=bots,
        people=_people_in(league.roster_file, league.roster_columns),
        refused=_refusals_in(league.submissions),
        roster_columns=league.roster_columns,
        games_in_harness=list(filter(league.has_harness_for, games)),
    )


def save_inputs(inputs: Inputs | None, store: Writer) -> None:
    """Store the inputs of this run. They are no part of the results, so no page goes stale."""
    store.save_fact(INPUTS, json.dumps(inputs._asdict()) if inputs else "", changes_results=False)


def changes_since_last_run(store: Store) -> Iterator[str]:
    """Yield a clause for each entry and each person that has changed since the last run."""
    if not (inputs := stored_inputs(store)):
        return
    with suppress(ArenaError, OSError):  # What cannot be read cannot be told to have changed.
        yield from _changes_of_bots(inputs)
        refused = _refusals_in(Path(inputs.submissions) if inputs.submissions else None)
        for name, problem in refused.items():
            if inputs.refused.get(name) != problem:
                yield f"the latest hand-in of {name} was not entered"
    yield from changes_of_roster(store)


def _changes_of_bots(inputs: Inputs) -> Iterator[str]:
    for path, before in inputs.bots.items():
        if not os.path.lexists(path):
            yield f"the {before.kind} {before.name} is gone"
        elif _files_of(before.name, path, before).contents != before.contents:
            yield f"the {before.kind} {before.name} has changed"
    if inputs.submissions:
        for game in inputs.games:
            in_harness = game in inputs.games_in_harness
            for entry in submitted_paths(Path(inputs.submissions), game, in_harness=in_harness):
                if os.path.abspath(entry) not in inputs.bots:
                    yield f"the bot {default_name(entry)} is new"


def changes_of_roster(store: Store) -> Iterator[str]:
    """Yield a clause for each person whose row in the roster has changed since the last run."""
    inputs = stored_inputs(store)
    if not (inputs and inputs.roster_file):
        return
    before, file = inputs.people, Path(inputs.roster_file)
    if not (now := _people_in(file, inputs.roster_columns)) and before:
        yield f"the roster {file.name} is empty, or cannot be read"
        return
    for name, row in now.items():
        if name not in before:
            yield f"{name} has joined the roster"
        elif before[name] != row:
            yield f"the roster's row for {name} has changed"
    yield from (f"{name} has left the roster" for name in before if name not in now)


def _files_of(name: str, path: str, known: _BotFiles | None) -> _BotFiles:
    """Return the state of a bot's files, and read them only if their stamp is not `known`."""
    try:
        files = list_files(Path(path), [])
        statuses = {file_name: file.stat() for file_name, file in files.items()}
        # Windows has the time of creation in `st_ctime`, so an edit changes only `st_mtime`.
        stamp = digest(
            [(key, one.st_size, one.st_ctime_ns, one.st_mtime_ns) for key, one in statuses.items()]
        )
        if known and known.stamp == stamp:
            return known._replace(name=name, kind="bot")
        return _BotFiles(name, stamp, digest({key: hash_of(file) for key, file in files.items()}))
    except (BotError, OSError):  # A run leaves such a bot out, and says why.
        return _BotFiles(name, stamp="", contents="")


def _people_in(roster_file: Path | None, columns: NamedColumns) -> dict[str, str]:
    """Return a hash of each person's row by their name. A roster that cannot be read has nobody."""
    if roster_file:
        with suppress(ArenaError):
            roster = read_roster(roster_file, columns)
            return {roster.entry_name(person): _hash_of_row(person) for person in roster.people}
    return {}


def _hash_of_row(person: Person) -> str:
    """Return a hash of a row, which without a group is the one that earlier releases stored."""
    row = (person.name, person.id, person.alias, person.ids, person.columns, (), ())
    return digest((*row, person.group) if person.group else row)


def _refusals_in(submissions: Path | None) -> dict[str, str]:
    return {record.entry: record.problem for record in read_imports(submissions) if record.problem}
