"""One division's part of the report: its plots, replays and pages."""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from functools import cached_property, partial
from itertools import product
from math import isnan
from pathlib import Path
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np

from arena.common.text import one_line
from arena.formats.adaptive import Adaptive
from arena.measures.base import BotPair, HeatCell
from arena.protocol import spell
from arena.report import selection
from arena.report.bot_page import BotPage
from arena.report.charts import Chart, rating_chart, settling_chart, token_chart
from arena.report.pages import file_name, render
from arena.report.replay_files import ReplayFiles
from arena.results.balance import balance_of
from arena.results.counters import shown_counters
from arena.results.fairness import verdict_on
from arena.results.game_facts import facts_of
from arena.results.gaps import MOST_LEADS_NAMED, Lead
from arena.results.outcomes import Champion, Passage, champion_of, passages_from
from arena.results.pairs import pairs_of
from arena.results.standings import Row, Standings
from arena.results.ties import CrossRow, TieView, cross_table, seeds_of, ties_of
from arena.results.timing import Timing
from arena.results.unfinished import unfinished
from arena.results.visibility import without_paths

MAX_LISTED = 30_000  # For the whole report; its divisions share them equally.
_MOST_PLOTTED_LIVE, _LEADERS_PLOTTED = 100, 40
_RATINGS, _SETTLING, _TOKENS = "ratings.svg", "settling.svg", "tokens.svg"


class Ranked(NamedTuple):
    """A rated bot, as the standings page shows it."""

    number: int
    row: Row
    key: str  # The bot's name as file names and addresses have it.
    group: int  # The bots between two certain breaks are in the same group.
    places: tuple[int, int]  # The best and the worst place that the bot could have.

    @property
    def page(self) -> str:
        """Return the file name of the bot's own page."""
        return f"bot-{self.key}.html"


