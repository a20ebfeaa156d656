"""A division's replays, in files that a page loads when it needs them."""

from pathlib import Path

from arena.common.errors import GameError
from arena.games.blame import GameStuck
from arena.report.attached_files import Shelf
from arena.report.replays import ReplaySet, TooLarge, compact
from arena.report.selection import rounds_by_interest
from arena.results.standings import Standings
from arena.results.visibility import without_paths

# These three limits are for the whole report, and its divisions share them equally.
MAX_FRAMES = 36_000
MAX_BYTES = 12_000_000
MAX_ATTACHED = 60_000_000  # The bytes of hosted games' files, apart from their engines' viewers.
_FRAMES_IN_A_FILE = 4000
_GAMES_IN_A_FILE = 100
_BYTES_IN_A_FILE = 3_000_000
_MAX_SKIPPED = 20


class ReplayFiles:
    """This writes a division's replays, and remembers which games have one."""

    def __init__(self) -> None:
        self.file_of: dict[str, int] = {}  # The number of the file that holds each game, by id.
        self.rows: set[int] = set()  # The rows of those games.
        self.notated: dict[str, str] = {}  # The PGN or SGF of those games, by id.
        self.trouble = ""  # An error in the game's code that kept some games from being shown.

    def write(self, standings: Standings, folder: Path, share: float) -> None:
        """Write whole rounds, the most interesting first, while they fit `share` of the limits."""
        games, rounds = standings.games, rounds_by_interest(standings)
        ends = [*games.round_starts[1:].tolist(), len(games)]
        frames_left, bytes_left, skipped = MAX_FRAMES * share, MAX_BYTES * share, 0
        shelf = Shelf(MAX_ATTACHED * share, folder.parent / "attached")
        for number in range(len(ends)):
            replays = ReplaySet(shelf, frames_left, bytes_left)
            while skipped < _MAX_SKIPPED and (index := next(rounds, None)) is not None:
                rows = range(games.round_starts[index], ends[index])
                try:
                    if stored := games.stored_round(rows[0]):
                        replays.add_round(list(map(games.store.with_attachments, stored.values())))
                        self.rows.update(rows)
                except TooLarge:
                    skipped += 1
                except GameError as error:
                    self.trouble = without_paths(str(error).splitlines()[-1])
                    skipped = _MAX_SKIPPED if isinstance(error, GameStuck) else skipped + 1
                if replays.frames >= _FRAMES_IN_A_FILE or len(replays.games) >= _GAMES_IN_A_FILE:
                    break
                if replays.size >= _BYTES_IN_A_FILE:
                    break
            if not replays.games:
                return
            script = f"receiveReplays({compact(replays.data())});"
            (folder / f"replays-{number}.js").write_bytes(script.encode())
            for id, replay in replays.games.items():
                if replay["download"]:
                    _, self.notated[id] = replay["download"]
            self.file_of |= dict.fromkeys(replays.games, number)
            frames_left, bytes_left = frames_left - replays.frames, bytes_left - len(script)
