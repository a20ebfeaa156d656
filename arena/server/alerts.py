"""An alert tells a ladder's organiser that stored games stopped counting, and lets them be kept."""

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

_FILE = "notices.json"  # The name is that of the last release.
_MOST_ALERTS = 20
_KEPT = "You kept them, so they counted again."
_UNDONE = "That change was undone, so they counted again."
_UNDOES = "That undid an earlier change, and the games from before it took their place."
Versions = dict[str, dict[str, str]]  # Bots' versions, by division and then by name.


class Alert(NamedTuple):
    """An alert records the losses of one change to the league."""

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

    def without(self, names: Collection[str]) -> "Alert":
        """Return this alert, no longer offering to keep the games of these names."""
        remaining = [name for name in self.names_to_keep if name not in names]
        return self._replace(names_to_keep=remaining)

    def after_keeping(self, names: Collection[str]) -> "Alert":
        """Return this alert as it stands once its games of these names have been kept."""
        alert = self.without(names)
        if self.names_to_keep and not alert.names_to_keep:
            return alert._replace(refusal="", outcome=_KEPT)
        return alert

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


def alerts_of(ladder: Ladder) -> list[Alert]:
    """Return a ladder's latest alerts, with the oldest first."""
    file = ladder.folder / _FILE
    return [Alert(**fields) for fields in json.loads(file.read_bytes())] if file.exists() else []


def _save(ladder: Ladder, alerts: Sequence[Alert]) -> None:
    if alerts != alerts_of(ladder):
        save_json(ladder.folder / _FILE, [alert._asdict() for alert in alerts[-_MOST_ALERTS:]])


def _versions_in(divisions: Sequence[Division]) -> Versions:
    return {
        division.name: {bot.name: bot.version for bot in division.playing} for division in divisions
    }


def report_losses(
    ladder: Ladder, terminal: Observer, keep: Collection[str], planned: Forecast
) -> None:
    """Warn of the stored games that are about to stop counting, and save an alert of them.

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
    # A new upload is not the change that an earlier alert offered to keep.
    alerts = [alert.without(uploaded) for alert in alerts_of(ladder)]
    restored = [] if keep else _mark_undone(alerts, before, after)
    if losses:
        for loss in losses:
            terminal.warn(_warning_of(loss, planned))
        new = _alert_of(losses, before, after, replaced)
        for alert in restored:
            new = new.without(alert.names_to_keep)._replace(outcome=_UNDOES)
        alerts = [*(alert for alert in alerts if alert.id != new.id), new]
    _save(ladder, alerts)


def _mark_undone(
    alerts: list[Alert], before: Sequence[Division], after: Sequence[Division]
) -> list[Alert]:
    """Mark the alerts whose games count again `after` a change. Return those as they were."""
    undone = []
    for place, alert in enumerate(alerts):
        if not alert.outcome and alert.is_undone_in(after) and not alert.is_undone_in(before):
            undone.append(alert)
            # The later alerts are of versions that have now been taken back too.
            alerts[place:] = [later.without(alert.names_to_keep) for later in alerts[place:]]
            alerts[place] = alerts[place]._replace(refusal="", outcome=_UNDONE)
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


def _alert_of(
    losses: list[Loss], before: Sequence[Division], after: Sequence[Division], replaced: Versions
) -> Alert:
    names = list(dict.fromkeys(name for loss in losses for name in loss.names_to_keep))
    contexts = {division.context for division in after}
    to_keep = {change.bot for loss in losses for change in loss.changes if change.to_keep}
    versions = {
        division: {name: version for name, version in versions.items() if name in to_keep}
        for division, versions in replaced.items()
    }
    return Alert(
        time=time(),
        explanations=[loss.told_with("stopped") for loss in losses],
        names_to_keep=names,
        contexts={old.name: old.context for old in before if old.context not in contexts},
        versions={division: bots for division, bots in versions.items() if bots},
    )


def forget_alerts(ladder: Ladder, kept: Collection[str]) -> None:
    """Mark the latest change of each of these names as kept. Earlier ones may still be kept."""
    alerts, names = alerts_of(ladder), set(kept)
    for place, alert in reversed(list(enumerate(alerts))):
        alerts[place] = alert.after_keeping(names)
        names -= set(alert.names_to_keep)
    _save(ladder, alerts)


@contextmanager
def keeping(ladder: Ladder, store: Writer, alert_id: str) -> Iterator[list[str]]:
    """Yield the names that keep an alert's games, for a block that keeps them.

    A keep goes back by one change, but a file may have been saved again since the alert. So the
    history is first made to point at the alert's games. If the block raises ArenaError, that is
    taken back, and the alert gets the reason.
    """
    alerts = alerts_of(ladder)
    alert = next((alert for alert in alerts if alert.id == alert_id), None)
    if not (alert and alert.names_to_keep) or store.finality().is_frozen:
        raise ArenaError("those games can no longer be kept")
    history = store.history()
    store.save_manifest(store.manifest(), _pointing_at(alert, history))
    try:
        yield alert.names_to_keep
    except ArenaError as error:
        store.save_manifest(store.manifest(), history)
        refused = alert._replace(refusal=_without_flags(str(error)))
        _save(ladder, [refused if other is alert else other for other in alerts])
        raise
    place, names = alerts.index(alert), alert.names_to_keep
    later = [other.without(names) for other in alerts[place + 1 :]]
    _save(ladder, [*alerts[:place], alert.after_keeping(names), *later])


def _pointing_at(alert: Alert, history: History) -> History:
    """Return `history` as if the alert's change had been the last one."""
    return history._replace(
        bots=tuple(
            bot._replace(
                earlier_version=alert.versions.get(bot.division, {}).get(
                    bot.name, bot.earlier_version
                )
            )
            for bot in history.bots
        ),
        divisions=tuple(
            past._replace(earlier_context=alert.contexts.get(past.name, past.earlier_context))
            for past in history.divisions
        ),
    )


def _without_flags(refusal: str) -> str:
    """Return why a keep was refused, without the advice that is meant for the terminal."""
    return refusal.removeprefix("--keep ").partition("; run again without --keep")[0]
