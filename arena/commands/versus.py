"""`arena versus`: is NEW stronger than OLD?"""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from arena.commands.arguments import GameOptions
from arena.commands.cached_output import out_or_cache
from arena.commands.check import cannot_play, choose_terms, copy_of
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.records.games import Problem
from arena.records.terms import Bot, BotSource, Terms
from arena.results.standings import LeagueResults
from arena.runner.copies import BotCopies, pin_warning
from arena.runner.duel import games_in_a_round
from arena.runner.runner import Runner, open_pool
from arena.runner.timeouts import MAX_TIMEOUTS
from arena.runner.versus import VersusRounds, context_in, pair_manifest
from arena.stats.sequential import NORMALISED_ELO, Hypotheses, PointsTest
from arena.workers.jobs import Trial

MAX_ELO = 1000
MAX_NORMALISED_ELO = 200


class FaultTally(NamedTuple):
    bot: str
    kind: str
    games: int
    example: str
    detail: str


class VersusResult(NamedTuple):
    new: str
    old: str
    verdict: str
    games: int
    elo: float
    low: float
    high: float
    llr: float
    pairs: list[int] | None
    faults: list[FaultTally]
    # Only for a game that ranks by points. Its Elo is then normalised.
    points: float | None = None
    points_low: float | None = None
    points_high: float | None = None
    points_per_elo: float | None = None
    nelo: float | None = None  # Only with normalised bounds.


@contextmanager
def versus(
    new: BotSource,
    old: BotSource,
    options: GameOptions,
    hypotheses: Hypotheses,
    observer: Observer,
    *,
    max_games: int | None = None,
    workers: int | None = None,
    out: Path | None = None,
) -> Iterator[tuple[VersusResult, LeagueResults]]:
    """Gives the results while their folder is still its own. Raises BotError if either bot cannot
    play."""
    if not -MAX_ELO <= hypotheses.elo0 < hypotheses.elo1 <= MAX_ELO:
        raise ArenaError(f"--elo1 must be above --elo0, and both within ±{MAX_ELO}")
    if hypotheses.is_normalised and max(map(abs, hypotheses[:2])) > MAX_NORMALISED_ELO:
        raise ArenaError(
            f"with --model normalized, the bounds must be within ±{MAX_NORMALISED_ELO}"
        )
    with BotCopies(observer) as copies, out_or_cache(out, "versus") as out:
        sources = _named_apart(copies.on_disk(new), copies.on_disk(old))
        terms, bots = prepare_duel(sources, options, copies, observer)
        if max_games is not None and max_games < (seats := games_in_a_round(terms.game)):
            raise ArenaError(f"--max-games must allow one round, which is {seats} games")
        if bots[0].version == bots[1].version:
            observer.warn("NEW and OLD are the same bot")
        if terms.game.rank_by == "points":
            observer.note(
                "this game ranks by points, so bounds are in normalised Elo: 10 is a mean lead of"
                f" {10 / NORMALISED_ELO:.1%} of the standard deviation of a round's lead"
            )
        pool = open_pool(options.hosting, out, copies, observer, workers)
        with closing(Runner(out, pool, observer)) as runner:
            context, book = (
                context_in(runner.store, terms, options.seed),
                options.book_for(terms.game),
            )
            title = f"{bots[0].name} versus {bots[1].name}"
            manifest = pair_manifest(title, context, bots, bool(options.seed))
            played = VersusRounds(
                runner.store, bots, context, manifest, hypotheses, max_games, observer, book
            )
            if played.games:
                observer.note(f"reusing {played.games:,} stored games")
            require_fit([] if played.is_over else bots, context.terms, runner)
            runner.play(played)
            verdict = conclude(played, observer)
            if hypotheses.is_normalised and not isinstance(played.test, PointsTest):
                verdict = verdict._replace(nelo=round(played.test.normalised_elo(), 1))
            observer.finish()
            yield verdict, LeagueResults(runner.store)


def prepare_duel(
    sources: Sequence[BotSource], options: GameOptions, copies: BotCopies, observer: Observer
) -> tuple[Terms, list[Bot]]:
    terms = choose_terms(options, sources, copies, observer)._replace(seeds_by_seat=True)
    bots = [copy_of(source, copies) for source in sources]
    observer.note(f"playing {terms.game.name} at {terms.limits.time}; --time changes that")
    for warning in filter(None, map(pin_warning, bots)):
        observer.warn(warning)
    return terms, bots


def require_fit(bots: Sequence[Bot], terms: Terms, runner: Runner) -> None:
    for bot, unfit in zip(bots, runner.try_bots([Trial(bot, terms) for bot in bots]), strict=True):
        if unfit:
            raise cannot_play(bot.name, unfit)


def _named_apart(new: BotSource, old: BotSource) -> list[BotSource]:
    if new.name != old.name:
        return [new, old]
    return [new._replace(name=f"{new.name} (new)"), old._replace(name=f"{old.name} (old)")]


def conclude(played: VersusRounds, observer: Observer) -> VersusResult:
    if played.hanging:
        _, detail = played.first_faults[played.hanging, "timeout"]
        cause = f"it timed out in {MAX_TIMEOUTS} games in a row"
        raise cannot_play(played.hanging, Problem("timeout", cause, detail))
    if played.is_mirrored and played.bots[0].version != played.bots[1].version:
        observer.warn(
            f"{played.bots[0].name} and {played.bots[1].name} made the same moves in every game"
        )
    if 2 * played.repeats > played.games and played.terms.game.rank_by != "points":
        observer.warn(
            f"{played.repeats:,} games repeat an earlier one move for move, so the result is less"
            " sure than it looks; use more --openings or a larger --book to vary the games"
        )
    test, pairs = played.test, None
    points: tuple[float, ...] = ()
    elo, margin = test.estimate()
    if isinstance(test, PointsTest):
        lead, spread = test.lead()
        points = (lead, lead - spread, lead + spread, test.deviation / NORMALISED_ELO)
    elif played.terms.game.places == 2:
        pairs = [0] * 5
        for score, rounds in test.counts.items():
            pairs[min(4, round(2 * score))] += rounds
    return VersusResult(
        played.bots[0].name,
        played.bots[1].name,
        test.verdict,
        played.games,
        round(elo, 1) + 0.0,
        round(elo - margin, 1),
        round(elo + margin, 1),
        round(test.llr, 3),
        pairs,
        [
            FaultTally(*key, games, *played.first_faults[key])
            for key, games in played.faults.most_common()
        ],
        *points,
    )
