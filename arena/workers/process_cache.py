"""The bot processes that one worker keeps alive between games."""

import resource
from time import monotonic
from typing import NamedTuple

from arena.errors import MachineError
from arena.games import Game
from arena.games.spec import load_game
from arena.games.traits import traits_of
from arena.players.bot import BotPlayer, retire
from arena.players.player import Absentee
from arena.players.starter import BotStarter
from arena.process.machine import usable_memory
from arena.process.monitor import LOOK_EVERY
from arena.records.games import FAULT_KINDS, BotError
from arena.records.terms import Table

MAX_PROCESSES = 20
_FILES_PER_PROCESS = 3
_FILES_IN_RESERVE = 24
_LOOK_AT_IDLE_EVERY = 0.5


class ProcessKey(NamedTuple):
    name: str
    copy: tuple[int, int]  # One bot may fill several places at a table, and a team's seats.
    rotation: int  # 0 without secret luck. With it, no process may meet a deal twice.


def has_secret_luck(game: Game) -> bool:
    """Whether a process that met a deal twice could know what is to come."""
    return bool(game.hidden or traits_of(game).has_chance)


def bots_at_hand(game: Game) -> int:
    """How many different bots a worker can keep running for a game."""
    sides = traits_of(game).sides
    return MAX_PROCESSES // (game.players if has_secret_luck(game) else max(map(len, sides)))


class ProcessCache:
    def __init__(self, starter: BotStarter, workers: int) -> None:
        self._starter = starter
        open_files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        self.capacity = MAX_PROCESSES
        if open_files != resource.RLIM_INFINITY:
            self.capacity = min(
                self.capacity, (open_files - _FILES_IN_RESERVE) // _FILES_PER_PROCESS
            )
        self._spare_memory = usable_memory() // (2 * workers)
        self._table: Table | None = None
        self._players: dict[ProcessKey, BotPlayer] = {}  # Least recently seated first.
        self._seated: dict[object, list[BotPlayer | Absentee]] = {}  # The present table's.
        self._playing: set[str] = set()
        self._next_patrol = 0.0
        self.ponderers: set[str] = set()
        self.short_of_memory = self.has_absentees = False

    def use_table(self, table: Table) -> None:
        # With common deals, the processes of one table have seen the next one's.
        has_seen = table.terms.common_deals and has_secret_luck(load_game(table.terms.game))
        if self._table and (
            table.terms != self._table.terms or (has_seen and table.key != self._table.key)
        ):
            self.clear()
        self._table, self._seated, self._playing = table, {}, {bot.name for bot in table.bots}

    def players(self, seating: tuple[int, ...], rotation: int) -> list[BotPlayer | Absentee]:
        """The table's processes, by seat. A bot that passed its trial may still fail to start."""
        if found := self._seated.get((seating, rotation)):
            return found
        assert self._table
        names = [bot.name for bot in self._table.bots]
        keys = [
            ProcessKey(
                names[place],
                (names[:place].count(names[place]), seating[:seat].count(place)),
                rotation,
            )
            for seat, place in enumerate(seating)
        ]
        found = []
        for key, place in zip(keys, seating, strict=True):
            found.append(
                player := self._players.pop(key, None) or self._start(self._table, place, keys)
            )
            if isinstance(player, BotPlayer):
                self._players[key] = player
        self._seated[seating, rotation] = found
        return found

    def _start(self, table: Table, place: int, needed: list[ProcessKey]) -> BotPlayer | Absentee:
        self._make_room(needed)
        bot = table.bots[place]
        try:
            player = self._starter.start(bot, table.terms)
        except BotError as error:
            if error.problem.kind not in FAULT_KINDS:  # It passed its trial elsewhere.
                raise MachineError(f"a worker cannot run {bot.name}: {error}") from None
            self.has_absentees = True
            return Absentee(error.problem)
        if bot.name in self.ponderers:
            player.monitor.restrain()
        return player

    def _make_room(self, needed: list[ProcessKey]) -> None:
        idle = [key for key in self._players if key not in needed]
        # Bots of the present table will be wanted again before any other.
        idle.sort(key=lambda key: key.name in self._playing)
        while idle:
            held = sum(self._players[key].monitor.peak_memory for key in idle)
            self.short_of_memory |= held > self._spare_memory
            if len(self._players) < self.capacity and held <= self._spare_memory:
                break
            self._seated.clear()
            retire([self._players.pop(idle.pop(0))])

    def drop_failed(self) -> None:
        self._seated, self.has_absentees = {}, False
        self._players = {key: player for key, player in self._players.items() if not player.failed}

    def patrol(self) -> None:
        """Look at the bots that are not on the move and have not been looked at lately."""
        now = monotonic()
        if now < self._next_patrol:
            return
        self._next_patrol = now + LOOK_EVERY / 2
        for key, player in self._players.items():
            every = LOOK_EVERY if key.name in self._playing else _LOOK_AT_IDLE_EVERY
            if (
                not (player.failed or player.monitor.on_move)
                and now > player.monitor.looked + every
            ):
                player.monitor.inspect()
            if player.monitor.ponders:
                self.ponderers.add(key.name)

    def clear(self) -> None:
        players, self._players, self._seated = list(self._players.values()), {}, {}
        self.has_absentees = False
        retire(players)
