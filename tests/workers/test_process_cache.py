from collections import Counter
from contextlib import contextmanager

import pytest

from arena.commands.arguments import GameOptions
from arena.players.starter import BotStarter
from arena.process.launcher import Launcher
from arena.process.staging import stage
from arena.records.bots import BotSource, Hosting
from arena.workers import process_cache
from arena.workers.process_cache import ProcessCache

NAMED = {"start": "me = os.urandom(8).hex()", "go": "sys.stderr.write(f'{me}\\n')"}


def processes_of(played, bots):
    """List the bot, the process and the deal for each game in which a process moved."""
    return [
        (bot, log.split()[0], game["setup"])
        for bot in bots
        for log, game in zip(played.logs_of(bot), played.games_of(bot), strict=True)
        if log
    ]


@pytest.mark.parametrize(("game", "rotations"), [("anirac", 1), ("prime-rummy", 2)])
def test_a_worker_starts_each_of_many_bots_once_for_each_rotation(space, game, rotations):
    names = [f"b{number}" for number in range(24)]
    played = space.play([space.bot(name, **NAMED) for name in names], game=game, rounds=1)
    seen = processes_of(played, names)
    starts = Counter(bot for bot, _ in {(bot, process) for bot, process, _ in seen})
    assert starts == dict.fromkeys(names, rotations)
    assert rotations == 1 or len(set(seen)) == len(seen)


def test_no_process_meets_a_deal_twice_when_workers_share_out_the_rotations(space):
    names = [f"b{number}" for number in range(12)]
    bots = [space.bot(name, **NAMED) for name in names]
    seen = processes_of(space.play(bots, game="prime-rummy", rounds=2, workers=2), names)
    assert len(set(seen)) == len(seen) > 400


@contextmanager
def cache_after_trials(space, count, hosting, start=""):
    """Give `count` bots their trials in one cache, and yield which of them are still running."""
    started = []

    class Starter(BotStarter):
        def start(self, *words, **keys):
            started.append(super().start(*words, **keys))
            return started[-1]

    (terms,) = GameOptions("anirac").candidates([])
    with Launcher(hosting) as launcher:
        cache = ProcessCache(Starter(launcher, space.temp), hosting)
        try:
            for number in range(count):
                file = space.folder / space.bot(f"b{number}", start=f"{start} # {number}")
                cache.try_bot(stage(BotSource(file.stem, file), space.temp), terms, rebuild=False)
            cache.trim()
            yield [not player.has_ended for player in started]
        finally:
            cache.clear()


def test_idle_bots_keep_within_their_share_of_the_memory(space, monkeypatch):
    monkeypatch.setattr(process_cache, "usable_memory", lambda: 3 * 2 * 200 * 2**20)
    with cache_after_trials(space, 4, Hosting(workers=2), "held = b'x' * (70 << 20)") as alive:
        assert alive == [False, False, True, True]


def test_the_least_recently_used_bots_make_room(space):
    with cache_after_trials(space, 5, Hosting(most_kept=3)) as alive:
        assert alive == [False, False, True, True, True]
