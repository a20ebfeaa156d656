"""A ladder with 100 entrants and 100,000 stored games, and a small one with awkward entrants.

`python -m benchmarks.ladder` measures only the second, in about a minute.
"""

import io
import json
import os
import random
import re
import subprocess
import tempfile
import threading
import time
import zipfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import psutil
import yaml
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from arena.store.reader import Store
from benchmarks.harness import ARENA, HERE, instant_bots, play, show

ENTRANTS, NEWCOMERS, CLIENTS, UPLOADS = 100, 3, 50, 1000
LOAD_SECONDS = 10
CROWD_SECONDS = 20
BOT = (HERE / "instant.c").read_text()
SLOW_BOT = """
import time
from arena.sdk import run
def choose(turn):
    end = time.monotonic() + 0.8
    while time.monotonic() < end:
        pass
    return turn.legal[0]
run(choose)
"""
ENDLESS_BUILDS = ("sleep 9999", "sleep 9998", "while true; do true; done")
QUICK_OPPONENTS, ROUNDS = 4, 10
LEAGUE: dict[str, Any] = {
    "game": "anirac",
    "rules": {"size": 4},
    "submissions": "entries",
    "seed": 1,
}


class Site:
    def __init__(self, file: Path, entrants: int = ENTRANTS) -> None:
        names = [f"entrant {number}" for number in range(entrants + 10)]
        self.out = file.with_suffix("")
        place = [str(file), "--out", str(self.out)]
        invited = json.loads(subprocess.check_output([ARENA, "invite", *place, "--json", *names]))
        self.tokens = [one["token"] for one in invited]
        self.process = subprocess.Popen(
            [ARENA, "serve", *place, "--port", "0"], stdout=-1, text=True
        )
        assert self.process.stdout
        self.port = int(re.findall(r":(\d+)/", self.process.stdout.readline())[0])

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()

    def ask(
        self, path: str, entrant: int = 0, code: str | bytes | None = None, name: str = "bot.c"
    ) -> Any:
        headers, body = {"Authorization": f"Bearer {self.tokens[entrant]}"}, None
        if code is not None:
            contents = io.BytesIO(code.encode() if isinstance(code, str) else code)
            mark, body = encode_multipart({"file": FileStorage(contents, name)})
            headers["Content-Type"] = f"multipart/form-data; boundary={mark}"
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request("POST" if body else "GET", path, body, headers)
        return json.load(connection.getresponse())

    def cookie(self, entrant: int) -> str:
        """Sign an entrant in, and return the cookie that they have after a look at their page."""
        cookie = ""
        for path in (f"/join?token={self.tokens[entrant]}", "/me"):
            connection = HTTPConnection("127.0.0.1", self.port)
            connection.request("GET", path, headers={"Cookie": cookie})
            cookie = connection.getresponse().headers.get("Set-Cookie", cookie).split(";")[0]
        return cookie

    def status(self, entrant: int, id: int) -> str:
        return str(self.ask(f"/api/submissions/{id}", entrant)["status"])

    def games_of(self, entrant: int) -> int:
        rows = self.ask("/api/standings")
        return sum(row["games"] for row in rows if row["bot"] == f"entrant {entrant}")

    def quick_games_of(self, name: str) -> int:
        """Count a bot's stored games against the league's own bots, which are all quick."""
        with Store(self.out) as store:
            return sum(
                store.count(table, range(ROUNDS))
                for table in store.tables(store.manifest().divisions[0].context)
                if name in (names := {bot.name for bot in table.bots})
                and all(other.startswith("bot") for other in names - {name})
            )

    def memory(self) -> int:
        """Of the runner and its three helpers."""
        runner = psutil.Process(self.process.pid)
        helpers = [one for one in runner.children() if "arena.server.helpers" in one.cmdline()]
        return sum(one.memory_info().rss for one in (runner, *helpers))


def wait_until(condition: Callable[[], bool], pause: float = 0.1) -> None:
    while not condition():
        time.sleep(pause)


