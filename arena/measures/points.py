"""Points rank bots by the mean of the game's own points, so the margin matters."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

import numpy as np

from arena.common.text import listed_briefly, spell_points
from arena.games.outcome import points_of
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
from arena.referee.vetting import random_outcome
from arena.stats.balance import mean_of_points
from arena.stats.matches import PointsLeads
from arena.stats.misfit import Misfit, misfit_of_points
from arena.stats.points import ROUNDING, without_noise
from arena.stats.ratings import Ratings
from arena.stats.rounds import Flags, Floats, Ints
from arena.stats.sequential import NORMALISED_ELO, Hypotheses, PointsTest

# By the rule of three, so many equal rounds show that fewer than one in ten would differ.
_ENOUGH_EQUAL_ROUNDS = 30
_MOST_NAMED = 5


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

    def check_game(self, game: GameSpec) -> None:
        outcome = None if game.rank_by == self.name else random_outcome(game)
        if outcome and not points_of(outcome):
            raise ValueError(
                f"{game.name} has no points; it would have to end with Outcome.from_points"
            )

    def rate(self, games: PlayedGames) -> Ratings | None:
        """Return every bot's mean points, or None if the game has no points."""
        return None if games.points is None else games.mean_points()

    def rate_so_far(self, games: PlayedGames, kept: Flags, anchor: int | None) -> Floats:
        """Return the mean points that only the `kept` rounds would give each bot."""
        return games.mean_points(kept).value

    def for_ranking(self, ratings: Floats) -> Floats:
        """Return the ratings to rank by, which need no rounding for equal bots to tie."""
        return ratings  # Means are summed exactly, and a game's points may be of any size.

    def for_export(self, rating: float) -> float:
        """Return a rating for the standings' columns, which keep all its digits."""
        return rating

    def cautions(self, games: PlayedGames) -> Iterator[str]:
        """Yield a warning for missing points, a fault that pays, or a sample without spread."""
        assert games.points is not None
        if np.isnan(games.points).all() and not games.at_fault.any(axis=1).all():
            yield "the game gives no points to rank by; `rank_by: elo` ranks these same games"
        elif without_points := int(np.isnan(games.points).any(axis=1).sum()):
            yield f"{without_points:,} games have no points, and count only against a bot at fault"
        at_fault, clean = games.points[games.at_fault], games.points[games.is_clean]
        if at_fault.size and clean.size and at_fault.mean() > clean.mean():
            yield "a fault earns more points than an average game; set the game's `lowest_points`"
        if names := _bots_without_spread(games):
            yield (
                f"the points of {listed_briefly(names, _MOST_NAMED)} have not varied in the few"
                " rounds so far. If the game or the bots have any luck, the intervals are too"
                " narrow, and the order is less sure than it looks"
            )

    def misfit(self, games: PlayedGames, ratings: Ratings) -> Misfit:
        """Return any bots that outscore each other in a circle."""
        return misfit_of_points(games.rounds_for_points(), ratings.value)

    def side_result(self, record: GameRecord, side: tuple[int, ...]) -> float:
        """Return the mean points of the seats in `side`, or their share if the game has none."""
        if record.points:
            return side_points(record.points, (side,))[0]
        return sum(record.scores[seat] for seat in side)

    def mean_result(self, games: PlayedGames, rows: Ints, side: int) -> tuple[int, Interval] | None:
        """Return how many games in `rows` gave `side` points, and their mean with its interval."""
        assert games.points is not None
        rows = rows[~np.isnan(games.points[rows, side])]
        if not len(rows):
            return None
        return len(rows), _mean_without_noise(games.points[rows, side], games.round[rows])

    def game_leads(self, games: SideResults) -> Floats:
        """Return, for each game of a two-bot table, the first bot's points less the second's."""
        if games.points is None:
            return share_leads(games)
        # A team's points are the mean of its seats' points.
        is_first = games.seating == 0
        team_size = np.where(
            is_first, is_first.sum(axis=1)[:, None], (~is_first).sum(axis=1)[:, None]
        )
        return np.asarray((games.points * np.where(is_first, 1, -1) / team_size).sum(axis=1))

    def tie_figures(self, leads: Floats) -> tuple[float, ...]:
        """Return the first bot's mean lead in a tie and, after two rounds, its interval."""
        round_of = np.arange(len(leads)) // 2
        figures = _mean_without_noise(leads, round_of)
        return figures if round_of[-1] else figures[:1]  # One round shows no spread.

    def heat_cells(self, results: Mapping[BotPair, float | None]) -> dict[BotPair, HeatCell]:
        """Return the cells of a head-to-head map, shaded from the fewest points to the most."""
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
        """Return what scores the rounds between two bots, by points, in `versus` or `tune`."""
        return _LeadScorer(game)

    def spell_rating(self, rating: float) -> str:
        return spell_points(rating)

    def spell_lead(self, lead: float) -> str:
        return f"{lead:+.3g}"

    def spell_lead_so_far(self, lead: float, margin: float) -> str:
        """Return a lead with its margin of error, for a line of progress."""
        return f"{lead:+.3g} ±{margin:.2g} points"

    def spell_result(self, result: float) -> str:
        """Return mean points as a table shows them."""
        return spell_points(result)

    def describe_result(self, result: float) -> str:
        """Return mean points as a sentence gives them."""
        return f"{spell_points(result)} points a game"

    def spell_tie_figure(self, figure: float) -> str:
        """Return a bot's lead in a tie, or an end of its interval, with its sign."""
        return f"{'+' if figure > 0 else ''}{spell_points(figure + 0.0, 3)}"

    def spell_tie_total(self, figure: float, games: int) -> str:
        """Return a bot's mean lead in a tie, with its sign."""
        return self.spell_tie_figure(figure)

    def spell_tally(self, figure: float, games: int) -> str:
        """Return a bot's mean lead in a tie, with its unit."""
        return f"{self.spell_tie_figure(figure)} {self.unit}"


