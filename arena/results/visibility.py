"""What a viewer may see of a league. Every page is made from what passes through here."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from hashlib import sha256

from arena.common.errors import ArenaError
from arena.common.text import printable
from arena.formats import format_of
from arena.games.folders import has_private_files
from arena.games.hooks import hooks_of
from arena.games.lookup import is_folder
from arena.games.spec import load_game
from arena.records.bots import BotId
from arena.records.games import GameRecord, Note, Problem
from arena.records.manifest import Division, Entrant, Manifest, Person
from arena.records.terms import GameSpec
from arena.referee.attachments import NOTES, POSITIONS
from arena.results.counters import STANDARD_COUNTERS
from arena.store.attachments import Attached
from arena.store.notes import WAITS
from arena.store.reader import StoredGame

_QUOTED_FOLDERS = re.compile(r"""(?<=["'])/[^"'\n]*/""")
_FOLDERS = re.compile(r"""(?:(?<=file://)|(?<![\w./…<]))/(?:[^\s/"':,;()<>]+/)+""")
# In a quoted text, such as 'X:\nO:\n', a line break could pass for the start of a Windows path.
_WINDOWS_FOLDERS = re.compile(
    r"""(?: (?<=")[A-Za-z]: | (?<!\w)[A-Za-z]:(?!\\n)  # A drive,
    | (?<![^\s"'(=]) (?= \\\\[\w.-]+\\[\w$] | \\{4}\w ) )  # or a server,
    (?: \\++ [^\\/:*?"<>|\n]++ (?=\\) )++ \\+  # and then folders, which often have blanks.
    """,
    re.VERBOSE,
)
_UNFIT = {"start": "could not be started", "build": "could not be built"}
_USUAL_FILES = ("bot.py", "main.py")


def without_paths(text: str) -> str:
    """Return `text` with the folders of each absolute path left out."""
    if "\\" in text:
        text = _WINDOWS_FOLDERS.sub("…/", text)
    if "/" not in text and text.isascii() and text.isprintable():  # Most moves' `info` is so.
        return text
    return _FOLDERS.sub("…/", _QUOTED_FOLDERS.sub("…/", printable(text)))


def _private_file(entrant: Entrant) -> str:
    """Return the name of a renamed bot's file or folder, which could give its author away.

    Results in the first format do not store it, so there it is read from the command line.
    """
    if entrant.file is not None:
        return entrant.file
    program = re.search(r"\./(.+?)(\.\w+)?(?: |$)", entrant.runs)
    if program and program[1] not in (entrant.id.name, "bot"):
        return program[0][2:].rstrip()
    return ""


def is_private(game: GameSpec) -> bool:
    """Tell whether a game is a folder with files that bots may not read."""
    return bool(game.source and is_folder(game.reference) and has_private_files(game.source))


def _starts_bots(game: GameSpec) -> bool:
    """Tell whether a hosted game starts the bots itself, and so may hear more than their moves."""
    try:
        return hooks_of(load_game(game)).keeps_clocks
    except ArenaError:
        return is_folder(game.reference)


def people_in(manifest: Manifest) -> tuple[Person, ...]:
    """Return a league's people. If it stores none, each bot but the references stands for one."""
    if manifest.people is not None:
        return manifest.people
    divisions = manifest.divisions
    references = {name for division in divisions for name in format_of(division).references}
    names = [entrant.id.name for division in divisions for entrant in division.entrants]
    return tuple(
        Person(name, bots=(name,)) for name in dict.fromkeys(names) if name not in references
    )


def _aliases_by_bot(manifest: Manifest) -> dict[str, str]:
    """Return the name that each person's bot is shown under when real names are hidden."""

    def scrambled(person: Person) -> bytes:
        """Return a key to sort by, so that the order of the aliases says nothing of the names."""
        return sha256(ascii((manifest.divisions[0].context, person.name)).encode()).digest()

    numbers: dict[object, int] = {}  # A group has one number, and anybody else their own.
    of_owners: dict[str, set[str]] = {}
    for person in sorted(people_in(manifest), key=scrambled):
        number = numbers.setdefault(person.group or person, len(numbers) + 1)
        alias = person.alias if manifest.anonymous else f"Entrant {number}"
        for bot in person.bots:
            of_owners.setdefault(bot, set()).add(alias)
    aliases = {}
    earlier_bots: Counter[str] = Counter()
    for bot, owners_aliases in of_owners.items():
        alias = " + ".join(sorted(owners_aliases))
        aliases[bot] = alias + "'" * earlier_bots[alias]
        earlier_bots[alias] += 1
    return aliases


class Visibility:
    """This turns names, texts and records into what a viewer may see of them.

    Methods take a bot by its name in the league file. `own` names the viewer's own bots, of which
    nothing is hidden. A `private` view is one person's: it shows nobody else's name or output.
    """

    def __init__(
        self,
        manifest: Manifest,
        *,
        private: bool = False,
        also: Sequence[BotId] = (),
        new_names: Mapping[str, str] = {},
    ) -> None:
        """`also` names further bots to be shown, which may have left the league.

        `new_names` has the entrants whom an organiser has renamed. Their stored names are hidden
        as those of an anonymous league are.
        """
        self._shows_logs = manifest.publish_logs and not private
        entrants = [entrant for division in manifest.divisions for entrant in division.entrants]
        self._labels = {entrant.id.name: entrant.label for entrant in entrants if entrant.label}
        if new_names:  # A bot that joined the league later may have one of those names.
            taken = {self._labels.get(entrant.id.name, entrant.id.name) for entrant in entrants}
            taken -= new_names.keys()
            self._labels |= {bot: name + "'" * (name in taken) for bot, name in new_names.items()}
        self._private_files: dict[str, set[str]] = {}
        for entrant in entrants:
            if (file := _private_file(entrant)) and file not in _USUAL_FILES:
                self._private_files.setdefault(entrant.id.name, set()).add(printable(file))
        self._aliases = _aliases_by_bot(manifest) if manifest.anonymous or private else {}
        if manifest.anonymous:
            gone = {bot.name for bot in also} - {entrant.id.name for entrant in entrants}
            self._aliases |= dict.fromkeys(gone, "A former entrant")
        self._hidden = {*self._aliases, *new_names}  # The bots whose own names must not be seen.

    def name(self, bot: str, own: Collection[str] = ()) -> str:
        """Return the name to show for a bot: its alias, its label, or its own name."""
        alias = None if bot in own else self._aliases.get(bot)
        return alias or self._labels.get(bot, bot)

    def shows_output(self, bot: str, own: Collection[str]) -> bool:
        """Tell whether what a bot wrote may be shown.

        An anonymous bot's output never is. It could hold a name in a spelling that no search finds.
        """
        return bot in own or (self._shows_logs and bot not in self._hidden)

    def shows_counter(self, bot: str, counter: str, own: Collection[str] = ()) -> bool:
        """Tell whether a counter may be shown. A name that the bot has made up is its output."""
        return counter in (WAITS, *STANDARD_COUNTERS) or self.shows_output(bot, own)

    def _scrubbed(self, bot: str, text: str, own: Collection[str] = ()) -> str:
        """Return a text about a bot without the organiser's paths or the bot's private file."""
        text = without_paths(text)
        if bot not in own:
            for file in self._private_files.get(bot, ()):
                if file in text:
                    text = re.sub(rf"(?<!\w){re.escape(file)}(?!\w)", "…", text)
        return text

    def problem(self, bot: str, problem: Problem, own: Collection[str] = ()) -> Problem:
        """Return what the viewer may know of a bot's fault, or of why it was left out."""
        if not self.shows_output(bot, own):
            problem = problem._replace(quote="", output="", answer="")
        if bot in self._hidden and bot not in own:  # These can name its files and its commands.
            problem = problem._replace(cause=_UNFIT.get(problem.kind, problem.cause), hint="")
        kind, *texts = problem
        return Problem(kind, *(self._scrubbed(bot, text, own) for text in texts))

    def bots(self, bots: tuple[BotId, ...], own: Collection[str] = ()) -> tuple[BotId, ...]:
        """Return a table's bots under the names to show."""
        return tuple(bot._replace(name=self.name(bot.name, own)) for bot in bots)

    def record(
        self, record: GameRecord, bots: tuple[BotId, ...], own: Collection[str] = ()
    ) -> GameRecord:
        """Return a game of the table of `bots` with only the faults and output that may be seen."""
        if not (record.faults or record.infos or record.logs or record.notes or record.counts):
            return record
        names = [bots[place].name for place in record.seating]
        is_shown = [self.shows_output(name, own) for name in names]
        movers = record.movers
        return record._replace(
            faults=[
                fault._replace(problem=self.problem(names[fault.seat], fault.problem, own))
                for fault in record.faults
            ],
            infos={
                ply: self._scrubbed(names[movers[ply]], text, own)
                for ply, text in record.infos.items()
                if is_shown[movers[ply]]
            },
            logs={
                seat: self._scrubbed(names[seat], text, own)
                for seat, text in record.logs.items()
                if is_shown[seat]
            },
            notes=self.notes(record, bots, own),
            counts=[
                {name: counts[name] for name in counts if self.shows_counter(bot, name, own)}
                for bot, counts in zip(names, record.counts, strict=False)
            ],
        )

    def notes(
        self, record: GameRecord, bots: tuple[BotId, ...], own: Collection[str] = ()
    ) -> list[Note]:
        """Return the notes that may be seen, of a game of the table of `bots`."""
        names = [bots[place].name for place in record.seating]
        return [
            note._replace(text=self._scrubbed(names[note.seat], note.text, own))
            for note in record.notes
            if self.shows_output(names[note.seat], own)
        ]

    def attached(self, stored: StoredGame, own: Collection[str] = ()) -> Attached:
        """Return a hosted game's positions, and its files if the viewer may have them."""
        attached, names = stored.attached, stored.attached.file_names
        withheld = ""
        if names and is_private(stored.terms.game):
            withheld = "This game's files are not shown, since they may hold its private data."
        elif names and not self._shows_files(stored, own):
            withheld = "This game's files are not shown, since they may hold a bot's output."
        shown = [*(() if withheld else names), POSITIONS, NOTES]
        packed = {name: attached.packed[name] for name in shown if name in attached.packed}
        return Attached(packed, attached.is_dropped, withheld)

    def _shows_files(self, stored: StoredGame, own: Collection[str]) -> bool:
        """Tell whether the viewer may read all that bots could have put into a game's files."""
        names = [bot.name for bot in stored.seated]
        if not _starts_bots(stored.terms.game):  # The game heard only moves, legal or not.
            illegal = [fault for fault in stored.record.faults if fault.problem.kind == "illegal"]
            return all(self.shows_output(names[fault.seat], own) for fault in illegal)
        if any(name in own for name in names):  # Those who played have no other replay.
            return all(name in own or name not in self._hidden for name in names)
        return all(self.shows_output(name, own) for name in names)

    def game(self, stored: StoredGame, own: Collection[str] = ()) -> StoredGame:
        """Return a stored game as the viewer may see it."""
        table = stored.table
        return stored._replace(
            table=table._replace(bots=self.bots(table.bots, own)),
            record=self.record(stored.record, table.bots, own),
            attached=self.attached(stored, own),
        )

    def division(self, division: Division) -> Division:
        """Return a division as the public may see it."""

        def public_order(entrant: Entrant) -> str:
            # People come last, by alias, since the order of their names would give them away.
            return self.name(entrant.id.name) if entrant.id.name in self._aliases else ""

        return division._replace(
            entrants=tuple(map(self._entrant, sorted(division.entrants, key=public_order))),
            anchor=self.name(division.anchor) if division.anchor else None,
            against=tuple(map(self.name, division.against)),
        )

    def _entrant(self, entrant: Entrant) -> Entrant:
        name = entrant.id.name
        return entrant._replace(
            id=entrant.id._replace(name=self.name(name)),
            runs="" if name in self._hidden else self._scrubbed(name, entrant.runs),
            left_out=self.problem(name, entrant.left_out) if entrant.left_out else None,
            file="",
            label="",
            code="",  # Equal hashes would show whose code is the same.
            code_version="",
        )
