"""A referee of the organiser's starts real bots through their stubs, in each usual convention."""

import os
import signal
import tempfile
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import psutil
import pytest
import yaml

from arena.common.errors import ArenaError, GameError
from arena.games.spec import GameChoice, load_game
from arena.players.starter import BotStarter
from arena.process import outside
from arena.process.handover import Stubs
from arena.process.launcher import Launcher
from arena.process.staging import stage
from arena.records.bots import BotSource, Hosting
from arena.records.games import BotError
from arena.records.terms import Limits, Terms
from arena.records.time_control import REFEREES_TIME
from arena.referee.deal import GamePlan
from arena.referee.referee import Referee
from tests.support import Workspace, needs_sandbox, wait_until

SEED = str(2**62 + 12345)
# As cg-brutaltester's referees do, it takes -p1 BOT, and prints a line of points for each seat.
# It starts each bot from a thread that ends at once.
BRUTALTESTER = """\
import json, subprocess, sys
from concurrent.futures import ThreadPoolExecutor
flags = dict(zip(sys.argv[1::2], sys.argv[2::2]))
bots, points = [], []
for command in (flags[flag] for flag in flags if flag.startswith("-p")):
    with ThreadPoolExecutor() as thread:
        start = thread.submit(subprocess.Popen, command.split(" "), stdin=-1, stdout=-1, bufsize=0)
    bots.append(start.result())
for bot in bots:
    try:
        bot.stdin.write(b"go\\n")
        points.append(int(bot.stdout.readline()))
    except (OSError, ValueError):
        points.append(-1)
    bot.kill()
json.dump({"seed": flags["-d"]}, open(flags["-l"], "w"))
print("League level: 4.", *points, flags["-d"], sep="\\n")
"""
BRUTALTESTER_KEYS = {
    "command": "python3 -S referee.py {bots} -d seed={seed} -l {replay}",
    "each": "-p{n} {bot}",
}
# As the scripts for psyleague and cgarena do, it gives each bot to a shell, and prints JSON.
JSON_REFEREE = """\
import json, subprocess, sys
runs = [subprocess.run(bot, shell=True, input=b"go\\n", stdout=-1) for bot in sys.argv[2:]]
points = [int(run.stdout or -1) for run in runs]
ranks = [sum(other > mine for other in points) for mine in points]
print(json.dumps({"ranks": ranks, "errors": [int(run.returncode > 0) for run in runs], %s}))
"""
RANKS_ONLY = """true {bots}; echo '{"ranks": [0, 1]}'"""


def answering(number):
    return f"read line; echo {number}; read line"


def is_watchdog(process):
    with suppress(psutil.Error):
        return "watchdog.py" in str(process.cmdline())
    return True


class Bench(Workspace):
    """This plays single games in the test's own process."""

    def game(self, *bots, memory=2**30, source=None, **keys):
        self.write("mine/referee.py", keys.pop("referee", BRUTALTESTER))
        described = BRUTALTESTER_KEYS | {"seats": len(bots)} | keys
        self.write("mine/game.yaml", yaml.safe_dump(described))
        spec = GameChoice("mine", self.folder).specify(None, {})
        terms = Terms("mine", spec, 0, Limits(time=REFEREES_TIME, memory=memory))
        self.players = []
        for seat, code in enumerate(bots):
            path = self.folder / self.write(f"my bots/bot {seat}.sh", code)
            bot = stage(BotSource(f"bot{seat}", path, **source or {}), self.starter.copies)
            self.players.append(self.starter.start(bot, terms))
        seats = tuple(range(len(bots)))
        try:
            return Referee(load_game(spec)).play(GamePlan(0, seats, seats, SEED, ()), self.players)
        finally:
            wait_until(lambda: not self.launched(), 15)

    def launched(self):
        return [process for process in self.processes() if not is_watchdog(process)]


@contextmanager
def opened(folder, sandbox):
    with Bench(folder) as bench, pytest.MonkeyPatch.context() as patch:
        bench.temp = bench.temp / "with a blank"
        bench.temp.mkdir()
        patch.setattr(tempfile, "tempdir", str(bench.temp))
        with Launcher(Hosting(sandbox=sandbox)) as launcher:
            patch.undo()
            launcher.scratch.mark["BENCH"] = str(bench.temp)  # By this, its processes are known.
            bench.launcher, bench.warnings = launcher, []
            bench.starter = BotStarter(
                launcher, launcher.scratch.folder, warn=bench.warnings.append
            )
            yield bench


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("bench"), None) as bench:
        yield bench


def kinds(record):
    return {fault.seat: fault.problem.kind for fault in record.faults}


def test_a_referee_for_brutaltester_gives_points_and_a_replay(bench):
    record = bench.game(answering(3), answering(7), answering(5))
    assert (record.points, record.ending, record.moves) == ((3, 7, 5), "finished", [])
    assert "replay.json" in dict(record.attachments)


