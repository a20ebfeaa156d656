"""A cup is a division that a ladder plays once, with the entries of one time.

This module remembers the cups that have been drawn, and works out each cup's plan.
"""

import json
from pathlib import Path
from time import time
from typing import Any, NamedTuple

from arena.common.out_folder import LADDER
from arena.common.text import listed
from arena.config.division import DivisionConfig
from arena.config.league import League
from arena.formats import format_of
from arena.records.bots import BotSource
from arena.records.identity import Context
from arena.records.manifest import Division
from arena.results.finality import spell_moment
from arena.runner.copies import BotCopies
from arena.runner.division import DivisionPlan, Workload, plan_division, workload_of
from arena.runner.frozen_league import with_present_entries
from arena.runner.qualifiers import bots_reaching
from arena.runner.versions import Versions
from arena.store import encoding
from arena.store.reader import Store
from arena.store.writer import Writer

_FACT = "cups"


class Cup(NamedTuple):
    """This is all that is stored of a cup that has been drawn. It is never deleted."""

    name: str
    at: float
    seed: str  # The cup's own secret, so that its deals say nothing of any others.
    draw: list[str]  # Its bots' names, the best seed first.
    listed: list[str]  # Those of them that are no entrant's.
    played: Division | None = None  # The division as it was when its last game was stored.
    games: int = 0  # How many games it then had.


def entries_folder(out: Path, at: float) -> Path:
    """Return where a ladder keeps the entries of a cup's time, once it has them all."""
    return out / LADDER / "cups" / f"{at:.0f}"


def league_at(league: League, out: Path, at: float) -> League | None:
    """Return a league with the entries of a cup's time, or None if the ladder lacks them."""
    folder = entries_folder(out, at).absolute()
    return with_present_entries(league._replace(submissions=folder)) if folder.is_dir() else None


class Cups:
    """These are the drawn cups of one output folder. Nothing is written until `save`.

    A cup is played once the last manifest's games for it are all stored. That is seen before the
    league is looked at, so no edit can come between a cup's last game and its freezing.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        stored = map(_decode, json.loads(store.fact(_FACT) or "[]"))
        self._cups = {(cup.name, cup.at): cup for cup in stored}
        self._saved = dict(self._cups)
        self._last_times: dict[str, float] = {}  # Each cup's time in the last manifest.
        previous = store.last_manifest() if self._cups else None
        for division in previous.divisions if previous else ():
            if division.at:
                self._last_times[division.name] = division.at
                self._freeze_if_played(division, division.at)

    def _freeze_if_played(self, division: Division, at: float) -> None:
        cup = self._cups.get((division.name, at))
        if cup and not (cup.played or division.waits_for):
            workload = workload_of(division, self._store)
            if workload.stored >= workload.planned:
                self.add(cup._replace(played=division, games=workload.stored))

    def add(self, cup: Cup) -> None:
        self._cups[cup.name, cup.at] = cup

    def save(self, store: Writer) -> None:
        """Store what has changed. This must come before the manifest that relies on it."""
        if self._cups != self._saved:
            text = json.dumps(list(map(_encode, self._cups.values())))
            store.save_fact(_FACT, text, changes_results=False)
            self._saved = dict(self._cups)

    def drawn(self, config: DivisionConfig) -> Cup | None:
        """Return the drawn cup that a division stands for, if there is one.

        Only a time that is still to come calls for another cup. A past one may have moved merely
        because the server is in another time zone.
        """
        if not config.at:
            return None
        name = config.terms.division
        if (cup := self._cups.get((name, config.at))) or config.at > time():
            return cup
        return self._cups.get((name, self._last_times.get(name, config.at)))

    def is_cup(self, config: DivisionConfig) -> bool:
        """Tell whether a division is played as a cup. Without a ladder, `at` has no effect."""
        has_ladder = (self._store.folder / LADDER).is_dir()
        return bool(config.at and (has_ladder or self.drawn(config)))

    def plan(
        self,
        config: DivisionConfig,
        league: League,
        seed: str,
        copies: BotCopies,
        versions: Versions,
    ) -> DivisionPlan:
        """Return a cup's plan: as it was played, or with its draw, or else as waiting."""
        store, cup = self._store, self.drawn(config)
        if cup and cup.played:
            return DivisionPlan(
                config=config,
                division=cup.played,
                context=Context(cup.seed, cup.played.terms),
                bots={},
                timeouts={},
                workload=Workload(format_of(cup.played), planned=cup.games, stored=cup.games),
                is_played=True,
            )
        if cup and (then := league_at(league, store.folder, cup.at)):
            by_name = bots_reaching(cup.name, then)
            names = dict.fromkeys([*config.against, *cup.draw])
            bots = tuple(by_name[name] for name in names if name in by_name)
            config = config._replace(bots=bots, at=cup.at)
            return plan_division(config, cup.seed, store, copies, versions)
        waits_for = self._waits_for(config)
        return plan_division(config, seed, store, copies, versions, waits_for=waits_for)

    def _waits_for(self, config: DivisionConfig) -> str:
        assert config.at
        if config.at > time():
            return spell_moment(config.at)
        if config.sources and entries_folder(self._store.folder, config.at).is_dir():
            return f"its bots' games in {listed([name for name, _ in config.sources])}"
        return f"the ladder to gather the entries of {spell_moment(config.at)}"

    def with_own_bots(self, league: League) -> League:
        """Return a league in which each drawn cup has no `from`, and lists the bots that it had.

        An entrant who has left is then still known to own a cup's bot, and so keeps their alias.
        """
        divisions = []
        for config in league.divisions:
            if cup := self.drawn(config):
                bots = tuple(BotSource(name=name, path=Path()) for name in cup.listed)
                config = config._replace(sources=(), bots=bots)
            divisions.append(config)
        return league._replace(divisions=tuple(divisions))


def _encode(cup: Cup) -> dict[str, object]:
    return cup._asdict() | {"played": cup.played and encoding.encode(cup.played)}


def _decode(fields: dict[str, Any]) -> Cup:
    cup = Cup(**fields)
    if isinstance(text := fields["played"], str):
        return cup._replace(played=encoding.decode_division(json.loads(text)))
    return cup
