"""A notice tells a ladder's organiser that stored games stopped counting, and lets them be kept."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from time import time
from typing import NamedTuple

from arena.commands.ladder_requests import save_json
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.process.staging import digest
from arena.records.history import History
from arena.records.manifest import Division
from arena.runner.forecast import Forecast
from arena.runner.losses import Loss
from arena.server.ladder import Ladder
from arena.store.writer import Writer

_FILE = "notices.json"
_MOST_NOTICES = 20
_KEPT = "You kept them, so they counted again."
_UNDONE = "That change was undone, so they counted again."
_UNDOES = "That undid an earlier change, and the games from before it took their place."
Versions = dict[str, dict[str, str]]  # Bots' versions, by division and then by name.


class Notice(NamedTuple):
    """A notice records the losses of one change to the league."""

    time: float
    explanations: list[str]
    names_to_keep: list[str]
    # These say what the lost games were played under, wherever the change altered that.
    contexts: dict[str, str]  # By division.
    versions: Versions
    refusal: str = ""  # Why the games could not be kept, if that has been tried.
    outcome: str = ""  # What has become of the games since, as a sentence.

    @property
    def id(self) -> str:
        return digest(self.explanations, self.contexts, self.versions)

    def without(self, names: Collection[str]) -> "Notice":
        """Return this notice, no longer offering to keep the games of these names."""
        remaining = [name for name in self.names_to_keep if name not in names]
        return self._replace(names_to_keep=remaining)

    def after_keeping(self, names: Collection[str]) -> "Notice":
        """Return this notice as it stands once its games of these names have been kept."""
        notice = self.without(names)
        if self.names_to_keep and not notice.names_to_keep:
            return notice._replace(refusal="", outcome=_KEPT)
        return notice

    def is_undone_in(self, divisions: Sequence[Division]) -> bool:
        """Tell whether these divisions are back at what the lost games were played under."""
        contexts = {division.name: division.context for division in divisions}
        versions = _versions_in(divisions)
        return (
            bool(self.contexts or self.versions)
            and self.contexts.items() <= contexts.items()
            and all(
                old.items() <= versions.get(name, {}).items() for name, old in self.versions.items()
            )
        )


def notices_of(ladder: Ladder) -> list[Notice]:
    """Return a ladder's latest notices, with the oldest first."""
    file = ladder.folder / _FILE
    return [Notice(**fields) for fields in json.loads(file.read_bytes())] if file.exists() else []


def _save(ladder: Ladder, notices: Sequence[Notice]) -> None:
    if notices != notices_of(ladder):
        save_json(ladder.folder / _FILE, [notice._asdict() for notice in notices[-_MOST_NOTICES:]])


def _versions_in(divisions: Sequence[Division]) -> Versions:
    return {
        division.name: {bot.name: bot.version for bot in division.playing} for division in divisions
    }


def report_losses(
    ladder: Ladder, terminal: Observer, keep: Collection[str], planned: Forecast
) -> None:
    """Warn of the stored games that are about to stop counting, and save a notice of them.

    Nobody is told of what they asked for: an entrant of their upload, or an organiser of the games
    that give way to those of the names in `keep`.
    """
    if not planned.previous:
        return
    before = planned.previous.divisions
    after = [plan.division for plan in planned.plans.values()]
    replaced = _replaced_versions(before, after)
    uploaded = _uploaded_bots(ladder, planned, replaced)
    losses = [
        loss
        for loss in planned.losses(expected=uploaded)
        if not all(change.is_kept or change.to_keep in keep for change in loss.changes)
    ]
    # A new upload is not the change that an earlier notice offered to keep.
    notices = [notice.without(uploaded) for notice in notices_of(ladder)]
    restored = [] if keep else _mark_undone(notices, before, after)
    if losses:
        for loss in losses:
            terminal.warn(_warning_of(loss, planned))
        new = _notice_of(losses, before, after, replaced)
        for notice in restored:
            new = new.without(notice.names_to_keep)._replace(outcome=_UNDOES)
        notices = [*(notice for notice in notices if notice.id != new.id), new]
    _save(ladder, notices)


def _mark_undone(
    notices: list[Notice], before: Sequence[Division], after: Sequence[Division]
) -> list[Notice]:
    """Mark the notices whose games count again `after` a change. Return those as they were."""
    undone = []
    for place, notice in enumerate(notices):
        if not notice.outcome and notice.is_undone_in(after) and not notice.is_undone_in(before):
            undone.append(notice)
            # The later notices are of versions that have now been taken back too.
            notices[place:] = [later.without(notice.names_to_keep) for later in notices[place:]]
            notices[place] = notices[place]._replace(refusal="", outcome=_UNDONE)
    return undone


