"""These records say what the latest run called for, and so decide which stored games count."""

from typing import NamedTuple

from arena.records.bots import BotId
from arena.records.games import Problem
from arena.records.study import Variant
from arena.records.terms import Terms
from arena.records.tuning import Tuning

USUAL_ELO = 1500  # The mean rating, or an anchor's unless it is given another.


class Receipt(NamedTuple):
    """A receipt holds a course site's numbers for a hand-in, by which it takes feedback back."""

    game: str
    site: str  # The site's name, such as "Moodle" or "Canvas".
    user: str  # The number that the download has for whoever handed it in.
    file: str = ""  # Canvas's number for one of the files.


class Person(NamedTuple):
    """A person is somebody who enters bots, or is on the roster. Only the name is required."""

    name: str
    id: str = ""
    alias: str = ""  # What they are called in public, in an anonymous league.
    ids: tuple[str, ...] = ()  # Every number that a course site may know them by.
    columns: tuple[tuple[str, str], ...] = ()  # The rest of their row in the roster, by heading.
    bots: tuple[str, ...] = ()  # The names that their bots have in the league.
    # Each game whose latest hand-in was not entered, and why.
    problems: tuple[tuple[str, str], ...] = ()
    group: str = ""  # The group whose entry they share, if they are in one.
    late: tuple[str, ...] = ()  # The games for which a course site says that their work was late.
    receipts: tuple[Receipt, ...] = ()  # One for each game that they handed in for on a site.


class RosterFile(NamedTuple):
    """This is a roster's file as it came, with where its rows are, so that marks can be put in."""

    name: str
    text: str  # It keeps any byte-order mark, its line ends and the spelling of its accents.
    delimiter: str
    heading_line: int  # The line on which the headings start, from 1.
    people: tuple[tuple[int, str, str], ...]  # Each person's first line, name and id.


class Entrant(NamedTuple):
    """An entrant is a bot as a member of one division. It may have been left out of the play."""

    id: BotId
    runs: str = ""  # The bot's command line, as the report may show it.
    left_out: Problem | None = None  # Why the bot does not play, if it does not.
    file: str | None = None  # The name of the bot's file or folder, if the league renames it.
    label: str = ""  # The name to show in public, if it is not the bot's own.
    network: bool = False  # True if the bot may use the network.
    # The bot's position in `bots` or `from`, from 1. Public lists have another order.
    seed: int = 0
    # True if it was left out after it had played, so that an event keeps its slot.
    withdrew: bool = False
    code: str = ""  # A hash of its author's code, without comments, layout and file names.
    code_version: str = ""  # The version that `code` is of. After `--keep`, it is not that in `id`.
    is_template: bool = False  # True if it adds nothing to its harness's template.
    qualifies: bool = True  # False if a later division's `from` passes over it.


class Division(NamedTuple):
    """A division is a group of bots that play under the same terms and are ranked together.

    This record holds all that a reader needs to tell which stored games count for it.
    """

    terms: Terms
    context: str  # The public key of the hash of the seed and the terms.
    format: str  # The name of the format, which decides who meets whom.
    rounds: int  # How many rounds each table or tie plays.
    games: int  # How many games an adaptive format allows for each bot.
    anchor: str | None  # The name of the bot whose rating is fixed.
    entrants: tuple[Entrant, ...]
    rank_by: str = "elo"  # Either "elo" or "points".
    against: tuple[str, ...] = ()  # The names of a gauntlet's reference bots.
    pairings: int | None = None  # How many times a Swiss pairs the field, if the league says.
    # The divisions in `from`, each with how many bots qualify.
    sources: tuple[tuple[str, int], ...] = ()
    waits_for: str = ""  # What must happen before the division starts, such as "Open to finish".
    # Who meets whom, once a late upload has joined a frozen Swiss or adaptive division. Each item
    # has the seeds at one table, and their number of rounds. A bye has only one seed.
    fixed_meetings: tuple[tuple[tuple[int, ...], int], ...] = ()
    harness: str = ""  # The name of the harness that runs its submissions, if it has one.
    hand_in: str = ""  # The file that such a submission must hold, if the league names one.
    whole_programs: bool = False  # True if a submission that is a whole bot needs no harness.
    anchor_elo: float = USUAL_ELO  # The rating that `anchor` is fixed at.
    at: float | None = None  # A cup has the entries of this time, in seconds since 1970.

    @property
    def name(self) -> str:
        return self.terms.division

    @property
    def places(self) -> int:
        """Return how many bots meet at each table."""
        return self.terms.game.places

    @property
    def is_drawn_cup(self) -> bool:
        """Tell whether the division is a cup whose entries are settled."""
        return bool(self.at) and not self.waits_for

    @property
    def is_self_play(self) -> bool:
        """Tell whether the division has only one bot, which fills every seat."""
        return len(self.entrants) == 1 and not self.terms.repeat

    @property
    def playing(self) -> list[BotId]:
        """Return the bots that are not left out."""
        return [entrant.id for entrant in self.entrants if not entrant.left_out]

    @property
    def by_seed(self) -> list[BotId | None]:
        """Return an event's slots, the best seed first. A bot that withdrew leaves a None."""
        entrants = sorted(self.entrants, key=lambda entrant: entrant.seed)
        with_slots = [entrant for entrant in entrants if entrant.withdrew or not entrant.left_out]
        return [None if entrant.left_out else entrant.id for entrant in with_slots]

    def leaving_out(self, name: str, problem: Problem) -> "Division":
        """Return this division with the bot of that name left out because of `problem`."""
        return self._replace(
            entrants=tuple(
                entrant._replace(left_out=problem) if entrant.id.name == name else entrant
                for entrant in self.entrants
            )
        )


class Pick(NamedTuple):
    """A pick is a format's choice, made from the results so far, of further rounds for a table."""

    bots: tuple[BotId, ...]
    rounds: int


class Placement(Pick):
    """A ladder made this pick for a bot that lacked games. It counts even beyond the budget."""


class Verdict(NamedTuple):
    """A verdict is how a test by `arena versus` stands, after the games that count."""

    word: str  # One of "accepted", "rejected" and "undecided".
    elo0: float
    elo1: float
    unit: str  # The unit of those two bounds.


class Manifest(NamedTuple):
    """A manifest describes the latest run in an output folder: a league, a test or a tuning.

    It is stored with the games, so that no other command needs the league file.
    """

    name: str
    arena_version: str
    seeded: bool  # True if the user chose the seed. Otherwise it is a secret in the store.
    publish_logs: bool  # True if the report may show what bots wrote.
    pin: bool  # True if each game is kept to one core.
    divisions: tuple[Division, ...]
    anonymous: bool = False  # True if the public sees aliases in place of names.
    # The bots' owners. With None, each bot but the references stands for a person.
    people: tuple[Person, ...] | None = None
    takes_submissions: bool = False
    tuning: Tuning | None = None  # The course of the search, if the run is a tuning.
    is_balance: bool = False  # True if the run is a study by `arena balance`.
    study: tuple[Variant, ...] = ()  # What that study has found out, if house bots play it.
    verdict: Verdict | None = None  # Only a test has one, and earlier releases stored none.
    has_groups: bool = False  # True if the league lets people share an entry.
    mark: str = ""  # The expression that gives each person's mark, if the league has one.
    roster: RosterFile | None = None  # Only a league with a mark keeps it.
