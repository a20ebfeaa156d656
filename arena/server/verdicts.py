"""This module checks one upload, enters it if it passes, and tells its entrant why."""

import traceback

from arena.commands.check import CheckResult, explain
from arena.commands.submit import Submission, check_and_enter
from arena.common.errors import ArenaError, GameError, MachineError
from arena.common.observer import Observer
from arena.common.text import listed, one_line, shorten
from arena.players.entrant_advice import for_entrant
from arena.records.bots import BotSource
from arena.records.games import Problem
from arena.results.visibility import without_paths
from arena.server.ladder import Ladder
from arena.server.uploads import Upload, flush_to_disk

_LONGEST_REASON = 20_000
_MOST_NOTES = 10


def _problems_by_place(results: list[CheckResult]) -> list[tuple[str, Problem]]:
    """Return each different problem once, after the words that say where it came up.

    Those are the names of its games, if it came up in every division of those games. Otherwise they
    are the name of the first division that had it.
    """
    alike: dict[tuple[str, ...], list[CheckResult]] = {}
    for result in results:
        if problem := result.problem:
            alike.setdefault((problem.kind, problem.cause, problem.quote), []).append(result)
    places = []
    for group in alike.values():
        games = dict.fromkeys(result.terms.game.name for result in group)
        is_in_every_division = len(group) == sum(
            result.terms.game.name in games for result in results
        )
        first = group[0]
        assert first.problem
        place = listed(games) if is_in_every_division else first.terms.division
        places.append((place, for_entrant(first.problem)))
    return places


def _reason_for_verdict(submission: Submission) -> str:
    """Tell an entrant where their bot was entered, why not elsewhere, and what it replaced."""
    problems = _problems_by_place(submission.results)
    notes = [f"Note: {one_line(note)}." for note in submission.notes[:_MOST_NOTES]]
    if not submission.entries:
        failures = [f"In {place}: {explain(problem)}" for place, problem in problems]
        return "\n\n".join([*notes, *failures, *_fate_of_earlier_entries(submission)])
    lines = [f"It is entered for {listed(entry.game for entry in submission.entries)}."]
    if submission.marked_for:
        lines.append(
            f"It is marked as a bot for {listed(submission.marked_for)}. To enter it for another"
            " game, choose that game when you upload it."
        )
    for place, problem in problems:
        lines.append(f"It does not play {place}: {problem.detail}")
    return "\n".join([*lines, *notes, *_fate_of_earlier_entries(submission)])


def _fate_of_earlier_entries(submission: Submission) -> list[str]:
    """Say in which games the entrant's earlier bot was replaced, and in which it stays."""
    lines = []
    if replaced := [entry.game for entry in submission.entries if entry.replaced]:
        lines.append(f"It replaced your earlier bot in {listed(replaced)}.")
    if submission.kept_by_game:
        lines.append(f"Your earlier bot stays in {listed(submission.kept_by_game)}.")
    return lines


def _reason_for_no_place(events: list[str]) -> str:
    """Tell a late entrant why they cannot join these frozen Swisses or knockouts."""
    return (
        f"It cannot play in {listed(events)}: the results are frozen, and the pairings were drawn"
        " without you."
    )


def _reason_for_failed_check(error: Exception) -> str:
    """Tell an entrant that the check itself failed, without giving away the game's code."""
    if isinstance(error, ArenaError) and not isinstance(error, GameError):
        cause = without_paths(str(error))
    else:
        cause = "the server's log says why"
    return f"It could not be checked, so tell the organiser: {cause}"


def check(ladder: Ladder, upload: Upload) -> None:
    """Check one upload, enter it in the league if it passes, and store the verdict.

    If the machine is at fault, the error is raised, and the upload gets no verdict.
    """
    uploads = ladder.uploads
    account = ladder.accounts.with_id(upload.account)
    if not account:
        uploads.mark(upload, "refused", "Its entrant was removed.")
        return
    uploads.mark(upload, "checking")
    name = upload.shared_entry or account.name
    league = ladder.read_league()
    # A check may last for minutes, in which it must not keep a core from the league's workers.
    league = league._replace(hosting=league.hosting._replace(pin=False))
    closed = [division.name for division in ladder.events_closed_to(name)]
    if closed and all(
        division.sources or division.terms.division in closed for division in league.divisions
    ):
        uploads.mark(upload, "refused", _reason_for_no_place(closed))
        return
    source = BotSource(name=name, path=uploads.path_of(upload).parent, is_exact=True)
    try:
        submission = check_and_enter(
            source, league, name, name, upload.game, Observer(), upload.time
        )
    except (MachineError, OSError):
        raise
    except Exception as error:  # Another try would only fail in the same way.
        traceback.print_exc()
        uploads.mark(upload, "refused", _reason_for_failed_check(error))
        return
    for entry in submission.entries:
        for path in (*entry.path.rglob("*"), entry.path, entry.path.parent):
            flush_to_disk(path)
    if not ladder.accounts.with_id(account.id):  # The entrant was removed during the check.
        ladder.withdraw(account.name)
    reason = shorten(without_paths(_reason_for_verdict(submission)), _LONGEST_REASON)
    if closed and submission.entries:
        reason += f"\n{_reason_for_no_place(closed)}"
    games = [entry.game for entry in submission.entries] or submission.marked_for
    uploads.mark(
        upload, "accepted" if submission.entries else "refused", reason, submission.versions, games
    )
