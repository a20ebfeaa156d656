"""`arena freeze` makes an output folder's results final, or reopens them."""

from contextlib import suppress
from math import inf
from pathlib import Path

from arena.commands.ladder_requests import Request, Requests
from arena.commands.stale import staleness_warning
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.out_folder import INDEX, RESULTS
from arena.common.paths import relative_path, with_slashes
from arena.config.league import read_league
from arena.report.site import write_report
from arena.results.standings import LeagueResults
from arena.runner.inputs import stored_inputs
from arena.store.reader import Store
from arena.store.writer import Writer

_MARKS = ".frozen-results"  # A file in a submissions folder, with an output folder on each line.


def is_frozen(out: Path) -> bool:
    """Tell whether a folder holds frozen results."""
    if not (out / RESULTS).is_file():
        return False
    with Store(out) as store:
        return store.finality().is_frozen


def set_frozen(out: Path, observer: Observer, *, frozen: bool) -> bool:
    """Freeze or reopen a folder's results, and tell whether that changed anything.

    If the folder is being served as a ladder, its server is asked to do so.
    """
    with Store(out, observer.warn) as store:
        store.manifest()  # This refuses a folder without results, where a writer would make them.
        if store.finality().is_frozen == frozen:
            return False
    requests = Requests(out)
    if requests.are_taken() and (
        answer := requests.ask(Request(action="freeze" if frozen else "reopen"), inf)
    ):
        for warning in answer.warnings:
            observer.warn(warning)
        if answer.error:
            raise ArenaError(answer.error)
        return answer.has_changed
    with Writer(out, observer.warn) as store:
        return write_frozen(store, observer, frozen=frozen)


def write_frozen(store: Writer, observer: Observer, *, frozen: bool) -> bool:
    """Freeze or reopen the results in `store`, and tell whether that changed anything.

    A report that the folder has is written again, since it says whether the results are final.
    """
    if store.finality().is_frozen == frozen:
        return False
    if frozen:
        store.freeze()
        mark_submissions(store)
    else:
        store.reopen()
    results = LeagueResults(store)
    if frozen:
        _warn_of_missing_games(results, observer)
        if stale := staleness_warning(store):
            observer.warn(stale)
        if results.finality.has_extension:
            observer.warn(
                "the results are not yet final, since an entrant has been given longer or an upload"
                " is still to be played; the ladder takes that in while it is served"
            )
    if (store.folder / INDEX).exists():
        try:
            write_report(results)
        except (ArenaError, OSError) as error:
            observer.warn(
                f"the results are {'frozen' if frozen else 'reopened'}, but their report does not"
                f" say so until `arena report` can write it: {error}"
            )
    return True


def mark_submissions(store: Store) -> None:
    """Note in the league's submissions folder where its frozen results are.

    `import` and `submit` are given only the league file, and could not otherwise find them.
    """
    inputs = stored_inputs(store)
    if inputs and inputs.submissions:
        marks = Path(inputs.submissions) / _MARKS
        out = with_slashes(relative_path(store.folder.resolve(), marks.parent.resolve()))
        with suppress(OSError):  # The results are frozen all the same.
            if out not in _marked(marks):
                with marks.open("a", encoding="utf-8", newline="") as file:
                    file.write(f"{out}\n")


def _marked(marks: Path) -> list[str]:
    return marks.read_text("utf-8").splitlines() if marks.is_file() else []


def frozen_folders_of(league_file: Path, usual_out: Path) -> list[Path]:
    """Return the output folders that hold frozen results of a league which takes submissions."""
    folders = [usual_out]
    if submissions := read_league(league_file, playable=False).submissions:
        folders += [submissions.resolve() / out for out in _marked(submissions / _MARKS)]
    distinct = dict.fromkeys(Path(relative_path(folder.resolve())) for folder in folders)
    return list(filter(is_frozen, distinct))


def _warn_of_missing_games(results: LeagueResults, observer: Observer) -> None:
    for standings in results.divisions:
        name = standings.division.name
        if standings.division.waits_for:
            observer.warn(f"{name} has not started, and will not while the results are frozen")
        elif standings.is_partial:
            observer.warn(
                f"{name} is frozen with only {len(standings.games):,} of its"
                f" {standings.planned:,} games"
            )