def latency(site: Site, path: str, duration: float, signed_in: bool, pause: float) -> float:
    """The 95th percentile, with every client asking again `pause` seconds after its answer."""
    gate = threading.Barrier(CLIENTS)

    def client(entrant: int) -> list[float]:
        headers = {"Cookie": site.cookie(entrant)} if signed_in else {}
        headers["Accept-Encoding"] = "gzip"  # As from a browser.
        connection, seconds = HTTPConnection("127.0.0.1", site.port), []
        gate.wait()
        time.sleep(random.uniform(0, pause))
        end = time.perf_counter() + duration
        while (started := time.perf_counter()) < end:
            connection.request("GET", path, headers=headers)
            answer = connection.getresponse()
            assert answer.read() and answer.status == 200
            seconds.append(time.perf_counter() - started)
            if pause:
                time.sleep(pause)
        return seconds

    with ThreadPoolExecutor(CLIENTS) as pool:
        return quantiles([one for some in pool.map(client, range(CLIENTS)) for one in some], n=20)[
            -1
        ]


def show_latency(
    site: Site, path: str, duration: float, *, signed_in: bool = False, pause: float = 0
) -> None:
    seconds = latency(site, path, duration, signed_in, pause)
    pace = f" every {pause} s" if pause else ""
    measure = f"GET {path}, {CLIENTS} clients{pace}, 95th percentile"
    show(measure, f"{1000 * seconds:.0f} ms", "200 ms", seconds <= 0.2)


def first_rank(
    site: Site, entrant: int, code: str = "", name: str = "bot.c"
) -> tuple[float, float]:
    """Seconds to a newcomer's verdict, and to its rank."""
    started = time.perf_counter()
    id = site.ask("/api/submissions", entrant, code or f"{BOT}// {entrant}", name)["id"]
    wait_until(lambda: site.status(entrant, id) == "accepted")
    verdict = time.perf_counter() - started
    wait_until(lambda: site.games_of(entrant) > 0)
    return verdict, time.perf_counter() - started


def memory_after(site: Site, numbers: range) -> int:
    """One upload in ten is a new version; the others hold no program."""
    for number in numbers:
        entrant, code = number // 10 % ENTRANTS, BOT * (number % 10 == 9)
        id = site.ask("/api/submissions", entrant, f"{code}// {number}")["id"]
        while code and site.status(entrant, id) != "accepted":
            time.sleep(0.1)
    return site.memory()


def seconds_for_quick_games(site: Site, entrant: int) -> float:
    """Return the seconds from a newcomer's verdict to the last of its games against quick bots."""
    id = site.ask("/api/submissions", entrant, f"{BOT}// {entrant}")["id"]
    wait_until(lambda: site.status(entrant, id) == "accepted")
    started = time.perf_counter()
    wait_until(lambda: site.quick_games_of(f"entrant {entrant}") == 2 * ROUNDS * QUICK_OPPONENTS)
    return time.perf_counter() - started


