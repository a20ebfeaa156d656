"""One division's part of the report: its plots, replays and pages."""

from collections.abc import Callable, Container
from functools import cache, cached_property, partial
from itertools import product
from math import isnan
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arena.common.text import one_line, spell_points
from arena.protocol import spell
from arena.report import plots, selection
from arena.report.bot_page import BotPage
from arena.report.pages import file_name, render
from arena.report.replay_files import ReplayFiles
from arena.results.balance import balance_of
from arena.results.fairness import verdict_on
from arena.results.game_facts import facts_of
from arena.results.pairs import pairs_of
from arena.results.standings import Row, Standings
from arena.results.ties import CrossRow, TieView, cross_table, seeds_of, ties_of
from arena.results.timing import Timing
from arena.results.unfinished import unfinished
from arena.results.visibility import without_paths

MAX_LISTED = 30_000  # For the whole report; its divisions share them equally.


class Ranked(NamedTuple):
    number: int
    row: Row
    key: str  # Stands for it in file names and addresses.
    group: int  # Neighbours that the games cannot yet tell apart share one.
    places: tuple[int, int]  # The best and the worst that it could have.

    @property
    def page(self) -> str:
        return f"bot-{self.key}.html"


class DivisionReport:
    def __init__(self, standings: Standings, share: float, *, is_live: bool = False) -> None:
        """On a live site, any game is replayed on demand."""
        self.standings, self.is_live = standings, is_live
        self.division = division = standings.division
        self.games = standings.games
        self.folder = file_name(division.name)
        self.rules = {key: without_paths(spell(value)) for key, value in division.terms.game.rules}
        self._share = share
        self.rows = standings.rows
        self.ranked: list[Ranked] = []
        group = 0
        for bot, row in zip(standings.ranking, self.rows, strict=False):
            self.ranked.append(
                Ranked(bot, row, file_name(row.bot), group, standings.possible_places(bot))
            )
            group += bool(row.separated)
        self.by_number = {bot.number: bot for bot in self.ranked}
        self.pairs = pairs_of(standings)
        self.facts = facts = facts_of(division.terms)
        self.balance = balance_of(self.games, is_dealt=facts.is_dealt)
        self.verdict = verdict_on(self.balance, facts.seats, facts.balance_caveat)
        self.replays = ReplayFiles()
        self.replays.trouble = without_paths(facts.missing)

    def heat(self, shown: list[Ranked]) -> dict[tuple[int, int], tuple[int, str]]:
        """The head-to-head map: for each pair that has met, a shade from 0 to 8 and a text."""
        numbers = [bot.number for bot in shown]
        met = {
            key: pair
            for key in product(numbers, numbers)
            if (pair := self.pairs.get(key)) and pair.games
        }
        if not self.standings.by_points:
            return {
                key: (4, "\N{EN DASH}")
                if pair.score is None
                else (round(8 * pair.score), f"{100 * pair.score:.0f}")
                for key, pair in met.items()
            }
        points = {key: pair.points for key, pair in met.items() if pair.points is not None}
        if self.games.places == 1:
            points = {
                (bot, other): own - points[other, bot] for (bot, other), own in points.items()
            }
        low, high = min(points.values(), default=0), max(points.values(), default=0)
        return {
            key: (round(8 * (own - low) / (high - low)) if high > low else 4, spell_points(own, 3))
            for key, own in points.items()
        }

    def write(self, parent: Path, **site: object) -> None:
        folder = parent / self.folder
        folder.mkdir()
        if not self.facts.missing:
            self.replays.write(self.standings, folder, self._share)
        for name, make in self.pages(site).items():
            if text := make():
                (folder / name).write_text(text, "utf-8")

    def pages(self, site: dict[str, object]) -> dict[str, Callable[[], str | None]]:
        """By file name, how each is made."""
        names, replayed = [bot.row.bot for bot in self.ranked], self._replayed
        settling = cache(lambda: plots.settling_plot(self.standings, names) if names else None)

        def page(template: str, **values: object) -> str:
            return render(template, **site, root="../../", division=self, **values)

        def bot_page(bot: Ranked) -> str:
            return page("bot.html", bot=bot, facts=BotPage(self.standings, bot.number, replayed))

        data = {"fileOf": self.replays.file_of} | ({"live": True} if self.is_live else {})
        pages: dict[str, Callable[[], str | None]] = {
            "ratings.svg": lambda: plots.rating_plot(self.standings, names) if names else None,
            "settling.svg": settling,
            "index.html": lambda: page("division.html", settling=bool(settling())),
            "games.html": lambda: page("games.html", listing=self._listing()),
            "replay.html": lambda: page("replay.html", data=data),
        }
        return pages | {bot.page: partial(bot_page, bot) for bot in self.ranked}

    @property
    def _replayed(self) -> Container[int]:
        return range(len(self.games)) if self.is_live else self.replays.rows

    @cached_property
    def ties(self) -> list[TieView]:
        return ties_of(self.standings)

    @cached_property
    def cross_table(self) -> list[CrossRow]:
        return cross_table(self.standings, self.ties)

    @property
    def seeds(self) -> dict[str, int]:
        return seeds_of(self.standings)

    @cached_property
    def subject(self) -> tuple[Ranked, BotPage] | None:
        """The bot that the first page is about."""
        found = [bot for bot in self.ranked if bot.row.bot == self.standings.format.subject]
        if not found or len(self.ranked) < 2:
            return None
        return found[0], BotPage(self.standings, found[0].number, self._replayed)

    def lead_of(self, bot: Ranked) -> tuple[str, float, float]:
        """The other of two bots, the lead over it, and half the width of its 95% interval."""
        ratings, other = self.standings.ratings, 1 - bot.number
        lead = float(ratings.value[bot.number] - ratings.value[other])
        return self.games.names[other], lead, float(ratings.gap_margin[bot.number, other])

    @cached_property
    def timing(self) -> Timing:
        return Timing(self.games)

    @cached_property
    def provisional(self) -> set[str]:
        """On a ladder, the bots whose games are still to be played."""
        if not (self.is_live and self.standings.is_partial):
            return set()
        tables = self.games.tables
        counts = np.bincount(self.games.table, minlength=len(tables)).tolist()
        stored = {tuple(sorted(one.table.bots)): n for one, n in zip(tables, counts, strict=True)}
        return {one.owner for one in unfinished(self.standings.format, stored)}

    def _listing(self) -> dict[str, Any]:
        games, replayed = self.games, self._replayed
        limit = int(MAX_LISTED * self._share)
        rows = selection.listed_rows(self.standings, list(self.replays.rows), limit)
        shown = games.scores if games.points is None else games.points
        columns = (
            map(games.id, rows),
            games.bots[rows].tolist(),
            [
                [None if isnan(one) else float(f"{one:.6g}") for one in row]
                for row in shown[rows].tolist()
            ],
            games.results[rows].tolist(),
            games.ending[rows].tolist(),
            games.plies[rows].tolist(),
            [int(row in replayed) for row in rows],
            games.fault_kind[rows].tolist(),
        )
        return {
            "names": list(map(one_line, games.names)),
            "keys": list(map(file_name, games.names)),
            "seats": self.facts.seats,
            "games": [game if any(game[7]) else game[:7] for game in zip(*columns, strict=True)],
        }
