"""These tests share one league of two good bots and every kind of bad one."""

import pytest

from arena.players.failure_output import add_output
from arena.process.log import LOG_BYTES
from arena.records.bots import Bot
from arena.records.games import Problem
from tests.support import RANDOM, Workspace, needs_sandbox, script

HARMLESS = {
    "chatty": {"go": r"say(b'thinking\n\n\xff\xfe bytes\n'); os.write(2, b'\xff err\n')"},
    "sloppy": {"go": r"say(f'  MOVE \t {move.upper()}  \r\n'); continue"},
    "dripping": {
        "go": "for letter in f'move {move}\\n':\n  say(letter); time.sleep(0.001)\ncontinue"
    },
    "noisy": {"go": "sys.stderr.write('x' * 2**20)"},
    "doubled": {"go": r"say(f'move {move}\nmove z9\n'); continue"},
    "informative": {"go": r"say('info depth 3\n')"},
    "one_game_only": {"line": "if word == 'result': sys.exit(0)"},
    "slow_to_leave": {"line": "if word == 'result': time.sleep(0.4); sys.exit(0)"},
    "unfinished_debug": {
        "start": "rest_of_line = ''",
        "go": r"say(f'{rest_of_line}move {move}\nmy '); rest_of_line = 'move was odd\n'; continue",
    },
    "sharing_family": {
        "start": "held = b'x' * 70 * 2**20\nfor _ in range(3): os.fork() or time.sleep(120)"
    },
    "slow_to_load": {"start": "time.sleep(3)"},
    "stubborn": {
        "start": """
            import signal, subprocess
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            subprocess.Popen(["sleep", "120"])
            subprocess.run("sleep 120 &", shell=True, start_new_session=True)
        """,
        "line": "if word == 'quit': time.sleep(120)",
    },
}
FAULTY = {
    "flooder": ("flood", "over 1 MB", {"go": r"while True: say('spam\n')"}),
    "endless_line": ("flood", "over 1 MB", {"go": "while True: say('x' * 4096)"}),
    "bare": ("illegal", "no move after it", {"go": "move = ''"}),
    "cheat": ("illegal", "'z9': a move is a square from a1 to d4", {"go": "move = 'z9'"}),
    "late": ("timeout", "within 300ms", {"go": "time.sleep(0.45)"}),
    "wordless": ("timeout", "without the word `move`", {"go": "print(move); continue"}),
    "deaf": ("timeout", "not reading its input", {"start": r"say('ready\n'); time.sleep(120)"}),
    "crasher": ("crash", "status 1: ZeroDivisionError: division by zero", {"go": "1 / 0"}),
    "killed": ("crash", "signal 11", {"go": "os.kill(os.getpid(), 11)"}),
    "exits_out_of_turn": ("crash", "status 3", {"after": "os._exit(3)"}),
    "closes_stdout": ("crash", "closed its stdout", {"go": "os.close(1); time.sleep(120)"}),
    "leaves_a_child": ("crash", "status 4", {"go": "os.fork() and os._exit(4); time.sleep(120)"}),
    "hog": ("memory", "200 MB", {"go": "held = b'x' * 300 * 2**20"}),
    "brief_hog": ("memory", "200 MB", {"go": "len(b'x' * 300 * 2**20)"}),
    "vast_hog": ("memory", "200 MB", {"go": "held = b'x' * 2**31"}),
    "family_of_hogs": (
        "memory",
        "200 MB",
        {"go": "os.fork(); os.fork(); held = b'x' * 80 * 2**20; time.sleep(120)"},
    ),
}
UNFIT = {
    "bad_syntax.py": ("def (", "SyntaxError"),
    "never_ready.py": ("import sys; sys.stdin.read()", "did not say `ready` within 5s"),
    "needs_neighbour.py": ("import chatty", "Make it a folder bot"),
    "windows.sh": ("while read line\r\ndo\r\n:\r\ndone\r\n", "Windows line endings"),
    "mystery.rb": ("puts 1", "not executable"),
}
# These must be caught by what they do, and not by the clock.
UNHURRIED = [name for name, (kind, _, _) in FAULTY.items() if kind in ("crash", "memory")]


@pytest.fixture(scope="module", params=[pytest.param(True, marks=needs_sandbox), False])
def league(request, tmp_path_factory):
    with (
        Workspace(tmp_path_factory.mktemp("rogues")) as space,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("TMPDIR", str(space.temp))
        bots = [space.bot(name, **code) for name, code in HARMLESS.items()]
        for name, (_, _, code) in FAULTY.items():
            bots.append(
                {"path": space.bot(name, **code), "time": "60s" if name in UNHURRIED else None}
            )
        bots += [space.write(name, text) for name, (text, _) in UNFIT.items()]
        space.write("wrapped/inner.py", script())
        space.write("wrapped/bot.yaml", "command: python3 inner.py | cat")
        limits = {"time": "300ms", "startup": "5s", "memory": "200MB", "sandbox": request.param}
        played = space.play(
            [RANDOM, space.bot("good"), *bots, "wrapped"], format="gauntlet", workers=2, **limits
        )
        played.space = space
        yield played


@pytest.mark.parametrize("name", ["random_bot", "good", "wrapped", *HARMLESS])
def test_a_harmless_bot_plays_on(league, name):
    assert league.faults_of(name) == []
    assert league.row(name).games >= 4


@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_loses_the_game_and_is_explained(league, name):
    kind, words, _ = FAULTY[name]
    faults = league.faults_of(name)
    assert [fault["kind"] for fault in faults] == [kind] * 4
    assert all(words in fault["detail"] for fault in faults), faults
    assert league.row(name).score == 0


@pytest.mark.parametrize("file", UNFIT)
def test_a_bot_that_cannot_start_is_left_out_with_the_cause(league, file):
    name = file.partition(".")[0]
    assert UNFIT[file][1] in league.row(name).status
    assert (league.row(name).rank, league.games_of(name)) == (None, [])


def test_an_illegal_move_is_not_among_the_moves(league):
    assert [len(game["moves"]) for game in league.games_of("cheat")] == [2, 3, 2, 3]


def test_debug_output_is_in_the_log(league):
    for log in league.logs_of("chatty"):
        assert all(text in log for text in ("thinking", r"\xff\xfe bytes", r"\xff err"))
    assert all("move z9" in log for log in league.logs_of("doubled"))


def test_a_long_log_is_cut(league):
    assert all("bytes cut" in log and len(log) < LOG_BYTES + 100 for log in league.logs_of("noisy"))


def test_no_process_is_left(league):
    league.space.assert_nothing_left()


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_script_that_is_not_utf_8_is_told_how_to_save_it(space, encoding):
    bot = space.write("bot.py", "name = 'Zoë'\n".encode(encoding))
    said = space.arena("check", bot, "--game", "anirac", status=1).stdout
    assert "Save the file as UTF-8" in said


@pytest.mark.parametrize(
    ("cause", "output", "neighbours", "hint"),
    [
        ("(a DLL that it needs is missing)", "", ("z.dll",), "name its folder"),
        ("(a DLL that it needs is missing)", "", ("notes.txt",), "link it statically"),
        ("exited", "The system cannot find the path specified.", ("new",), "name its folder"),
        ("exited", "", ("new",), "the earlier hint"),
    ],
)
def test_a_windows_program_that_lacks_a_file_is_told_why(cause, output, neighbours, hint):
    bot = Bot("e", "v", "f", ("./e.bat",), None, (), (), None, neighbours)
    problem = Problem("crash", cause, hint="the earlier hint")
    assert hint in add_output(problem, output, bot, None).hint
