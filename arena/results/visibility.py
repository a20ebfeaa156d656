"""What the public may see of a league. Everything that is published passes through here."""

import re

from arena.records.games import Problem
from arena.records.manifest import Entrant, Manifest
from arena.store.reader import StoredGame
from arena.text import printable

_QUOTED_FOLDERS = re.compile(r"""(?<=["'])/[^"'\n]*/""")
_FOLDERS = re.compile(r"""(?:(?<=file://)|(?<![\w./…<]))/(?:[^\s/"':,;()<>]+/)+""")
_USUAL_FILES = ("bot.py", "main.py")


def without_paths(text: str) -> str:
    """`text` with the folders of each absolute path left out."""
    return _FOLDERS.sub("…/", _QUOTED_FOLDERS.sub("…/", printable(text)))


def _private_file(entrant: Entrant) -> str:
    """The file or folder of a bot that goes by another name. Older results have only `runs`."""
    run = re.search(r"\./(.+?)(\.\w+)?(?: |$)", entrant.runs)
    if entrant.file is None and run and run[1] not in (entrant.id.name, "bot"):
        return run[0][2:].rstrip()
    return entrant.file or ""


class Visibility:
    """Methods take a bot by its name in the league file."""

    def __init__(self, manifest: Manifest) -> None:
        self.shows_logs = manifest.publish_logs
        self._files: dict[str, set[str]] = {}
        for division in manifest.divisions:
            for entrant in division.entrants:
                if (file := _private_file(entrant)) and file not in _USUAL_FILES:
                    self._files.setdefault(entrant.id.name, set()).add(printable(file))

    def text(self, bot: str, text: str) -> str:
        """Without the organiser's paths, or the name of a renamed bot's file."""
        text = without_paths(text)
        for file in self._files.get(bot, ()):
            text = re.sub(rf"(?<!\w){re.escape(file)}(?!\w)", "…", text)
        return text

    def problem(self, bot: str, problem: Problem) -> Problem:
        if not self.shows_logs:
            problem = problem._replace(quote="", output="", answer="")
        return Problem(problem.kind, *(self.text(bot, part) for part in problem[1:]))

    def game(self, stored: StoredGame) -> StoredGame:
        record, names = stored.record, [bot.name for bot in stored.seated]
        faults = [
            one._replace(problem=self.problem(names[one.seat], one.problem))
            for one in record.faults
        ]
        infos, logs = (record.infos, record.logs) if self.shows_logs else ({}, {})
        record = record._replace(
            faults=faults,
            infos={ply: self.text(names[record.movers[ply]], text) for ply, text in infos.items()},
            logs={seat: self.text(names[seat], text) for seat, text in logs.items()},
        )
        return stored._replace(record=record)
