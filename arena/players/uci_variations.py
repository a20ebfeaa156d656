"""A UCI engine's principal variations are checked here for illegal moves."""

import re

from arena.games import IllegalMove, State

_MOVE = re.compile(r"[a-h][1-8][a-h][1-8][a-z]?", re.IGNORECASE)
_SEARCH_SECONDS_FOR_A_PLY = 0.02  # Each ply that is checked must be earned by so much searching.
_FREE_PLIES = 300  # So many are checked in a new process, however quick its searches are.
_NO_MOVES_LEFT = ("checkmate", "stalemate")


class VariationChecker:
    """A checker plays through one engine's variations, until it has found an illegal one.

    To check them all would slow down games of very short searches, so there it checks a sample.
    """

    def __init__(self) -> None:
        self._plies_earned: float = _FREE_PLIES
        self._has_found_one = False

    def illegal_start(self, state: State, variation: bytes, seconds: float) -> list[str]:
        """Return a variation's moves up to its first illegal one, or none if it passes.

        The search began at `state`, and took so many `seconds`.
        """
        self._plies_earned += seconds / _SEARCH_SECONDS_FOR_A_PLY
        if self._plies_earned < 0 or self._has_found_one or not variation:
            return []
        moves = variation.decode(errors="replace").split()
        self._plies_earned -= len(moves)
        state = state.copy()
        for ply, move in enumerate(moves):
            # Engines may end the line with remarks, or play on past a draw that could be claimed.
            is_drawn = state.outcome and state.outcome.ending not in _NO_MOVES_LEFT
            if is_drawn or not _MOVE.fullmatch(move):
                break
            try:
                state.play(move)
            except IllegalMove:
                self._has_found_one = True
                return moves[: ply + 1]
        return []
