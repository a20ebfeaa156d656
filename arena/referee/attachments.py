"""A hosted game's positions and files are gathered here, since it cannot be played again."""

import json
import zlib
from collections.abc import Sequence

from arena.games import Drawing

POSITIONS = ".positions"  # The name under which the positions are kept, among the files.


class Attachments:
    """This holds what one game has shown and attached."""

    def __init__(self) -> None:
        self._positions: list[tuple[int, object]] = []
        self._files: dict[str, bytes] = {}

    def show(self, ply: int, position: str | Drawing) -> None:
        """Add a position, which follows `ply` moves."""
        if isinstance(position, Drawing):
            self._positions.append((ply, [position.width, position.height, *position.shapes]))
        else:
            self._positions.append((ply, str(position)))

    def attach(self, name: str, data: str | bytes) -> None:
        """Add a file, in place of any of the same name."""
        self._files[name] = data.encode() if isinstance(data, str) else data

    def packed(self, plies: Sequence[int]) -> tuple[tuple[str, bytes], ...]:
        """Return each file's name and compressed contents. `plies` renumbers positions' plies."""
        files = dict(self._files)
        if self._positions:
            positions = [(plies[ply], position) for ply, position in self._positions]
            files[POSITIONS] = json.dumps(positions).encode()
        return tuple((name, zlib.compress(data, 1)) for name, data in files.items())