@pytest.mark.parametrize("extras", ['"test_data": {}, "player_data": [{}] * 3', '"attributes": []'])
def test_a_referee_for_psyleague_or_cgarena_gives_ranks_and_errors(bench, extras):
    keys = {"command": ["{python}", "-S", "referee.py", "{seed}", "{bots}"], "each": "{bot}"}
    bots = ("echo 1", "echo 9; echo Error: oops >&2; exit 3", "echo 2")
    record = bench.game(*bots, referee=JSON_REFEREE % extras, result="json", **keys)
    assert record.scores == pytest.approx((1 / 3, 0, 2 / 3)) and record.points is None
    assert record.fault.problem.detail == "exited with status 3: Error: oops"


def test_it_needs_neither_a_sandbox_nor_a_compiler(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.process.system.unix.stubs._compiled_stub", lambda _: None)
    with opened(tmp_path, sandbox=False) as bench:
        command = "for bot in {bots}; do $bot 4 </dev/null | cat; done"
        record = bench.game("echo $1", "echo $(($1 + $#))", command=command, each="{bot}")
    assert record.points == (4, 5)


def test_a_fault_has_the_kind_that_arena_saw_and_the_masked_log(bench):
    hog = "read line; big=$(head -c 60000000 /dev/zero | tr '\\0' x); sleep 60"
    bots = ("echo Error: $KEY >&2; exit 1", hog, answering("nonsense"), answering(0))
    record = bench.game(*bots, memory=2**25, source={"env": (("KEY", "hunter2"),)})
    assert kinds(record) == {0: "crash", 1: "memory", 2: "forfeit"}
    assert record.faults[0].problem.quote == "Error: ***"
    assert record.scores[3] > max(record.scores[:3])


def test_a_bot_that_fails_only_once_its_referee_has_hung_up_has_not_crashed(bench):
    command = "true | {bots} | cat; echo -1"
    record = bench.game("cat; echo EOFError >&2; exit 1", command=command, each="{bot}")
    assert kinds(record) == {0: "forfeit"}


def test_too_much_memory_is_a_fault_even_if_the_referee_fails_at_it(bench):
    hog = "big=$(head -c 60000000 /dev/zero | tr '\\0' x); sleep 60"
    keys = {"command": "{bots} exit 1", "each": "{bot} | cat;"}
    assert kinds(bench.game("true", hog, memory=2**25, **keys)) == {1: "memory"}


def test_a_flood_on_stderr_does_not_block_a_bot(bench):
    record = bench.game(f"head -c 3000000 /dev/zero >&2; {answering(1)}", answering(2))
    assert record.points == (1, 2) and "bytes cut" in bench.players[0].log.take()


def test_a_bot_that_inherits_the_referees_stdout_cannot_print_the_result(bench):
    record = bench.game("echo 9", "echo 9", command="{bots} echo 1; echo 2", each="{bot};")
    assert record.points == (1, 2) and bench.players[0].log.take() == "9\n"


@needs_sandbox
def test_a_bot_sees_neither_the_seed_nor_the_referees_folder(bench):
    look = "cat /proc/[0-9]*/{cmdline,environ} >&2; grep -rl secre[t] /tmp /arena/game* >&2"
    bench.game(f"{look}; {answering(1)}", answering(2), referee=f"{BRUTALTESTER}# secret")
    seen = bench.players[0].log.take()
    assert "HOME=/tmp" in seen and SEED not in seen and "referee.py" not in seen


def test_a_seed_may_have_31_bits_and_a_wrong_answer_to_a_file_is_no_crash(bench):
    keys = {"command": "{bots} <referee.py >answer; echo -{seed31}", "each": "{bot}"}
    record = bench.game("echo wrong", **keys)
    assert record.points == (-12345,) and kinds(record) == {0: "forfeit"}


def test_a_bot_can_open_a_file_that_is_its_stdin_but_cannot_rewrite_it(bench):
    keys = {"command": "echo 5 >in; chmod 666 in; {bots} <in >out; cat in", "each": "{bot}"}
    assert bench.game("cat /dev/stdin >&2; echo 9 >/proc/self/fd/0", **keys).points == (5,)
    assert bench.players[0].log.take().startswith("5\n")


def test_a_referee_that_starts_no_bot_can_blame_none(bench):
    with pytest.raises(GameError, match="reported a fault, but started no bot"):
        bench.game("true", command="true {bots}; echo -1")


def test_a_seat_with_a_fault_needs_no_points_and_gets_the_lowest(bench):
    result = """'{"points": [null, -7], "errors": [1, 0]}'"""
    keys = {"command": f"{{bots}} echo {result}", "each": "{bot};", "result": "json"}
    record = bench.game("true", "true", lowest_points=-100, **keys)
    assert (record.points, record.scores) == ((-100, -7), (0, 1))


def test_stubs_avoid_a_folder_in_which_no_program_may_run(bench, monkeypatch):
    usable = ["/var/tmp"]
    monkeypatch.setattr(os, "ST_NOEXEC", 1, raising=False)
    monkeypatch.setattr(os, "statvfs", lambda path: SimpleNamespace(f_flag=str(path) not in usable))
    monkeypatch.setattr("arena.process.system.unix.stubs._compiled_stub", lambda _: None)
    assert Stubs(bench.launcher).folder.is_relative_to(os.path.realpath("/var/tmp"))
    usable.clear()
    with pytest.raises(ArenaError, match="set TMPDIR"):
        Stubs(bench.launcher)


def test_bots_end_with_the_game_though_the_referee_kills_only_their_shells(bench):
    referee = """import subprocess, sys
for bot in sys.argv[1:]:
    shell = subprocess.Popen(f"{bot}; :", shell=True, stdout=-1, start_new_session=True)
    print(int(shell.stdout.readline()))
    shell.kill()
"""
    keys = {"command": "python3 -S referee.py {bots}", "each": "{bot}", "referee": referee}
    assert bench.game(*["sleep 60 & echo 1; sleep 60"] * 2, **keys).points == (1, 1)


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("echo 1; echo 2; exit 1", "exited with status 1"),
        ("true", "printed no result"),
        ("echo 1", "printed only 1 number"),
        ("yes", "wrote over 1 MB to stdout"),
        ("sleep 60", "did not end within its limit of 1s"),
    ],
)
def test_a_referee_that_fails_is_the_games_error_and_leaves_no_process(
    bench, monkeypatch, ending, cause
):
    monkeypatch.setattr(outside, "MAX_OUTPUT_BYTES", 2**20)
    keys = {"command": f"echo trouble >&2; {{bots}} {ending}", "each": "{bot} &"}
    with pytest.raises(GameError, match="no bot is to blame") as raised:
        bench.game("sleep 60", "sleep 60", limit="1s" if "sleep" in ending else "1m", **keys)
    assert cause in str(raised.value)
    assert "trouble" in str(raised.value) or "sleep" in ending  # It may not have had the time.


