"""These are the findings of `arena balance`: a verdict on each variant, with its evidence."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from arena.common.text import counted
from arena.records.study import Level, Variant
from arena.records.terms import Terms
from arena.results.balance import Balance, balance_of
from arena.results.fairness import Difference, FairnessVerdict, difference, verdict_on
from arena.results.game_facts import facts_of
from arena.results.standings import LeagueResults, Standings
from arena.results.strength import strength_in
from arena.results.study import LevelResult, verdict_on_study

_STOPPED = "The run stopped before all its games were played. Run it again to go on."


class Finding(NamedTuple):
    """A finding is what a run has found out about one variant."""

    terms: Terms
    seats: list[str]  # The name of each side.
    verdict: FairnessVerdict
    balance: Balance | None  # What the strongest players' games show.
    levels: Sequence[LevelResult] = ()  # The house bots' levels, the strongest first.
    solution: Sequence[float] = ()  # As a `Variant` has it.

    def difference_from(self, first: "Finding") -> Difference | None:
        """Return how the bots' scores differ from the `first` variant's, if they can be compared.

        Perfect play may differ where the bots do not, so the text starts with it if it is known.
        """
        if not (first.balance and self.balance):
            return None
        change = difference(first.balance, self.balance, self.seats)
        if not (change and first.solution and self.solution):
            return change
        before, after = fmean(first.solution), fmean(self.solution)
        perfect = f"With perfect play, {self.seats[0]} goes from {before:.0%} to {after:.0%}"
        played = change.text[0].lower() + change.text[1:]
        return change._replace(text=f"{perfect}. Between the bots, {played}")


def findings_of(results: LeagueResults) -> list[Finding]:
    """Return a finding for each variant of a study, or else for each division."""
    if not results.manifest.study:
        return list(map(_finding_of_division, results.divisions))
    divisions = {standings.division.name: standings for standings in results.divisions}
    return [_finding_of_variant(variant, divisions) for variant in results.manifest.study]


def _finding_of_division(standings: Standings) -> Finding:
    terms = standings.division.terms
    facts = facts_of(terms)
    balance = balance_of(
        standings.games, is_dealt=facts.is_dealt, is_for_points=facts.is_for_points
    )
    verdict = verdict_on(balance, facts.seats, facts.balance_caveat)
    return Finding(terms, facts.seats, _with_openings(verdict, terms), balance)


def _finding_of_variant(variant: Variant, divisions: Mapping[str, Standings]) -> Finding:
    terms = divisions[variant.levels[0].division].division.terms
    facts = facts_of(terms)

    def result_of(level: Level) -> LevelResult:
        balance = balance_of(
            divisions[level.division].games,
            is_dealt=facts.is_dealt,
            is_for_points=facts.is_for_points,
        )
        strength = strength_in(divisions[level.test]) if level.test else None
        result = LevelResult(level, balance, strength)
        return result._replace(rivals="random moves") if level is variant.levels[-1] else result

    levels = list(map(result_of, variant.levels))
    verdict = verdict_on_study(variant, levels, facts)
    if variant.solution and terms.openings:
        verdict = _with_remark(verdict, "The search left out the random openings.")
    if not variant.solution:
        verdict = _with_openings(verdict, terms)
        verdict = _with_remark(verdict, variant.limit)
        if any(divisions[level.division].is_partial for level in variant.levels):
            verdict = _with_remark(verdict, _STOPPED)
    return Finding(terms, facts.seats, verdict, levels[0].balance, levels, variant.solution)


def _with_remark(verdict: FairnessVerdict, remark: str) -> FairnessVerdict:
    return verdict._replace(basis=f"{verdict.basis} {remark}".strip())


def _with_openings(verdict: FairnessVerdict, terms: Terms) -> FairnessVerdict:
    """Add to a verdict of fair that random openings may have hidden an advantage, if any could."""
    if verdict.kind != "fair" or not terms.openings:
        return verdict
    openings = counted(terms.openings, "random move")
    return _with_remark(
        verdict,
        f"Each game began with {openings}, which can hide an advantage; try `--openings 0`.",
    )


def as_json(findings: Sequence[Finding]) -> list[dict[str, Any]]:
    """Return what `arena balance --json` prints of each variant. These keys are public."""
    variants = []
    first = findings[0]
    for finding in findings:
        terms, balance, seats = finding.terms, finding.balance, finding.seats
        change = None if finding is first else finding.difference_from(first)
        variants.append(
            {
                "name": terms.division,
                "rules": dict(terms.game.rules),
                "openings": terms.openings,
                "games": balance.games if balance else 0,
                "verdict": finding.verdict.kind,
                "summary": str(finding.verdict),
                "seats": _seat_findings(balance, seats) if balance else [],
                "difference": _difference_findings(change) if change else None,
                "perfect_play": _with_perfect_play(finding.solution),
                "levels": [_level_findings(result, seats) for result in finding.levels],
            }
        )
    return variants


def _with_perfect_play(solution: Sequence[float]) -> list[float] | None:
    """Return each of the two sides' scores with perfect play, if they are known."""
    return [fmean(solution), 1 - fmean(solution)] if solution else None


def _level_findings(result: LevelResult, seats: Sequence[str]) -> dict[str, object]:
    balance, against_weaker = result.balance, None
    if strength := result.against_weaker:
        score, low, high = strength.share
        against_weaker = {"score": score, "low": low, "high": high, "summary": result.strength}
    return {
        "players": result.level.players,
        "games": balance.games if balance else 0,
        "seats": _seat_findings(balance, seats) if balance else [],
        "against_weaker": against_weaker,
    }


def _seat_findings(balance: Balance, names: Sequence[str]) -> list[dict[str, object]]:
    return [
        {
            "name": name,
            **dict(zip(("score", "low", "high"), balance.seats[side], strict=True)),
            "points": balance.points[side][0] if balance.points else None,
        }
        for side, name in enumerate(names)
    ]


def _difference_findings(change: Difference) -> dict[str, object]:
    return {
        "seat": change.seat,
        "change": change.change,
        "low": change.low,
        "high": change.high,
        "differs": change.is_clear,
        "summary": change.text,
    }
