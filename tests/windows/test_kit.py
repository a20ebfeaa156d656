"""An entrant on Windows takes part in a ladder that runs on Linux."""

import io
import re
import shutil
import zipfile

from arena.commands.kit.build import save_kit
from arena.common.file_names import flaw_on_windows
from tests.server.site import Site
from tests.support import script
from tests.windows import wine
from tests.windows.wine import windows_path

SYSTEM_PYTHON = windows_path(wine.PYTHON / "python.exe")
READS_ITS_DATA = 'assert open("données/Łuk.txt", "rb").read() == b"1\\r\\n"\n'


def contents_of(file):
    with zipfile.ZipFile(file) as kit:
        return [
            (one.filename, one.create_system, one.external_attr, one.CRC) for one in kit.filelist
        ]


def test_an_entrant_practises_checks_and_submits(windows, space):
    (space.folder / space.write("engine", "\x7fELF")).chmod(0o755)
    rival = {"path": space.write("Zoë.py", script()), "share": True}
    site = Site(space, [rival, {"path": "engine", "share": True}], time="30s", startup="60s")
    site.start().invite("Ann", "Bob")
    zipfile.ZipFile(io.BytesIO(site.ask("/kit.zip").body)).extractall(windows.folder)
    kit = windows.folder / "kit"
    readme = (kit / "README.md").read_text()
    assert "Only Linux can run `bots/engine`" in readme
    blocks = re.findall(r"```sh\n(.*?)```", readme, re.DOTALL)
    _, play, _, upload = (line.split()[1:] for line in "".join(blocks).splitlines())

    # pip would take too long under Wine, so the wheel is unpacked and its libraries are borrowed.
    windows.run(SYSTEM_PYTHON, "-m", "venv", "--without-pip", "kit/.venv")
    libraries = kit / ".venv/Lib/site-packages"
    (libraries / "borrowed.pth").write_text(windows_path(wine.LIBRARIES))
    zipfile.ZipFile(next(kit.glob("*.whl"))).extractall(libraries)
    env = windows.env | {"ARENA_TOKEN": f'"{site.tokens["Ann"]}" '}  # cmd's `set` may leave this.

    def run(*words, status=0):
        done = windows.run(SYSTEM_PYTHON, *words, cwd=kit, env=env, status=status)
        return done.stdout + done.stderr

    assert "First run: python install.py" in run(*play, status=1)
    (kit / ".venv/Scripts/arena.exe").touch()
    (kit / "mine/données").mkdir()
    (kit / "mine/données/Łuk.txt").write_bytes(b"1\r\n")
    code = (kit / "mine/bot.py").read_text() + READS_ITS_DATA
    (kit / "mine/bot.py").write_text(code, newline="\r\n")
    league = kit / "league.yaml"
    league.write_text(league.read_text().replace("rounds: 5", "rounds: 1"))
    assert "engine is a program for Linux" in run(*play, "--workers", "1", status=1)
    games = windows.export("kit/reports/league")
    assert [(sorted(one["bots"]), one["faults"]) for one in games] == [(["Zoë", "mine"], [])] * 2
    assert "OK" in run("arena", "check", "mine")
    assert "accepted" in run(*upload)

    env = space.env | {"ARENA_TOKEN": site.tokens["Bob"], "no_proxy": "*"}
    space.arena("submit", str(kit / "mine"), "--to", site.url, env=env)
    from_windows, from_linux = (
        {path.relative_to(entry): path.read_bytes() for path in entry.rglob("*") if path.is_file()}
        for name in ("Ann", "Bob")
        for entry in space.folder.glob(f"entries/*/{name}")
    )
    assert from_windows == from_linux and len(from_linux) >= 2

    site.wait_for_games(12)
    site.stop()
    out = shutil.copytree(space.folder / "out", windows.folder / "out", symlinks=True)
    assert [one for one in out.rglob("*") if one.is_symlink() or flaw_on_windows(one.name)] == []
    words = ("export", "out", "--format", "jsonl")
    assert windows.arena(*words, encoding="utf-8").stdout == space.arena(*words).stdout


def test_a_kit_is_the_same_from_windows_and_the_server_is_refused(windows):
    windows.write("Zoë/main.py", script())
    windows.write("Zoë/Deep/b.txt", "")
    (windows.folder / windows.write("tool", "#!/bin/sh\n")).chmod(0o755)
    windows.write("bids/game.yaml", "command: node lib/referee.js {bots}")
    windows.write("bids/lib/referee.js", "")
    bots = "[{path: Zoë, share: true}, {path: tool, share: true}]"
    text = f"submissions: entries\ndivisions: [{{game: anirac, bots: {bots}}}, {{game: bids/}}]"
    league = windows.write("league.yaml", text)
    windows.arena("kit", league, "--url", "http://site")
    save_kit(windows.folder / league, windows.folder / "linux.zip", "http://site")
    assert contents_of(windows.folder / "kit.zip") == contents_of(windows.folder / "linux.zip")
    for command in ("serve", "invite"):
        said = windows.arena(command, league, status=2).stderr
        assert "a ladder's server needs Linux or macOS" in said and "pip" not in said
