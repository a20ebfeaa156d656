"""`arena run`: play the games that an output folder lacks, and write the report."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from math import comb
from pathlib import Path

import arena
from arena.config.bot_paths import stray_submissions
from arena.config.league import League, read_league
from arena.errors import ArenaError
from arena.process.scratch import Scratch
from arena.records.manifest import Manifest
from arena.results.standings import LeagueResults
from arena.schedule.identity import Context
from arena.store.writer import Writer
from arena.tasks.changes import explain_changes
from arena.tasks.entries import Depot, enter
from arena.tasks.observer import Observer
from arena.tasks.season import Contest, Season
from arena.tasks.strikes import HANGS
from arena.text import counted, unknown
from arena.workers.cores import usable_cores
from arena.workers.dispatch import Dispatcher
from arena.workers.jobs import Pool, Trial
from arena.workers.local import LocalPool

_MANY_TABLES = 400


def default_out(file: Path) -> Path:
    return Path("reports") / file.stem


@contextmanager
def run_league(
    file: Path,
    out: Path,
    observer: Observer,
    *,
    workers: int | None = None,
    redo: Sequence[str] = (),
    cluster: str | None = None,
) -> Iterator[LeagueResults]:
    """Play, and give the results while the folder is still this run's own."""
    league = read_league(file)
    names = {bot.name for division in league.divisions for bot in division.bots}
    for name in redo:
        if name not in names:
            raise ArenaError(f"--redo: {unknown('bot', name, sorted(names))}")
    games = {division.terms.game.name for division in league.divisions}
    for warning in stray_submissions(league.submissions, games) if league.submissions else ():
        observer.warn(warning)
    with Writer(out) as store:
        with Scratch() as scratch:
            depot = Depot(scratch.folder)
            contests = _open_contests(league, store, depot, redo)
            with closing(_open_pool(league, out, depot, workers, cluster, observer)) as pool:
                dispatcher = Dispatcher(pool, observer.warn)
                _try_bots(contests, store, dispatcher, redo)
                _announce(contests, store.last_manifest(), redo, observer)
                season = Season(store, _manifest(league), contests, observer)
                season.save_manifest()
                try:
                    dispatcher.play(season)
                finally:
                    store.commit()
        observer.finish()
        yield LeagueResults(store)


def _manifest(league: League) -> Manifest:
    seeded = league.seed is not None
    return Manifest(
        league.name, arena.__version__, seeded, league.publish_logs, league.hosting.pin, ()
    )


def _open_contests(
    league: League, store: Writer, depot: Depot, redo: Sequence[str]
) -> list[Contest]:
    seed = league.seed or store.secret_seed()
    contests = []
    for config in league.divisions:
        context = Context(seed, config.terms)
        contest = Contest(store, context, *enter(config, context, depot))
        for member in contest.division.playing:
            if contest.strikes.is_out(member) and member.name not in redo:
                contest.leave_out(member, HANGS)
        contests.append(contest)
    return contests


def _open_pool(
    league: League,
    out: Path,
    depot: Depot,
    workers: int | None,
    cluster: str | None,
    observer: Observer,
) -> Pool:
    hosting = league.hosting._replace(private=(*league.hosting.private, os.path.realpath(out)))
    if cluster:
        from arena.workers.cluster import ClusterPool

        return ClusterPool(cluster, hosting, depot.folder, observer.warn)
    return LocalPool(workers or league.workers or usable_cores(), hosting, depot.folder)


def _try_bots(
    contests: list[Contest], store: Writer, dispatcher: Dispatcher, redo: Sequence[str]
) -> None:
    """Leave out the bots that cannot start. Games are deleted only for a bot that can."""
    entries = [
        (contest, member)
        for contest in contests
        if contest.stored < contest.planned or not contest.playing.isdisjoint(redo)
        for member in contest.division.playing
    ]
    trials = [
        Trial(contest.bots[member], contest.division.terms, member.name in redo)
        for contest, member in entries
    ]
    for (contest, member), unfit in zip(entries, dispatcher.try_bots(trials), strict=True):
        if unfit:
            contest.leave_out(member, unfit)
        elif member.name in redo:
            store.forget(contest.division.context, member)
            contest.strikes.timeouts.pop(member, None)
            contest.recount()


def _announce(
    contests: list[Contest], before: Manifest | None, redo: Sequence[str], observer: Observer
) -> None:
    earlier = {division.name: division for division in (before.divisions if before else ())}
    for contest in contests:
        division, missing = contest.division, contest.planned - contest.stored
        for entrant in division.entrants:
            if entrant.left_out:
                cause = entrant.left_out.cause
                observer.warn(f"{division.name}: {entrant.member.name} is left out: {cause}")
        plan = f"{counted(missing, 'game')} to play" if missing else "nothing to play"
        reasons = [f"--redo {name}" for name in redo if name in contest.playing]
        if division.name in earlier:
            reasons += explain_changes(earlier[division.name], division)
        if contest.stored:
            plan = f"reusing {counted(contest.stored, 'stored game')}, {plan}"
        if reasons:
            plan += f" ({'; '.join(reasons)})"
        observer.note(f"{division.name}: {plan}")
        tables = comb(len(contest.playing), division.players)
        if missing and division.format == "round-robin" and tables >= _MANY_TABLES:
            observer.note(
                f"{division.name}: a round-robin has {tables:,} tables;"
                " `format: adaptive` ranks many bots from far fewer games"
            )
