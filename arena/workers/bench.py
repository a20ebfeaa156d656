"""The bot processes that one worker keeps alive between games."""

import os
import resource
from collections.abc import Sequence
from time import monotonic

from arena.games import Game
from arena.records.terms import Bot, Terms
from arena.referee.lobby import Lobby
from arena.referee.minder import LOOK_EVERY
from arena.referee.player import BotPlayer, retire
from arena.workers.cores import usable_cores

MAX_PROCESSES = 20
_FILES_PER_PROCESS = 3
_FILES_IN_RESERVE = 24
_LOOK_AT_IDLE_EVERY = 0.5

# A bot's name, which of its copies at the table this is, and its lane. In a game with hidden
# information each rotation has a lane of its own, so no process meets a deal twice.
Place = tuple[str, int, int]


def bots_at_hand(game: Game) -> int:
    """How many different bots a worker can keep running for a game."""
    return MAX_PROCESSES // (game.players if game.hidden else 1)


class Bench:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        open_files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        self.capacity = MAX_PROCESSES
        if open_files != resource.RLIM_INFINITY:
            self.capacity = min(
                self.capacity, (open_files - _FILES_IN_RESERVE) // _FILES_PER_PROCESS
            )
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        self._spare_memory = memory // (2 * (os.cpu_count() or usable_cores()))
        self._terms: Terms | None = None
        self._players: dict[Place, BotPlayer] = {}  # Least recently seated first.
        self._playing: set[str] = set()
        self._next_patrol = 0.0
        self.restless: set[str] = set()
        self.changes = 0  # Counts the processes that have left.
        self.short_of_memory = False

    def use_terms(self, terms: Terms) -> None:
        if terms != self._terms:
            self.clear()
            self._terms = terms

    def player(self, bot: Bot, place: Place, table: Sequence[Place]) -> BotPlayer:
        """The process for `place`, one of those at `table`. Raises BotError if it cannot start."""
        assert self._terms
        self._playing = {name for name, _, _ in table}
        player = self._players.pop(place, None)
        if player is None:
            self._make_room(table)
            player = self._lobby.admit(bot, self._terms)
            if bot.name in self.restless:
                player.connection.minder.restrain()
        self._players[place] = player
        return player

    def _make_room(self, table: Sequence[Place]) -> None:
        idle = [place for place in self._players if place not in table]
        # Bots of the present table will be wanted again before any other.
        idle.sort(key=lambda place: place[0] in self._playing)
        while idle:
            held = sum(self._players[place].connection.minder.peak_memory for place in idle)
            self.short_of_memory |= held > self._spare_memory
            if len(self._players) < self.capacity and held <= self._spare_memory:
                break
            self.changes += 1
            retire([self._players.pop(idle.pop(0))])

    def drop_failed(self) -> None:
        self.changes += 1
        self._players = {place: p for place, p in self._players.items() if not p.failed}

    def patrol(self) -> None:
        """Look at the bots that are not on the move and have not been looked at lately."""
        now = monotonic()
        if now < self._next_patrol:
            return
        self._next_patrol = now + LOOK_EVERY / 2
        for (name, _, _), player in self._players.items():
            minder = player.connection.minder
            every = LOOK_EVERY if name in self._playing else _LOOK_AT_IDLE_EVERY
            if not (player.failed or minder.on_move) and now > minder.looked + every:
                minder.inspect()
            if minder.restless:
                self.restless.add(name)

    def clear(self) -> None:
        self.changes += 1
        players, self._players = list(self._players.values()), {}
        retire(players)
