"""A self-contained page for each person, with their own results, logs and replays."""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.common import held_files
from arena.common.errors import ArenaError
from arena.common.file_names import legal_name
from arena.config.roster import safe_name
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.protocol import spell
from arena.records.manifest import Division, Person
from arena.records.time_control import REFEREES_TIME, spell_milliseconds
from arena.report.attached_files import Shelf
from arena.report.bot_page import BotPage
from arena.report.feedback_games import OwnGame
from arena.report.pages import is_arenas_page, render
from arena.report.replays import ReplaySet, TooLarge, why_not_replayed
from arena.report.selection import EXAMPLES_OF_A_FAULT, losses_of
from arena.results.finality import describe_finality
from arena.results.game_facts import facts_of
from arena.results.grades import NO_BOT, divisions_of, hand_in_problem
from arena.results.outcome_words import side_scores
from arena.results.pairs import pairs_of
from arena.results.public_store import PublicStore
from arena.results.refused_uploads import people_with_refusals
from arena.results.standings import LeagueResults, Standings
from arena.store.reader import Store

MAX_LOSSES = 6
MAX_FRAMES = 4000
MAX_BYTES = 2_000_000
MAX_ATTACHED = 3_000_000  # The bytes of hosted games' files, with any viewer.
_TITLE = "<title>Feedback · "


def write_feedback(store: Store, folder: Path) -> list[Path]:
    """Write each person's page into `folder`, and return the files."""
    people = people_with_refusals(store)
    files = [folder / name for name in _file_names(people)]
    _check_place(files, folder, store)
    folder.mkdir(parents=True, exist_ok=True)
    for file, page in zip(files, feedback_pages(store, people), strict=True):
        held_files.write(file, page.encode())
    return files


def feedback_pages(store: Store, people: Sequence[Person]) -> Iterator[str]:
    """Yield the page of each of these people.

    No page has a mark. A teacher may still change one, and Canvas shows a page to a whole group.
    """
    manifest, public = store.manifest(), PublicStore(store, private=True)
    results = LeagueResults(public)
    standings = results.divisions
    finality = describe_finality(results.finality, "results")
    divisions = [
        _DivisionFeedback(*pair, public) for pair in zip(manifest.divisions, standings, strict=True)
    ]
    for person in people:
        shelf = Shelf(MAX_ATTACHED)
        replays = ReplaySet(shelf, MAX_FRAMES, MAX_BYTES)
        sections = [
            divisions[number].section_for(person, bot, replays)
            for number, bot in divisions_of(person, manifest)
        ]
        data = {
            "replays": replays.data(),
            "blobs": shelf.blobs,
            "first": next(iter(replays.games), None),
            "embedded": True,
        }
        yield render(
            "feedback.html",
            league=manifest,
            person=person,
            partners=[
                other.name
                for other in people
                if person.group and other.group == person.group and other is not person
            ],
            finality=finality or "These results are not final, and may still change.",
            is_final=results.finality.is_frozen,
            divisions=sections,
            data=data,
            check_command=_check_command,
        )


def other_pages(folder: Path, written: list[Path]) -> list[Path]:
    """Return the feedback pages in `folder` that an earlier command wrote, and this one did not."""
    # A file system that ignores case may list a written page under its earlier spelling.
    written_files = {file.stat().st_ino for file in written}
    return [
        file
        for file in sorted(folder.glob("*.html"))
        if is_arenas_page(file, _TITLE) and file.stat().st_ino not in written_files
    ]


def _check_place(files: list[Path], folder: Path, store: Store) -> None:
    """Raise ArenaError if the pages would replace somebody's files, or would be published."""
    for file in files:
        if file.exists() and not is_arenas_page(file, _TITLE):
            raise ArenaError(
                f"{file} exists, and is not arena's; move it, or choose another folder"
            )
    refuse_publishing(folder, store)


def refuse_publishing(path: Path, store: Store) -> None:
    """Raise ArenaError if feedback that is written at `path` would be a part of the report."""
    if path.resolve().is_relative_to(store.folder.resolve() / "report"):
        raise ArenaError(
            "feedback pages are private, and the report is for publishing; choose another folder"
        )


