"""Each worker keeps its bots' processes alive between games, since starting one is slow."""

from collections.abc import Container
from itertools import chain, count
from time import perf_counter
from typing import NamedTuple

from arena.common.errors import MachineError
from arena.common.side_threads import has_side_threads
from arena.games import Game
from arena.games.spec import load_game
from arena.games.traits import traits_of
from arena.players.bot import BotPlayer, ReadyBot, retire
from arena.players.player import Absentee, Player
from arena.players.starter import BotStarter
from arena.process import system
from arena.process.machine import usable_memory, usable_tasks
from arena.process.monitor import LOOK_EVERY
from arena.records.bots import Bot, BotId, Hosting
from arena.records.games import FAULT_KINDS, BotError, Fault
from arena.records.tables import Table
from arena.records.terms import Terms

MEMORY_SHARE = 1 / 3  # The part of the machine's memory for the idle bots of all workers together.
_ALWAYS_KEPT = 20  # The processes that a worker may keep, unless files or memory are short.
_FILES_PER_PROCESS = 3
_FILES_IN_RESERVE = 24
_TASKS_PER_PROCESS = 16  # Tasks for its sandbox and threads, with room for the user's others.
_LOOK_AT_IDLE_EVERY = 0.5  # Seconds between patrols of the bots that are not at the table.


class ProcessKey(NamedTuple):
    """A key says which games a process may be used for."""

    terms_number: int  # A number that stands for the terms, and is quicker to hash.
    bot: BotId
    # One bot may fill several places at a table, and several seats of a team. These count the
    # earlier places that it fills, and the earlier seats of this place.
    copy: tuple[int, int] = (0, 0)
    # This is always 0 without secret luck. With it, no process may meet a deal twice. For a game
    # that the cache was told to expect, it only tells one bot's processes apart.
    rotation: int = 0


class SeatedPlayers(NamedTuple):
    """These are the players that fill the seats of one game."""

    players: list[Player]  # Every seat's player, in order.
    bots: dict[int, ReadyBot]  # The players that have a process, by seat.
    failed_starts: list[Fault]  # A fault for each seat that an absentee fills.


def has_secret_luck(game: Game) -> bool:
    """Tell whether a process that met a deal twice could know what is to come."""
    traits = traits_of(game)
    return bool(game.hidden or traits.has_chance or traits.is_hosted)


def processes_for_a_place(terms: Terms) -> int:
    """Count the processes that take turns at one seat: with secret luck, one for each rotation."""
    return terms.games_in_a_round if has_secret_luck(load_game(terms.game)) else 1


def bots_at_hand(game: Game) -> int:
    """Count the different bots that a worker can keep running for a game, on any machine."""
    if has_secret_luck(game):
        return _ALWAYS_KEPT // game.players
    return _ALWAYS_KEPT // max(map(len, traits_of(game).sides))


