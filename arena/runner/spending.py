"""An output folder keeps the totals of its bots' counters, over all runs and all games."""

import json
from collections.abc import Collection
from math import inf
from time import perf_counter

from arena.store.reader import Store
from arena.store.writer import Writer

_FACT = "spent"
_SECONDS_BETWEEN_SAVES = 0.25
_MOST_COUNTERS = 100  # For each bot. An entrant could otherwise make up new names for ever.


class Spending:
    """This class adds up each bot's counters, under its name. Deleting games takes nothing off."""

    def __init__(self, store: Store | None = None) -> None:
        text = store.fact(_FACT) if store else None
        self.totals: dict[str, dict[str, float]] = json.loads(text or "{}")
        self._is_saved = True
        self._saved_at = -inf

    def of(self, bot: str) -> dict[str, float]:
        """Return a bot's total for each counter that it has ever counted."""
        return self.totals.get(bot, {})

    def add(self, bot: str, counter: str, amount: float, budgeted: Collection[str]) -> None:
        """Add to a bot's counter. One that is `budgeted` is kept however many others there are."""
        totals = self.totals.setdefault(bot, {})
        if counter in totals or counter in budgeted or len(totals) < _MOST_COUNTERS:
            totals[counter] = totals.get(counter, 0) + amount
            self._is_saved = False

    @property
    def is_save_due(self) -> bool:
        return not self._is_saved and perf_counter() > self._saved_at + _SECONDS_BETWEEN_SAVES

    def save(self, store: Writer) -> None:
        """Store the totals, if they have changed."""
        if not self._is_saved:
            store.save_fact(_FACT, json.dumps(self.totals), changes_results=False)
            self._is_saved, self._saved_at = True, perf_counter()
