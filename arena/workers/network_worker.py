"""This is what a worker does differently for bots with `network`."""

from collections.abc import Iterator, Sequence

from arena.common.side_threads import as_chores
from arena.process.stopwatch import game_has_network
from arena.records.games import GameRecord
from arena.records.tables import Lines, Table
from arena.workers.worker import Worker


class NetworkWorker(Worker):
    """This worker can wait for several such bots at once, and spares their games and processes."""

    def _while_waiting(self) -> None:
        """Do the chores in the worker's own thread, whichever thread is waiting."""
        as_chores(super()._while_waiting)

    def _play_games(
        self, table: Table, numbers: Sequence[int], lines: Lines | None
    ) -> Iterator[tuple[GameRecord, float]]:
        """Play the games with these numbers at a table, and yield each record with its seconds."""
        has_network = any(bot.network for bot in table.bots)
        game_has_network.set(has_network)
        if not has_network:
            return super()._play_games(table, numbers, lines)
        return self._play_singly(table, numbers, lines)

    def _play_singly(
        self, table: Table, numbers: Sequence[int], lines: Lines | None
    ) -> Iterator[tuple[GameRecord, float]]:
        """Play each game with any processes that have not met its deal."""
        for number in numbers:
            self.processes.expect_game(table, number)
            yield from super()._play_games(table, [number], lines)
