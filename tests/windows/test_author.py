"""Authors of bots, engines and games type their paths and read their output as on Windows."""

import io
import json
import subprocess
import zipfile

from tests.support import wait_until
from tests.windows import wine
from tests.windows.support import ARENA, PYTHON

ENGINE = """\
import os, sys
with open("started.txt", "a", encoding="utf-8") as file:
    print(sys.argv[1:], file=file)
for line in sys.stdin:
    word, *rest = line.split()
    if word == "position":
        move = "e7e5" if "moves" in rest else "e2e4"
    elif word == "go":
        print("info depth 1 score cp 0\\nbestmove", move, flush=True)
    elif word in ("uci", "isready"):
        print("uciok" if word == "uci" else "readyok", flush=True)
    elif word == "quit":
        break
"""
# This runs several commands in one process, since Wine is slow to start one.
COMMANDS = """\
import json, sys
from arena.cli import main
for words in json.load(open("commands.json")):
    sys.argv[1:] = words
    try:
        main(prog_name="arena")
    except SystemExit as stop:
        print(f"<status {stop.code}>", flush=True)
"""
WITHOUT_CONSOLE = """\
import json, sys
import arena
assert sys.stdout is None
results = arena.run("league.yaml", out="out")
with open("names.json", "w") as file:
    json.dump(sorted(results.standings.bot), file)
"""


def write_engine(windows, name):
    """Write a real .exe: the launcher that pip made for arena, with other code behind it."""
    launcher = wine.VENV / "Scripts/arena.exe"
    with zipfile.ZipFile(launcher) as behind:
        start = behind.infolist()[0].header_offset
    with zipfile.ZipFile(code := io.BytesIO(), "w") as archive:
        archive.writestr("__main__.py", ENGINE)
    windows.write(name, launcher.read_bytes()[:start] + code.getvalue())


def outputs_of(windows, *commands):
    """Return what each command prints on either stream, with its status at the end."""
    windows.write("commands.json", json.dumps(commands))
    script = windows.write("commands.py", COMMANDS)
    said = windows.python(script, encoding=None, stderr=subprocess.STDOUT).stdout.decode()
    assert "\r" not in said
    return [output.replace("<status ", "") for output in said.split(">\n")[:-1]]


def test_typed_paths_are_expanded_and_hints_suit_both_shells(windows):
    windows.env["X"] = "expanded"
    for name in ("a", "b"):
        windows.write(f"pgn [1]/{name}.pgn", '[White "Ł"]\n[Black "B"]\n[Result "1-0"]\n\n1-0\n')
    init, new, hosted, rate, text, many, device, quote, cluster = outputs_of(
        windows,
        ["init", r"Łuk's\my league", "--models"],
        ["new", r"my bots\ż.py", "--game", "anirac"],
        ["new-game", "my game.py", "--kind", "hosted"],
        ["rate", r"pgn [1]\*.pgn", "--format", "csv"],
        ["games", "~$X%X%ż"],
        ["run", r"pgn [1]\?.pgn"],
        ["new", "con.py"],
        ["check", '.\\my bots" --game anirac'],
        ["run", "missing.yaml", "--cluster", "nowhere"],
    )
    assert '  cd "Łuk\'s\\my league"\n' in init
    assert f'  C:\\"{PYTHON[3:]}" -m pip install "openai>=2"' in init
    assert 'set OPENAI_API_KEY=...  or  $env:OPENAI_API_KEY="..."' in init
    assert 'Next: arena check "my bots\\ż.py" --game anirac\n0' in new
    for written in ("Łuk's/my league/league.yaml", "my bots/ż.py", "my game.py"):
        assert b"\r" not in (windows.folder / written).read_bytes()
    assert '--game "my game.py"\nThen: arena balance "my game.py" --bot bot.py' in hosted
    assert "Ł," in rate and "2 games" in rate
    assert "unknown game '~$X%X%ż'" in text
    assert r"matches pgn [1]\a.pgn and pgn [1]\b.pgn; name one" in many
    assert "Windows keeps the name 'con' for a device" in device
    assert "before a closing quote hides that quote" in quote
    assert cluster.startswith("error: --cluster needs Linux or macOS") and cluster.endswith("2")


