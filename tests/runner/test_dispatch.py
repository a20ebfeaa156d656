import pytest

from tests.scripted import ScriptedPool


@pytest.mark.parametrize("workers", [1, 2])
def test_two_workers_need_few_more_processes_than_one_with_hidden_cards(
    scripted, monkeypatch, workers
):
    needed, submit = set(), ScriptedPool.submit

    def note_processes(pool, number, job, worker):
        for table, numbers in getattr(job, "ranges", ()):
            needed.update((worker, bot.name, one % 2) for bot in table.bots for one in numbers)
        submit(pool, number, job, worker)

    monkeypatch.setattr(ScriptedPool, "submit", note_processes)
    scripted.workers = workers
    played = scripted.play([scripted.bot(f"b{n}") for n in range(20)], game="prime-rummy", rounds=1)
    assert len(played.games) == 20 * 19
    assert 40 <= len(needed) <= 60
