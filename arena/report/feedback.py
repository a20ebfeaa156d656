"""A self-contained page for each person, with their own results, logs and replays."""

import re
import shlex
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
from arena.report.pages import has_marks, render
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
    manifest, public = store.manifest(), PublicStore(store, private=True)
    people = people_in(manifest)
    files = [folder / name for name in _file_names(people)]
    for file in files:
        if file.exists() and not has_marks(file, "<title>Feedback · "):
            raise ArenaError(
                f"{file} exists, and is not arena's; move it, or choose another folder"
            )
    if folder.resolve().is_relative_to(store.folder.resolve() / "report"):
        raise ArenaError(
            "feedback pages are private, and the report is for publishing; choose another folder"
        )
    folder.mkdir(parents=True, exist_ok=True)
    standings = LeagueResults(public).divisions
    divisions = [
        _DivisionFeedback(*pair, public) for pair in zip(manifest.divisions, standings, strict=True)
    ]
    for person, file in zip(people, files, strict=True):
        replays = ReplaySet(MAX_FRAMES, MAX_BYTES)
        parts = [
            divisions[number].of(person, bot, replays)
            for number, bot in divisions_of(person, manifest)
        ]
        data = {
            "replays": replays.data(),
            "first": next(iter(replays.games), None),
            "embedded": True,
        }
        file.write_text(
            render(
                "feedback.html",
                league=manifest,
                person=person,
                divisions=parts,
                data=data,
                check_command=_check_command,
            ),
            "utf-8",
        )
    return files


def _check_command(terms: Terms) -> str:
    game = terms.game
    name = game.name if game.source is None else game.reference
    words = ["arena", "check", "bot.py", "--game", name, "--time", str(terms.limits.time)]
    with suppress(ArenaError, ValueError):
        usual = type(load_game(game))(game.players).rules
        words += ["--players", str(game.players)] * (len(load_game(game).seats) > 1)
        words += [
            word
            for key, value in game.rules
            if usual.get(key) != value
            for word in ("--rule", f"{key}={spell(value)}")
        ]
    return shlex.join(words)


def _file_names(people: tuple[Person, ...]) -> list[str]:
    """Safe on Windows too, since the pages are handed on."""
    names: dict[str, str] = {}
    for person in people:
        name = re.sub(r'[<>:"|?*]', "-", safe_name(person.name))
        name += (
            f" ({re.sub(r'[^A-Za-z0-9_-]', '-', person.id)[:40]})"
            if person.id and person.id not in name
            else ""
        )
        while name.casefold() in names:
            name += "+"
        names[name.casefold()] = f"{name}.html"
    return list(names.values())


class _DivisionFeedback:
    def __init__(self, division: Division, standings: Standings, public: PublicStore) -> None:
        """`division` has the real names, and `standings` have not."""
        self._division, self._standings, self._public = division, standings, public
        self._left_out = {entrant.id.name: entrant.left_out for entrant in division.entrants}
        self._rows = {row.bot: row for row in standings.rows}
        self._pairs = pairs_of(standings)
        self._seats = facts_of(division.terms).seats

    def of(self, person: Person, bot: str | None, replays: ReplaySet) -> dict[str, Any]:
        standings, visibility = self._standings, self._public.visibility
        left_out = self._left_out[bot] if bot else None
        found: dict[str, Any] = {
            "standings": standings,
            "seats": self._seats,
            "not_entered": hand_in_problem(person, self._division, bot),
            "left_out": bot and left_out and visibility.problem(bot, left_out, person.bots),
            "row": None,
        }
        if bot and (row := self._rows[visibility.name(bot)]).rank:
            found |= {"row": row} | self._games(standings.games.names.index(row.bot), bot, replays)
        return found

    def _games(self, number: int, bot: str, replays: ReplaySet) -> dict[str, Any]:
        standings, games = self._standings, self._standings.games

        def shown(row: int) -> tuple[StoredGame, int]:
            """The game, which is replayed if there is room, and the bot's seat in it."""
            game = self._public.as_owner_sees(games.stored_round(row)[games.id(row)], [bot])
            with suppress(TooLarge, ArenaError):
                replays.add_round([game])
            name = self._public.visibility.name(bot, [bot])
            seats = [seat for seat, one in enumerate(game.seated) if one.name == name]
            return game, next(
                (one.seat for one in game.record.faults if one.seat in seats), seats[0]
            )

        faults = [
            (kind, len(rows), list(map(shown, rows[:EXAMPLES_OF_A_FAULT])))
            for one, kind, rows in standings.faults
            if one == number
        ]
        losses = list(map(shown, losses_of(standings, number)[:MAX_LOSSES].tolist()))
        page = BotPage(standings, number, ())
        return {
            "page": page,
            "opponents": [(one, self._pairs[number, one.number]) for one in page.opponents],
            "faults": faults,
            "losses": losses,
            "sample": None if faults or losses else shown(int(games.of_bot(number)[0][0])),
        }
