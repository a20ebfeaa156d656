import re

import pytest

from arena.report.site import write_report
from arena.results.standings import LeagueResults
from arena.store.reader import Store
from tests.support import BOTS, RANDOM, STONES, Workspace

HOSTILE = ["<script>alert(1)</script>", "=SUM(1)", "$x^$", "[bold]\x1b[31m", "../up", "_日本語"]
HOSTILE += ["Ünal Çelik-" + "Wolfeschlegelsteinhausen" * 3]
SHOUT = r"print('</script><img src=x onerror=alert(1)> \x1b]0;x\x07\ninfo <b>deep</b>')"


@pytest.fixture(scope="package")
def league(tmp_path_factory):
    """A run with awkward names and output, a fault, a bot left out, and three kinds of game."""
    with Workspace(tmp_path_factory.mktemp("report")) as space:
        plain, loud = space.bot("plain"), space.bot("loud", go=SHOUT)
        leaky = {
            "path": space.bot(
                "leaky", go="print(os.environ['TOKEN'], sys.argv, sys.executable); 1 / 0"
            ),
            "env": {"TOKEN": "hunter2-token"},
            "args": [str(space.folder / "my files/weights")],
        }
        anirac = [{"name": name, "path": plain} for name in HOSTILE]
        anirac += [
            loud,
            leaky,
            str(BOTS / "anirac/runner.py"),
            space.write("broken.py", "raise OSError('grumble')"),
        ]
        undrawn = space.write("stones.py", re.sub(r"(?s)    def draw.*", "", STONES))
        divisions = [
            {"name": "../<Anirac>", "game": "anirac", "rules": {"size": 5}, "bots": anirac},
            {"name": "Rummy", "game": "prime-rummy", "rounds": 40},
            {"name": "Rummy offer", "game": "prime-rummy", "rules": {"upcard_offer": True}},
            {"name": "Stones", "game": undrawn},
        ]
        greedy = str(BOTS / "prime_rummy/greedy.py")
        for division in divisions[1:3]:
            division["bots"] = [greedy, RANDOM]
        space.league([loud, RANDOM], game="anirac", seed="open-sesame", divisions=divisions)
        space.terminal = space.arena("run", "league.yaml", "--out", "out", status=1)
        space.out = space.folder / "out"
        yield space


@pytest.fixture
def page(tab, league):
    tab.goto((league.out / "index.html").as_uri())
    return tab


def publish(tab, out):
    """Write a report, and open it."""
    with Store(out) as store:
        tab.goto(write_report(LeagueResults(store)).as_uri())
