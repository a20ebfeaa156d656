"""This is what a Python bot imports. A bot is one function from a `Turn` to a move:

from arena.sdk import Turn, run

def choose(turn: Turn) -> str:
    return turn.rng.choice(turn.legal)

run(choose)
"""

from arena.sdk.loop import run
from arena.sdk.turn import Result, Turn
from arena.sdk.unavailable import MAY_WAIT, Unavailable, report_if_uncaught

__all__ = ["Result", "Turn", "Unavailable", "run"]

if MAY_WAIT:
    report_if_uncaught()