def _check_command(division: Division) -> str:
    """Return the `arena check` command that tries a bot with a division's rules and harness."""
    terms, spec = division.terms, division.terms.game
    name = spec.name if spec.source is None else spec.reference
    time = terms.limits.time
    words = ["arena", "check", "YOUR_BOT", "--game", name]
    if time != REFEREES_TIME:
        words += ["--time", str(time.without_bank())]
    if time.margin_ms is not None:
        words += ["--time-margin", spell_milliseconds(time.margin_ms)]
    if terms.limits.cores > 1:
        words += ["--cores", str(terms.limits.cores)]
    if division.harness:
        words += ["--harness", division.harness]
    if division.hand_in:
        words += ["--hand-in", division.hand_in]
    if division.whole_programs:
        words.append("--whole-programs")
    with suppress(ArenaError, ValueError):  # The game may no longer be installed.
        game = load_game(spec)
        if time.bank_ms != hooks_of(game).time_control().bank_ms and not time.is_game_clock:
            words += ["--time-bank", spell_milliseconds(time.bank_ms)]
        are_keywords = hooks_of(game).rules_are_keywords  # Such a game lists no default.
        default_rules = {} if are_keywords else type(game)(spec.players).rules
        if len(game.seats) > 1:
            words += ["--players", str(spec.players)]
        for side in spec.teams if hooks_of(game).takes_teams else ():
            words += ["--team", ",".join(map(game.seat_name, side))]
        for key, value in spec.rules:
            if default_rules.get(key) != value:
                words += ["--rule", f"{key}={spell(value)}"]
    return shlex.join(words)


def _file_names(people: tuple[Person, ...]) -> list[str]:
    """Return a different file name for each person. The pages are handed on, perhaps to Windows."""
    names: dict[str, str] = {}
    for person in people:
        name = re.sub(r'[<>:"|?*]', "-", safe_name(person.name))
        if person.id and person.id not in name:
            name += f" ({re.sub(r'[^A-Za-z0-9_-]', '-', person.id)[:40]})"
        name = legal_name(f"{name}.html").removesuffix(".html")
        while name.casefold() in names:
            name += "+"
        names[name.casefold()] = f"{name}.html"
    return list(names.values())


class _DivisionFeedback:
    """This makes the section that each person's page has for one division.

    `division` has the bots' real names, and `standings` have their aliases.
    """

    def __init__(self, division: Division, standings: Standings, public: PublicStore) -> None:
        self._division, self._standings, self._public = division, standings, public
        self._entrants = {entrant.id.name: entrant for entrant in division.entrants}
        self._rows = {row.bot: row for row in standings.rows}
        self._pairs = pairs_of(standings)
        self._facts = facts_of(division.terms)

    def section_for(self, person: Person, bot: str | None, replays: ReplaySet) -> dict[str, Any]:
        """Return the template's values for a person's bot, and add its games to `replays`."""
        standings, visibility = self._standings, self._public.visibility
        not_entered = hand_in_problem(person, self._division, bot)
        section: dict[str, Any] = {
            "standings": standings,
            "facts": self._facts,
            "has_bot": bool(bot),
            "not_entered": not_entered,
            "was_refused": not_entered not in ("", NO_BOT),
            "is_template": bot is not None and self._entrants[bot].is_template,
            "left_out": None,
            "row": None,
        }
        if not bot:
            return section
        if problem := self._entrants[bot].left_out:
            section["left_out"] = visibility.problem(bot, problem, person.bots)
        row = self._rows[visibility.name(bot)]
        if row.games:
            number = standings.games.names.index(row.bot)
            section |= {"row": row} | self._chosen_games(number, bot, replays)
        return section

    def _chosen_games(self, number: int, bot: str, replays: ReplaySet) -> dict[str, Any]:
        """Return a bot's opponents, and the games to show: its faults and losses, or else any."""
        standings = self._standings
        page = BotPage(standings, number, replayed=())

        def shown(row: int) -> OwnGame:
            return self._game_for_owner(row, bot, replays)

        faults = [
            (group.kind, len(group.rows), list(map(shown, group.rows[:EXAMPLES_OF_A_FAULT])))
            for group in standings.faults
            if group.bot == number
        ]
        lost_rows = losses_of(standings, number)[:MAX_LOSSES].tolist()
        losses = [(shown(row), page.loss(row)) for row in lost_rows]
        sample = None
        if not (faults or losses):
            rows, _ = standings.games.of_bot(number)
            sample = shown(int(rows[0]))
        return {
            "page": page,
            "opponents": [(rival, self._pairs[number, rival.number]) for rival in page.opponents],
            "faults": faults,
            "losses": losses,
            "sample": sample,
        }

    def _game_for_owner(self, row: int, bot: str, replays: ReplaySet) -> OwnGame:
        """Return a game as the owner of `bot` sees it, and try to replay it.

        Of several seats, the page is about one that made a fault, or else the one that did worst.
        """
        games = self._standings.games
        game = self._public.as_owner_sees(games.stored_round(row)[games.id(row)], [bot])
        no_replay = ""
        try:
            replays.add_round([game])
        except TooLarge:
            no_replay = "this page has no room for it"
        except ArenaError as error:
            no_replay = why_not_replayed(error)
        name = self._public.visibility.name(bot, [bot])
        sides = sorted(zip(side_scores(game), game.terms.game.sides, strict=True))
        seats = [seat for _, side in sides for seat in side if game.seated[seat].name == name]
        at_fault = [fault.seat for fault in game.record.faults if fault.seat in seats]
        return OwnGame(game, (at_fault or seats)[0], no_replay)
