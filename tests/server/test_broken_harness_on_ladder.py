"""A ladder whose harness breaks goes on serving, and keeps uploads waiting until it is mended."""

from tests.server.site import Site
from tests.support import needs_sandbox, wait_until

pytestmark = needs_sandbox

HARNESS = "import agent\nfrom arena.sdk import run\nrun(lambda turn: agent.choose(turn.legal))\n"
GOOD = "def choose(legal):\n    return legal[0]\n"


def test_no_upload_is_blamed_for_a_broken_harness(space):
    space.write("course/main.py", HARNESS)
    site = Site(space, harness="course", hand_in="agent.py")
    site.invite("Ann", "Bo")
    site.invite("Boss", "--organiser")
    site.start().enter("Ann", GOOD, "agent.py")
    wait_until(lambda: sum("Ann" in game["bots"] for game in space.export()) == 8)
    games = space.export()

    space.write("course/main.py", f"import absent\n{HARNESS}")
    wait_until(lambda: "course/main.py:1: the harness fails" in site.overview())
    upload = site.upload("Bo", "def choose(legal):\n    return 1 / 0\n", "agent.py")
    wait_until(lambda: "uploads cannot be checked for now: course/main.py:1" in site.log)
    assert site.ask("/").status == 200 and space.export() == games

    space.write("course/main.py", HARNESS)
    verdict = site.verdict("Bo", upload)
    assert verdict["status"] == "refused" and "agent.py, line 2" in verdict["reason"]
    wait_until(lambda: "the harness fails" not in site.overview())