def test_fastchess_runs_engines_in_their_folder_without_a_shell_and_resumes(windows):
    write_engine(windows, "my engines/new.exe")
    windows.write("książka.txt", "\ufeffrnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -\r\n")
    line = [
        *("fastchess", "-engine", r"cmd=.\new.exe", r'args=--net nets\a.nnue "b c"'),
        *("-engine", "cmd=new", "name=Łuk", "-each", f"dir={windows.path('my engines')}", "st=60"),
        *("-openings", "file=książka.txt", "format=epd", "-maxmoves", "1", "-rounds", "1"),
        *"-pgnout file=games.pgn append=false -epdout file=NUL append=false".split(),
        *"-log file=m.log engine=true -use-affinity 0 -startup-ms 60000".split(),
    ]
    resume = "fastchess -config file=config.json outname=NUL -rounds 2".split()
    first, second = outputs_of(windows, line, resume)
    assert "Finished game 2 (Łuk vs new): 1/2-1/2" in first and first.endswith("0")
    assert "Finished game 2" not in second and "Finished game 4" in second and second.endswith("0")
    started = (windows.folder / "my engines/started.txt").read_text().splitlines()
    assert set(started) == {"[]", str(["--net", r"nets\a.nnue", "b c"])}
    assert (windows.folder / "games.pgn").read_bytes().count(b'[Result "1/2-1/2"]\n') == 4
    assert "Łuk ---> bestmove e7e5" in (windows.folder / "m.log").read_text()


def test_a_league_from_powershell_plays_from_a_script_with_no_console(windows, space):
    windows.bot("my bots/Łuk")
    windows.bot("my bots/__pycache__/litter")
    other = windows.path(windows.bot("other"))
    league = (
        f"game: anirac\nrules: {{size: 5}}\nrounds: 1\ntime: 60s\nworkers: 1\npython: {PYTHON}\n"
        f"bots:\n- my bots\\**\\*.py\n- path: {other}\n  args: --net C:\\a.bin\n"
    )
    windows.write("league.yaml", league.replace("\n", "\r\n").encode("utf-16"))
    script = windows.write("script.py", WITHOUT_CONSOLE)
    detached = "import subprocess as s, sys; sys.exit(s.call(sys.argv[1:], creationflags=8))"
    windows.python("-c", detached, PYTHON.replace("python.exe", "pythonw.exe"), script)
    assert json.loads((windows.folder / "names.json").read_text()) == ["other", "Łuk"]
    export = ("export", "out", "--format", "excel")
    on_linux = space.arena(*export, cwd=windows.folder).stdout
    assert windows.arena(*export, encoding="utf-8").stdout == on_linux


def test_a_pipe_without_a_reader_is_no_error(windows):
    code = (
        "import os, subprocess, sys\n"
        "reader, writer = os.pipe()\n"
        "os.close(reader)\n"
        "sys.exit(subprocess.call(sys.argv[1:], stdout=writer))"
    )
    assert windows.python("-c", code, ARENA, "new", "bot.py").stderr == ""


def test_play_reads_a_file_from_powershell_and_ctrl_break_interrupts(windows):
    code = (
        "import os, signal, sys, threading, time\n"
        "from arena.cli import main\n"
        "def interrupt():\n"
        "    while not os.path.exists('now'): time.sleep(0.05)\n"
        "    signal.raise_signal(signal.SIGBREAK)\n"
        "    open('sent', 'w').close()\n"
        "threading.Thread(target=interrupt, daemon=True).start()\n"
        "main()"
    )
    words = ("play", windows.bot("bot"), "--game", "anirac", "--time", "60s")
    process = windows.start(PYTHON, "-c", code, *words, stdin=subprocess.PIPE, encoding=None)
    process.stdin.write("żż\r\n".encode("utf-16"))
    process.stdin.flush()
    assert any("żż".encode() in line for line in process.stdout)
    windows.write("now", "")
    wait_until((windows.folder / "sent").exists)
    assert process.communicate(timeout=240)[1].endswith(b"Interrupted.\n")
    assert process.returncode == 130


def test_tune_and_balance_play_their_games(windows):
    bot = windows.bot("mine")
    usual = ("--seed", "1", "--workers", "1", "--time", "30s", "--json")
    game = ("--game", "anirac", "--rule", "size=4")
    tuned = windows.arena("tune", bot, *game, "--param", "x=1:0:5", "--games", "10", *usual)
    assert json.loads(tuned.stdout)["games"] == 10
    words = ("anirac", "--rule", "size=4", "--bot", bot, "--rounds", "2", "--out", "study")
    json.loads(windows.arena("balance", *words, *usual).stdout)
    assert windows.export("study") and not any(game["faults"] for game in windows.export("study"))
