"""A self-contained page for each person, with their own results, logs and replays."""

import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.common.errors import ArenaError
from arena.config.roster import safe_name
from arena.games.spec import load_game
from arena.protocol import spell
from arena.records.manifest import Division, Person
from arena.records.terms import Terms
from arena.report.bot_page import BotPage
from arena.report.pages import is_arenas_page, render
from arena.report.replays import ReplaySet, TooLarge
from arena.report.selection import EXAMPLES_OF_A_FAULT, losses_of
from arena.results.game_facts import facts_of
from arena.results.grades import divisions_of, hand_in_problem
from arena.results.pairs import pairs_of
from arena.results.public_store import PublicStore
from arena.results.standings import LeagueResults, Standings
from arena.results.visibility import people_in
from arena.store.reader import Store, StoredGame

MAX_LOSSES = 6
MAX_FRAMES = 4000
MAX_BYTES = 2_000_000


def write_feedback(store: Store, folder: Path) -> list[Path]:
    """Write each person's page into `folder`, and return the files."""
    manifest, public = store.manifest(), PublicStore(store, private=True)
    people = people_in(manifest)
    files = [folder / name for name in _file_names(people)]
    _check_place(files, folder, store)
    folder.mkdir(parents=True, exist_ok=True)
    standings = LeagueResults(public).divisions
    divisions = [
        _DivisionFeedback(*pair, public) for pair in zip(manifest.divisions, standings, strict=True)
    ]
    for person, file in zip(people, files, strict=True):
        replays = ReplaySet(MAX_FRAMES, MAX_BYTES)
        sections = [
            divisions[number].section_for(person, bot, replays)
            for number, bot in divisions_of(person, manifest)
        ]
        data = {
            "replays": replays.data(),
            "first": next(iter(replays.games), None),
            "embedded": True,
        }
        page = render(
            "feedback.html",
            league=manifest,
            person=person,
            divisions=sections,
            data=data,
            check_command=_check_command,
        )
        file.write_text(page, "utf-8")
    return files


def _check_place(files: list[Path], folder: Path, store: Store) -> None:
    """Raise ArenaError if the pages would replace somebody's files, or would be published."""
    for file in files:
        if file.exists() and not is_arenas_page(file, "<title>Feedback · "):
            raise ArenaError(
                f"{file} exists, and is not arena's; move it, or choose another folder"
            )
    if folder.resolve().is_relative_to(store.folder.resolve() / "report"):
        raise ArenaError(
            "feedback pages are private, and the report is for publishing; choose another folder"
        )


def _check_command(terms: Terms) -> str:
    """Return the `arena check` command that tries a bot under a division's rules and clock."""
    spec = terms.game
    name = spec.name if spec.source is None else spec.reference
    words = ["arena", "check", "bot.py", "--game", name, "--time", str(terms.limits.time)]
    with suppress(ArenaError, ValueError):  # The game may no longer be installed.
        game = load_game(spec)
        default_rules = type(game)(spec.players).rules
        if len(game.seats) > 1:
            words += ["--players", str(spec.players)]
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
        self._left_out = {entrant.id.name: entrant.left_out for entrant in division.entrants}
        self._rows = {row.bot: row for row in standings.rows}
        self._pairs = pairs_of(standings)
        self._seats = facts_of(division.terms).seats

    def section_for(self, person: Person, bot: str | None, replays: ReplaySet) -> dict[str, Any]:
        """Return the template's values for a person's bot, and add its games to `replays`."""
        standings, visibility = self._standings, self._public.visibility
        section: dict[str, Any] = {
            "standings": standings,
            "seats": self._seats,
            "not_entered": hand_in_problem(person, self._division, bot),
            "left_out": None,
            "row": None,
        }
        if not bot:
            return section
        if problem := self._left_out[bot]:
            section["left_out"] = visibility.problem(bot, problem, person.bots)
        if (row := self._rows[visibility.name(bot)]).rank:
            number = standings.games.names.index(row.bot)
            section |= {"row": row} | self._chosen_games(number, bot, replays)
        return section

    def _chosen_games(self, number: int, bot: str, replays: ReplaySet) -> dict[str, Any]:
        """Return a bot's opponents, and the games to show: its faults and losses, or else any."""
        standings = self._standings

        def shown(rows: Iterable[int]) -> list[tuple[StoredGame, int]]:
            """Return the games in `rows` as the bot's owner may see them."""
            return [self._game_for_owner(row, bot, replays) for row in rows]

        faults = [
            (group.kind, len(group.rows), shown(group.rows[:EXAMPLES_OF_A_FAULT]))
            for group in standings.faults
            if group.bot == number
        ]
        losses = shown(losses_of(standings, number)[:MAX_LOSSES].tolist())
        sample = None
        if not (faults or losses):
            rows, _ = standings.games.of_bot(number)
            sample = self._game_for_owner(int(rows[0]), bot, replays)
        page = BotPage(standings, number, replayed=())
        return {
            "page": page,
            "opponents": [(rival, self._pairs[number, rival.number]) for rival in page.opponents],
            "faults": faults,
            "losses": losses,
            "sample": sample,
        }

    def _game_for_owner(self, row: int, bot: str, replays: ReplaySet) -> tuple[StoredGame, int]:
        """Return a game as the owner of `bot` sees it, with the bot's seat, and try to replay it.

        Of several seats, it is the one that made a fault.
        """
        games = self._standings.games
        game = self._public.as_owner_sees(games.stored_round(row)[games.id(row)], [bot])
        with suppress(TooLarge, ArenaError):
            replays.add_round([game])
        name = self._public.visibility.name(bot, [bot])
        seats = [seat for seat, seated in enumerate(game.seated) if seated.name == name]
        at_fault = [fault.seat for fault in game.record.faults if fault.seat in seats]
        return game, (at_fault or seats)[0]
