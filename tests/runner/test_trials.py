"""These tests are about the trials that a ladder gives in the background."""

from contextlib import closing
from types import SimpleNamespace

from arena.common.observer import Observer
from arena.records.bots import Hosting
from arena.runner.trials import BackgroundTrials
from arena.workers.jobs import Trial


def test_a_second_trial_does_not_write_over_the_files_that_the_first_one_reads(tmp_path):
    (tmp_path / "files").mkdir()
    (tmp_path / "files/bot.py").write_text("first")
    folders = []

    def open_pool(hosting, scratch, size):
        folders.append(scratch.folder)
        return SimpleNamespace(close=lambda: None)

    trial = Trial(bot=SimpleNamespace(files="files"), terms=None)
    with closing(BackgroundTrials(open_pool, Observer())) as trials:
        trials.add([(("before the close", "bot"), trial)], tmp_path, Hosting())
        copy = folders[0] / "files/bot.py"
        (tmp_path / "files/bot.py").write_text("only a second copy would bring this")
        trials.add([(("after the close", "bot"), trial)], tmp_path, Hosting())
        assert copy.read_text() == "first"