def _capacity(hosting: Hosting) -> int:
    """Count the processes that one worker may keep, within the limits on tasks and open files."""
    by_tasks = max(_ALWAYS_KEPT, usable_tasks() // _TASKS_PER_PROCESS // hosting.workers)
    open_files = system.most_open_files() or 2**20
    by_files = (open_files - _FILES_IN_RESERVE) // _FILES_PER_PROCESS
    return min(hosting.most_kept, by_tasks, by_files)


class ProcessCache:
    """The cache starts bots as they are needed, and retires idle ones when it runs out of room."""

    def __init__(self, starter: BotStarter, hosting: Hosting) -> None:
        self.capacity = _capacity(hosting)
        self.ponderers: set[str] = set()  # The names of the bots that have computed out of turn.
        self.short_of_memory = False  # True once a bot at the table was retired for its memory.
        self._starter = starter
        self._spare_memory = MEMORY_SHARE * usable_memory() / hosting.workers
        self._terms_numbers: dict[Terms, int] = {}
        self._table: Table | None = None
        self._running: dict[ProcessKey, ReadyBot] = {}  # Least recently seated first.
        self._at_table: dict[ProcessKey, ReadyBot] = {}  # The processes at the present table.
        self._seated: dict[tuple[tuple[int, ...], int], SeatedPlayers] = {}  # The present table's.
        self._tables_met: dict[ProcessKey, str] = {}  # The table whose common deals each has seen.
        self._expected: tuple[str, int] | None = None  # A deal: its table's key, and its round.
        self._deals_met: dict[ProcessKey, set[tuple[str, int]]] = {}  # These are expected ones.
        self._next_patrol = self._next_idle_patrol = 0.0

    def _terms_number(self, terms: Terms) -> int:
        """Return the number that stands for `terms` in keys, giving new terms the next one."""
        return self._terms_numbers.setdefault(terms, len(self._terms_numbers))

    def try_bot(
        self, bot: Bot, terms: Terms, *, rebuild: bool, rotation: int = 0, has_worked: bool = False
    ) -> ReadyBot:
        """Start a new process of `bot`, keep it for its games and return it, or raise BotError."""
        key = ProcessKey(terms_number=self._terms_number(terms), bot=bot.id, rotation=rotation)
        self._table = None
        self._at_table = {}
        if key in self._running:
            self._retire([key])
        self._make_room(needed=[], newcomers=1)
        self._running[key] = self._starter.start(bot, terms, rebuild=rebuild, has_worked=has_worked)
        return self._running[key]

    def use_table(self, table: Table) -> None:
        """Make `table` the present table, for later calls of `seated`."""
        if self._table and table.key == self._table.key:
            return
        self._table = table
        self._seated = {}
        self._at_table = {}
        # With common deals, the processes of one table have seen the next one's.
        self._retire([key for key, met in self._tables_met.items() if met != table.key])

    def expect_game(self, table: Table, number: int) -> None:
        """Have the next game seat any processes that have not met its deal, whatever its rotation.

        That suits slow games, since a round's are seldom played by one worker. It must be done for
        all of a table's games, or for none.
        """
        if processes_for_a_place(table.terms) > 1:
            self._expected = table.key, number // len(table.bots)
            self._seated = {}
            self._at_table = {}

    def seated(self, seating: tuple[int, ...], rotation: int) -> SeatedPlayers:
        """Return the players for a game at the present table, and start any that are not running.

        A bot that passed its trial may still fail to start. An absentee then takes its seat.
        """
        if seated := self._seated.get((seating, rotation)):
            return seated
        table = self._table
        assert table
        keys = self._keys(table, seating, rotation)
        if (deal := self._expected) and deal[0] == table.key:
            keys = [self._claim_for(deal, key) for key in keys]
        seated = SeatedPlayers([], {}, [])
        for seat, key in enumerate(keys):
            player = self._running.pop(key, None) or self._start(table, seating[seat], keys)
            seated.players.append(player)
            if isinstance(player, ReadyBot):
                seated.bots[seat] = self._running[key] = self._at_table[key] = player
                if table.terms.common_deals and has_secret_luck(player.game):
                    self._tables_met[key] = table.key
            else:
                seated.failed_starts.append(Fault(seat=seat, problem=player.problem, ply=0))
        self._seated[seating, rotation] = seated
        return seated

    def _keys(self, table: Table, seating: tuple[int, ...], rotation: int) -> list[ProcessKey]:
        """Return the key of the process for each seat."""
        terms_number = self._terms_number(table.terms)
        bots = [bot.id for bot in table.bots]
        keys = []
        for seat, place in enumerate(seating):
            copy = (bots[:place].count(bots[place]), seating[:seat].count(place))
            keys.append(ProcessKey(terms_number, bots[place], copy, rotation))
        return keys

    def _claim_for(self, deal: tuple[str, int], key: ProcessKey) -> ProcessKey:
        """Return a key like `key` whose process has not met `deal`, and note that it now has."""
        alike = (other for other in self._running if other._replace(rotation=key.rotation) == key)
        unspoilt = (other for other in alike if deal not in self._deals_met.get(other, ()))
        numbered = (key._replace(rotation=number) for number in count())
        unused = (other for other in numbered if other not in self._running)
        claimed = next(chain(unspoilt, unused))
        self._deals_met.setdefault(claimed, set()).add(deal)
        return claimed

    def _start(self, table: Table, place: int, needed: list[ProcessKey]) -> ReadyBot | Absentee:
        """Start the bot at a table's `place`, without retiring any of the `needed` processes."""
        self._make_room(needed, newcomers=1)
        bot = table.bots[place]
        try:
            player = self._starter.start(bot, table.terms, has_worked=True)
        except BotError as error:
            if error.problem.kind not in FAULT_KINDS:  # The bot passed its trial elsewhere.
                raise MachineError(f"a worker cannot run {bot.name}: {error}") from None
            return Absentee(error.problem)
        if bot.name in self.ponderers and isinstance(player, BotPlayer):
            player.restrain()
        return player

    def _make_room(self, needed: Container[ProcessKey], newcomers: int) -> None:
        """Retire processes that are not `needed`, until the newcomers and the idle ones all fit."""
        idle = [key for key in self._running if key not in needed]
        # Bots of the present table will be wanted again before any other.
        table_bots = {bot.id for bot in self._table.bots} if self._table else set()
        idle.sort(key=lambda key: key.bot in table_bots)
        idle_memory = sum(self._running[key].peak_memory for key in idle)
        leaving: list[ProcessKey] = []
        for key in idle:
            is_full = len(self._running) - len(leaving) + newcomers > self.capacity
            is_over_memory = idle_memory > self._spare_memory
            if not (is_full or is_over_memory):
                break
            if is_over_memory and key.bot in table_bots:
                self.short_of_memory = True
            idle_memory -= self._running[key].peak_memory
            leaving.append(key)
        self._retire(leaving)

    def trim(self) -> None:
        """Retire idle bots that have outgrown their share of memory. Call it between games."""
        self._make_room(self._at_table, newcomers=0)

    def _retire(self, keys: list[ProcessKey]) -> None:
        """Forget these processes, and make them quit."""
        if not keys:
            return
        players = [self._running.pop(key) for key in keys]
        self._seated = {}
        for key in keys:
            self._at_table.pop(key, None)
            self._tables_met.pop(key, None)
            self._deals_met.pop(key, None)
        retire(players)

    def drop_failed(self) -> None:
        """Forget absentees and ended processes, so that their bots are started again."""
        self._seated = {}
        self._retire([key for key, player in self._running.items() if player.has_ended])

    def retire_restarting(self) -> None:
        """Retire each bot that has just played, if it gets a new process for every game."""
        self._retire([key for key, player in self._at_table.items() if player.bot.restarts])

    def patrol(self) -> None:
        """Inspect the bots that are not on the move, and note those that compute out of turn."""
        now = perf_counter()
        if now < self._next_patrol:
            return
        self._next_patrol = now + LOOK_EVERY / 2
        players = self._at_table
        if now > self._next_idle_patrol:
            self._next_idle_patrol = now + _LOOK_AT_IDLE_EVERY
            players = self._running
        for key, player in players.items():
            if not isinstance(player, BotPlayer):
                continue
            if not (player.bot.network and has_side_threads()):  # One of them may be asking it.
                player.inspect_if_due(now)
            if player.ponders:
                self.ponderers.add(key.bot.name)

    def clear_table(self) -> None:
        """Retire the processes of the present table, whose game has been cut short."""
        self._retire(list(self._at_table))

    def clear(self) -> None:
        """Retire every process."""
        self._retire(list(self._running))
