"""The checker is the helper process that checks each upload in turn, and enters those that pass."""

import traceback
from time import sleep
from warnings import warn

from arena.commands.check import explain
from arena.commands.submit import Submission, check_and_enter
from arena.common.errors import ArenaError, GameError, MachineError
from arena.common.observer import Observer
from arena.common.text import listed, shorten
from arena.records.terms import BotSource
from arena.results.visibility import without_paths
from arena.server.ladder import Ladder
from arena.server.uploads import Upload, flush_to_disk

_IDLE_SECONDS = 0.2
_SECONDS_AFTER_TROUBLE = 10
_LONGEST_REASON = 20_000


def _reason_for_verdict(submission: Submission) -> str:
    """Tell an entrant where their bot was entered, why not elsewhere, and what it replaced."""
    # A problem that several divisions share is told once.
    division_of = {
        result.problem: result.terms.division for result in submission.results if result.problem
    }
    if not submission.entries:
        failures = [f"In {place}: {explain(problem)}" for problem, place in division_of.items()]
        return "\n\n".join([*failures, *_fate_of_earlier_entries(submission)])
    lines = [f"It is entered for {listed(entry.game for entry in submission.entries)}."]
    if submission.marked_for:
        lines.append(
            f"It is marked as a bot for {listed(submission.marked_for)}. To enter it for another"
            " game, choose that game when you upload it."
        )
    for problem, division in division_of.items():
        lines.append(f"It does not play {division}: {problem.detail}")
    return "\n".join([*lines, *_fate_of_earlier_entries(submission)])


def _fate_of_earlier_entries(submission: Submission) -> list[str]:
    """Say in which games the entrant's earlier bot was replaced, and in which it stays."""
    lines = []
    if replaced := [entry.game for entry in submission.entries if entry.replaced]:
        lines.append(f"It replaced your earlier bot in {listed(replaced)}.")
    if submission.kept_by_game:
        lines.append(f"Your earlier bot stays in {listed(submission.kept_by_game)}.")
    return lines


def _reason_for_failed_check(error: Exception) -> str:
    """Tell an entrant that the check itself failed, without giving away the game's code."""
    if isinstance(error, ArenaError) and not isinstance(error, GameError):
        cause = without_paths(str(error))
    else:
        cause = "the server's log says why"
    return f"It could not be checked, so tell the organiser: {cause}"


def check(ladder: Ladder, upload: Upload) -> None:
    """Check one upload, enter it in the league if it passes, and store the verdict.

    If the machine is at fault, the upload goes back in the queue and the error is raised.
    """
    uploads = ladder.uploads
    account = ladder.accounts.with_id(upload.account)
    if not account:
        uploads.mark(upload, "refused", "Its entrant was removed.")
        return
    uploads.mark(upload, "checking")
    name = account.name
    league = ladder.read_league()
    source = BotSource(name=name, path=uploads.path_of(upload).parent, is_exact=True)
    try:
        submission = check_and_enter(source, league, name, name, upload.game, Observer())
    except (MachineError, OSError):
        # It waits behind other entrants' uploads, in case it alone meets this error.
        uploads.mark(upload, "queued")
        raise
    except Exception as error:  # One odd upload must not hold up the whole queue.
        traceback.print_exc()
        uploads.mark(upload, "refused", _reason_for_failed_check(error))
        return
    if not ladder.accounts.with_id(account.id):  # The entrant was removed during the check.
        ladder.withdraw(name)
    for entry in submission.entries:
        for path in (*entry.path.rglob("*"), entry.path, entry.path.parent):
            flush_to_disk(path)
    reason = shorten(without_paths(_reason_for_verdict(submission)), _LONGEST_REASON)
    games = [entry.game for entry in submission.entries] or submission.marked_for
    uploads.mark(
        upload, "accepted" if submission.entries else "refused", reason, submission.versions, games
    )


def check_for_ever(ladder: Ladder) -> None:
    """Check uploads one at a time, as they reach the head of the queue."""
    while True:
        try:
            if queue := ladder.uploads.queue():
                check(ladder, queue[0])
            else:
                sleep(_IDLE_SECONDS)
        except (ArenaError, OSError) as error:  # The upload is not at fault, so it waits.
            warn(f"uploads cannot be checked for now: {error}", stacklevel=1)
            sleep(_SECONDS_AFTER_TROUBLE)
