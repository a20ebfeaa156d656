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
    judge_balance,
    judge_shares,
    obstacle_to_verdict,
    spell_share,
    unfair_headline,
)
from arena.results.game_facts import GameFacts
from arena.results.strength import Strength
from arena.stats.balance import average_with_interval, difference_with_interval, mean_with_interval

_MARGINS_OF_A_CLEAR_CHANGE = 1.25  # Chance alone changes a share by this much once in 70 runs.


class LevelResult(NamedTuple):
    """This is what the players of one level have shown."""

    level: Level
    balance: Balance | None  # What their games against themselves show.
    against_weaker: Strength | None = None  # What they made in the level's test.
    rivals: str = "the level below"  # Whom they met there.

    @property
    def strength(self) -> str:
        """Return how the players did in their test, or nothing if they have had none."""
        return self.against_weaker.spell(self.rivals) if self.against_weaker else ""


def verdict_on_study(
    variant: Variant, results: Sequence[LevelResult], facts: GameFacts
) -> FairnessVerdict:
    """Judge a variant by its solution, or else by its levels' `results`, the strongest first."""
    seats, strongest = facts.seats, results[0]
    if variant.solution:
        return _verdict_on_solution(variant.solution, strongest, seats)
    if obstacle := obstacle_to_verdict(strongest.balance, seats, facts.balance_caveat):
        return obstacle
    assert strongest.balance
    players = strongest.level.players
    played_by = f"Every seat was played by {players}."
    weaker = results[1].balance if len(results) > 1 else None
    trend = _trend(strongest.balance, weaker) if weaker else _Trend()
    verdict = judge_balance(strongest.balance, seats)
    if weaker and verdict.kind != "unfair" and not trend.has_changed:
        verdict = _unfair_over_both(strongest.balance, weaker, seats) or verdict
    if verdict.kind == "too-few-games":
        return verdict._replace(basis=played_by)
    if doubt := _doubt(verdict, variant, results, trend):
        finding = "Even" if verdict.kind == "fair" else verdict.headline
        headline = f"{finding} with these players, but not settled"
        return FairnessVerdict("unknown", headline, verdict.reason, f"{played_by} {doubt}")
    if not weaker:
        return verdict._replace(basis=f"This holds only for {players}.")
    if verdict.kind == "unfair":
        growth = " The difference has grown since the level below." if trend.grows else ""
        return verdict._replace(basis=played_by + growth)
    no_better = ", which may be as strong" if strongest.against_weaker else ""
    basis = f"It holds for {players}, and for the level below{no_better}. Better play is untried."
    return verdict._replace(basis=basis)


class _Trend(NamedTuple):
    """A trend is how the seats' shares have changed from the level below to the strongest."""

    has_changed: bool = False  # Some seat's share is clearly different.
    grows: bool = False  # The seat that is furthest from even has clearly moved that way.
    may_vanish: bool = False  # It has clearly moved back, and as much again would make it even.


def _trend(balance: Balance, weaker: Balance) -> _Trend:
    even = 1 / len(balance.seats)
    shares = balance.shares_to_judge()
    changes = list(map(difference_with_interval, shares, weaker.shares_to_judge(balance.stake)))
    seat = furthest_from_even(shares)
    gap = shares[seat][0] - even
    growth = changes[seat][0] if gap >= 0 else -changes[seat][0]
    return _Trend(
        has_changed=any(map(_is_clear, changes)),
        grows=_is_clear(changes[seat]) and growth > 0,
        may_vanish=_is_clear(changes[seat]) and growth < 0 and abs(gap) + growth < TOLERANCE * even,
    )


def _is_clear(change: Estimate) -> bool:
    size, low, high = change
    return abs(size) > _MARGINS_OF_A_CLEAR_CHANGE * (high - low) / 2


def _unfair_over_both(
    balance: Balance, weaker: Balance, seats: Sequence[str]
) -> FairnessVerdict | None:
    """Return a verdict of unfair if two levels that agree show that together, or else None."""
    stake = balance.stake
    shares = map(average_with_interval, balance.shares_to_judge(), weaker.shares_to_judge(stake))
    verdict = judge_shares(list(shares), seats, balance.games + weaker.games, stake)
    reason = f"Over the two strongest levels, {verdict.reason}"
    return verdict._replace(reason=reason) if verdict.kind == "unfair" else None


def _doubt(
    verdict: FairnessVerdict, variant: Variant, results: Sequence[LevelResult], trend: _Trend
) -> str:
    """Say why better players may overturn a verdict of fair or unfair, if there is cause."""
    if results[0].level.is_weak:
        return "That play is random, or nearly so, and good players may find otherwise."
    if verdict.kind == "unfair":
        return "The difference has shrunk since the level below." if trend.may_vanish else ""
    if variant.is_open:
        # By Zermelo's theorem, perfect play always ends the same way. Weak players lose a won game
        # so often that their scores are even, as in Nim.
        return (
            "The game has no dice and no secrets, so one seat may have a forced win that only"
            " better play finds."
        )
    if trend.has_changed:
        return "The scores have changed since the level below."
    if _is_still_improving(results):
        return "Play is still improving at that level, so better players may find an advantage."
    return ""


def _is_still_improving(results: Sequence[LevelResult]) -> bool:
    """Tell whether the strongest level is better than the one below, so that skill is left."""
    strength = results[0].against_weaker
    if not strength:
        return False
    if strength.is_surely_ahead:
        return True
    # One test is short, so a standard error is enough if the last two steps are sure together.
    lead, low, _ = strength.advantage
    earlier = results[1].against_weaker if len(results) > 1 else None
    if not earlier or lead <= (lead - low) / 2:
        return False
    return min(average_with_interval(strength.advantage, earlier.advantage)) > 0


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
        if verdict.kind == "too-few-games":  # More games between the bots would not help.
            verdict = FairnessVerdict("unknown", "Too close to call", spell_share(estimates, seats))
        verdict = verdict._replace(reason=f"With perfect play, {verdict.reason}")
        basis = f"arena searched {len(solution)} deals to their ends."
    if played := strongest.balance:
        in_play = judge_balance(played, seats)
        if in_play.kind != "too-few-games" and in_play.kind != verdict.kind:
            basis += f" Imperfect players find otherwise: with {strongest.level.players},"
            share = f"{seats[0]} scores {played.seats[0][0]:.0%}."
            basis += f" {in_play.reason if played.stake else share}"
    return verdict._replace(basis=basis)


def _verdict_on_share(share: float, seats: Sequence[str]) -> FairnessVerdict:
    """Judge a game in which the first of two sides gets exactly `share` with perfect play."""
    leader, lead = (seats[0], share) if share >= 0.5 else (seats[1], 1 - share)
    results = {0.5: "it is a draw", 1.0: f"{leader} can force a win"}
    reason = f"With perfect play, {results.get(lead, f'{leader} scores {lead:.0%}')}."
    if round(lead - 0.5, 9) <= TOLERANCE / 2:
        return FairnessVerdict("fair", "Fair", reason)
    return FairnessVerdict("unfair", unfair_headline(leader, is_ahead=True), reason)
