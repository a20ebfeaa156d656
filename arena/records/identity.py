"""This module gives each table its identity: a hash of everything that can affect its games.

What is hashed here may never change, or stored games would stop counting.
"""

import json
from collections.abc import Iterable
from hashlib import sha256

from arena.records.bots import Bot
from arena.records.tables import Table
from arena.records.terms import Terms

_KEY_DIGITS = 12


class Context:
    """A context is a hash of a league's seed and a division's terms. All its tables share it.

    Each hash comes in two forms: a secret one, from which deals are drawn, and a short public key.
    """

    def __init__(self, seed: str, terms: Terms) -> None:
        game, limits = terms.game, terms.limits
        self.terms = terms
        # These join the hash only when they are set, so that hashes from before them still hold.
        optional: dict[str, object] = {
            "teams": game.teams,
            "common_deals": terms.common_deals,
            "book": terms.book and terms.book.stored,
            "adjudicate": terms.adjudicate and terms.adjudicate.stored,
            "no_repeat": not terms.repeat,
            "cores": limits.cores if limits.cores > 1 else None,
        }
        self._secret = _hash(
            b"context",
            [
                seed,
                terms.division,
                game.name,
                game.counted_revision,
                game.players,
                game.counted_rules,
            ],
            [
                terms.openings,
                limits.time.stored,
                limits.startup_ms,
                limits.memory,
                terms.seeds_by_seat,
            ],
            *({key: value} for key, value in optional.items() if value),
        )
        self.key = _public(self._secret)
        # Runs that start at different lines must agree on the order, so that they share no line.
        self._book_secret = _hash(b"book", seed) if terms.book and terms.book.start else None

    def table(self, bots: Iterable[Bot]) -> Table:
        """Return the table of these bots. Another order of the bots gives another table."""
        seated = tuple(bots)
        ids = [(bot.name, bot.version, bot.time.stored if bot.time else None) for bot in seated]
        secret = _hash(self._secret, ids)
        deals = self._secret if self.terms.shares_deals else secret
        book_secret = self._book_secret or deals
        return Table(_public(secret), deals, self.key, self.terms, seated, book_secret)


def _hash(prefix: bytes, *parts: object) -> bytes:
    return sha256(prefix + json.dumps(parts).encode()).digest()


def _public(secret: bytes) -> str:
    """Return a key that may be published, since it does not give away `secret`."""
    return sha256(b"public" + secret).hexdigest()[:_KEY_DIGITS]