class DivisionReport:
    """This makes one division's pages, and holds what their templates show.

    `share` is its part of the report's room for replays and listed games. On a live site, any game
    is replayed on demand.
    """

    def __init__(self, standings: Standings, share: float, *, is_live: bool = False) -> None:
        """Work out what a division's pages show: its ranking, pairs and balance of seats."""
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
        self.counting = [bot for bot in self.ranked if bot.row.counts or bot.row.waits]
        self.counters = shown_counters(bot.row.counts for bot in self.counting)
        self.token_chart = token_chart(standings)
        self.pairs = pairs_of(standings)
        self.facts = facts = facts_of(division.terms)
        self.balance = balance_of(
            self.games, is_dealt=facts.is_dealt, is_for_points=facts.is_for_points
        )
        self.verdict = verdict_on(self.balance, facts.seats, facts.balance_caveat)
        self.plots: dict[str, str] = {}  # Those that have been drawn elsewhere, by file name.
        self.replays = ReplayFiles()
        self.replays.trouble = without_paths(facts.missing)

    def heat(self, shown: list[Ranked]) -> dict[BotPair, HeatCell]:
        """Return the cells of the head-to-head map, for the pairs of `shown` that have met."""
        measure, numbers = self.standings.measure, [bot.number for bot in shown]
        results = {
            key: measure.result_in(pair)
            for key in product(numbers, numbers)
            if (pair := self.pairs.get(key)) and pair.games
        }
        if self.games.has_one_side:  # A bot's points do not depend on its rival, but its lead does.
            results = {
                (bot, rival): (points or 0) - (results[rival, bot] or 0)
                for (bot, rival), points in results.items()
            }
        return measure.heat_cells(results)

    @staticmethod
    def headings(shown: list[Ranked]) -> list[str]:
        """Return a short heading for each bot: its rank, with a letter if that is shared."""
        sharing, seen = Counter(bot.row.rank for bot in shown), Counter[int | None]()
        headings = []
        for rank in (bot.row.rank for bot in shown):
            repeats, letter = divmod(seen[rank], len(ascii_lowercase))
            letters = ascii_lowercase[letter] * (repeats + 1) if sharing[rank] > 1 else ""
            headings.append(f"{rank}{letters}")
            seen[rank] += 1
        return headings

    def champion(self, league: Sequence["DivisionReport"]) -> Champion | None:
        """Return the division's champion, if it is the finished end of an event."""
        return champion_of(self.standings, [report.standings for report in league])

    def passages(self, league: Sequence["DivisionReport"]) -> list[Passage]:
        """Return the later stages that take bots from this division."""
        return passages_from(self.standings, [report.standings for report in league])

    @property
    def is_knockout(self) -> bool:
        return bool(self.standings.event and self.standings.event.layout == "bracket")

    @property
    def hidden_leads(self) -> list[Lead]:
        """Return the first few sure leads that overlapping intervals would hide."""
        return self.standings.hidden_leads[:MOST_LEADS_NAMED]

    def write_replays(self, parent: Path) -> None:
        """Make the division's folder in `parent`, and write its replays there."""
        folder = parent / self.folder
        folder.mkdir()
        if not self.facts.missing or self._is_hosted:
            self.replays.write(self.standings, folder, self._share)

    def write_pages(self, parent: Path, **site: object) -> None:
        """Write the division's plots and pages beside its replays."""
        folder = parent / self.folder
        for name, make in self.pages(site).items():
            if text := make():
                (folder / name).write_text(text, "utf-8", newline="")

    @property
    def _is_hosted(self) -> bool:
        """Tell whether the games are hosted ones, whose replays need none of the game's code."""
        first_round = self.games.stored_round(0) if len(self.games) else {}
        return any(game.is_hosted for game in first_round.values())

    @property
    def plotted(self) -> int:
        """Return how many bots the plot of ratings has. A large ladder's has only the leaders."""
        is_large = self.is_live and len(self.ranked) > _MOST_PLOTTED_LIVE
        return _LEADERS_PLOTTED if is_large else len(self.ranked)

    @cached_property
    def charts(self) -> dict[str, Chart]:
        """Return what each of the division's plots shows, by file name."""
        if not (names := [bot.row.bot for bot in self.ranked]):
            return {}
        charts: dict[str, Chart] = {_RATINGS: rating_chart(self.standings, names[: self.plotted])}
        if settling := settling_chart(self.standings, names):
            charts[_SETTLING] = settling
        return charts | ({_TOKENS: self.token_chart} if self.token_chart else {})

    def _plot(self, name: str) -> str | None:
        """Return the plot that has this file name, or None if there is nothing to show."""
        if name in self.plots or name not in self.charts:
            return self.plots.get(name)
        from arena.report.plots import draw  # It loads matplotlib.

        return draw(self.charts[name])

    def pages(self, site: dict[str, object]) -> dict[str, Callable[[], str | None]]:
        """Return, by file name, a function that makes each page or plot. None means no file."""
        replayed = self._replayed

        def page(template: str, **values: object) -> str:
            """Render a template with the values that all of this division's pages share."""
            return render(template, **site, root="../../", division=self, **values)

        def bot_page(bot: Ranked) -> str:
            return page("bot.html", bot=bot, facts=BotPage(self.standings, bot.number, replayed))

        data = {"fileOf": self.replays.file_of} | ({"live": True} if self.is_live else {})
        pages: dict[str, Callable[[], str | None]] = {
            _RATINGS: partial(self._plot, _RATINGS),
            _SETTLING: partial(self._plot, _SETTLING),
            "index.html": lambda: page("division.html", settling=_SETTLING in self.charts),
            "games.html": lambda: page("games.html", listing=self._listing()),
            "replay.html": lambda: page("replay.html", data=data),
        }
        if self.token_chart:
            pages[_TOKENS] = partial(self._plot, _TOKENS)
        return pages | {bot.page: partial(bot_page, bot) for bot in self.ranked}

    @property
    def _replayed(self) -> Container[int]:
        """Return the rows of the games that a page may link to a replay of."""
        return range(len(self.games)) if self.is_live else self.replays.rows

    @cached_property
    def ties(self) -> list[TieView]:
        """Return the matches between two bots in a Swiss or a knockout. Other formats have none."""
        return ties_of(self.standings)

    @cached_property
    def cross_table(self) -> list[CrossRow]:
        """Return each bot's row of matches in a Swiss, the best first. Other formats have none."""
        return cross_table(self.standings, self.ties)

    @property
    def seeds(self) -> dict[str, int]:
        """Return each bot's seeding in a Swiss or a knockout, from 1, by name."""
        return seeds_of(self.standings)

    @cached_property
    def subject(self) -> tuple[Ranked, BotPage] | None:
        """Return the bot that the first page is about, once it and its rival are both rated."""
        if len(self.ranked) < 2:
            return None
        for bot in self.ranked:
            if bot.row.bot == self.standings.format.subject:
                return bot, BotPage(self.standings, bot.number, self._replayed)
        return None

    def lead_of(self, bot: Ranked) -> tuple[str, float, float]:
        """Return the other bot of a duel, the lead over it, and that lead's margin of error."""
        ratings, other = self.standings.ratings, 1 - bot.number
        lead = float(ratings.value[bot.number] - ratings.value[other])
        return self.games.names[other], lead, float(ratings.gap_margin[bot.number, other])

    @cached_property
    def timing(self) -> Timing:
        """Return the figures for how long each bot took over its moves."""
        return Timing(self.games)

    @cached_property
    def provisional(self) -> set[str]:
        """Return the names of a ladder's bots that still have games to play.

        An adaptive division has no fixed schedule. There, a bot is provisional until it has played
        its share, which is the games that its entry adds to the budget.
        """
        if not (self.is_live and self.standings.is_partial):
            return set()
        if isinstance(format := self.standings.format, Adaptive):
            share = format.share * self.division.terms.games_in_a_round
            return {row.bot for row in self.rows if row.games < share}
        tables = [tuple(sorted(table.bots)) for table, _ in self.games.tables]
        counts = np.bincount(self.games.table, minlength=len(tables)).tolist()
        stored = dict(zip(tables, counts, strict=True))
        return {table.owner for table in unfinished(format, stored)}

    def _listing(self) -> dict[str, Any]:
        """Return the data that `games.js` makes the list of games from."""
        games, replayed = self.games, self._replayed
        limit = int(MAX_LISTED * self._share)
        rows = selection.listed_rows(self.standings, list(self.replays.rows), limit)
        figures = (games.scores if games.points is None else games.points)[rows].tolist()
        columns = (
            map(games.id, rows),
            games.bots[rows].tolist(),
            [list(map(_for_listing, by_side)) for by_side in figures],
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
            # Most games have no fault, and do without the last column.
            "games": [game if any(game[-1]) else game[:-1] for game in zip(*columns, strict=True)],
        }


def _for_listing(figure: float) -> float | None:
    """Return a score or points with six digits, or None if it is not known."""
    return None if isnan(figure) else float(f"{figure:.6g}")
