"""This module runs commands inside the test's process, and leaves out work that no test reads."""

from contextlib import chdir
from unittest.mock import patch

from click.testing import CliRunner

from arena.cli import main
from tests.scripted import open_scripted_pool


def scripted_tuning():
    """Return a context in which scripted players play a tuning. They ignore their values."""
    return patch("arena.commands.tune.open_pool", open_scripted_pool)


def without_report(space, *words, status=0, input=None):
    """Run a command as `space.arena` does, but with one worker and no report.

    It does not vet a user's game either. A report or a vetting takes longer than most tests' games.
    """
    words = list(map(str, words))
    if words[0] != "play" and "--workers" not in words:
        words += ["--workers", "1"]
    with (
        chdir(space.folder),
        space.servers.forked_workers(),
        patch("arena.cli._set_up_process"),
        patch("arena.commands.check.vet"),
        patch("arena.runner.screening.vet"),
        patch("arena.report.site.write_report", return_value=space.folder / "unwritten"),
    ):
        done = CliRunner().invoke(main, words, input, catch_exceptions=False)
    assert status is None or done.exit_code == status, done.output
    return done
