"""Stored games as data for the replay page. The game draws each position; the page only shows."""

import json
from collections.abc import Sequence
from itertools import count, pairwise
from math import inf
from typing import Any, NamedTuple, Protocol

from arena.common.errors import ArenaError
from arena.common.text import one_line, shorten
from arena.games import Drawing, Game, State
from arena.games.blame import blaming
from arena.games.hooks import hooks_of
from arena.games.hosted import Request
from arena.referee.attachments import MAX_POSITION_TEXT
from arena.report.reasoning import fitted_notes, size_in_page
from arena.results.export import exported_fault
from arena.results.hosted_playback import game_of, notes_on, steps_of
from arena.results.notations import NOTATIONS, pgn, pgn_text
from arena.results.outcome_words import tell_outcome
from arena.results.playback import positions
from arena.results.telling import MoveTeller, ToldMove
from arena.results.visibility import without_paths
from arena.store.reader import StoredGame

# A hosted game's moves are cut so that all have about this many characters, within these bounds.
_MOVES_TEXT = 100_000
_SHORTEST_CUT, _LONGEST_CUT = 80, 2000
_BYTES_AROUND_A_NOTE = 50
_NO_ROOM = (
    "There was no room here for this game's files. The organiser can make a page with them:"
    " arena replay OUT {id} --html FILE"
)

# A frame lists its parts. Each is an index into the set's `parts`, or `[start, length]` for a
# stretch that is the same as in the frame before.
Frame = list[int | list[int]]


class TooLarge(Exception):
    """A round's replays would take a `ReplaySet` past its limits."""


class FileKeeper(Protocol):
    """A file keeper makes hosted games' files available to a replay page."""

    def add(self, game: Game, stored: StoredGame) -> dict[str, Any] | None:
        """Return the `files` and `pages` of a game's replay, or None if they have no room."""


class _Course(NamedTuple):
    """The course of a game is its moves and positions, as a replay shows them."""

    moves: list[ToldMove]
    stops: list[int]  # The number of moves before each frame.
    last_state: State
    positions: dict[str, Any]  # What the page needs to draw the frames.
    download: tuple[str, str] | None = None  # As `_download` returns it, if it is already made.


def why_not_replayed(error: ArenaError) -> str:
    """Say why a game has no replay, for a reader who may not see the game's code.

    A traceback could quote a private file, so only the first line of the message is passed on.
    """
    return without_paths(str(error).splitlines()[0]).rstrip(".")


def compact(value: object) -> str:
    """Return `value` as JSON without blanks."""
    return json.dumps(value, separators=(",", ":"), check_circular=False)


def _viewers(game: Game) -> list[int | None]:
    """Return the points of view of a replay: None sees all, and a seat sees what it may know."""
    return [None, *range(game.players)] if game.hidden or game.secret_moves else [None]


def _moves_for_page(moves: Sequence[ToldMove]) -> dict[str, Any]:
    """Return the told moves as lists by ply. What only some moves have is a mapping from plies."""

    def by_ply(field: str) -> dict[int, object]:
        values = (getattr(move, field) for move in moves)
        return {ply: value for ply, value in enumerate(values) if value not in ("", None)}

    return {
        "moves": [move.deed for move in moves],
        "movers": [move.seat for move in moves],
        "times": [None if move.seconds is None else round(move.seconds * 1e6) for move in moves],
        "numbers": by_ply("own_number"),
        "secrets": by_ply("secret"),
        "remarks": by_ply("remark"),
        "swings": by_ply("swing"),
        "evaluations": by_ply("lead"),
    }


def _download(stored: StoredGame) -> tuple[str, str] | None:
    """Return the suffix and the text of a file that holds the game, if it has a notation."""
    for suffix, notation in NOTATIONS.items():
        if notation.game == stored.terms.game.reference:
            return suffix, notation.write(stored)
    return None