def built_by(command: str) -> bytes:
    """Return the zip of a bot with this build step."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("bot.yaml", yaml.safe_dump({"build": command, "command": "./bot"}))
    return file.getvalue()


def show_first_rank(verdict: float, rank: float, when: str = "") -> None:
    show(f"from an upload to its verdict{when}", f"{verdict:.1f} s", "5 s", verdict <= 5)
    show(f"from an upload to its rank{when}", f"{rank:.1f} s", "15 s", rank <= 15)


def last_second(site: Site, file: Path, quick_entrant: int) -> None:
    """Close the ladder just after a crowd's uploads, which a quick bot's comes just before."""
    closes = int(time.time()) + 4
    with file.open("a") as league:
        league.write(f"closes: {datetime.fromtimestamp(closes, UTC):%Y-%m-%dT%H:%M:%SZ}\n")

    def upload(entrant: int) -> Any:
        time.sleep(max(0, closes - 0.9 - time.time()))
        return site.ask("/api/submissions", entrant, f"{BOT}// {entrant}")

    with ThreadPoolExecutor(ENTRANTS) as pool:
        answers = pool.map(upload, range(ENTRANTS))
        time.sleep(max(0, closes - 1 - time.time()))
        show_first_rank(*first_rank(site, quick_entrant), ", with the crowd")
        taken = {entrant: answer["id"] for entrant, answer in enumerate(answers) if "id" in answer}
    show("uploads taken, all sent in the last second", str(len(taken)), "100", len(taken) == 100)
    time.sleep(max(0, closes + CROWD_SECONDS - time.time()))
    statuses = Counter(site.status(entrant, id) for entrant, id in taken.items())
    figure = ", ".join(f"{count} {status}" for status, count in sorted(statuses.items()))
    show(f"those uploads {CROWD_SECONDS} s after the deadline", figure)


def awkward_entrants(folder: Path) -> None:
    """Measure what a slow bot, endless builds and a crowd at the deadline cost a quick bot."""

    def small_ladder(name: str) -> Path:
        league = {"game": "anirac", "seed": 1, "rounds": ROUNDS, "submissions": f"{name}-entries"}
        file = folder / f"{name}.yaml"
        file.write_text(yaml.safe_dump(league | {"bots": instant_bots(QUICK_OPPONENTS)}))
        return file

    def wait_for_house_games(site: Site) -> None:
        games = 2 * ROUNDS * (QUICK_OPPONENTS - 1)
        wait_until(lambda: site.quick_games_of("bot0") == games)
        time.sleep(5)

    spare_entrants = iter(range(ENTRANTS, ENTRANTS + 10))
    with closing(Site(small_ladder("calm"))) as site:
        wait_for_house_games(site)
        calm = seconds_for_quick_games(site, ENTRANTS)
    (slow_bot := folder / "awkward-entries/anirac/slow.py").parent.mkdir(parents=True)
    slow_bot.write_text(SLOW_BOT)
    with closing(Site(file := small_ladder("awkward"))) as site:
        wait_for_house_games(site)
        seconds = seconds_for_quick_games(site, next(spare_entrants))
        figure = f"{seconds / calm:.1f} ({seconds:.1f} s against {calm:.1f} s)"
        show("80 quick games beside a slow bot, against without", figure, "3", seconds <= 3 * calm)
        builds = {
            entrant: site.ask("/api/submissions", entrant, built_by(command), "bot.zip")["id"]
            for command, entrant in zip(ENDLESS_BUILDS, spare_entrants, strict=False)
        }
        site.ask("/api/submissions", next(spare_entrants), SLOW_BOT, "bot.py")
        show_first_rank(*first_rank(site, next(spare_entrants)), ", behind slow checks")
        last_second(site, file, next(spare_entrants))
        assert all(site.status(entrant, id) == "checking" for entrant, id in builds.items())


def main(folder: Path) -> None:
    for number in range(ENTRANTS):
        (file := folder / f"entries/anirac/entrant {number}.c").parent.mkdir(
            parents=True, exist_ok=True
        )
        file.write_text(BOT)
    show("stored games", f"{play(folder / 'ladder', rounds=11, **LEAGUE).games:,}")
    (file := folder / "ladder.yaml").write_text(yaml.safe_dump(LEAGUE | {"rounds": 1000}))
    site = Site(file)
    try:
        for path in ("/", "/api/standings"):
            show_latency(site, path, LOAD_SECONDS)
        times = [first_rank(site, ENTRANTS + number) for number in range(NEWCOMERS)]
        verdicts, ranks = zip(*times, strict=True)
        show_first_rank(median(verdicts), median(ranks))
        file.write_text(yaml.safe_dump(LEAGUE | {"rounds": 11}))
        early = memory_after(site, range(UPLOADS // 5))
        late = memory_after(site, range(UPLOADS // 5, UPLOADS))
        figure = f"{late / early:.2f} ({late / 2**20:.0f} MB)"
        show(
            f"memory after {UPLOADS:,} uploads against {UPLOADS // 5}",
            figure,
            "1.1",
            late / early <= 1.1,
        )
    finally:
        site.close()
    awkward_entrants(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["XDG_CACHE_HOME"] = temporary
        awkward_entrants(Path(temporary))
