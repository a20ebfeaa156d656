"""The bot processes that one worker keeps alive between games."""

import resource
from collections.abc import Container
from time import monotonic
from typing import NamedTuple

from arena.common.errors import MachineError
from arena.games import Game
from arena.games.spec import load_game
from arena.games.traits import traits_of
from arena.players.bot import BotPlayer, retire
from arena.players.player import Absentee
from arena.players.starter import BotStarter
from arena.process.machine import usable_memory, usable_tasks
from arena.process.monitor import LOOK_EVERY
from arena.records.games import FAULT_KINDS, BotError
from arena.records.terms import Bot, BotId, Hosting, Table, Terms

MEMORY_SHARE = 1 / 3  # Of the machine's, for the idle bots of all workers together.
_ALWAYS_KEPT = 20  # Processes, unless files or memory are short.
_FILES_PER_PROCESS = 3
_FILES_IN_RESERVE = 24
_TASKS_PER_PROCESS = 16  # Its sandbox, its threads, and room for whatever else the user runs.
_LOOK_AT_IDLE_EVERY = 0.5


class ProcessKey(NamedTuple):
    setting: int  # Stands for the terms.
    bot: BotId
    # One bot may fill several places at a table, and a team's seats.
    copy: tuple[int, int] = (0, 0)
    rotation: int = 0  # 0 without secret luck. With it, no process may meet a deal twice.


def has_secret_luck(game: Game) -> bool:
    """Whether a process that met a deal twice could know what is to come."""
    return bool(game.hidden or traits_of(game).has_chance)


def processes_for_a_place(terms: Terms) -> int:
    """With secret luck, each rotation has its own."""
    return terms.game.places if has_secret_luck(load_game(terms.game)) else 1


def bots_at_hand(game: Game) -> int:
    """How many different bots a worker can keep running for a game, on any machine."""
    sides = traits_of(game).sides
    return _ALWAYS_KEPT // (game.players if has_secret_luck(game) else max(map(len, sides)))


def _capacity(hosting: Hosting) -> int:
    by_tasks = max(_ALWAYS_KEPT, usable_tasks() // _TASKS_PER_PROCESS // hosting.workers)
    open_files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    open_files = 2**20 if open_files == resource.RLIM_INFINITY else open_files
    return min(hosting.most_kept, by_tasks, (open_files - _FILES_IN_RESERVE) // _FILES_PER_PROCESS)


class ProcessCache:
    def __init__(self, starter: BotStarter, hosting: Hosting) -> None:
        self._starter = starter
        self.capacity = _capacity(hosting)
        self._spare_memory = MEMORY_SHARE * usable_memory() / hosting.workers
        self._settings: dict[Terms, int] = {}
        self._table: Table | None = None
        self._players: dict[ProcessKey, BotPlayer] = {}  # Least recently seated first.
        self._seated: dict[object, list[BotPlayer | Absentee]] = {}  # The present table's.
        self._playing: dict[ProcessKey, BotPlayer] = {}  # Likewise.
        self._dealt: dict[ProcessKey, str] = {}  # With common deals: the table that each has met.
        self._next_patrol = self._next_idle_patrol = 0.0
        self.ponderers: set[str] = set()
        self.short_of_memory = self.has_absentees = False

    def _setting(self, terms: Terms) -> int:
        return self._settings.setdefault(terms, len(self._settings))

    def try_bot(self, bot: Bot, terms: Terms, *, rebuild: bool, rotation: int = 0) -> None:
        """Raises BotError if it cannot start."""
        key = ProcessKey(self._setting(terms), bot.id, rotation=rotation)
        self._table, self._playing = None, {}
        self._retire([key] if key in self._players else [])
        self._make_room([], 1)
        self._players[key] = self._starter.start(bot, terms, rebuild=rebuild)

    def use_table(self, table: Table) -> None:
        if self._table and table.key == self._table.key:
            return
        self._table, self._seated, self._playing = table, {}, {}
        # With common deals, the processes of one table have seen the next one's.
        self._retire([key for key, met in self._dealt.items() if met != table.key])

    def players(self, seating: tuple[int, ...], rotation: int) -> list[BotPlayer | Absentee]:
        """The table's processes, by seat. A bot that passed its trial may still fail to start."""
        if found := self._seated.get((seating, rotation)):
            return found
        table = self._table
        assert table
        setting, bots = self._setting(table.terms), [bot.id for bot in table.bots]
        keys = [
            ProcessKey(
                setting,
                bots[place],
                (bots[:place].count(bots[place]), seating[:seat].count(place)),
                rotation,
            )
            for seat, place in enumerate(seating)
        ]
        found = []
        for key, place in zip(keys, seating, strict=True):
            found.append(player := self._players.pop(key, None) or self._start(table, place, keys))
            if isinstance(player, BotPlayer):
                self._players[key] = self._playing[key] = player
                if table.terms.common_deals and has_secret_luck(player.game):
                    self._dealt[key] = table.key
        self._seated[seating, rotation] = found
        return found

    def _start(self, table: Table, place: int, needed: list[ProcessKey]) -> BotPlayer | Absentee:
        self._make_room(needed, 1)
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

    def _make_room(self, needed: Container[ProcessKey], more: int) -> None:
        idle = [key for key in self._players if key not in needed]
        # Bots of the present table will be wanted again before any other.
        at_table = {bot.id for bot in self._table.bots} if self._table else set()
        idle.sort(key=lambda key: key.bot in at_table)
        held = sum(self._players[key].monitor.peak_memory for key in idle)
        leaving: list[ProcessKey] = []
        for key in idle:
            is_full = len(self._players) - len(leaving) + more > self.capacity
            if not is_full and held <= self._spare_memory:
                break
            self.short_of_memory |= held > self._spare_memory and key.bot in at_table
            held -= self._players[key].monitor.peak_memory
            leaving.append(key)
        self._retire(leaving)

    def trim(self) -> None:
        """Between games. Bots may have grown since they were started."""
        self._make_room(self._playing, 0)

    def _retire(self, keys: list[ProcessKey]) -> None:
        if not keys:
            return
        players, self._seated = [self._players.pop(key) for key in keys], {}
        for key in keys:
            self._playing.pop(key, None)
            self._dealt.pop(key, None)
        retire(players)

    def drop_failed(self) -> None:
        self._seated, self.has_absentees = {}, False
        self._retire([key for key, player in self._players.items() if player.failed])

    def patrol(self) -> None:
        """Look at the bots that are not on the move and have not been looked at lately."""
        now = monotonic()
        if now < self._next_patrol:
            return
        self._next_patrol, players = now + LOOK_EVERY / 2, self._playing
        if now > self._next_idle_patrol:
            self._next_idle_patrol, players = now + _LOOK_AT_IDLE_EVERY, self._players
        for key, player in players.items():
            monitor = player.monitor
            if not (player.failed or monitor.on_move) and now > monitor.looked + LOOK_EVERY:
                monitor.inspect()
            if monitor.ponders:
                self.ponderers.add(key.bot.name)

    def clear(self) -> None:
        self.has_absentees = False
        self._retire(list(self._players))
