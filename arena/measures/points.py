"""Points rank bots by the mean of the game's own points, so the margin matters."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

import numpy as np

from arena.common.text import spell_points
from arena.games.settling import side_points
from arena.measures.base import (
    DARKEST_SHADE,
    BotPair,
    DuelGame,
    DuelScorer,
    HeatCell,
    Interval,
    Measure,
    PlayedGames,
    SideResults,
)
from arena.measures.elo import share_leads
from arena.records.games import GameRecord
from arena.records.terms import GameSpec
from arena.stats.balance import mean_of_points
from arena.stats.matches import PointsLeads
from arena.stats.ratings import Ratings
from arena.stats.rounds import Flags, Floats, Ints
from arena.stats.sequential import NORMALISED_ELO, Hypotheses, PointsTest


class Points(Measure):
    name = "points"
    columns = ("points", "points_low", "points_high")
    needs_points = True
    repeats_mislead = False
    level_tie = 0.0

    heading = plot_title = "Points"
    noun = result_name = "points"
    unit = "points a game"
    axis_label = "Points a game"
    has_whole_ticks = False
    tie_heading = "lead"
    tie_legend = "A lead is in points a game"
    heat_legend = "The row's mean points in its games with the column's bot."
    bounds_note = (
        "this game ranks by points, so bounds are in normalised Elo: 10 is a mean lead of"
        f" {10 / NORMALISED_ELO:.1%} of the standard deviation of a round's lead"
    )

    def rate(self, games: PlayedGames) -> Ratings | None:
        return None if games.points is None else games.mean_points()

    def rate_so_far(self, games: PlayedGames, kept: Flags, anchor: int | None) -> Floats:
        return games.mean_points(kept).value

    def for_ranking(self, ratings: Floats) -> Floats:
        return ratings  # Means are summed exactly, and a game's points may be of any size.

    def for_export(self, rating: float) -> float:
        return rating

    def cautions(self, games: PlayedGames) -> Iterator[str]:
        assert games.points is not None
        if without_points := int(np.isnan(games.points).any(axis=1).sum()):
            yield f"{without_points:,} games have no points, and count only against a bot at fault"
        at_fault, clean = games.points[games.at_fault], games.points[games.is_clean]
        if at_fault.size and clean.size and at_fault.mean() > clean.mean():
            yield "a fault earns more points than an average game; set the game's `lowest_points`"

    def side_result(self, record: GameRecord, side: tuple[int, ...]) -> float:
        if record.points:
            return side_points(record.points, (side,))[0]
        return sum(record.scores[seat] for seat in side)

    def mean_result(self, games: PlayedGames, rows: Ints, side: int) -> tuple[int, Interval] | None:
        assert games.points is not None
        rows = rows[~np.isnan(games.points[rows, side])]
        if not len(rows):
            return None
        return len(rows), Interval(*mean_of_points(games.points[rows, side], games.round[rows]))

    def game_leads(self, games: SideResults) -> Floats:
        if games.points is None:
            return share_leads(games)
        # A team's points are the mean of its seats' points.
        is_first = games.seating == 0
        team_size = np.where(
            is_first, is_first.sum(axis=1)[:, None], (~is_first).sum(axis=1)[:, None]
        )
        return np.asarray((games.points * np.where(is_first, 1, -1) / team_size).sum(axis=1))

    def tie_figures(self, leads: Floats) -> tuple[float, ...]:
        round_of = np.arange(len(leads)) // 2
        figures = mean_of_points(leads, round_of)
        return figures if round_of[-1] else figures[:1]  # One round shows no spread.

    def heat_cells(self, results: Mapping[BotPair, float | None]) -> dict[BotPair, HeatCell]:
        known = {pair: points for pair, points in results.items() if points is not None}
        low, high = min(known.values(), default=0), max(known.values(), default=0)
        cells = {}
        for pair, points in known.items():
            shade = DARKEST_SHADE // 2
            if high > low:
                shade = round(DARKEST_SHADE * (points - low) / (high - low))
            cells[pair] = HeatCell(shade, spell_points(points, 3))
        return cells

    def duel_scorer(self, game: GameSpec) -> DuelScorer:
        return _LeadScorer(game)

    def spell_rating(self, rating: float) -> str:
        return spell_points(rating)

    def spell_lead(self, lead: float) -> str:
        return f"{lead:+.3g}"

    def spell_lead_so_far(self, lead: float, margin: float) -> str:
        return f"{lead:+.3g} ±{margin:.2g} points"

    def spell_result(self, result: float) -> str:
        return spell_points(result)

    def describe_result(self, result: float) -> str:
        return f"{spell_points(result)} points a game"

    def spell_tie_figure(self, figure: float) -> str:
        return f"{'+' if figure > 0 else ''}{spell_points(figure + 0.0, 3)}"


class _LeadScorer(DuelScorer):
    """Scores a round as NEW's mean points less OLD's."""

    def __init__(self, game: GameSpec) -> None:
        self._sides = game.sides

    def score_round(self, games: Sequence[DuelGame], clear_win: float) -> float:
        new_points, old_points = list[float](), list[float]()
        for record, is_new in games:
            by_seat = record.points or [
                share * len(self._sides) * clear_win for share in record.scores
            ]
            for side_is_new, points in zip(is_new, side_points(by_seat, self._sides), strict=True):
                (new_points if side_is_new else old_points).append(points)
        return fmean(new_points) - fmean(old_points)

    def new_test(self, hypotheses: Hypotheses) -> PointsTest:
        return PointsTest(hypotheses)

    def new_match_leads(self) -> PointsLeads:
        return PointsLeads()
