"""Checking each upload in its turn, and entering those that pass."""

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
from arena.server.uploads import Upload, flush

_IDLE = 0.2
_AFTER_TROUBLE = 10
_LONGEST_REASON = 20_000


def _reason(submission: Submission) -> str:
    problems = {one.problem: one.terms.division for one in submission.results if one.problem}
    if not submission.entries:
        return "\n\n".join(f"In {where}: {explain(problem)}" for problem, where in problems.items())
    lines = [f"It is entered for {listed(entry.game for entry in submission.entries)}."]
    lines += [f"It does not play {where}: {one.detail}" for one, where in problems.items()]
    return "\n".join(lines)


def check(ladder: Ladder, upload: Upload) -> None:
    uploads = ladder.uploads
    if not (account := ladder.accounts.with_id(upload.account)):
        uploads.mark(upload, "refused", "Its entrant was removed.")
        return
    uploads.mark(upload, "checking")
    name, league = account.name, ladder.read()
    source = BotSource(name, (uploads.folder / upload.file).parent, is_exact=True)
    try:
        submission = check_and_enter(source, league, name, name, upload.game, Observer())
    except (MachineError, OSError):
        uploads.mark(upload, "queued")  # Behind other entrants', in case it alone meets this.
        raise
    except Exception as error:  # Or one odd upload would hold up the whole queue.
        traceback.print_exc()
        is_plain = isinstance(error, ArenaError) and not isinstance(error, GameError)
        cause = without_paths(str(error)) if is_plain else "the server's log says why"
        uploads.mark(upload, "refused", f"It could not be checked, so tell the organiser: {cause}")
        return
    if not ladder.accounts.with_id(account.id):
        ladder.withdraw(name)
    for entry in submission.entries:
        for path in (*entry.path.rglob("*"), entry.path, entry.path.parent):
            flush(path)
    status = "accepted" if submission.entries else "refused"
    reason = shorten(without_paths(_reason(submission)), _LONGEST_REASON)
    uploads.mark(upload, status, reason, submission.versions)


def check_for_ever(ladder: Ladder) -> None:
    while True:
        try:
            if queue := ladder.uploads.queue():
                check(ladder, queue[0])
            else:
                sleep(_IDLE)
        except (ArenaError, OSError) as error:  # The upload is not at fault, so it waits.
            warn(f"uploads cannot be checked for now: {error}", stacklevel=1)
            sleep(_AFTER_TROUBLE)
