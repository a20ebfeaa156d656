"""The threads and hash that a trial finds are stored, since a finished test has no trials."""

from collections.abc import Sequence

from arena.records.bots import Bot
from arena.store.reader import Store
from arena.store.writer import Writer


def save_sizes(store: Writer, bot: Bot, sizes: Sequence[str]) -> None:
    """Store the sizes that a UCI engine had in its trial."""
    if sizes:
        store.save_fact(_fact_name(bot), " ".join(sizes), changes_results=False)


def stored_sizes(store: Store, bot: Bot) -> list[str]:
    """Return an engine's threads and hash, or nothing for a bot whose trial found none."""
    return (store.fact(_fact_name(bot)) or "").split()


def _fact_name(bot: Bot) -> str:
    return f"sizes of {bot.version}"
