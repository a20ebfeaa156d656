"""These tests use a real scheduler and real workers on loopback, each in a folder of its own."""

import json
import pickle
import shutil
import signal
import socket
import subprocess
import sys
import threading

import pytest

from arena.commands.arguments import GameOptions
from arena.process.files import list_files
from arena.process.staging import stage
from arena.records.bots import BotSource, Hosting
from arena.records.identity import Context
from arena.records.tables import GameRange
from arena.workers import dask_node
from arena.workers.jobs import Batch
from tests.support import EXAMPLES, RANDOM, ROOT, STONES, needs, script, wait_until

pytest.importorskip("distributed", reason="needs the dask extra")

DASK = (sys.executable, "-m", "dask")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Cluster:
    def __init__(self, space, *options):
        self.space = space
        self.workers = []
        file = space.folder / "scheduler.json"
        loopback = ("--host", "127.0.0.1", "--port", "0", "--dashboard-address", "127.0.0.1:0")
        self.scheduler = space.start(
            *DASK,
            "scheduler",
            *loopback,
            "--no-dashboard",
            "--scheduler-file",
            file,
            *options,
            **QUIET,
        )
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, **env):
        home = self.space.temp / f"worker{len(self.workers)}"
        home.mkdir()
        env = self.space.env | {"TMPDIR": str(home), "XDG_CACHE_HOME": str(home)} | env
        options = (
            "--nthreads",
            "1",
            "--no-nanny",
            "--no-dashboard",
            "--host",
            "127.0.0.1",
            "--dashboard-address",
            "127.0.0.1:0",
        )
        self.workers.append(
            self.space.start(*DASK, "worker", self.address, *options, cwd=home, env=env, **QUIET)
        )
        return home


def slow_bots(space):
    return [space.bot(f"b{n}", line="word == 'game' and time.sleep(0.06)") for n in range(2)]


def test_workers_that_die_and_join_give_exactly_the_games_of_a_local_run(space):
    space.write("folder/main.py", script(start="import tests.helper"))
    space.write("folder/tests/helper.py", "")
    space.write("folder/bot.yaml", "build: cp main.py built.py\ncommand: python3 built.py")
    space.write("course/main.py", script(start="import agent"))
    entry = {"path": space.write("entry.py", ""), "harness": "course", "hand_in": "agent.py"}
    cluster = Cluster(space)
    homes = [cluster.add_worker(), cluster.add_worker()]
    local = space.play(
        [*slow_bots(space), "folder", entry],
        game=space.write("stones.py", STONES),
        rounds=20,
        out="local",
        workers=2,
    )
    run = space.start_run("--cluster", cluster.address)
    wait_until(
        lambda: space.stored() > 10 and all(list(home.glob("arena/builds/*")) for home in homes)
    )
    cluster.workers[0].kill()
    assert space.stored() < len(local.games)
    cluster.add_worker()
    assert run.wait(180) == 0, run.stderr.read()
    assert space.export() == local.games
    assert space.stored() == len(local.games)
    wait_until(lambda: not list(space.temp.glob("worker*/arena-*")))


def test_a_run_that_is_cut_off_says_so_and_resumes_locally(space):
    cluster = Cluster(space)
    cluster.add_worker()
    unbroken = space.play(slow_bots(space), game="prime-rummy", rounds=40, out="local", workers=2)
    for cut_off, status, words in (
        (lambda run: run.send_signal(signal.SIGINT), 130, "go on"),
        (lambda _: cluster.scheduler.kill(), 2, "lost the Dask scheduler"),
    ):
        shutil.rmtree(space.folder / "out", ignore_errors=True)
        run = space.start_run("--cluster", cluster.address)
        wait_until(space.stored)
        cut_off(run)
        _, said = run.communicate(timeout=60)
        assert run.returncode == status and words in said and "Traceback" not in said, said
        assert 0 < space.stored() < len(unbroken.games)
        assert space.play().games == unbroken.games


