"""A round's identity: everything that can affect its games, as a hash."""

import json
from collections.abc import Iterable
from hashlib import sha256

from arena.records.terms import Bot, Table, Terms

_KEY_DIGITS = 12


class Context:
    """The part of an identity that all of a division's rounds share.

    What is hashed is spelt out here, and may never change: stored games would stop counting.
    """

    def __init__(self, seed: str, terms: Terms) -> None:
        game, limits = terms.game, terms.limits
        self.terms = terms
        later: dict[str, object] = {"teams": game.teams, "common_deals": terms.common_deals}
        later |= {"book": terms.book, "adjudicate": terms.adjudicate}
        self._secret = _hash(
            b"context",
            [seed, terms.division, game.name, game.revision, game.players, sorted(game.rules)],
            [
                terms.openings,
                limits.time.stored,
                limits.startup_ms,
                limits.memory,
                terms.seeds_by_seat,
            ],
            *({key: value} for key, value in later.items() if value),
        )
        self.key = _public(self._secret)

    def table(self, bots: Iterable[Bot]) -> Table:
        seated = tuple(bots)
        secret = _hash(
            self._secret, [(bot.name, bot.version, bot.time and bot.time.stored) for bot in seated]
        )
        deals = self._secret if self.terms.shares_deals else secret
        return Table(_public(secret), deals, self.key, self.terms, seated)


def _hash(prefix: bytes, *parts: object) -> bytes:
    return sha256(prefix + json.dumps(parts).encode()).digest()


def _public(secret: bytes) -> str:
    return sha256(b"public" + secret).hexdigest()[:_KEY_DIGITS]
