"""`arena run` plays the games of a league that its output folder lacks."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import unknown
from arena.config.bot_paths import stray_submissions
from arena.config.league import League, read_league
from arena.report.site import check_place
from arena.results.standings import LeagueResults
from arena.runner.copies import BotCopies
from arena.runner.league import LeagueRounds
from arena.runner.runner import Runner, open_pool


def default_out(file: Path) -> Path:
    """Return the output folder for a league file, where the user names none."""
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
    """Read a league file and play it as `play_league` does. `workers` overrides the file's."""
    league = read_league(file)
    _check_redo(league, redo)
    if league.submissions:
        games = {division.terms.game.name for division in league.divisions}
        for warning in stray_submissions(league.submissions, games):
            observer.warn(warning)
    league = league._replace(workers=workers or league.workers)
    with play_league(league, out, observer, redo, cluster) as results:
        yield results


def _check_redo(league: League, redo: Sequence[str]) -> None:
    """Raise ArenaError if `--redo` names a bot that the league does not have."""
    names = {bot.name for division in league.divisions for bot in division.bots}
    for name in redo:
        if name not in names:
            raise ArenaError(f"--redo: {unknown('bot', name, sorted(names))}")


@contextmanager
def play_league(
    league: League,
    out: Path,
    observer: Observer,
    redo: Sequence[str] = (),
    cluster: str | None = None,
) -> Iterator[LeagueResults]:
    """Play the games that `out` lacks, and yield the results while the folder is still locked.

    The games of the bots that `redo` names are played again. `cluster` is a Dask scheduler's
    address, to play there and not on this machine.
    """
    check_place(out)
    with BotCopies(observer) as copies:
        pool = open_pool(league.hosting, out, copies, observer, league.workers, cluster)
        with closing(Runner(out, pool, observer)) as runner:
            runner.play(LeagueRounds(league, runner, copies, observer, redo))
            observer.finish()
            yield LeagueResults(runner.store)
