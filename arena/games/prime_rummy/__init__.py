"""In Prime Rummy, you make your red total and your black total prime."""

from arena.games.prime_rummy.cards import DECK, PRIMES, is_red, totals, value
from arena.games.prime_rummy.rules import PrimeRummy, PrimeRummyState

GAME = PrimeRummy
__all__ = ["DECK", "PRIMES", "PrimeRummy", "PrimeRummyState", "is_red", "totals", "value"]
