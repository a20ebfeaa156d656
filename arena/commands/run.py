"""`arena run`: play the games that an output folder lacks, and write the report."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from arena.config.bot_paths import stray_submissions
from arena.config.league import read_league
from arena.errors import ArenaError
from arena.observer import Observer
from arena.report.site import check_place
from arena.results.standings import LeagueResults
from arena.runner.copies import BotCopies
from arena.runner.league import LeagueRounds
from arena.runner.runner import Runner, open_pool
from arena.text import unknown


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
    check_place(out)
    with BotCopies(observer) as copies:
        workers = workers or league.workers
        pool = open_pool(league.hosting, out, copies, observer, workers, cluster)
        with closing(Runner(out, pool, observer)) as runner:
            runner.play(LeagueRounds(league, runner, copies, observer, redo))
            observer.finish()
            yield LeagueResults(runner.store)
