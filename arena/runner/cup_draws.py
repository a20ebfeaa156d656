"""This module makes the draws of a ladder's cups, once their bots have the games to be seeded by.

A ladder's own divisions move on to later uploads. So a cup's bots play those games in a seeding:
a second view of the division, with the cup's entries. The two share all their tables and games.
"""

import secrets
from collections import Counter
from collections.abc import Callable, Mapping
from copy import copy

from arena.config.division import DivisionConfig
from arena.config.league import League
from arena.results.counted import counted_tables
from arena.runner.copies import BotCopies
from arena.runner.cups import Cup, league_at
from arena.runner.division import DivisionPlan, plan_division
from arena.runner.division_run import DivisionRun
from arena.runner.planning import waits_for_close
from arena.runner.qualifiers import seeded_by_lot, with_qualifiers
from arena.runner.versions import Versions
from arena.store.writer import Writer

GAMES_TO_SEED = 100  # A bot with so many games can be seeded, although it is due more.


class Draw:
    """A draw is being made for one cup. `league` has the entries of the cup's time."""

    def __init__(self, name: str, league: League, seed: str, store: Writer) -> None:
        self._configs = {config.terms.division: config for config in league.divisions}
        self.config = self._configs[name]
        self._league = league
        self._seed = seed
        self._store = store
        self.seedings: dict[str, DivisionRun] = {}  # By the name of the division that each views.

    @classmethod
    def if_due(
        cls,
        config: DivisionConfig,
        league: League,
        seed: str,
        store: Writer,
        is_finished: Callable[[str], bool],
    ) -> "Draw | None":
        """Begin a cup's draw, unless it lacks its entries or the end of an earlier stage."""
        assert config.at
        played_once = {one.terms.division for one in league.divisions if _is_played_once(one)}
        if not all(is_finished(name) for name, _ in config.sources if name in played_once):
            return None
        then = league_at(league, store.folder, config.at)
        return cls(config.terms.division, then, seed, store) if then else None

    def plan_seedings(self, copies: BotCopies) -> list[DivisionRun]:
        """Work out a seeding for each division in `from` that the ladder keeps on playing."""
        for name, _ in self.config.sources:
            if not _is_played_once(source := self._configs[name]):
                # These versions are not saved, so that the division's own history stays true.
                versions = Versions(self._store, copies)
                plan = plan_division(source, self._seed, self._store, copies, versions)
                plan = _renamed(plan, f"{name}\N{NO-BREAK SPACE}(for {self.config.terms.division})")
                self.seedings[name] = DivisionRun(plan, self._store)
        return list(self.seedings.values())

    def is_ready(self) -> bool:
        """Tell whether every bot has the games that its seed will rest on."""
        self._store.commit()
        return all(map(self._has_enough_games, self.seedings.values()))

    def _has_enough_games(self, run: DivisionRun) -> bool:
        plan = run.plan
        workload = plan.recounted(self._store).workload
        # An adaptive division's budget may be spent while a newcomer is still on trial.
        is_any_on_trial = len(run.playing) < len(plan.division.playing)
        if workload.stored >= workload.planned and not is_any_on_trial:
            return True
        games: Counter[str] = Counter()
        tables = counted_tables(self._store, workload.format)
        for (table, _), count in zip(tables, self._store.counts(tables), strict=True):
            games.update({bot.name: count for bot in table.bots})
        return all(games[bot.name] >= GAMES_TO_SEED for bot in plan.division.playing)

    def make(self, plans: Mapping[str, DivisionPlan]) -> Cup:
        """Return the cup with its draw. `plans` has the league's own divisions."""
        config, at = self.config, self.config.at
        assert at
        if config.sources:
            seedings = {name: run.plan for name, run in self.seedings.items()}
            config = with_qualifiers(config, self._league, {**plans, **seedings}, self._store)
        elif self._league.anonymous:
            config = seeded_by_lot(config, self._seed)
        return Cup(
            name=config.terms.division,
            at=at,
            seed=secrets.token_hex(32),
            draw=[bot.name for bot in config.bots],
            listed=[bot.name for bot in config.bots if not bot.submitted],
        )


def _is_played_once(config: DivisionConfig) -> bool:
    return bool(config.at) or waits_for_close(config)


def _renamed(plan: DivisionPlan, name: str) -> DivisionPlan:
    """Return a plan under another name. Its context keeps its key, and so its tables and deals."""
    context = copy(plan.context)
    context.terms = context.terms._replace(division=name)
    return plan._replace(context=context, division=plan.division._replace(terms=context.terms))