def _bots_without_spread(games: PlayedGames) -> list[str]:
    """Return the bots that got the same points in all their games, and have played few rounds."""
    assert games.points is not None
    known = ~np.isnan(games.points)
    bots, points = games.bots[known], games.points[known]
    lowest, highest = np.full(len(games.names), np.inf), np.full(len(games.names), -np.inf)
    np.minimum.at(lowest, bots, points)
    np.maximum.at(highest, bots, points)
    played = np.bincount(bots, minlength=len(games.names))
    enough = _ENOUGH_EQUAL_ROUNDS * games.division.terms.games_in_a_round
    is_flat = (lowest == highest) & (played > 1) & (played < enough)
    return [games.names[bot] for bot in np.flatnonzero(is_flat)]


def _mean_without_noise(points: Floats, round_of: Ints) -> Interval:
    """Return the mean of `points` with its interval, and zero for what is only rounding."""
    figures = np.array(mean_of_points(points, round_of))
    return Interval(*without_noise(figures, ROUNDING * np.abs(points).max()).tolist())


class _LeadScorer(DuelScorer):
    """This scores a round as NEW's mean points less OLD's."""

    def __init__(self, game: GameSpec) -> None:
        self._sides = game.sides

    def score_round(self, games: Sequence[DuelGame], clear_win: float) -> float:
        """Return NEW's mean points less OLD's in a round. Without points, shares are scaled up."""
        new_points, old_points = list[float](), list[float]()
        for record, is_new in games:
            by_seat = record.points or self._points_after_fault(record, games, clear_win)
            for side_is_new, points in zip(is_new, side_points(by_seat, self._sides), strict=True):
                (new_points if side_is_new else old_points).append(points)
        return fmean(new_points) - fmean(old_points)

    def _points_after_fault(
        self, record: GameRecord, games: Sequence[DuelGame], clear_win: float
    ) -> list[float]:
        """Return points for each seat in a game that a fault ended before it had any."""
        if len(self._sides) > 1:
            return [share * len(self._sides) * clear_win for share in record.scores]
        # A lone side always has the whole share, and the other bot's points may be below zero.
        others = (points for game in games for points in game.record.points or ())
        return [min(others, default=0.0) - clear_win] * len(record.scores)

    def new_test(self, hypotheses: Hypotheses) -> PointsTest:
        """Return a sequential test of NEW's lead in points that has seen no round."""
        return PointsTest(hypotheses)

    def new_match_leads(self) -> PointsLeads:
        """Return the estimator that turns the rounds of a tuning's match into one lead."""
        return PointsLeads()
