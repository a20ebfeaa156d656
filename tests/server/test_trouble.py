"""A ladder plays on beside an endless build, a broken league file and a full disk."""

import os
import resource
import signal
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.server.site import Site
from tests.support import needs_sandbox, script, wait_until

pytestmark = needs_sandbox


def helper_of(site, job):
    """Return the process id of the server's helper that does `job`, or None if it has none."""
    server = site.process.pid
    for child in Path(f"/proc/{server}/task/{server}/children").read_text().split():
        with suppress(OSError):
            if job in Path(f"/proc/{child}/cmdline").read_text().split("\0"):
                return int(child)
    return None


def test_an_endless_build_holds_up_neither_the_site_nor_a_game(space):
    space.write("entries/anirac/Stuck/bot.yaml", "command: python bot.py\nbuild: sleep 9999\n")
    space.write("entries/anirac/Stuck/bot.py", script())
    space.write("entries/anirac/Silent.py", "import time\ntime.sleep(9999)")
    divisions = [{"name": "All"}, {"name": "Waves", "format": "adaptive", "games": 8}]
    site = Site(space, divisions=divisions, workers=1, startup="300s")
    site.invite("Ann")
    site.invite("Boss", "--organiser")
    site.start()
    wait_until(lambda: space.stored() == 4 + 8)
    site.stop()
    space.assert_nothing_left()

    site.start().enter("Ann", script())
    wait_until(lambda: space.stored() == 12 + 12)
    wait_until(lambda: "Still being built or started: Silent and Stuck" in site.overview())
    assert not any({"Silent", "Stuck"} & set(game["bots"]) for game in space.export())

    # Nor do they hold up a late upload, if the results are frozen without their games.
    site.organise("freeze")
    site.organise("entrants/1/closes", closes="2999-01-01 00:00")
    site.enter("Ann", script() + "# Late")
    wait_until(lambda: space.stored() == 24 + 8 + 8)
    site.organise("entrants/1/closes", closes="")
    site.organise("reopen")
    site.wait_for_text("no longer final")  # Until then, the frozen page may still be up.

    # The ladder freezes itself only when it knows whether those two can play.
    site.configure(closes=f"{datetime.now(UTC) + timedelta(seconds=1):%Y-%m-%dT%H:%M:%SZ}")
    wait_until(lambda: "Uploads closed" in site.ask("/").text)
    space.write("entries/anirac/Silent.py", "raise SystemExit(3)")
    wait_until(lambda: "Silent is left out" in site.log)
    assert "Final standings" not in site.ask("/").text
    (space.folder / "entries/anirac/Stuck").rename(space.folder / "Stuck")
    site.wait_for_text("Final standings")


@pytest.mark.cold
def test_the_last_good_league_stays_in_force_in_every_process(space):
    space.write("class.csv", "name,id\nAnn Test,1\n")
    site = Site(space, roster="class.csv")
    site.invite("Ann Test")
    site.invite("Boss", "--organiser")
    site.start().wait_for_games(4)
    space.write("class.csv", "name,id\nAnn Test,1\nBob Test,2\n")
    wait_until(lambda: "Bob Test" in site.overview())

    space.write("league.yaml", "bots: [")
    wait_until(lambda: "The last good version stays in force" in site.overview())
    for job in ("checker", "publisher"):
        os.kill(helper_of(site, job), signal.SIGKILL)
    site.enter("Ann Test", script())
    site.wait_for_games(12)
    assert "not valid YAML" in site.overview()
    site.configure(rounds=3)
    site.wait_for_games(18)
    assert "not valid YAML" not in site.overview()

    # These two processes can write next to nothing, as on a full disk.
    writers = [site.process.pid, helper_of(site, "publisher")]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    for pid in writers:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (1000, limits[1]))
    site.configure(rounds=4, closes="2999-01-01 00:00")
    wait_until(lambda: "No games are played for now" in site.overview())
    assert "command again" not in site.overview() + site.log
    assert sum(row["games"] for row in site.rows().values()) == 2 * 18
    for pid in writers:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)
    site.configure()
    site.wait_for_games(24)
    assert "No games are played" not in site.overview()
    assert helper_of(site, "publisher") == writers[1]
