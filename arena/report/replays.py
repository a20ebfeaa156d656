"""Stored games as data for the replay page. The game draws each position; the page only shows."""

from typing import Any

from arena.games.lookup import game_error
from arena.games.spec import load_game
from arena.records.played import Remarks, game_id, unpack_times
from arena.report.privacy import public_problem, without_paths
from arena.results.playback import positions, seated_names
from arena.store.reader import StoredGame
from arena.text import one_line

# A frame lists its parts. Each is an index into the reel's `parts`, or `[start, length]` for a
# stretch that is the same as in the frame before.
Frame = list[int | list[int]]


class Reel:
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
        remarks, names = Remarks.decode(record.remarks), seated_names(stored)
        fault = None
        if remarks.problem and record.fault_seat is not None:
            problem = public_problem(remarks.problem, self._publish_logs)
            fault = {"seat": record.fault_seat, "kind": problem.kind, "detail": problem.detail}
        try:
            size, views = self._film(
                stored, [None, *range(game.players)] if game.hidden else [None]
            )
        except Exception as error:
            raise game_error(game.name, error) from None
        self.games[game_id(stored.table.key, record.slot, game.players)] = {
            "bots": list(map(one_line, names)),
            "seats": [game.seat_name(seat) for seat in range(game.players)],
            "scores": record.shares,
            "ending": record.ending,
            "fault": fault,
            "opening": record.opening,
            "moves": record.moves.split(),
            "movers": list(record.movers),
            "times": [round(seconds * 1e6) for seconds in unpack_times(record.times)],
            "infos": self._public(remarks.infos),
            "logs": self._public(record.outputs),
            "size": size,
            "views": views,
        }

    def _public(self, texts: dict[int, str]) -> dict[int, str]:
        shown = texts.items() if self._publish_logs else ()
        return {number: without_paths(text) for number, text in shown}

    def _film(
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