def test_an_unreachable_scheduler_is_a_clear_error(space):
    space.league(space.plain_bots(2))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        said = space.arena("run", "league.yaml", "--cluster", address, status=2).stderr
    assert f"cannot reach a Dask scheduler at {address}" in said and "Traceback" not in said


def test_a_worker_with_another_version_is_refused(space):
    other = shutil.copytree(ROOT / "arena", space.folder / "other/arena")
    with (other / "version.py").open("a") as file:
        file.write('VERSION = "0.0.1"\n')
    cluster = Cluster(space)
    cluster.add_worker(PYTHONPATH=str(other.parent))
    space.league(space.plain_bots(2))
    assert (
        "has arena 0.0.1"
        in space.arena("run", "league.yaml", "--cluster", cluster.address, status=2).stderr
    )


@needs("openssl")
def test_dasks_own_tls_settings_are_honoured(space):
    certificate = str(space.folder / "cluster.pem")
    request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost".split()
    space.run("openssl", *request, "-keyout", certificate, "-out", certificate)
    plain = space.env
    space.env = plain | {"DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION": "True"}
    for setting in ("CA_FILE", "SCHEDULER__CERT", "WORKER__CERT", "CLIENT__CERT"):
        space.env[f"DASK_DISTRIBUTED__COMM__TLS__{setting}"] = certificate
    cluster = Cluster(space, "--protocol", "tls")
    cluster.add_worker()
    space.league([RANDOM, space.bot("other")])
    words = ("run", "league.yaml", "--out", "out", "--cluster", cluster.address)
    assert cluster.address.startswith("tls://")
    assert "cannot reach" in space.arena(*words, env=plain, status=2).stderr
    space.arena(*words)
    assert len(space.export()) == 4


def test_a_task_that_is_run_twice_never_shows_one_process_a_deal_twice(space):
    path = space.folder / space.bot("b", start="me = os.urandom(8).hex()", go="print(me)")
    bots = [stage(BotSource(name, path), space.temp) for name in "ab"]
    parcel = {name: file.read_bytes() for name, file in list_files(path).items()}
    table = Context("1", GameOptions("prime-rummy").candidates([])[0]).table(bots)
    message = pickle.dumps((Hosting(), Batch([GameRange(table, [0])])))
    try:
        answers = [dask_node.perform("run", 1, message, (bots[0].files, parcel)) for _ in range(2)]
    finally:
        dask_node.end("run")
        wait_until(
            lambda: "arena-dask-node" not in [thread.name for thread in threading.enumerate()]
        )
    first, second = (pickle.loads(answer)[-1].played[0].records[0] for answer in answers)
    assert first.moves == second.moves
    assert first.logs[0] != second.logs[0]


OLD_SCHEDULER = """
from distributed import Scheduler

def dask_setup(scheduler):
    scheduler.handlers["identity"] = lambda: Scheduler.identity(scheduler)  # It takes no limit.
    scheduler.handlers["versions"] = lambda packages: {"packages": {"distributed": "2024.8.0"}}
"""


def test_a_scheduler_with_another_dask_is_named_with_both_versions(space):
    old = Cluster(space, "--preload", space.folder / space.write("old.py", OLD_SCHEDULER))
    space.league(space.plain_bots(2))
    said = space.arena("run", "league.yaml", "--cluster", old.address, status=2).stderr
    assert "has Dask 2024.8.0, but the runner has 20" in said and "Traceback" not in said


def test_every_kind_of_game_plays_on_a_cluster_as_it_does_here(space, trusted_games):
    cluster = Cluster(space)
    cluster.add_worker()
    games = [str(path) for path in sorted(EXAMPLES.iterdir()) if path.name[0] != "_"]
    divisions = [{"game": game} for game in games]
    local = space.play(space.plain_bots(2), game=games[0], divisions=divisions, out="local")
    assert space.play(cluster=cluster.address).games == local.games
