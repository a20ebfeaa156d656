"""`arena versus`: is NEW stronger than OLD?"""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from arena.commands.arguments import GameOptions, usual_hosting
from arena.commands.check import cannot_play, choose_terms
from arena.commands.revisions import bot_or_revision
from arena.errors import ArenaError
from arena.observer import Observer
from arena.records.games import BotError, Problem
from arena.records.terms import Bot, BotSource
from arena.runner.copies import BotCopies, pin_warning
from arena.runner.runner import Runner, open_pool
from arena.runner.timeouts import MAX_TIMEOUTS
from arena.runner.versus import VersusRounds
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


class Verdict(NamedTuple):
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


def versus(
    new: str,
    old: str,
    options: GameOptions,
    hypotheses: Hypotheses,
    observer: Observer,
    *,
    max_games: int | None = None,
    workers: int | None = None,
    out: Path | None = None,
) -> Verdict:
    """Raises BotError if either bot cannot play."""
    if not -MAX_ELO <= hypotheses.elo0 < hypotheses.elo1 <= MAX_ELO:
        raise ArenaError(f"--elo1 must be above --elo0, and both within ±{MAX_ELO}")
    if hypotheses.is_normalised and max(map(abs, hypotheses[:2])) > MAX_NORMALISED_ELO:
        raise ArenaError(
            f"with --model normalized, the bounds must be within ±{MAX_NORMALISED_ELO}"
        )
    with BotCopies(observer) as copies:
        sources = _named_apart(
            *(
                options.equip(
                    options.installed(text) or bot_or_revision(text, copies.folder, observer)
                )
                for text in (new, old)
            )
        )
        candidates = options.candidates(sources)
        bots = [_take(copies, source) for source in sources]
        terms = choose_terms(candidates, bots, copies, observer)._replace(seeds_by_seat=True)
        seats = max(2, terms.game.places)
        if max_games is not None and max_games < seats:
            raise ArenaError(f"--max-games must allow one round, which is {seats} games")
        observer.note(f"playing {terms.game.name} at {terms.limits.time}; --time changes that")
        for warning in filter(None, map(pin_warning, bots)):
            observer.warn(warning)
        if bots[0].version == bots[1].version:
            observer.warn("NEW and OLD are the same bot")
        if terms.game.rank_by == "points":
            observer.note(
                "this game ranks by points, so bounds are in normalised Elo: 10 is a mean lead of"
                f" {10 / NORMALISED_ELO:.1%} of the standard deviation of a round's lead"
            )
        out = out or copies.folder / "out"
        pool = open_pool(usual_hosting(), out, copies, observer, workers)
        with closing(Runner(out, pool, observer)) as runner:
            played = VersusRounds(
                runner.store,
                bots,
                terms,
                options.seed,
                hypotheses,
                max_games,
                observer,
                options.book_for(terms.game),
            )
            if played.games:
                observer.note(f"reusing {played.games:,} stored games")
            trials = [] if played.is_over else [Trial(bot, played.terms) for bot in bots]
            for trial, unfit in zip(trials, runner.try_bots(trials), strict=True):
                if unfit:
                    raise cannot_play(trial.bot.name, unfit)
            runner.play(played)
    verdict = _conclude(bots, played, observer)
    if hypotheses.is_normalised and not isinstance(played.test, PointsTest):
        return verdict._replace(nelo=round(played.test.normalised_elo(), 1))
    return verdict


def _named_apart(new: BotSource, old: BotSource) -> list[BotSource]:
    if new.name != old.name:
        return [new, old]
    return [new._replace(name=f"{new.name} (new)"), old._replace(name=f"{old.name} (old)")]


def _take(copies: BotCopies, source: BotSource) -> Bot:
    try:
        return copies.take(source)
    except BotError as error:
        raise cannot_play(source.name, error.problem) from None


def _conclude(bots: list[Bot], played: VersusRounds, observer: Observer) -> Verdict:
    if played.hanging:
        _, detail = played.first_faults[played.hanging, "timeout"]
        cause = f"it timed out in {MAX_TIMEOUTS} games in a row"
        raise cannot_play(played.hanging, Problem("timeout", cause, detail))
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
    return Verdict(
        bots[0].name,
        bots[1].name,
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