def _warning_of(loss: Loss, planned: Forecast) -> str:
    """Return what the terminal says of a loss."""
    if loss.names_to_keep:
        return f"{loss}\n  The organiser's page can keep them too."
    if planned.versions.ladder_moment(loss.division):  # No change brings back a final's deals.
        return loss.explanation
    return str(loss)


def _replaced_versions(before: Sequence[Division], after: Sequence[Division]) -> Versions:
    """Return the earlier version of each bot that has another one `after`."""
    new_versions = _versions_in(after)
    return {
        division: {
            name: version
            for name, version in versions.items()
            if new_versions.get(division, {}).get(name, version) != version
        }
        for division, versions in _versions_in(before).items()
    }


def _uploaded_bots(ladder: Ladder, planned: Forecast, replaced: Versions) -> list[str]:
    """Return the names of the bots that their own entrants have replaced."""
    names = {name for versions in replaced.values() for name in versions}
    playing = {bot for plan in planned.plans.values() for bot in plan.division.playing}
    counts_as = {keep.version: keep.counts_as for keep in planned.store.history().keeps}
    uploaded = []
    for account in ladder.accounts.all():
        if (entry := ladder.entry_of(account)) in names and entry not in uploaded:
            uploads = ladder.uploads.for_entry(account, ladder.shared_entry(account))
            versions = {version for upload in uploads for version in upload.versions.split()}
            versions |= {counts_as[version] for version in versions & counts_as.keys()}
            # The checker enters a bot a moment before it stores the verdict, with the versions.
            if any(upload.status == "checking" for upload in uploads) or any(
                bot.name == entry and bot.version in versions for bot in playing
            ):
                uploaded.append(entry)
    return uploaded


def _notice_of(
    losses: list[Loss], before: Sequence[Division], after: Sequence[Division], replaced: Versions
) -> Notice:
    names = list(dict.fromkeys(name for loss in losses for name in loss.names_to_keep))
    contexts = {division.context for division in after}
    to_keep = {change.bot for loss in losses for change in loss.changes if change.to_keep}
    versions = {
        division: {name: version for name, version in versions.items() if name in to_keep}
        for division, versions in replaced.items()
    }
    return Notice(
        time=time(),
        explanations=[loss.told_with("stopped") for loss in losses],
        names_to_keep=names,
        contexts={old.name: old.context for old in before if old.context not in contexts},
        versions={division: bots for division, bots in versions.items() if bots},
    )


def forget_notices(ladder: Ladder, kept: Collection[str]) -> None:
    """Mark the latest change of each of these names as kept. Earlier ones may still be kept."""
    notices, names = notices_of(ladder), set(kept)
    for place, notice in reversed(list(enumerate(notices))):
        notices[place] = notice.after_keeping(names)
        names -= set(notice.names_to_keep)
    _save(ladder, notices)


@contextmanager
def keeping(ladder: Ladder, store: Writer, notice_id: str) -> Iterator[list[str]]:
    """Yield the names that keep a notice's games, for a block that keeps them.

    A keep goes back by one change, but a file may have been saved again since the notice. So the
    history is first made to point at the notice's games. If the block raises ArenaError, that is
    taken back, and the notice gets the reason.
    """
    notices = notices_of(ladder)
    notice = next((notice for notice in notices if notice.id == notice_id), None)
    if not (notice and notice.names_to_keep) or store.finality().is_frozen:
        raise ArenaError("those games can no longer be kept")
    history = store.history()
    store.save_manifest(store.manifest(), _pointing_at(notice, history))
    try:
        yield notice.names_to_keep
    except ArenaError as error:
        store.save_manifest(store.manifest(), history)
        refused = notice._replace(refusal=_without_flags(str(error)))
        _save(ladder, [refused if other is notice else other for other in notices])
        raise
    place, names = notices.index(notice), notice.names_to_keep
    later = [other.without(names) for other in notices[place + 1 :]]
    _save(ladder, [*notices[:place], notice.after_keeping(names), *later])


def _pointing_at(notice: Notice, history: History) -> History:
    """Return `history` as if the notice's change had been the last one."""
    return history._replace(
        bots=tuple(
            bot._replace(
                earlier_version=notice.versions.get(bot.division, {}).get(
                    bot.name, bot.earlier_version
                )
            )
            for bot in history.bots
        ),
        divisions=tuple(
            past._replace(earlier_context=notice.contexts.get(past.name, past.earlier_context))
            for past in history.divisions
        ),
    )


def _without_flags(refusal: str) -> str:
    """Return why a keep was refused, without the advice that is meant for the terminal."""
    return refusal.removeprefix("--keep ").partition("; run again without --keep")[0]
