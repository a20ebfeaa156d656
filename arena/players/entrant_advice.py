"""This module rewords a hint for a ladder's entrant, who has neither flags nor a league file."""

import re

from arena.records.games import Problem

_ZIP = "If the missing file is your own, upload a zip of all your bot's files."
_FLAG = re.compile(r" \((or )?--[^)]*\)")
_MISSING_FILE = re.compile(r"No such file|Cannot find module|file not found")
# Each pattern is advice that only an organiser can follow, and has an entrant's in its place.
_REWORDINGS = {
    r"If it needs longer( to load)?, raise `startup`": "Make it get ready sooner",
    r", or raise `startup`": ", or make it get ready sooner",
    r"Allow more `time`, lower its own limits,": "Lower its own limits,",
    r"Do without that library, or have it installed in the league's `python`\.": (
        f"{_ZIP} If it is a library, do without it: the rules page lists those that are here."
    ),
    r"a `harness` to call that, or the SDK's": "the SDK's",
    r"needs a `harness` to (call that|load it)": "needs a program around it, as a starter has",
    r", unless the league (says|lists) [^.]*": "",
    r"Install (\S+); or, if": r"This site has no \1. If",
    r"`arena replay OUT ID --transcript SEAT`": "the same input",
    r"(give it|needs) (`protocol: \w+`)": r"\1 \2 in a bot.yaml",
    r"Give any other file by its whole path, and list a folder in `mounts`": "Put it among them",
}


def for_entrant(problem: Problem) -> Problem:
    """Return a problem with only such advice as an entrant can follow."""
    hint = _FLAG.sub("", problem.hint)
    for pattern, words in _REWORDINGS.items():
        hint = re.sub(pattern, words, hint)
    if not hint and problem.kind in ("crash", "build") and _MISSING_FILE.search(problem.output):
        hint = _ZIP
    return problem._replace(hint=hint)
