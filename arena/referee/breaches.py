"""What the referee checks before it blames a bot, and before it records a game."""

from collections.abc import Sequence
from functools import lru_cache
from traceback import format_exception

from arena.games import Game, IllegalMove, State
from arena.games.blame import Breach
from arena.text import shorten

_LISTINGS = 20  # Enough to catch a list that is drawn at random.


def is_word(text: object) -> bool:
    return isinstance(text, str) and text.split() == [text]


def legal_moves(game: Game, state: State) -> list[str]:
    """The moves of a position in which a bot can be asked to move."""
    if state.seat not in range(game.players):
        raise Breach(state, "apply", f"left `seat` at {state.seat!r}, which is not a seat")
    legal = list(state.legal_moves() or ())
    if not legal:
        raise Breach(state, "legal_moves", "gave no move, but the game has no `outcome`")
    for move in legal:
        if not is_word(move):
            shown = shorten(repr(move), 60)
            raise Breach(state, "legal_moves", f"gave {shown}; each move must be text of one word")
    if "\n" in state.view_text(state.seat):
        raise Breach(state, "view", "has a line break in a key; each must be one word")
    return legal


def check_refusal(game: Game, state: State, move: str, error: Exception) -> None:
    """Playing `move` in `state` raised `error`. That is a bot's fault only if it is not legal."""
    legal = set(legal_moves(game, state))
    if any(set(state.legal_moves()) != legal for _ in range(_LISTINGS)):
        raise Breach(state, "legal_moves", "gives other moves each time in one position")
    if move in legal:
        if not isinstance(error, IllegalMove):
            raise error
        trace = "".join(format_exception(error)[-2:]).rstrip()
        raise Breach(state, "apply", f"refused its own legal move {move}\n{trace}")


@lru_cache(maxsize=1024)
def _flaw_in_outcome(scores: tuple[float, ...], ending: str, players: int) -> str:
    if len(scores) != players or min(scores) < 0 or not abs(sum(scores) - 1) < 1e-6:
        return f"set the scores {scores}, which are not {players} shares that sum to 1"
    return "" if isinstance(ending, str) else f"set the ending {ending!r}, which is not text"


def check_record(game: Game, state: State, setup: str, moves: Sequence[str]) -> None:
    if outcome := state.outcome:
        if not hasattr(outcome, "ending"):
            raise Breach(state, "apply", f"set `outcome` to {outcome!r}, which is no Outcome")
        if flaw := _flaw_in_outcome(tuple(outcome.scores), outcome.ending, game.players):
            raise Breach(state, "apply", flaw)
    if not isinstance(setup, str):
        raise Breach(game, "deal", f"must return text, not {shorten(repr(setup), 60)}")
    if " ".join(moves).count(" ") > max(0, len(moves) - 1):
        raise Breach(state, "apply", "took a move of several words; each must be one")
