"""This module has plots drawn by a child process, while the report's replays are being written.

Loading matplotlib takes as long as replaying several thousand moves.
"""

import json
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from tempfile import TemporaryFile

from arena.process.machine import usable_cores
from arena.report.division import DivisionReport

_MOVES_WORTH_A_CHILD = 5000
# The child gets its parent's path first, so that it finds the same arena.
_CHILD = """
import json, pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
from arena.report.plots import draw
charts = pickle.load(sys.stdin.buffer)
plots = [{name: draw(chart) for name, chart in by_name.items()} for by_name in charts]
json.dump(plots, sys.stdout)
"""


def _is_worth_a_child(divisions: Sequence[DivisionReport]) -> bool:
    moves = sum(int(division.games.plies.sum()) for division in divisions)
    return moves >= _MOVES_WORTH_A_CHILD and usable_cores() > 1 and "matplotlib" not in sys.modules


def _start_child(divisions: Sequence[DivisionReport]) -> subprocess.Popen[bytes]:
    """Start drawing the charts. They go through a file, since a pipe could keep us waiting."""
    with TemporaryFile() as job:
        pickle.dump(sys.path, job)
        pickle.dump([division.charts for division in divisions], job)
        job.seek(0)
        command = [sys.executable, "-P", "-c", _CHILD]
        return subprocess.Popen(
            command, stdin=job, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )


@contextmanager
def plotting_meanwhile(divisions: Sequence[DivisionReport]) -> Iterator[None]:
    """Fill in the divisions' `plots` during the block, if that saves time.

    If the child fails, each division draws its own when it needs them, and any error shows then.
    """
    with ExitStack() as stack:
        child = None
        if _is_worth_a_child(divisions):
            with suppress(OSError):
                child = stack.enter_context(_start_child(divisions))
                stack.callback(child.kill)
        yield
        if child:
            output, _ = child.communicate()
            with suppress(ValueError):  # The child died, or its Python printed something else too.
                for division, plots in zip(divisions, json.loads(output), strict=True):
                    division.plots = plots
