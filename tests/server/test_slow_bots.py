"""This test shows that games which take for ever keep no worker from a quick newcomer."""

from contextlib import suppress

import psutil

from tests.server.site import Site
from tests.support import needs_sandbox, script, wait_until


def count_sleepers(space):
    count = 0
    for process in space.processes():
        with suppress(psutil.Error):
            count += process.name() == "sleep"
    return count


@needs_sandbox
def test_a_quick_newcomer_is_played_while_every_worker_is_in_an_endless_game(space):
    endless = space.bot("endless", go="os.execvp('sleep', ['sleep', '999'])")
    site = Site(space, [*space.plain_bots(2), endless], workers=2, time="1000s")
    site.invite("new")
    site.start()
    wait_until(lambda: count_sleepers(space) == 2)
    site.enter("new", script())
    wait_until(lambda: site.rows().get("new", {}).get("games") == 8)
    assert site.rows()["endless"]["games"] == 0 and "Traceback" not in site.log
    site.stop()
    space.assert_nothing_left()
