"""This test shows that a worker can be taken off a game, and then plays another."""

from contextlib import closing

from arena.commands.arguments import GameOptions
from arena.common.observer import Observer
from arena.records.bots import BotSource, Hosting
from arena.records.identity import Context
from arena.records.tables import GameRange
from arena.runner.copies import BotCopies
from arena.workers.jobs import Batch
from arena.workers.local_pool import LocalPool
from tests.support import wait_until


def test_an_interrupted_game_is_neither_stored_nor_a_failure(space):
    mark = space.folder / "thinking"
    space.bot("endless", go=f"open({str(mark)!r}, 'w').close(); time.sleep(999)")
    space.bot("quick")
    (terms,) = GameOptions("anirac").candidates([])
    long_time = terms.limits.time._replace(base_ms=1_000_000)
    context = Context("1", terms._replace(limits=terms.limits._replace(time=long_time)))
    with (
        BotCopies(Observer()) as copies,
        closing(LocalPool(1, Hosting(sandbox=False), copies)) as pool,
    ):

        def start_game(job, *names):
            bots = [copies.take(BotSource(name, space.folder / f"{name}.py")) for name in names]
            pool.submit(job, Batch([GameRange(context.table(bots), [0])]), "0")

        start_game(1, "endless", "quick")
        wait_until(mark.exists)
        assert pool.interrupt(1) and not pool.interrupt(2)
        [(_, reply)] = wait_until(lambda: pool.collect(0.1))
        assert reply.final and not (reply.played or reply.failure or reply.error)
        start_game(2, "quick", "quick")
        [(job, reply)] = wait_until(lambda: pool.collect(0.1))
        assert job == 2 and not reply.played[0].records[0].faults
