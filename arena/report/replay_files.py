"""A division's replays, in files that a page loads when it needs them."""

from pathlib import Path

from arena.common.errors import GameError
from arena.report.replays import ReplaySet, TooLarge, compact
from arena.report.selection import rounds_by_interest
from arena.results.standings import Standings
from arena.results.visibility import without_paths

# For the whole report; its divisions share them equally.
MAX_FRAMES = 36_000
MAX_BYTES = 12_000_000
_FRAMES_IN_A_FILE = 4000
_GAMES_IN_A_FILE = 100
_MAX_SKIPPED = 20


class ReplayFiles:
    def __init__(self) -> None:
        self.file_of: dict[str, int] = {}  # By game id.
        self.rows: set[int] = set()
        self.trouble = ""  # An error of the game's that kept some from being shown.

    def write(self, standings: Standings, folder: Path, share: float) -> None:
        """Write whole rounds, by interest, while they fit within the limits."""
        games, rounds = standings.games, rounds_by_interest(standings)
        ends = [*games.round_starts[1:].tolist(), len(games)]
        frames_left, bytes_left, skipped = MAX_FRAMES * share, MAX_BYTES * share, 0
        for number in range(len(ends)):
            replays = ReplaySet(frames_left, bytes_left)
            while skipped < _MAX_SKIPPED and (index := next(rounds, None)) is not None:
                rows = range(games.round_starts[index], ends[index])
                try:
                    if stored := games.stored_round(rows[0]):
                        replays.add_round(list(stored.values()))
                        self.rows.update(rows)
                except TooLarge:
                    skipped += 1
                except GameError as error:
                    self.trouble = without_paths(str(error).splitlines()[-1])
                    skipped = _MAX_SKIPPED if "It is stuck" in str(error) else skipped + 1
                if replays.frames >= _FRAMES_IN_A_FILE or len(replays.games) >= _GAMES_IN_A_FILE:
                    break
            if not replays.games:
                return
            script = f"receiveReplays({compact(replays.data())});"
            (folder / f"replays-{number}.js").write_text(script)
            self.file_of |= dict.fromkeys(replays.games, number)
            frames_left, bytes_left = frames_left - replays.frames, bytes_left - len(script)
