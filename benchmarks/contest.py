"""A public contest: 500 entrants in an adaptive division, in the middle of a long wave.

`python -m benchmarks contest` takes about five minutes.
"""

import time
from contextlib import closing
from pathlib import Path
from typing import Any

import yaml

from arena.common.observer import Observer
from arena.config.league import read_league
from arena.records.manifest import Pick
from arena.runner.copies import BotCopies
from arena.runner.division_run import DivisionRun
from arena.runner.forecast import forecast
from arena.store.reader import ALL_ROUNDS, Store
from arena.store.writer import Writer
from benchmarks.harness import play, show
from benchmarks.ladder import BOT, Site, first_rank, show_latency, wait_until

IN_C, IN_PYTHON = 400, 100
ENTRANTS = IN_C + IN_PYTHON
EARLIER_GAMES = 50  # Each bot in C has so many, on average, before the ladder starts.
LOAD_SECONDS = 6
POLL_SECONDS = 2
LEAGUE: dict[str, Any] = {
    "game": "anirac",
    "format": "adaptive",
    "submissions": "entries",
    "seed": 1,
}
PYTHON_BOT = """
import random, time
from arena.sdk import run
def choose(turn):
    end = time.monotonic() + {seconds}
    while time.monotonic() < end:
        pass
    return random.choice(turn.legal)
run(choose)
# {entrant}
"""


def store_next_wave(file: Path) -> list[Pick]:
    """Choose a wave as a run does, and return all the picks so far."""
    league, observer = read_league(file), Observer()
    assert league.seed
    with Writer(file.with_suffix("")) as store, BotCopies(observer) as copies:
        (plan,) = forecast(league, league.seed, store, copies, observer).plans.values()
        assert DivisionRun(plan, store).schedule_next_stage()
        return store.picks(plan.division.context)


def prepare(folder: Path) -> tuple[Path, list[Pick]]:
    """Return a league whose bots in C have played, and its picks. The last wave is unplayed."""
    (entries := folder / "entries/anirac").mkdir(parents=True)
    for entrant in range(IN_C):
        (entries / f"entrant {entrant}.c").write_text(BOT)
    show("stored games", f"{play(folder / 'contest', games=EARLIER_GAMES, **LEAGUE).games:,}")
    for entrant in range(IN_C, ENTRANTS):
        code = PYTHON_BOT.format(seconds=0.02, entrant=entrant)
        (entries / f"entrant {entrant}.py").write_text(code)
    (file := folder / "contest.yaml").write_text(yaml.safe_dump(LEAGUE))
    return file, store_next_wave(file)


def games_lacking(out: Path, picks: list[Pick]) -> int:
    """Return how many of the games of `picks` are not stored."""
    picked = {pick.bots for pick in picks}
    with Store(out) as store:
        tables = store.tables(store.manifest().divisions[0].context)
        stored = sum(store.count(table, ALL_ROUNDS) for table in tables if table.bots in picked)
    return 2 * sum(pick.rounds for pick in picks) - stored


def measure(file: Path, picks: list[Pick]) -> None:
    started = time.perf_counter()
    with closing(Site(file, ENTRANTS)) as site:
        show("from the start to the first page", f"{time.perf_counter() - started:.0f} s")
        wait_until(lambda: all(row["games"] for row in site.ask("/api/standings")), 1)
        show(f"and until all {ENTRANTS} have a rank", f"{time.perf_counter() - started:.0f} s")
        for path in ("/", "/api/standings", "/rules"):
            show_latency(site, path, LOAD_SECONDS)
        show_latency(site, "/me", LOAD_SECONDS, signed_in=True)
        for path in ("/", "/me"):  # live.js polls the page that it is on.
            show_latency(site, path, LOAD_SECONDS, signed_in=True, pause=POLL_SECONDS)
        lacking, started = games_lacking(site.out, picks), time.perf_counter()
        newcomers = {
            "in C": (f"{BOT}// new", "bot.c"),
            "in Python": (PYTHON_BOT.format(seconds=0, entrant="new"), "bot.py"),
        }
        for entrant, (language, (code, name)) in enumerate(newcomers.items(), ENTRANTS):
            _, seconds = first_rank(site, entrant, code, name)
            figure = f"{seconds:.1f} s"
            show(f"from a newcomer's upload {language} to its rank", figure, "30 s", seconds <= 30)
        left = games_lacking(site.out, picks)
        needs = left * (time.perf_counter() - started) / max(1, lacking - left)
        figure = f"{left:,} games, or {needs:.0f} s at that pace"
        show("what was then left of the wave", figure, "over 60 s", needs > 60)


def main(folder: Path) -> None:
    measure(*prepare(folder))
