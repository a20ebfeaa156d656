"""One division's part of the report: its plots, replays and pages."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arena.errors import ArenaError
from arena.games.spec import load_game
from arena.protocol import spell
from arena.records.games import FAULT_KINDS
from arena.report import plots, selection
from arena.report.pages import file_name, render
from arena.report.privacy import public_problem, without_paths
from arena.report.replays import ReplaySet
from arena.results.balance import balance_of
from arena.results.pairs import pairs_of
from arena.results.standings import Row, Standings
from arena.results.timing import SHARES, Timing
from arena.stats.balance import mean_with_interval
from arena.text import one_line

# For the whole report; its divisions share them equally.
MAX_FRAMES = 36_000
MAX_REPLAY_BYTES = 12_000_000
MAX_LISTED = 30_000
_FRAMES_IN_A_FILE = 4000
_GAMES_IN_A_FILE = 100


class Ranked(NamedTuple):
    number: int
    row: Row
    page: str
    unsure: bool  # Whether it cannot be told from one of its neighbours.


class DivisionReport:
    def __init__(self, standings: Standings, publish_logs: bool, share: float) -> None:
        self.standings = standings
        self.division = division = standings.division
        self.games = standings.games
        self.folder = file_name(division.name)
        self.rules = {key: without_paths(spell(value)) for key, value in division.terms.game.rules}
        self.publish_logs = publish_logs
        self._share = share
        self.left_out = {
            entrant.id.name: public_problem(entrant.left_out, publish_logs)
            for entrant in division.entrants
            if entrant.left_out
        }
        self.rows = [
            row._replace(status=self.left_out[row.bot].detail) if row.bot in self.left_out else row
            for row in standings.rows
        ]
        close = [False, *(row.separated is False for row in self.rows)]
        self.ranked = [
            Ranked(bot, row, f"bot-{file_name(row.bot)}.html", close[place] or close[place + 1])
            for place, (bot, row) in enumerate(zip(standings.ranking, self.rows, strict=False))
        ]
        self.by_number = {bot.number: bot for bot in self.ranked}
        self.pairs = pairs_of(standings)
        self.timing = Timing(self.games)
        self.balance = balance_of(self.games)
        self.file_of: dict[str, int] = {}  # For each replayed game, the file that holds it.
        self.no_replays = ""
        try:
            self.seats = list(
                map(load_game(division.terms.game).seat_name, range(division.players))
            )
        except ArenaError as error:  # Standings need no rules, so a missing plugin costs only this.
            self.seats = [f"Seat {seat}" for seat in range(division.players)]
            self.no_replays = without_paths(str(error).splitlines()[0])

    @cached_property
    def _upsets(self) -> dict[int, tuple[int, list[tuple[int, int]]]]:
        return {bot: selection.upsets(self.standings, bot) for bot in self.standings.ranking}

    def write(self, parent: Path, **site: object) -> None:
        folder = parent / self.folder
        folder.mkdir()
        replayed = [] if self.no_replays else self._write_replays(folder)
        settling = plots.settling_plot(self.standings) if self.ranked else None
        if settling:
            (folder / "settling.svg").write_text(settling, "utf-8")
        if self.ranked:
            plot = plots.rating_plot([bot.row for bot in self.ranked])
            (folder / "ratings.svg").write_text(plot, "utf-8")

        def page(name: str, template: str, **values: object) -> None:
            text = render(template, **site, root="../../", division=self, **values)
            (folder / name).write_text(text, "utf-8")

        page("index.html", "division.html", settling=bool(settling))
        page("games.html", "games.html", listing=self._listing(replayed))
        page("replay.html", "replay.html", data={"fileOf": self.file_of})
        for bot in self.ranked:
            page(bot.page, "bot.html", bot=bot, **self._bot_facts(bot.number))

    def _write_replays(self, folder: Path) -> list[int]:
        """Write whole rounds, by interest, until a limit is met. Returns their games' rows."""
        games = self.games
        worst = [[row for row, _ in rows] for _, rows in self._upsets.values()]
        ends = [*games.round_starts[1:].tolist(), len(games)]
        rounds = selection.rounds_by_interest(self.standings, worst)
        frames_left, bytes_left = MAX_FRAMES * self._share, MAX_REPLAY_BYTES * self._share
        replayed: list[int] = []
        for number in range(len(ends)):
            replays = ReplaySet(self.publish_logs)
            for round_number in rounds:
                rows = range(games.round_starts[round_number], ends[round_number])
                for game in games.stored_round(rows[0]).values():
                    replays.add(game)
                replayed += rows
                full = replays.frames >= min(frames_left, _FRAMES_IN_A_FILE)
                if full or len(replays.games) >= _GAMES_IN_A_FILE:
                    break
            if not replays.games:
                break
            script = f"receiveReplays({json.dumps(replays.data(), separators=(',', ':'))});"
            (folder / f"replays-{number}.js").write_text(script)
            self.file_of |= dict.fromkeys(replays.games, number)
            frames_left, bytes_left = frames_left - replays.frames, bytes_left - len(script)
            if frames_left <= 0 or bytes_left <= 0:
                break
        return replayed

    def _listing(self, replayed: list[int]) -> dict[str, Any]:
        games = self.games
        rows = selection.listed_rows(self.standings, replayed, int(MAX_LISTED * self._share))
        ids = [games.id(row) for row in rows]
        columns = (
            ids,
            games.bots[rows].tolist(),
            games.scores[rows].round(3).tolist(),
            games.ending[rows].tolist(),
            games.plies[rows].tolist(),
            [int(id in self.file_of) for id in ids],
        )
        return {
            "names": list(map(one_line, games.names)),
            "keys": list(map(file_name, games.names)),
            "games": list(zip(*columns, strict=True)),
        }

    def _bot_facts(self, bot: int) -> dict[str, object]:
        games = self.games
        by_seat = []
        for seat, name in enumerate(self.seats):
            if len(rows := np.flatnonzero(games.bots[:, seat] == bot)):
                score = mean_with_interval(games.scores[rows, seat], games.round[rows])
                by_seat.append((name, len(rows), *score))
        faults = []
        for group in self.standings.faults:
            if group.bot == bot:
                rows_shown = group.rows[: selection.EXAMPLES_OF_A_FAULT]
                examples = [
                    (games.id(row), public_problem(problem, self.publish_logs))
                    for row in rows_shown
                    if (problem := self.standings.problem(row))
                ]
                faults.append((group.kind, FAULT_KINDS[group.kind], len(group.rows), examples))
        losses, worst = self._upsets[bot]
        entrants = {entrant.id.name: entrant for entrant in self.division.entrants}
        return {
            "entrant": entrants[games.names[bot]],
            "by_seat": by_seat,
            "faults": faults,
            "times": list(zip(SHARES, self.timing.counts[bot].tolist(), strict=True)),
            "losses": losses,
            "worst": [(games.id(row), self.by_number[winner]) for row, winner in worst],
        }
