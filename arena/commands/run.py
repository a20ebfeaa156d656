"""`arena run` plays the games of a league that its output folder lacks."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from textwrap import indent

from arena.commands.freeze import is_frozen
from arena.common.errors import ArenaError, Outage
from arena.common.file_names import legal_name
from arena.common.observer import Observer
from arena.common.out_folder import RESULTS
from arena.common.text import counted, slug, unknown
from arena.config.bot_paths import stray_submissions
from arena.config.league import UNNAMED, League, LeagueSource, read_league, require_secrets_of
from arena.report.site import check_place
from arena.results.finality import describe_frozen
from arena.results.standings import LeagueResults
from arena.runner.allowances import Allowances
from arena.runner.copies import BotCopies
from arena.runner.costs import describe_costs, describe_totals
from arena.runner.forecast import differences_from_frozen, forecast
from arena.runner.league import LeagueRounds
from arena.runner.runner import Runner, open_pool
from arena.runner.spending import Spending
from arena.runner.versions import check_names_to_keep, names_of_bots
from arena.store.reader import SECRET_SEED, EmptyStore, Store


def default_out(source: LeagueSource) -> Path:
    """Return the output folder for a league, where the user names none.

    It is called after a league file's stem, or after a mapping's `name`.
    """
    if isinstance(source, Mapping):
        name = slug(str(source.get("name") or "")) or slug(UNNAMED)
        # Earlier releases also used names such as `aux`, which Windows forbids.
        return Path("reports", name if Path("reports", name).is_dir() else legal_name(name))
    return Path("reports") / source.stem


@contextmanager
def run_league(
    source: LeagueSource,
    out: Path,
    observer: Observer,
    *,
    workers: int | None = None,
    redo: Sequence[str] = (),
    keep: Sequence[str] = (),
    cluster: str | None = None,
    strict: bool = False,
) -> Iterator[LeagueResults]:
    """Read a league and play it as `play_league` does. `workers` overrides the league's own.

    If `out` is frozen, nothing is played, and the observer is told what now differs from it.
    """
    if is_frozen(out):
        with Store(out, observer.warn) as store:
            for line in _frozen_report(source, store, redo, keep):
                observer.note(line)
            yield LeagueResults(store)
        return
    league = _read_checked(source, observer, redo, keep)
    league = league._replace(workers=workers or league.workers)
    with play_league(
        league, out, observer, redo=redo, keep=keep, cluster=cluster, strict=strict
    ) as results:
        yield results


def dry_run(
    file: Path, out: Path, observer: Observer, *, redo: Sequence[str], keep: Sequence[str]
) -> list[str]:
    """Return lines that say what `run_league` would do. Nothing is played or written."""
    store = Store(out, observer.warn) if (out / RESULTS).is_file() else EmptyStore(out)
    with store:
        if store.finality().is_frozen:
            return _frozen_report(file, store, redo, keep)
        league = _read_checked(file, observer, redo, keep)
        check_place(out)
        with BotCopies(observer) as copies:
            seed = _seed_for_reading(league, store)
            allowances = Allowances(Spending(store), observer.warn)
            allowances.follow(league)
            redo = allowances.affordable(redo)
            planned = forecast(league, seed, store, copies, observer, keep=keep, redo=redo)
            costs = describe_costs(allowances, planned.plans.values(), store, redo)
            return [*planned.describe(), *costs]


def _read_checked(
    source: LeagueSource, observer: Observer, redo: Sequence[str], keep: Sequence[str]
) -> League:
    """Read a league, and raise ArenaError if a flag is wrong for it or a secret is unset."""
    league = read_league(source)
    names = {bot.name for division in league.divisions for bot in division.bots}
    for name in redo:
        if name not in names:
            raise ArenaError(f"--redo: {unknown('bot', name, sorted(names))}")
    games = [division.terms.game for division in league.divisions]
    bots = [bot for division in league.divisions for bot in division.bots]
    check_names_to_keep(keep, names_of_bots(bots), games)
    require_secrets_of(league)
    if league.submissions:
        for warning in stray_submissions(league.submissions, {game.name for game in games}):
            observer.warn(warning)
    return league


def _seed_for_reading(league: League, store: Store) -> str:
    """Return the league's seed without storing one. With none yet, no stored game depends on it."""
    return league.seed or store.fact(SECRET_SEED) or ""


def _frozen_report(
    source: LeagueSource, store: Store, redo: Sequence[str], keep: Sequence[str]
) -> list[str]:
    """Return lines that say that a folder is frozen, and how the league now differs from it."""
    if redo or keep:
        flag = "--redo" if redo else "--keep"
        raise ArenaError(f"{flag} can change nothing, since {describe_frozen(store.folder)}")
    lines = [f"Nothing is played, since {describe_frozen(store.folder)}."]
    try:
        league = read_league(source, playable=False)
        differences = differences_from_frozen(league, _seed_for_reading(league, store), store)
    except ArenaError as error:
        return [*lines, f"The league can no longer be read:\n{indent(str(error), '  ')}"]
    if not differences:
        return [*lines, "The league is as it was when they were frozen."]
    return [*lines, "The league now differs from them:", *(f"  {line}" for line in differences)]


@contextmanager
def play_league(
    league: League,
    out: Path,
    observer: Observer,
    *,
    redo: Sequence[str] = (),
    keep: Sequence[str] = (),
    cluster: str | None = None,
    strict: bool = False,
) -> Iterator[LeagueResults]:
    """Play the games that `out` lacks, and yield the results while the folder is still locked.

    The games of the bots that `redo` names are played again. Those of the changed bots and games
    that `keep` names go on counting. `cluster` is a Dask scheduler's address, to play there and not
    on this machine. Raise ArenaError if `out` is frozen and, with `strict`, BotError at the first
    fault. If a budget or an outage leaves games unplayed, the observer is told so last of all.
    """
    check_place(out)
    with BotCopies(observer) as copies:
        pool = open_pool(league.hosting, out, copies, observer, league.workers, cluster)
        with closing(Runner(out, pool, observer, strict=strict)) as runner:
            if runner.store.finality().is_frozen:
                raise ArenaError(f"nothing can be played, since {describe_frozen(out)}")
            rounds = LeagueRounds(league, runner, copies, observer, redo, keep=keep)
            again = f"the same command {'without --redo' if redo else 'again'}"
            shortfalls = []
            try:
                runner.play(rounds)
            except Outage as outage:
                advice = f"That is no fault. Run {again} once it is back, and the league goes on."
                if not rounds.is_prepared:  # The outage met a trial, so there is nothing to show.
                    outage.add_note(advice)
                    raise
                shortfalls.append(f"{outage}\nFinished games are kept. {advice}")
            uncapped = runner.allowances.uncapped
            shortfalls += [
                f"{why} Mend its `budget`, and run {again}." for why in uncapped.values()
            ]
            shortfalls += [
                f"{runner.allowances.why_barred(name)}\nIt has {counted(games, 'game')} left."
                f" --dry-run estimates what they need. Then run {again}."
                for name, games in rounds.held_back().items()
                if name not in uncapped
            ]
            observer.finish()
            yield (results := LeagueResults(runner.store))
            if totals := describe_totals(runner.allowances, results.manifest.divisions):
                observer.note(totals)
            for shortfall in shortfalls:
                observer.fall_short(shortfall)
