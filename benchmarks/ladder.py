"""A ladder with 100 entrants and 100,000 stored games, while it plays on."""

import io
import json
import re
import subprocess
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import psutil
import yaml
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from benchmarks.harness import ARENA, HERE, play, show

ENTRANTS, NEWCOMERS, CLIENTS, UPLOADS = 100, 3, 50, 1000
LOAD_SECONDS = 10
BOT = (HERE / "instant.c").read_text()
LEAGUE: dict[str, Any] = {
    "game": "anirac",
    "rules": {"size": 4},
    "submissions": "entries",
    "seed": 1,
}


class Site:
    def __init__(self, file: Path) -> None:
        names = [f"entrant {number}" for number in range(ENTRANTS + NEWCOMERS)]
        place = [str(file), "--out", str(file.with_suffix(""))]
        invited = json.loads(subprocess.check_output([ARENA, "invite", *place, "--json", *names]))
        self.tokens = [one["token"] for one in invited]
        self.process = subprocess.Popen(
            [ARENA, "serve", *place, "--port", "0"], stdout=-1, text=True
        )
        assert self.process.stdout
        self.port = int(re.findall(r":(\d+)/", self.process.stdout.readline())[0])

    def ask(self, path: str, entrant: int = 0, code: str | None = None) -> Any:
        headers, body = {"Authorization": f"Bearer {self.tokens[entrant]}"}, None
        if code is not None:
            mark, body = encode_multipart({"file": FileStorage(io.BytesIO(code.encode()), "bot.c")})
            headers["Content-Type"] = f"multipart/form-data; boundary={mark}"
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request("POST" if body else "GET", path, body, headers)
        return json.load(connection.getresponse())

    def status(self, entrant: int, id: int) -> str:
        return str(self.ask(f"/api/submissions/{id}", entrant)["status"])

    def games_of(self, entrant: int) -> int:
        rows = self.ask("/api/standings")
        return sum(row["games"] for row in rows if row["bot"] == f"entrant {entrant}")

    def memory(self) -> int:
        """Of the runner and its three helpers."""
        runner = psutil.Process(self.process.pid)
        helpers = [one for one in runner.children() if "arena.server.helpers" in one.cmdline()]
        return sum(one.memory_info().rss for one in (runner, *helpers))


def wait_until(condition: Callable[[], bool]) -> None:
    while not condition():
        time.sleep(0.1)


def latency(site: Site, path: str) -> float:
    """The 95th percentile, with every client asking again as soon as it has its answer."""
    gate = threading.Barrier(CLIENTS)

    def client(_: int) -> list[float]:
        connection, seconds = HTTPConnection("127.0.0.1", site.port), []
        gate.wait()
        end = time.perf_counter() + LOAD_SECONDS
        while (started := time.perf_counter()) < end:
            connection.request("GET", path)
            answer = connection.getresponse()
            assert answer.read() and answer.status == 200
            seconds.append(time.perf_counter() - started)
        return seconds

    with ThreadPoolExecutor(CLIENTS) as pool:
        return quantiles([one for some in pool.map(client, range(CLIENTS)) for one in some], n=20)[
            -1
        ]


def first_rank(site: Site, entrant: int) -> tuple[float, float]:
    """Seconds to a newcomer's verdict, and to its rank."""
    started = time.perf_counter()
    id = site.ask("/api/submissions", entrant, f"{BOT}// {entrant}")["id"]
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
            seconds = latency(site, path)
            measure = f"GET {path}, {CLIENTS} clients, 95th percentile"
            show(measure, f"{1000 * seconds:.0f} ms", "200 ms", seconds <= 0.2)
        times = [first_rank(site, ENTRANTS + number) for number in range(NEWCOMERS)]
        for place, (what, target) in enumerate((("verdict", 5), ("rank", 15))):
            seconds = median(one[place] for one in times)
            show(
                f"from an upload to its {what}",
                f"{seconds:.1f} s",
                f"{target} s",
                seconds <= target,
            )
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
        site.process.terminate()
        site.process.wait()
