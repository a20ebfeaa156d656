"""This module searches a small game to its end, to find its result with perfect play."""

import random
import sys
from collections import Counter
from collections.abc import Hashable
from hashlib import blake2b
from io import BytesIO
from pickle import Pickler
from typing import Any

from arena.games import Game, Outcome, SimultaneousState, State
from arena.games.hooks import hooks_of
from arena.games.outcome import points_of
from arena.games.settling import settle, side_points
from arena.games.traits import traits_of

_DEALS = 400
_BYTES_A_POSITION = 1000  # Comparing so much of a large state counts as searching a position.
_LONGEST_LINE = 5000  # A longer line of play probably goes round in a circle.


def is_open(game: Game) -> bool:
    """Tell whether the seats move in turn, see everything, and meet no luck after the deal."""
    if game.hidden or game.secret_moves or traits_of(game).has_chance:
        return False
    dealt = {setup: game.start(setup) for setup in dict.fromkeys(_deals_of(game))}
    if any(isinstance(state, SimultaneousState) for state in dealt.values()):
        return False
    # Different setups may give the same first position.
    starts = {_contents_of(state) or setup: state for setup, state in dealt.items()}.values()
    # A game may keep a part of its deal from a seat, and fail to say so with `hidden`.
    return all(
        len({_appearance(game, state, seat) for state in starts}) == len(starts)
        for seat in range(game.players)
    )


def _deals_of(game: Game) -> list[str]:
    """Return many setups, which are the same each time."""
    rng = random.Random(0)
    return [game.deal(rng) for _ in range(_DEALS)]


def _appearance(game: Game, state: State, seat: int) -> Hashable:
    """Return what `seat` can tell a first position by: its view, and the moves on offer."""
    moves = () if state.outcome or not traits_of(game).lists_moves else state.legal_moves()
    return state.view_text(seat), tuple(moves)


def solve(game: Game, most_positions: int) -> tuple[float, ...]:
    """Return the first side's share with perfect play: once, or for each of many deals.

    Nothing is returned unless the game is open, has two sides, and yields within `most_positions`.
    The search finds who ends ahead, but not by how much. So in a game that ranks by points, it
    counts only if there is one deal, and one side's gain is the other's loss.
    """
    traits = traits_of(game)
    if not (is_open(game) and len(traits.sides) == 2 and traits.lists_moves):
        return ()
    setups, generator_before = _deals_of(game), random.getstate()
    if game.rank_by == "points" and len(set(setups)) > 1:
        return ()
    search = _Search(game, most_positions)
    usual_limit = sys.getrecursionlimit()
    sys.setrecursionlimit(usual_limit + _LONGEST_LINE)
    try:
        shares = {setup: search.share(game.start(setup)) for setup in dict.fromkeys(setups)}
    except _TooLarge:
        return ()
    finally:
        sys.setrecursionlimit(usual_limit)
    if random.getstate() != generator_before:  # The game rolls dice that it has not declared.
        return ()
    if len(search.totals) > 1:  # A side may then prefer to be behind with more points.
        return ()
    return tuple(shares.values() if len(shares) == 1 else map(shares.__getitem__, setups))


class _TooLarge(Exception):
    """The search raises this to give up, however deep it is."""


class _StatePickler(Pickler):
    """This writes all that a state holds, to compare it with others. Nothing reads it back."""

    def reducer_override(self, value: Any) -> Any:
        """Write a game or a class as its identity, which is quick and needs no import."""
        if isinstance(value, Game | type) and value is not int:
            return int, (id(value),)
        return NotImplemented


def _contents_of(state: State) -> bytes:
    """Return bytes that only equal states share, or none if this state cannot be written."""
    written = BytesIO()
    pickler = _StatePickler(written)
    pickler.fast = True  # Equal values are then written alike, even if they are one object.
    try:
        pickler.dump(state)
    except Exception:  # A state may hold anything, and the search works without comparing.
        return b""
    return written.getvalue()


class _Search:
    """This is an alpha-beta search, with a transposition table and the history heuristic."""

    def __init__(self, game: Game, most_positions: int) -> None:
        self._game = game
        self._first_side = traits_of(game).sides[0]
        self._positions_left = most_positions
        self._bounds: dict[Hashable, tuple[float, float]] = {}  # What is known of each position.
        self._cutoffs: Counter[tuple[int, str]] = Counter()  # By seat and move.
        self.totals: set[float] = set()  # The sums of the sides' points, if the game ranks by them.

    def share(self, state: State, alpha: float = 0, beta: float = 1, depth: int = 0) -> float:
        """Return the first side's share with perfect play from `state`.

        It is exact between `alpha` and `beta`. Otherwise the true share is at least as far out.
        """
        if state.outcome:
            return self._share_of(state.outcome)
        if depth == _LONGEST_LINE:
            raise _TooLarge
        key = self._key(state)
        low, high = self._bounds.get(key, (0.0, 1.0))
        if low == high or low >= beta:
            return low
        if high <= alpha:
            return high
        wants_more = state.seat in self._first_side
        best = low if wants_more else high
        for move in sorted(state.legal_moves(), key=lambda move: -self._cutoffs[state.seat, move]):
            self._spend(1)
            after = state.copy()
            after.play(move)
            if wants_more:
                best = max(best, self.share(after, max(alpha, best), beta, depth + 1))
            else:
                best = min(best, self.share(after, alpha, min(beta, best), depth + 1))
            if best >= min(beta, high) if wants_more else best <= max(alpha, low):
                self._cutoffs[state.seat, move] += 1
                break
        if key is not None:
            self._bounds[key] = (best if best > alpha else low, best if best < beta else high)
        return best

    def _spend(self, positions: int) -> None:
        self._positions_left -= positions
        if self._positions_left < 0:
            raise _TooLarge

    def _share_of(self, outcome: Outcome) -> float:
        if self._game.rank_by == "points" and (points := points_of(outcome)):
            first, second = side_points(points, traits_of(self._game).sides)
            self.totals.add(round(first + second, 9))
            return 0.5 if first == second else float(first > second)
        scores = settle(self._game, outcome).scores
        return round(sum(scores[seat] for seat in self._first_side), 9)

    def _key(self, state: State) -> Hashable | None:
        """Return what a position is known by, or None if its state cannot be compared.

        A view will not do, since it may leave out what matters, such as earlier positions.
        """
        if (key := hooks_of(self._game).position_key(state)) is not None:
            return key
        written = _contents_of(state)
        self._spend(len(written) // _BYTES_A_POSITION)
        return blake2b(written, digest_size=16).digest() if written else None
