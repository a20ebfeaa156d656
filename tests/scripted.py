"""These players and this pool need no process, for tests in which processes are not the point."""

from contextlib import contextmanager
from random import Random
from textwrap import dedent
from unittest.mock import patch

from arena.commands.run import run_league
from arena.games import steps
from arena.games.blame import blaming
from arena.games.hosted import Request
from arena.games.spec import load_game
from arena.players.arena_protocol import ArenaDialect, ArenaDriver
from arena.players.player import Answer
from arena.process.files import list_files
from arena.records.games import BotError, Problem
from arena.records.time_control import TimeControl
from arena.referee.deal import plan_games
from arena.referee.referee import Referee
from arena.workers.jobs import Played, Pool, Reply, Trial
from tests.support import Workspace

ONE_SECOND = TimeControl(1000)


def fail(kind):
    raise BotError(Problem(kind, f"was scripted to {kind}"))


class ScriptedPlayer(ArenaDriver):
    """This player moves at random, and keeps all that it is sent in `heard`.

    Its `code` runs at each turn, and may set `move`, `info` or `seconds`, or call `fail`.
    """

    def __init__(self, code="", time=ONE_SECOND, **names):
        super().__init__(time, channel=self, dialect=ArenaDialect())
        self.heard = ""
        self._code = compile(dedent(code), "script", "exec")
        self._names = names

    def start(self, game, state, seat, seed, players):
        super().start(game, state, seat, seed, players)
        self._names |= {"random": Random(seed), "turn": 0, "state": state, "fail": fail}
        self._names["seat"] = seat

    def ask(self, prompt, limit):
        self.heard += prompt
        names = self._names
        if isinstance(self.state, Request):
            legal = self.state.offer.listed or [""]
        elif self.game.lists_moves:
            legal = steps.legal_moves(self.state, self.seat)
        else:
            legal = [prompt.splitlines()[-2].removeprefix("example ")]
        names |= {"legal": legal, "move": names["random"].choice(legal), "turn": names["turn"] + 1}
        names |= {"info": "", "seconds": 0.0, "limit": limit}
        exec(self._code, names)
        return Answer(names["move"], names["info"]), names["seconds"]

    def tell(self, prompt, limit):
        self.heard += prompt
        return "", 0.0


class ScriptedPool(Pool):
    """This pool takes `size` jobs at once, and finishes them in any order.

    With more than one, it leaves some games unplayed, as a worker does that is slow or dies.
    """

    def __init__(self, size, copies):
        self._size = size
        self._copies = copies
        self._rng = Random(size)
        self._jobs = {}

    def free_workers(self):
        busy = {worker for _, worker in self._jobs.values()}
        return [worker for worker in map(str, range(self._size)) if worker not in busy]

    def submit(self, number, job, worker):
        self._jobs[number] = job, worker

    def collect(self, timeout):
        if not self._jobs:
            return []
        job, _ = self._jobs.pop(number := self._rng.choice(list(self._jobs)))
        if isinstance(job, Trial):
            return [(number, Reply(final=True))]
        played = []
        for index, (table, numbers) in enumerate(job.ranges):
            if self._size > 1:
                numbers = self._rng.sample(numbers, self._rng.randint(0, min(20, len(numbers))))
            with blaming(table.terms.game.name):
                records = list(self._play(table, numbers, job.lines[index]))
            if records:
                played.append(Played(index, records, 0.01 * len(records)))
        return [(number, Reply(final=True, played=tuple(played)))]

    def _play(self, table, numbers, lines):
        game = load_game(table.terms.game)
        players = []
        for bot in table.bots:
            files = list_files(self._copies / bot.files)
            (file,) = (files[name] for name in files if name != "bot.yaml")
            code = file.read_text()
            time = bot.time or table.terms.limits.time
            players.append([ScriptedPlayer(code, time) for _ in range(game.players)])
        for plan in plan_games(game, table, numbers, lines):
            seated = [players[place][seat] for seat, place in enumerate(plan.seating)]
            yield Referee(game, False, table.terms.adjudicate).play(plan, seated)

    def close(self, patiently=False):
        self._jobs = {}
        return []


def open_scripted_pool(hosting, out, copies, observer, workers, cluster=None):
    return ScriptedPool(workers, copies.folder)


class ScriptedWorkspace(Workspace):
    """In this workspace, a bot's file holds only the code of a `ScriptedPlayer`."""

    workers = 3

    def bot(self, name, go=""):
        return self.write(f"{name}.py", go)

    @contextmanager
    def run_league(self, file, out, observer, **options):
        with (
            patch("arena.commands.run.open_pool", open_scripted_pool),
            run_league(file, out, observer, **options) as results,
        ):
            yield results
