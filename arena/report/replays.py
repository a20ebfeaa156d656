"""Stored games as data for the replay page. The game draws each position; the page only shows."""

from collections.abc import Mapping
from typing import Any

from arena.games.blame import blaming
from arena.games.spec import load_game
from arena.report.privacy import public_problem, without_paths
from arena.results.export import exported_fault
from arena.results.playback import positions
from arena.store.reader import StoredGame
from arena.text import one_line

# A frame lists its parts. Each is an index into the set's `parts`, or `[start, length]` for a
# stretch that is the same as in the frame before.
Frame = list[int | list[int]]


class ReplaySet:
    """Replays that share one list of parts: SVG shapes, or lines of text."""

    def __init__(self, publish_logs: bool) -> None:
        self._publish_logs = publish_logs
        self._parts: dict[str, int] = {}
        self.games: dict[str, dict[str, Any]] = {}
        self.frames = 0

    def data(self) -> dict[str, Any]:
        return {"parts": list(self._parts), "games": self.games}

    def add(self, stored: StoredGame) -> None:
        record, game = stored.record, load_game(stored.terms.game)
        if fault := record.fault:
            fault = fault._replace(problem=public_problem(fault.problem, self._publish_logs))
        with blaming(game.name):
            size, views = self._frames(stored, [None, *range(game.players * game.hidden)])
        self.games[stored.id] = {
            "bots": [one_line(bot.name) for bot in stored.seated],
            "seats": [game.seat_name(seat) for seat in range(game.players)],
            "scores": record.scores,
            "ending": record.ending,
            "fault": fault and exported_fault(fault),
            "opening": record.opening,
            "moves": record.moves,
            "movers": record.movers,
            "times": [round(seconds * 1e6) for seconds in record.seconds],
            "infos": self._public(record.infos),
            "logs": self._public(record.outputs),
            "size": size,
            "views": views,
        }

    def _public(self, texts: Mapping[int, str]) -> dict[int, str]:
        shown = texts.items() if self._publish_logs else ()
        return {number: without_paths(text) for number, text in shown}

    def _frames(
        self, stored: StoredGame, viewers: list[int | None]
    ) -> tuple[tuple[float, float] | None, list[list[Frame]]]:
        """The size of the drawings, or None for text, and each viewer's frames."""
        size = None
        views: list[list[Frame]] = [[] for _ in viewers]
        earlier: list[list[str]] = [[] for _ in viewers]
        for state in positions(stored):
            for place, viewer in enumerate(viewers):
                if drawing := state.draw(viewer):
                    size, parts = (drawing.width, drawing.height), drawing.shapes
                else:
                    parts = state.describe(viewer).splitlines()
                views[place].append(self._encode(parts, earlier[place]))
                earlier[place] = parts
                self.frames += 1
        return size, views

    def _encode(self, parts: list[str], earlier: list[str]) -> Frame:
        places = {part: place for place, part in enumerate(earlier)}
        frame: Frame = []
        stretch, end = [0, 0], -1
        for part in parts:
            place = places.get(part)
            if place is None:
                frame.append(self._parts.setdefault(part, len(self._parts)))
                end = -1
            elif place == end:
                stretch[1] += 1
                end += 1
            else:
                frame.append(stretch := [place, 1])
                end = place + 1
        return frame
