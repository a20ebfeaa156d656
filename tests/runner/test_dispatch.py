"""The dispatcher spares the workers from starting bots."""

import pytest

from arena.runner import dispatch
from tests.scripted import ScriptedPool


@pytest.mark.parametrize("workers", [1, 2])
def test_two_workers_need_few_more_processes_than_one_with_hidden_cards(
    scripted, monkeypatch, workers
):
    needed = set()
    submit = ScriptedPool.submit

    def note_processes(pool, number, job, worker):
        for table, numbers in getattr(job, "ranges", ()):
            needed.update((worker, bot.name, game % 2) for bot in table.bots for game in numbers)
        submit(pool, number, job, worker)

    monkeypatch.setattr(ScriptedPool, "submit", note_processes)
    # The clock stands still, or a busy machine would make a scripted worker seem overdue.
    monkeypatch.setattr(dispatch, "perf_counter", lambda: 0.0)
    scripted.workers = workers
    played = scripted.play([scripted.bot(f"b{n}") for n in range(20)], game="prime-rummy", rounds=1)
    assert len(played.games) == 20 * 19
    assert 40 <= len(needed) <= 60
