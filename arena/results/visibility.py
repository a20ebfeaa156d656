"""What a viewer may see of a league. Every page is made from what passes through here."""

import re
from collections.abc import Collection, Sequence
from hashlib import sha256

from arena.common.text import printable
from arena.formats import format_of
from arena.records.games import GameRecord, Problem
from arena.records.manifest import Division, Entrant, Manifest, Person
from arena.records.terms import BotId
from arena.store.reader import StoredGame

_QUOTED_FOLDERS = re.compile(r"""(?<=["'])/[^"'\n]*/""")
_FOLDERS = re.compile(r"""(?:(?<=file://)|(?<![\w./…<]))/(?:[^\s/"':,;()<>]+/)+""")
_UNFIT = {"start": "could not be started", "build": "could not be built"}
_USUAL_FILES = ("bot.py", "main.py")


def without_paths(text: str) -> str:
    """`text` with the folders of each absolute path left out."""
    return _FOLDERS.sub("…/", _QUOTED_FOLDERS.sub("…/", printable(text)))


def _private_file(entrant: Entrant) -> str:
    """The file or folder of a bot that goes by another name. Older results have only `runs`."""
    run = re.search(r"\./(.+?)(\.\w+)?(?: |$)", entrant.runs)
    if entrant.file is None and run and run[1] not in (entrant.id.name, "bot"):
        return run[0][2:].rstrip()
    return entrant.file or ""


def people_in(manifest: Manifest) -> tuple[Person, ...]:
    if manifest.people is not None:
        return manifest.people
    references = {name for one in manifest.divisions for name in format_of(one).references}
    names = [one.id.name for division in manifest.divisions for one in division.entrants]
    return tuple(
        Person(name, bots=(name,)) for name in dict.fromkeys(names) if name not in references
    )


class Visibility:
    """Methods take a bot by its name in the league file, and `own`: the viewer's own bots.

    In a `private` view, no bot's output is shown but the viewer's, and nobody else's name.
    """

    def __init__(
        self, manifest: Manifest, *, private: bool = False, also: Sequence[BotId] = ()
    ) -> None:
        """`also` are bots that may have left the league."""
        self._shows_logs = manifest.publish_logs and not private
        entrants = [entrant for division in manifest.divisions for entrant in division.entrants]
        self._labels = {one.id.name: one.label for one in entrants if one.label}
        self._files: dict[str, set[str]] = {}
        for entrant in entrants:
            if (file := _private_file(entrant)) and file not in _USUAL_FILES:
                self._files.setdefault(entrant.id.name, set()).add(printable(file))
        self._aliases: dict[str, str] = {}
        people = people_in(manifest) if manifest.anonymous or private else ()
        for number, person in enumerate(
            sorted(people, key=lambda one: self._order(manifest, one)), 1
        ):
            alias = person.alias if manifest.anonymous else f"Entrant {number}"
            self._aliases |= {bot: alias + "'" * n for n, bot in enumerate(person.bots)}
        gone = {bot.name for bot in also} - {one.id.name for one in entrants}
        self._aliases |= dict.fromkeys(gone if manifest.anonymous else (), "A former entrant")

    @staticmethod
    def _order(manifest: Manifest, person: Person) -> bytes:
        """One that says nothing of names."""
        return sha256(ascii((manifest.divisions[0].context, person.name)).encode()).digest()

    def name(self, bot: str, own: Collection[str] = ()) -> str:
        alias = None if bot in own else self._aliases.get(bot)
        return alias or self._labels.get(bot, bot)

    def _shows_output(self, bot: str, own: Collection[str]) -> bool:
        """Any of it could hold a name, in a spelling that no search would find."""
        return bot in own or (self._shows_logs and bot not in self._aliases)

    def _text(self, bot: str, text: str, own: Collection[str] = ()) -> str:
        """Without the organiser's paths, or the name of a renamed bot's file."""
        text = without_paths(text)
        for file in () if bot in own else self._files.get(bot, ()):
            text = re.sub(rf"(?<!\w){re.escape(file)}(?!\w)", "…", text)
        return text

    def problem(self, bot: str, problem: Problem, own: Collection[str] = ()) -> Problem:
        if not self._shows_output(bot, own):
            problem = problem._replace(quote="", output="", answer="")
        if bot in self._aliases and bot not in own:  # These can name its files and its commands.
            problem = problem._replace(cause=_UNFIT.get(problem.kind, problem.cause), hint="")
        return Problem(problem.kind, *(self._text(bot, part, own) for part in problem[1:]))

    def bots(self, bots: tuple[BotId, ...], own: Collection[str] = ()) -> tuple[BotId, ...]:
        return tuple(bot._replace(name=self.name(bot.name, own)) for bot in bots)

    def record(
        self, record: GameRecord, bots: tuple[BotId, ...], own: Collection[str] = ()
    ) -> GameRecord:
        if not (record.faults or record.infos or record.logs):
            return record
        names = [bots[place].name for place in record.seating]
        shown = [self._shows_output(name, own) for name in names]
        movers = record.movers
        return record._replace(
            faults=[
                one._replace(problem=self.problem(names[one.seat], one.problem, own))
                for one in record.faults
            ],
            infos={
                ply: self._text(names[movers[ply]], text, own)
                for ply, text in record.infos.items()
                if shown[movers[ply]]
            },
            logs={
                seat: self._text(names[seat], text, own)
                for seat, text in record.logs.items()
                if shown[seat]
            },
        )

    def game(self, stored: StoredGame, own: Collection[str] = ()) -> StoredGame:
        table = stored.table
        return stored._replace(
            table=table._replace(bots=self.bots(table.bots, own)),
            record=self.record(stored.record, table.bots, own),
        )

    def division(self, division: Division) -> Division:
        entrants = []
        for entrant in division.entrants:
            bot, runs, left_out, *_ = entrant
            runs = "" if bot.name in self._aliases else self._text(bot.name, runs)
            left_out = left_out and self.problem(bot.name, left_out)
            shown = entrant._replace(
                id=self.bots((bot,))[0], runs=runs, left_out=left_out, file="", label=""
            )
            entrants.append((bot.name in self._aliases, shown))
        # People come in the order of their aliases, since that of their names would give them away.
        entrants.sort(key=lambda pair: pair[1].id.name * pair[0])
        return division._replace(
            entrants=tuple(entrant for _, entrant in entrants),
            anchor=division.anchor and self.name(division.anchor),
            against=tuple(map(self.name, division.against)),
        )
