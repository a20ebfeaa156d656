"""Elo ranks bots by who wins, whatever the margin."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from arena.games.outcome import PointsOutcome
from arena.games.spec import load_game
from arena.games.traits import traits_of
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
from arena.records.games import GameRecord
from arena.records.terms import GameSpec
from arena.referee.vetting import random_outcome
from arena.stats.balance import mean_with_interval
from arena.stats.matches import ScoreLeads
from arena.stats.misfit import Misfit, misfit_of_elo
from arena.stats.model import fit
from arena.stats.placings import duels
from arena.stats.ratings import ELO_PER_UNIT, MEAN_ELO, Ratings, rate
from arena.stats.rounds import Flags, Floats, Ints
from arena.stats.sequential import Hypotheses, ScoreTest
from arena.stats.tie_score import tie_score

_BARELY_UNEVEN = 0.02  # A winner's share that is this near to an even one says little.


class Elo(Measure):
    name = "elo"
    columns = ("elo", "low", "high")
    needs_points = False
    repeats_mislead = True
    level_tie = 0.5

    heading = noun = unit = axis_label = "Elo"
    plot_title = "Ratings"
    has_whole_ticks = True
    result_name = tie_heading = "score"
    tie_legend = "A score counts the games won, with a half for a draw"
    heat_legend = (
        "The row's percentage of what it and the column's bot scored in their games together."
    )

    def check_game(self, game: GameSpec) -> None:
        if game.has_one_side:
            raise ValueError(f"in {game.name} bots do not meet, so it ranks by points")

    def rate(self, games: PlayedGames) -> Ratings | None:
        """Return every bot's Elo, fixed to any anchor bot, or None for a game of one side."""
        if games.has_one_side:
            return None
        ratings, anchor = rate(games.rounds_for_elo()), games.division.anchor
        if anchor not in games.names:
            return ratings
        return ratings.anchored(games.names.index(anchor), games.division.anchor_elo)

    def rate_so_far(self, games: PlayedGames, kept: Flags, anchor: int | None) -> Floats:
        """Return the Elo that only the `kept` rounds would give, with NaN for an unrated bot."""
        model = fit(games.rounds_for_elo(kept))
        strength = np.where(model.rated, model.strength, np.nan)
        if anchor is None:
            return MEAN_ELO + ELO_PER_UNIT * strength
        strength -= strength[anchor]
        return games.division.anchor_elo + ELO_PER_UNIT * strength

    def for_ranking(self, ratings: Floats) -> Floats:
        """Round away the arithmetic's errors, so that equal bots share a rank."""
        return ratings.round(6)

    def for_export(self, rating: float) -> float:
        """Round a rating to the digits that the standings' columns have."""
        return round(rating, 1)

    def cautions(self, games: PlayedGames) -> Iterator[str]:
        """Yield a warning if a win earns so little more than a loss that Elo says little."""
        unevenness = np.abs(games.scores[games.is_clean] - 1 / games.division.places)
        decided = unevenness[unevenness > 1e-9]
        if decided.size and np.quantile(decided, 0.9) < _BARELY_UNEVEN:
            caution = "this game's shares are all but equal whoever wins, so ratings barely differ"
            yield caution if games.points is None else f"{caution}; use `rank_by: points`"

    def misfit(self, games: PlayedGames, ratings: Ratings) -> Misfit:
        """Return any bots that beat each other in a circle, or a pair that Elo gets far wrong."""
        return misfit_of_elo(games.rounds_for_elo(), ratings.value)

    def side_result(self, record: GameRecord, side: tuple[int, ...]) -> float:
        """Return the share of a game's one point that the seats in `side` got together."""
        return sum(record.scores[seat] for seat in side)

    def mean_result(self, games: PlayedGames, rows: Ints, side: int) -> tuple[int, Interval]:
        """Return the number of games in `rows`, and `side`'s mean share with its interval."""
        return len(rows), Interval(*mean_with_interval(games.scores[rows, side], games.round[rows]))

    def game_leads(self, games: SideResults) -> Floats:
        """Return, for each game of a two-bot table, the first bot's share less the second's."""
        return share_leads(games)

    def tie_figures(self, leads: Floats) -> tuple[float, ...]:
        """Return the first bot's mean share in a tie and its interval, from each game's lead."""
        return tie_score(np.clip((1 + leads) / 2, 0, 1))

    def heat_cells(self, results: Mapping[BotPair, float | None]) -> dict[BotPair, HeatCell]:
        """Return the shade and label of each cell in a head-to-head map, from the pairs' shares."""
        cells = {}
        for pair, share in results.items():
            if share is None:  # Neither bot scored in their games together.
                cells[pair] = HeatCell(DARKEST_SHADE // 2, "\N{EN DASH}")
            else:
                cells[pair] = HeatCell(round(DARKEST_SHADE * share), f"{100 * share:.0f}")
        return cells

    def duel_scorer(self, game: GameSpec) -> DuelScorer:
        """Return what scores the rounds between two bots, by shares, in `versus` or `tune`."""
        outcome = random_outcome(game) if game.places > 2 else None
        is_pairwise = isinstance(outcome, PointsOutcome) and outcome.rule == "pairs"
        # A hosted game cannot be tried. Most place every side, and the test is valid either way.
        is_hosted = game.places > 2 and traits_of(load_game(game)).is_hosted
        return _ShareScorer(game, is_pairwise=is_pairwise or is_hosted)

    def spell_rating(self, rating: float) -> str:
        return str(round(rating))

    def spell_lead(self, lead: float) -> str:
        return f"{lead:+.0f}"

    def spell_lead_so_far(self, lead: float, margin: float) -> str:
        """Return a lead with its margin of error, for a line of progress."""
        return f"{lead:+.0f} ±{margin:.0f} Elo"

    def spell_result(self, result: float) -> str:
        """Return a mean share as a percentage for a table."""
        return f"{result:.1%}"

    def describe_result(self, result: float) -> str:
        """Return a mean share as a whole percentage for a sentence."""
        return f"{result:.0%}"

    def spell_tie_figure(self, figure: float) -> str:
        """Return a bot's share in a tie, or an end of its interval, as a percentage.

        It is a whole one, unless that would make a figure near 50% look level.
        """
        return f"{figure:.{_decimals_to_show(100 * figure - 50)}%}"

    def spell_tie_total(self, figure: float, games: int) -> str:
        """Return the games that a bot won in a tie, with a draw as a half."""
        decimals = max(1, _decimals_to_show((figure - 0.5) * games))
        return f"{figure * games:,.{decimals}f}".rstrip("0").rstrip(".")

    def spell_tally(self, figure: float, games: int) -> str:
        """Return both bots' totals in a tie, with a dash between them."""
        return "\N{EN DASH}".join(
            self.spell_tie_total(share, games) for share in (figure, 1 - figure)
        )


def _decimals_to_show(lead: float) -> int:
    """Return the fewest decimals with which `lead` does not round to zero, or 0 if it is none."""
    return next((decimals for decimals in range(6) if abs(lead) > 0.51 / 10**decimals), 0)


def share_leads(games: SideResults) -> Floats:
    """Return, for each game of a two-bot table, the first bot's share less the second's."""
    return np.asarray((games.scores * np.where(games.seating == 0, 1, -1)).sum(axis=1))


class _ShareScorer(DuelScorer):
    """This scores a round as the sum of NEW's shares.

    In a game that places every side, NEW is scored against each opponent instead. Such a round is
    scaled to look like the two games of a round with two sides.
    """

    def __init__(self, game: GameSpec, *, is_pairwise: bool) -> None:
        self._sides, self._is_pairwise = game.sides, is_pairwise
        self._best_score = 2 if is_pairwise else game.places

    def score_round(self, games: Sequence[DuelGame], clear_win: float) -> float:
        """Return the sum of NEW's shares in a round. A pairwise game's share is of duels won."""
        total, sides = 0.0, len(self._sides)
        for record, is_new in games:
            shares = [sum(record.scores[seat] for seat in side) for side in self._sides]
            new_side = is_new.index(True)
            if self._is_pairwise:
                # The half is NEW's draw with itself.
                duels_won = duels(np.array([shares]))[0, new_side].sum() - 0.5
                total += 2 * float(duels_won) / (sides * (sides - 1))
            else:
                total += shares[new_side]
        return total

    def new_test(self, hypotheses: Hypotheses) -> ScoreTest:
        """Return a sequential test of NEW's scores that has seen no round."""
        return ScoreTest(self._best_score, hypotheses)

    def new_match_leads(self) -> ScoreLeads:
        """Return the estimator that turns the scores of a tuning's match into one lead."""
        return ScoreLeads(self._best_score)