class ReplaySet:
    """This holds replays that share one list of parts, which are SVG shapes or lines of text."""

    def __init__(self, files: FileKeeper, max_frames: float = inf, max_bytes: float = inf) -> None:
        self._files = files
        self._max_frames, self._max_bytes = max_frames, max_bytes
        self._parts: dict[str, int] = {}
        self.games: dict[str, dict[str, Any]] = {}
        self.frames = 0
        self.size = 100  # The bytes that `data` takes, or a few more.

    def data(self) -> dict[str, Any]:
        """Return the replays in the form that `replay.js` reads."""
        return {"parts": list(self._parts), "games": self.games}

    def add_round(self, games: Sequence[StoredGame]) -> None:
        """Add the replays of all these games, or of none.

        Hosted games must come with their attachments. This raises TooLarge, or GameError for a
        game that cannot be shown.
        """
        game = game_of(games[0])
        parts, size, frames = len(self._parts), self.size, self.frames
        fewest = sum(len(stored.record.moves) // game.players for stored in games)
        if frames + fewest > self._max_frames:
            raise TooLarge
        try:
            with blaming(game.name, TooLarge):
                self.games |= {stored.id: self._replay(game, stored) for stored in games}
        except Exception:
            while len(self._parts) > parts:
                self._parts.popitem()
            self.size, self.frames = size, frames
            raise
        for stored in games:
            if stored.attached.file_names:
                replay = self.games[stored.id]
                no_room = {"notes": [*replay["notes"], _NO_ROOM.format(id=stored.id)]}
                replay |= self._files.add(game, stored) or no_room

    def _spend(self, size: int) -> None:
        """Count `size` more bytes, and raise TooLarge if either limit has been passed."""
        self.size += size
        if self.size > self._max_bytes or self.frames > self._max_frames:
            raise TooLarge

    def _played_course(self, game: Game, stored: StoredGame) -> _Course:
        """Play a stored game through, and have it draw each position for each viewer."""
        record, viewers = stored.record, _viewers(game)
        size, stops = None, []
        teller = MoveTeller(game, record)
        moves: list[ToldMove] = []
        views: list[list[Frame]] = [[] for _ in viewers]
        earlier: list[list[str]] = [[] for _ in viewers]
        for state, step in positions(stored):
            for place, viewer in enumerate(viewers):
                if drawing := state.draw(viewer):
                    size, parts = (drawing.width, drawing.height), drawing.shapes
                else:
                    parts = shorten(state.describe(viewer), MAX_POSITION_TEXT).splitlines()
                views[place].append(self._encode(parts, earlier[place]))
                earlier[place] = parts
            self.frames += len(viewers)
            self._spend(0)
            stops.append(len(moves))
            moves += teller.tell_step(state, step)
        return _Course(moves, stops, state, {"size": size, "views": views})

    def _chess_course(self, game: Game, stored: StoredGame) -> _Course:
        """Give what `_played_course` would for chess, and its PGN, in a single quick pass.

        Engines play thousands of moves a minute, and their rules need no second check.
        """
        # These need the chess extra, and this module is loaded without it too.
        from arena.games.chess import ChessState
        from arena.games.chess.score_sheet import illustrated

        record, board = stored.record, pgn_text.board_of(stored)
        sheet, pictures = illustrated(board, record.moves)
        self.frames += len(pictures)
        frames = [
            self._encode(parts, earlier)
            for earlier, parts in pairwise([[], *(picture.shapes for picture in pictures)])
        ]
        teller = MoveTeller(game, record)
        moves = [
            teller.tell_move(seat, number, f"plays {move}")
            for seat, number, move in zip(record.movers, *sheet, strict=True)
        ]
        return _Course(
            moves=moves,
            stops=list(range(len(frames))),
            last_state=ChessState(board, record.setup),
            positions={"size": (pictures[0].width, pictures[0].height), "views": [frames]},
            download=("pgn", pgn.write(stored, sheet)),
        )

    def _hosted_course(self, game: Game, stored: StoredGame) -> _Course:
        """Read what a hosted game showed. Each position stays until the game shows the next."""
        record, state = stored.record, Request()
        teller = MoveTeller(game, record)
        cut = min(_LONGEST_CUT, max(_SHORTEST_CUT, _MOVES_TEXT // (len(record.moves) or 1)))
        moves: list[ToldMove] = []
        parts: list[str] = []
        size, sizes, stops, frames = None, [], [], []
        for plies, position in steps_of(stored):
            for ply in plies:
                moves += teller.tell_step(
                    state, {record.movers[ply]: shorten(record.moves[ply], cut)}
                )
            earlier = parts
            if isinstance(position, Drawing):
                size, parts = (position.width, position.height), position.shapes
            elif position is not None:
                size, parts = None, position.splitlines()
            frames.append(self._encode(parts, earlier))
            sizes.append(size)
            stops.append(plies.stop)
            self.frames += 1
            self._spend(0)
        shown = {"sizes": sizes, "views": [frames], "notes": notes_on(stored)}
        return _Course(moves, stops, state, shown)

    def _replay(self, game: Game, stored: StoredGame) -> dict[str, Any]:
        """Return a stored game's frames, with all else that the page shows."""
        record, hooks = stored.record, hooks_of(game)
        follow = self._hosted_course if stored.is_hosted else self._played_course
        if stored.terms.game.reference == NOTATIONS["pgn"].game:
            follow = self._chess_course
        moves, stops, state, shown, download = follow(game, stored)
        replay = {
            "bots": [one_line(bot.name) for bot in stored.seated],
            "seats": [game.seat_name(seat) for seat in range(game.players)],
            "legend": hooks.legend(),
            "sides": stored.terms.game.sides,
            **tell_outcome(game, stored, state)._asdict(),
            "faults": [exported_fault(fault) | {"ply": fault.ply} for fault in record.faults],
            "chance": record.chance,
            "stops": None if stops == list(range(len(stops))) else stops,
            "secretMoves": bool(game.secret_moves),
            "opening": record.opening,
            "dealNoun": "opening" if hooks.engine_protocol else "deal",
            **_moves_for_page(moves),
            "unit": hooks.evaluation_unit,
            # An engine's own lines have been put into words, and are shown only on request.
            "infos": record.infos if hooks.engine_protocol == "uci" else {},
            "logs": record.outputs,
            "download": download or _download(stored),
            **shown,
        }
        self._spend(len(compact({stored.id: replay})))
        if record.notes:
            notes = fitted_notes(record.notes, self._max_bytes - self.size)
            self._spend(sum(size_in_page(note.text) + _BYTES_AROUND_A_NOTE for note in notes))
            replay |= {"reasoning": notes, "isShortened": notes != list(record.notes)}
        return replay

    def _encode(self, parts: list[str], earlier: list[str]) -> Frame:
        """Return a position's parts as a frame, which points into the `earlier` one if it can."""
        places = dict(zip(earlier, count()))
        padded = [*earlier, None]  # No part matches if `end` is past the last part, or still -1.
        frame: Frame = []
        stretch, end = [0, 0], -1
        for part in parts:
            if padded[end] == part:
                stretch[1] += 1
                end += 1
            elif (place := places.get(part)) is not None:
                frame.append(stretch := [place, 1])
                end = place + 1
            else:
                if part not in self._parts:
                    self._spend(len(json.dumps(part)) + 1)
                frame.append(self._parts.setdefault(part, len(self._parts)))
                end = -1
        return frame
