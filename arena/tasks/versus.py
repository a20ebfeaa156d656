"""`arena versus`: is NEW stronger than OLD?"""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import arena
from arena.errors import ArenaError
from arena.process.scratch import Scratch
from arena.records.manifest import Division, Manifest
from arena.records.played import BotError, Problem
from arena.records.terms import Bot, BotSource
from arena.schedule.formats import VERSUS
from arena.schedule.identity import Context
from arena.stats.sequential import SequentialTest
from arena.store.writer import Writer
from arena.tasks.check import cannot_play, choose_terms
from arena.tasks.duel import Duel
from arena.tasks.entries import Depot, entrant_of
from arena.tasks.observer import Observer
from arena.tasks.options import GameOptions, usual_hosting
from arena.tasks.revisions import bot_or_revision
from arena.tasks.strikes import MAX_TIMEOUTS
from arena.workers.cores import usable_cores
from arena.workers.dispatch import Dispatcher
from arena.workers.jobs import Trial
from arena.workers.local import LocalPool

MAX_ELO = 1000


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


def versus(
    new: str,
    old: str,
    options: GameOptions,
    bounds: tuple[float, float],
    observer: Observer,
    *,
    max_games: int | None = None,
    workers: int | None = None,
    out: Path | None = None,
) -> Verdict:
    """Raises BotError if either bot cannot play."""
    if not -MAX_ELO <= bounds[0] < bounds[1] <= MAX_ELO:
        raise ArenaError(f"--elo1 must be above --elo0, and both within ±{MAX_ELO}")
    with Scratch() as scratch:
        depot = Depot(scratch.folder)
        sources = _named_apart(*(bot_or_revision(text, scratch.folder) for text in (new, old)))
        candidates = options.candidates(sources)
        bots = [_take(depot, source) for source in sources]
        terms = choose_terms(candidates, bots, depot, observer)._replace(seeds_by_seat=True)
        seats = terms.game.players
        if max_games is not None and max_games < seats:
            raise ArenaError(f"--max-games must allow one round, which is {seats} games")
        observer.note(f"playing {terms.game.name} at {terms.limits.time}; --time changes that")
        if bots[0].version == bots[1].version:
            observer.warn("NEW and OLD are the same bot")
        pool = LocalPool(workers or usable_cores(), usual_hosting(), depot.folder)
        with Writer(out or scratch.folder / "out") as store, closing(pool):
            before = store.last_manifest()
            if before and before.divisions[0].format != VERSUS:
                raise ArenaError(f"{out} holds a league's results; choose another folder")
            context = Context(options.seed or store.secret_seed(), terms)
            entrants = tuple(map(entrant_of, bots))
            division = Division(terms, context.key, VERSUS, 0, 0, bots[1].name, entrants)
            title, seeded = f"{bots[0].name} versus {bots[1].name}", bool(options.seed)
            manifest = Manifest(title, arena.__version__, seeded, True, True, (division,))
            table = context.table([bots[0], *[bots[1]] * (seats - 1)])
            test = SequentialTest(seats, *bounds)
            duel = Duel(store, manifest, table, test, max_games and max_games // seats, observer)
            duel.resume()
            if duel.games:
                observer.note(f"reusing {duel.games:,} stored games")
            dispatcher = Dispatcher(pool, observer.warn)
            trials = [] if duel.is_over else [Trial(bot, terms) for bot in bots]
            for trial, unfit in zip(trials, dispatcher.try_bots(trials), strict=True):
                if unfit:
                    raise cannot_play(trial.bot.name, unfit)
            try:
                dispatcher.play(duel)
            finally:
                duel.save()
    return _conclude(bots, duel, test, observer)


def _named_apart(new: BotSource, old: BotSource) -> list[BotSource]:
    if new.name != old.name:
        return [new, old]
    return [new._replace(name=f"{new.name} (new)"), old._replace(name=f"{old.name} (old)")]


def _take(depot: Depot, source: BotSource) -> Bot:
    try:
        return depot.take(source)
    except BotError as error:
        raise cannot_play(source.name, error.problem) from None


def _conclude(bots: list[Bot], duel: Duel, test: SequentialTest, observer: Observer) -> Verdict:
    if duel.hanging:
        _, detail = duel.first_faults[duel.hanging, "timeout"]
        cause = f"it timed out in {MAX_TIMEOUTS} games in a row"
        raise cannot_play(duel.hanging, Problem("timeout", cause, detail))
    if 2 * duel.repeats > duel.games:
        observer.warn(
            f"{duel.repeats:,} games repeat an earlier one move for move, so the result is less"
            " sure than it looks; raise --openings to vary the games"
        )
    elo, margin = test.estimate()
    pairs = [0] * 5
    for points, rounds in test.counts.items():
        pairs[min(4, round(2 * points))] += rounds
    return Verdict(
        bots[0].name,
        bots[1].name,
        test.verdict,
        duel.games,
        round(elo, 1) + 0.0,
        round(elo - margin, 1),
        round(elo + margin, 1),
        round(test.llr, 3),
        pairs if test.seats == 2 else None,
        [
            FaultTally(*key, games, *duel.first_faults[key])
            for key, games in duel.faults.most_common()
        ],
    )
