"""A verdict on a game itself rests on perfect play, or on players of rising strength."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.records.study import Level, Variant
from arena.results.balance import Balance, Estimate
from arena.results.fairness import (
    TOLERANCE,
    FairnessVerdict,
    furthest_from_even,
    judge_shares,
    obstacle_to_verdict,
    too_few_games,
    unfair_headline,
)
from arena.results.game_facts import GameFacts
from arena.stats.balance import difference_with_interval, mean_with_interval


class LevelResult(NamedTuple):
    """This is what the players of one level have shown."""

    level: Level
    balance: Balance | None  # What their games against themselves show.
    against_weaker: Estimate | None = None  # Their share in the level's test.


def verdict_on_study(
    variant: Variant, results: Sequence[LevelResult], facts: GameFacts
) -> FairnessVerdict:
    """Judge a variant by its solution, or else by its levels' `results`, the strongest first."""
    seats, (strongest, *weaker) = facts.seats, results
    if variant.solution:
        return _verdict_on_solution(variant.solution, strongest, seats)
    if obstacle := obstacle_to_verdict(strongest.balance, seats, facts.balance_caveat):
        return obstacle
    assert strongest.balance
    players = strongest.level.players
    trend = _Trend(strongest.balance, weaker[0].balance if weaker else None, seats)
    verdict = judge_shares(
        strongest.balance.seats, seats, strongest.balance.games, is_confirmed=trend.is_confirmed
    )
    if verdict.kind == "too-few-games":
        return verdict._replace(basis=f"The players were {players}.")
    doubt = _doubt(verdict, variant, results, trend)
    if doubt:
        headline = "Even" if verdict.kind == "fair" else verdict.headline
        basis = f"The players were {players}. {doubt}"
        return FairnessVerdict(
            "unknown", f"{headline} with these players, but not settled", verdict.reason, basis
        )
    if not weaker:
        return verdict._replace(basis=f"This holds only for {players}.")
    if verdict.kind == "unfair":
        growth = " The difference grows as they get stronger." if trend.grows else ""
        return verdict._replace(basis=f"The players were {players}.{growth}")
    if not weaker[0].balance:
        return too_few_games(f"{verdict.reason} No weaker players have confirmed that.")
    return verdict._replace(
        basis=f"It holds as the players get stronger, up to {players}. Better play is untried."
    )


class _Trend:
    """This says how the seat that is furthest from even has changed since the level below."""

    def __init__(self, balance: Balance, weaker: Balance | None, seats: Sequence[str]) -> None:
        self.is_confirmed = False  # The weaker players found the seat off in the same direction.
        self.grows = False  # The seat has clearly moved in the direction in which it is off.
        self.may_vanish = False  # It has clearly moved back, and as much again would make it even.
        self.was_unfair = False  # The weaker players found the game unfair.
        if not weaker:
            return
        self.was_unfair = judge_shares(weaker.seats, seats, weaker.games).kind == "unfair"
        even = 1 / len(seats)
        seat = furthest_from_even(balance.seats)
        share, earlier = balance.seats[seat], weaker.seats[seat]
        direction = 1 if share[0] >= even else -1
        self.is_confirmed = all(direction * (figure - even) > 0 for figure in earlier)
        growth = [direction * figure for figure in difference_with_interval(share, earlier)]
        self.grows = min(growth) > 0
        self.may_vanish = max(growth) < 0 and abs(share[0] - even) + growth[0] < TOLERANCE * even


def _doubt(
    verdict: FairnessVerdict, variant: Variant, results: Sequence[LevelResult], trend: _Trend
) -> str:
    """Say why better players may overturn a verdict of fair or unfair, if there is cause."""
    if results[0].level.is_weak:
        return "They play almost at random, and good players may find otherwise."
    if verdict.kind == "unfair":
        return "The difference is shrinking as they get stronger." if trend.may_vanish else ""
    if variant.is_open:
        # By Zermelo's theorem, perfect play always ends the same way. Weak players lose a won game
        # so often that their scores are even, as in Nim.
        return (
            "The game has no luck in play and no secrets, so one seat may have a forced win that"
            " they cannot find."
        )
    if trend.grows or trend.may_vanish or trend.was_unfair:
        return "The scores are still changing as they get stronger."
    return ""


def _verdict_on_solution(
    solution: Sequence[float], strongest: LevelResult, seats: Sequence[str]
) -> FairnessVerdict:
    """Judge a game of two sides by the first side's shares with perfect play."""
    if len(solution) == 1:
        verdict = _verdict_on_share(solution[0], seats)
        basis = "arena searched the game to its end."
    else:
        shares, deals = np.array(solution), np.arange(len(solution))
        estimates = [mean_with_interval(side, deals) for side in (shares, 1 - shares)]
        verdict = judge_shares(estimates, seats, len(solution))
        verdict = verdict._replace(reason=f"With perfect play, {verdict.reason}")
        basis = f"arena searched {len(solution)} deals to their ends."
    if played := strongest.balance:
        in_play = judge_shares(played.seats, seats, played.games)
        if in_play.kind != "too-few-games" and in_play.kind != verdict.kind:
            basis += f" Imperfect players find otherwise: with {strongest.level.players},"
            basis += f" {seats[0]} scores {played.seats[0][0]:.0%}."
    return verdict._replace(basis=basis)


def _verdict_on_share(share: float, seats: Sequence[str]) -> FairnessVerdict:
    """Judge a game in which the first of two sides gets exactly `share` with perfect play."""
    leader, lead = (seats[0], share) if share >= 0.5 else (seats[1], 1 - share)
    results = {0.5: "it is a draw", 1.0: f"{leader} can force a win"}
    reason = f"With perfect play, {results.get(lead, f'{leader} scores {lead:.0%}')}."
    if round(lead - 0.5, 9) <= TOLERANCE / 2:
        return FairnessVerdict("fair", "Fair", reason)
    return FairnessVerdict("unfair", unfair_headline(leader, is_ahead=True), reason)
