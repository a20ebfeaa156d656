"""This module decides when a ladder closes, which deals it then plays, and when it freezes."""

import secrets
from time import time

from arena.config.league import League
from arena.server.arrivals import may_be_arriving
from arena.server.ladder import Ladder
from arena.store.reader import FRESH_DEALS, REOPENED, Store
from arena.store.writer import Writer

# This fact names the reopening after which the ladder last took uploads from everybody.
_OPEN_AFTER = "open after"
# This fact holds when a closed ladder's file lost its `closes`, and the salt of its final deals.
_LOST_CLOSE = "lost close"


def has_closed(ladder: Ladder, store: Store) -> bool:
    """Tell whether the ladder is closed.

    It closes once every deadline has passed and every upload is checked. From then on, only the
    league's own `closes` can open it, and an entrant who is given longer does not.
    """
    closes = ladder.league.uploads.closes
    if closes is None or closes > time():
        return False
    if store.fact(FRESH_DEALS):
        return True
    last_deadline = max([closes, *(account.closes or 0 for account in ladder.accounts.all())])
    return not (may_be_arriving(ladder, last_deadline) or ladder.uploads.queue())


def record_closing(store: Writer, closes: float | None, *, is_closed: bool) -> None:
    """Store whether the ladder has closed.

    Replays have shown the shared deals, so a ladder gets fresh ones as it closes. Their salt is
    random, so that no later closing can bring back deals that have been published. But if
    the file only lost its `closes`, and gets it back, that is the same closing as before.
    """
    if not is_closed:
        if closes is not None and closes > time():
            store.save_fact(_LOST_CLOSE, "", changes_results=False)
        elif salt := store.fact(FRESH_DEALS):
            store.save_fact(_LOST_CLOSE, f"{time()} {salt}", changes_results=False)
        store.save_fact(FRESH_DEALS, "")
        store.save_fact(_OPEN_AFTER, store.fact(REOPENED) or "", changes_results=False)
    elif not store.fact(FRESH_DEALS):
        lost_at, _, salt = (store.fact(_LOST_CLOSE) or "").partition(" ")
        is_same_close = salt and (closes or 0) < float(lost_at)
        store.save_fact(FRESH_DEALS, salt if is_same_close else secrets.token_hex(16))


def may_freeze_itself(store: Store, league: League) -> bool:
    """Tell whether the ladder has closed since any reopening of its results, and awaits no cup."""
    if not store.fact(FRESH_DEALS):
        return False
    if any(division.at and division.waits_for for division in store.manifest().divisions):
        return False
    if not (reopened := store.fact(REOPENED)):
        return True
    return store.fact(_OPEN_AFTER) == reopened or (league.uploads.closes or 0) > float(reopened)


def divisions_on_practice_deals(store: Store) -> list[str]:
    """Return the divisions that the close has yet to play again on fresh deals."""
    if store.fact(FRESH_DEALS) or store.finality().is_frozen:
        return []
    divisions = store.manifest().divisions
    return [one.name for one in divisions if one.terms.shares_deals and not one.at]


def divisions_with_public_deals(store: Store) -> list[str]:
    """Return the divisions in which a late upload would get deals that replays have shown."""
    if not (store.fact(FRESH_DEALS) or store.finality().is_frozen):
        return []
    return [
        division.name
        for division in store.manifest().divisions
        if division.terms.shares_deals and not division.at and store.tables(division.context)
    ]
