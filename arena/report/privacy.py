"""Keeping the organiser's paths, and if asked the bots' output, out of a report."""

import re

from arena.records.games import Problem
from arena.text import printable

_QUOTED_FOLDERS = re.compile(r"""(?<=["'])/[^"'\n]*/""")
_FOLDERS = re.compile(r"""(?:(?<=file://)|(?<![\w./…<]))/(?:[^\s/"':,;()<>]+/)+""")


def without_paths(text: str) -> str:
    """`text` with the folders of each absolute path left out."""
    return _FOLDERS.sub("…/", _QUOTED_FOLDERS.sub("…/", printable(text)))


def public_problem(problem: Problem, publish_logs: bool) -> Problem:
    if not publish_logs:
        problem = problem._replace(quote="", output="", answer="")
    return Problem(*map(without_paths, problem))
