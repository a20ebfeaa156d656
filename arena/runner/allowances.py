"""This module says which bots may start a game, by their `at_once`, their `budget` and outages."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from time import perf_counter

from arena.common.errors import Outage
from arena.common.text import duration, listed, nearest, spell_points
from arena.config.allowances import allowances_of
from arena.config.league import League
from arena.records.bots import Allowance
from arena.records.games import GameRecord
from arena.records.tables import Table
from arena.runner.spending import Spending

PAUSE_SECONDS = 300.0  # A ladder leaves a bot alone for so long after an outage.
ANY_NUMBER = 2**31  # Of games in a batch.
_NO_LIMITS = Allowance()


class Allowances:
    """This class follows what the bots use. It knows a bot by its name, in every division."""

    def __init__(
        self, spending: Spending | None = None, warn: Callable[[str], None] = lambda _: None
    ) -> None:
        self.spending = spending or Spending()
        self.limits: dict[str, Allowance] = {}
        self.barred: set[str] = set()  # The bots that start no games for now.
        self._paused: dict[str, tuple[float, str]] = {}  # Until when each bot waits, and why.
        # Why each bot is stopped whose budget names a wrong counter. This is not stored, since a
        # bot that has been mended must play to show it.
        self.uncapped: dict[str, str] = {}
        self._warn = warn
        self._checked: set[tuple[str, Allowance]] = set()  # Those that were checked for typos.

    def follow(self, league: League) -> None:
        """Go by a league's limits from now on."""
        limits = allowances_of(bot for division in league.divisions for bot in division.bots)
        self.uncapped = {
            bot: why for bot, why in self.uncapped.items() if limits.get(bot) == self.limits[bot]
        }
        self.limits = limits
        self._bar()

    def _bar(self) -> None:
        self.barred = {*self._paused, *self.uncapped, *filter(self.spent_budget, self.limits)}

    def budget_of(self, bot: str) -> dict[str, float]:
        return dict(self.limits.get(bot, _NO_LIMITS).budget)

    def spent_budget(self, bot: str) -> str:
        """Return a sentence that says which budget a bot has reached, or "" if it has room."""
        for counter, limit in self.budget_of(bot).items():
            # Ten tenths must reach 1, though as floats they fall short.
            if (used := self.spending.of(bot).get(counter, 0)) >= limit * (1 - 1e-12):
                return (
                    f"{bot} has used {spell_points(used)} of its budget of {spell_points(limit)}"
                    f" {counter}, and starts no more games unless you raise it"
                )
        return ""

    def add(self, spent: Iterable[tuple[str, str, float]]) -> None:
        """Add what a worker's reply says that bots have counted."""
        for bot, counter, amount in spent:
            self.spending.add(bot, counter, amount, self.budget_of(bot))
            if bot not in self.barred and (sentence := self.spent_budget(bot)):
                self.barred.add(bot)
                self._warn(sentence)

    def check_counters(self, table: Table, records: list[GameRecord]) -> None:
        """Stop a bot that counts in a finished game, but has never counted what its budget names.

        A bot that counts nothing at all only gets a warning, once it is through a game.
        """
        counting = {
            table.bots[place].name
            for record in records
            for place, counts in zip(record.seating, record.counts, strict=False)
            if counts
        }
        for name in (bot.name for bot in table.bots):
            if name in self.uncapped or not (warnings := self.uncounted(name)):
                continue
            if name in counting:
                self.uncapped[name] = f"{warnings[0]}\nIt starts no more games."
                self.barred.add(name)
                self._warn(self.uncapped[name])
            elif (key := (name, self.limits[name])) not in self._checked and not all(
                record.faults for record in records
            ):
                self._checked.add(key)
                for warning in warnings:
                    self._warn(warning)

    def uncounted(self, bot: str) -> list[str]:
        """Return a warning for each counter in a bot's budget that it has never counted."""
        known, warnings = self.spending.of(bot), []
        for counter in self.budget_of(bot):
            if counter not in known:
                advice = f"it counts {listed(map(repr, known)) if known else 'nothing'}"
                if match := nearest(counter, known):
                    advice = f"did you mean {match!r}?"
                warnings.append(
                    f"{bot} has never counted {counter!r}, so that budget limits nothing; {advice}"
                )
        return warnings

    def pause(self, outage: Outage) -> None:
        """Give a ladder's bot no games for a while, since its service is down."""
        if outage.bot not in self._paused:
            sentence = (
                f"{outage.bot} is unavailable, and is tried again after"
                f" {duration(PAUSE_SECONDS)}: {outage.reason}"
            )
            self._paused[outage.bot] = perf_counter() + PAUSE_SECONDS, sentence
            self._bar()
            self._warn(sentence)

    def end_pauses(self, *, everyone: bool = False) -> bool:
        """Let the bots play again whose pause is over, and return whether there were any."""
        over = [
            bot for bot, (until, _) in self._paused.items() if everyone or perf_counter() >= until
        ]
        for bot in over:
            del self._paused[bot]
            self._bar()
        return bool(over)

    def why_barred(self, bot: str) -> str:
        """Return a sentence that says why one of the `barred` bots starts no games."""
        return self.uncapped.get(bot) or self.spent_budget(bot) or self._paused[bot][1]

    def affordable(self, redo: Sequence[str]) -> list[str]:
        """Return the bots in `redo` that could play their games again, and warn of the others."""
        for bot in self.barred.intersection(redo):
            self._warn(f"--redo deletes no game of {bot}, since it has reached its budget")
        return [bot for bot in redo if bot not in self.barred]

    def is_limited(self, table: Table) -> bool:
        return any(bot.name in self.limits for bot in table.bots)

    def is_barred(self, table: Table) -> bool:
        return any(bot.name in self.barred for bot in table.bots)

    def has_budget(self, table: Table) -> bool:
        return any(self.limits.get(bot.name, _NO_LIMITS).budget for bot in table.bots)

    def room_at(self, table: Table, playing: Counter[str]) -> int:
        """Return how many of a table's games a batch may hold, while bots are `playing` so many.

        A batch's games are played one after another, so they take one of a bot's places. But a
        worker knows nothing of budgets, so it gets only one game of a bot that has one.
        """
        for bot in table.bots:
            at_once = self.limits.get(bot.name, _NO_LIMITS).at_once
            if bot.name in self.barred or (at_once and playing[bot.name] >= at_once):
                return 0
        return 1 if self.has_budget(table) else ANY_NUMBER
