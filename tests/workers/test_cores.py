import os
import sys

import pytest

from arena.workers.cores import own_core
from tests.support import ARENA, RANDOM, needs_linux, needs_sandbox

pytestmark = needs_linux
SHOW_CORES = "print(sorted(os.sched_getaffinity(0)))"


def test_no_two_claims_share_a_core_and_none_leaves_the_allowed_ones(space):
    code = "import os\nfrom arena.workers.cores import own_core"
    code += f"\nwith own_core(True):\n  {SHOW_CORES}; input()"
    allowed = sorted(os.sched_getaffinity(0))[:3]
    claims = [
        space.start(
            sys.executable,
            "-uc",
            code,
            stdin=-1,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        for _ in range(len(allowed) + 1)
    ]
    reported = [claim.stdout.readline().strip() for claim in claims]
    pinned = [cores for cores in reported if cores != str(allowed)]
    assert len(set(pinned)) == len(pinned) < len(claims)
    assert set(pinned) <= {str([core]) for core in allowed}


@needs_sandbox
@pytest.mark.parametrize("pin", [True, False])
def test_bots_share_their_workers_core_unless_the_league_says_no(space, pin):
    space.league([space.bot("bot", go=SHOW_CORES), RANDOM], workers=1, pin=pin, sandbox=False)
    unclaimed = ("bwrap", "--dev-bind", "/", "/", "--unshare-net")  # Out of other tests' sight.
    space.run(*unclaimed, *ARENA, "run", "league.yaml", "--out", "out")
    cores = space.play().logs_of("bot")[0].splitlines()[0].count(",") + 1
    assert cores == (1 if pin else len(os.sched_getaffinity(0)))


def test_a_claim_ends_with_the_cores_as_they_were():
    everywhere = os.sched_getaffinity(0)
    with own_core(True):
        assert os.sched_getaffinity(0) <= everywhere
    assert os.sched_getaffinity(0) == everywhere