def test_a_failed_build_is_the_games_error(bench):
    with pytest.raises(GameError, match=r"Its build exited with status 2\.\n  no compiler"):
        bench.game("true", build="echo no compiler >&2; exit 2")


def test_a_bot_whose_program_is_missing_fails_before_any_game(bench):
    with pytest.raises(BotError, match="not installed"):
        bench.game("true", source={"command": ("no-such-program",)})


def write_league(space, bots, **keys):
    space.write("mine/referee.py", BRUTALTESTER)
    space.write("mine/game.yaml", yaml.safe_dump(BRUTALTESTER_KEYS | keys))
    names = [space.write(f"{name}.sh", code) for name, code in bots.items()]
    space.write("league.yaml", yaml.safe_dump({"game": "mine/", "rounds": 2, "bots": names}))


def test_a_league_builds_its_referee_once_starts_it_only_for_games_and_resumes(space):
    calls = space.folder / "calls"
    command = f"echo run >> {calls}; touch litter; {BRUTALTESTER_KEYS['command']}"
    command = command.replace("referee.py", "built.py")
    build = f"echo build >> {calls}; cp referee.py built.py"
    write_league(space, {"low": answering(1), "high": answering(2)}, command=command, build=build)
    for _ in range(2):
        played = space.play(workers=2)
        assert [row.bot for row in played.rows] == ["high", "low"]
        assert calls.read_text().split() == ["build", *["run"] * 4]


def test_a_ranking_by_points_says_so_if_the_referee_gives_none(space):
    write_league(space, {"a": "true", "b": "true"}, result="json", command=RANKS_ONLY)
    league = space.folder / "league.yaml"
    league.write_text(f"{league.read_text()}rank_by: points\n")
    assert "gives no points to rank by" in " ".join(space.play().warnings)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_a_run_that_is_stopped_in_a_game(space, number):
    write_league(space, {"a": "exec sleep 61", "b": "exec sleep 61"})
    run = space.start_run("--workers", "1")

    def is_bot(process):
        with suppress(psutil.Error):
            return process.cmdline() == ["sleep", "61"]

    def bots():
        return list(filter(is_bot, psutil.Process(run.pid).children(recursive=True)))

    wait_until(lambda: len(bots()) == 2)
    running = bots()
    run.send_signal(number)
    run.communicate()
    wait_until(lambda: not any(map(is_bot, running)), 15)
    space.assert_nothing_left()


def test_a_check_plays_a_bot_against_itself_and_claims_no_times(space):
    write_league(space, {"bot": answering(1)})
    checked = space.arena("check", "bot.sh", "--game", "mine/")
    assert "50% against itself" in checked.stdout and "1s" not in checked.stdout + checked.stderr
