"""These tests play a ladder's turns on a made-up clock, to see who gets how much time."""

from collections import Counter, defaultdict
from itertools import combinations
from types import SimpleNamespace

import pytest

from arena.records.bots import BotId
from arena.records.tables import GameRange, Table
from arena.runner.allowances import Allowances
from arena.runner.turn_dispatch import TurnDispatcher
from arena.runner.turns import Due, Turns
from arena.workers.jobs import Played, Pool, Reply

QUICK, SLOW = 0.02, 20.0  # The seconds that a bot thinks in a game.
ROUNDS = 10
TICK = 0.01


class Simulation(Pool):
    """This is a ladder and its workers, of which each bot thinks for a fixed time in a game."""

    def __init__(self, monkeypatch, workers, **thinking):
        monkeypatch.setattr("arena.runner.turn_dispatch.perf_counter", lambda: self.now)
        self.now = 0.0
        self.played = defaultdict(list)  # The numbers of each table's games, by its bots' names.
        self.seconds = Counter()  # The time of each bot's finished games.
        self.thinking = {}
        self._workers = [str(number) for number in range(workers)]
        self._jobs = {}  # Each busy worker's job number, games, and the start of the first one.
        self._replies = []
        self.allowances = Allowances()
        self.turns = Turns(self._missing, wants=lambda table: True)
        source = SimpleNamespace(
            turns=self.turns, lines_for=lambda games: None, follows_games=False, wants=None
        )
        self._dispatcher = TurnDispatcher(self, iter([None]), source, {}, self.allowances)
        self.enter(**thinking)

    def _missing(self, table, rounds):
        numbers = range(2 * rounds.start, 2 * rounds.stop)
        return GameRange(table, [n for n in numbers if n not in self.played[table.key]])

    def games_of(self, name):
        return sum(len(games) for names, games in self.played.items() if name in names)

    def enter(self, **thinking):
        self.thinking |= thinking
        dues = []
        for names in combinations(self.thinking, 2):
            bots = tuple(SimpleNamespace(name=name, id=BotId(name, "1", None)) for name in names)
            table = Table(names, b"", "", SimpleNamespace(division=""), bots)
            owner = min(reversed(names), key=self.games_of)
            if len(self.played[names]) < 2 * ROUNDS:
                dues.append(Due(table, ROUNDS, ("", owner), self.games_of(owner)))
        self.turns.load(dues)

    def free_workers(self):
        return [worker for worker in self._workers if worker not in self._jobs]

    def submit(self, number, job, worker):
        ranges = enumerate(job.ranges)
        games = [(index, table, game) for index, (table, numbers) in ranges for game in numbers]
        self._jobs[worker] = number, games, self.now

    def interrupt(self, number):
        self._jobs = {worker: job for worker, job in self._jobs.items() if job[0] != number}
        self._replies.append((number, Reply(final=True)))
        return True

    def collect(self, timeout):
        self.now += timeout
        for worker, (number, games, started) in list(self._jobs.items()):
            index, table, game = games[0]
            seconds = [self.thinking[name] for name in table.key]
            if self.now >= started + sum(seconds):
                record = SimpleNamespace(
                    number=game, seating=(0, 1), movers=(0, 1), seconds=seconds, faults=()
                )
                is_final = len(games) == 1 or sum(seconds) > 1  # A worker hands the rest back.
                played = (Played(index, [record], sum(seconds)),)
                self._replies.append((number, Reply(final=is_final, played=played)))
                self._jobs[worker] = number, games[1:], self.now
                if is_final:
                    del self._jobs[worker]
        replies, self._replies = self._replies, []
        return replies

    def close(self, patiently=False):
        return []

    def play_until(self, is_enough, tick=TICK):
        """Play on, and return the seconds that it took."""
        started = self.now
        while not is_enough():
            self._dispatcher.fill_pool()
            for table, records in self._dispatcher.receive(self.collect(tick)):
                self.played[table.key] += [record.number for record in records]
                self.seconds.update({name: self.thinking[name] for name in table.key})
            assert self.now < 100_000
        return self.now - started

    def play_to_the_end(self):
        self.play_until(lambda: self._dispatcher.is_idle, tick=1)


def newcomers_seconds(ladder):
    """Enter a quick bot, and return how long its 80 games against quick bots take."""
    ladder.enter(new=QUICK)
    return ladder.play_until(lambda: sum(len(ladder.played[n, "new"]) for n in "abcd") == 80)


@pytest.mark.parametrize("workers", [1, 2, 3])
@pytest.mark.parametrize("slow_bots", [[SLOW], [SLOW, 3 * SLOW, 2.0]])
@pytest.mark.parametrize("head_start", [4, 19, 100])
def test_slow_bots_cost_a_quick_newcomer_little_and_get_all_their_games(
    monkeypatch, workers, slow_bots, head_start
):
    def settled_ladder():
        ladder = Simulation(monkeypatch, workers, **dict.fromkeys("abcd", QUICK))
        ladder.play_to_the_end()
        return ladder

    alone = newcomers_seconds(settled_ladder())
    ladder = settled_ladder()
    for number, seconds in enumerate(slow_bots):
        ladder.enter(**{f"slow{number}": seconds})
        until = ladder.now + head_start + 10 * workers * number
        ladder.play_until(lambda until=until: ladder.now > until, tick=0.1)
    assert newcomers_seconds(ladder) <= 3 * alone
    ladder.play_to_the_end()
    for names in combinations(ladder.thinking, 2):
        assert sorted(ladder.played[names]) == list(range(2 * ROUNDS))


@pytest.mark.parametrize("workers", [1, 2])
def test_a_flood_of_quick_games_leaves_a_slow_bot_its_share(monkeypatch, workers):
    quick_bots = {f"quick{number}": 0.1 for number in range(20)}
    ladder = Simulation(monkeypatch, workers, **quick_bots, slow=SLOW)
    ladder.play_until(lambda: ladder.now > 300, tick=0.1)
    assert ladder.turns.has_waiting(slow=False)
    assert 0.35 < ladder.seconds["slow"] / (workers * 300) <= 0.5


def test_slow_games_get_every_worker_when_no_quick_ones_wait(monkeypatch):
    ladder = Simulation(monkeypatch, 2, a=SLOW, b=SLOW)
    assert ladder.play_until(lambda: ladder.games_of("a") == 20, tick=1) < 11 * 2 * SLOW
