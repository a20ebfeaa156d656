"""A kit plays the contest's rules with nothing but Python, and gives no secret away."""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from arena.commands.kit import wheel
from arena.commands.kit.build import save_kit
from arena.commands.kit.defaults import options_in_kit
from arena.common.errors import ArenaError
from arena.config.league import read_league
from tests.support import EXAMPLES, RANDOM, ROOT, STONES, needs, script

SECRET = "s3cret-words"
TELLING_GAME = f"{STONES}\nimport arena\nprint('arena is', arena.__file__)\n"
PLAYS_AGENT = "import agent\nfrom arena.sdk import run\nrun(agent.choose)\n"
AGENT = "def choose(turn):\n    return turn.random_move()\n"


@pytest.fixture
def small_wheel(monkeypatch):
    """Spare a test the time that packing all of arena takes."""
    monkeypatch.setattr(
        wheel, "own_files", lambda: {"arena/__init__.py": ROOT / "arena/version.py"}
    )


def unpack(space, bots=(), **keys):
    space.league(list(bots), **{"submissions": "entries", "seed": SECRET} | keys)
    save_kit(space.folder / "league.yaml", space.folder / "kit.zip", "https://cup.example/")
    zipfile.ZipFile(space.folder / "kit.zip").extractall(space.folder / "my home")
    return space.folder / "my home/kit"


def names_in(kit):
    return {str(path.relative_to(kit)) for path in kit.rglob("*") if path.is_file()}


def shared(path, **keys):
    return {"path": path, "share": True} | keys


def commands_in(kit):
    blocks = re.findall(r"```sh\n(.*?)```", (kit / "README.md").read_text(), re.DOTALL)
    return [shlex.split(line) for block in blocks for line in block.splitlines()]


def git(folder, *words):
    who = ("-c", "user.name=x", "-c", "user.email=x@example.org")
    subprocess.run(["git", *who, *words], cwd=folder, check=True, capture_output=True)


@pytest.mark.cold
def test_the_readmes_commands_work_in_a_new_environment(space):
    space.write("stones/game.py", TELLING_GAME)
    space.write("stones/private/notes", SECRET)
    space.write("frame/main.py", PLAYS_AGENT)
    space.write("frame/agent.py", AGENT)
    keys = {"game": "stones/", "rules": {"pile": 9}, "harness": "frame", "hand_in": "agent.py"}
    kit = unpack(space, [shared(RANDOM), space.bot("hidden")], **keys)
    # The environment borrows the test's libraries, since downloading them would take too long.
    venv.create(kit / ".venv", symlinks=True)
    (libraries,) = kit.glob(".venv/lib/*/site-packages")
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (space.temp / "bash").symlink_to(shutil.which("bash"))  # The PATH has no other program.
    env = {"PATH": str(space.temp), "HOME": str(space.temp), "PIP_NO_INDEX": "1"}

    def run(command, status=0):
        assert command[0] == "python3"
        done = space.run(sys._base_executable, *command[1:], cwd=kit, env=env, status=status)
        return done.stdout + done.stderr

    install, play, versus, upload = commands_in(kit)
    assert "python3 install.py" in run(play, status=1)
    run(install)
    said = run(play)
    assert set(re.findall("arena is (.*)", said)) == {str(libraries / "arena/__init__.py")}
    games = space.export(str(kit / "reports/league"))
    assert [(sorted(one["bots"]), one["faults"]) for one in games] == [
        (["mine", "random_bot"], [])
    ] * 10
    assert (kit / "reports/league/index.html").is_file()
    shutil.copytree(kit / "mine", kit / "old")
    (kit / "mine/agent.py").write_text(f"{AGENT}# It is better.\n")
    assert "undecided" in run([*versus, "--max-games", "2", "--workers", "1"], status=1).lower()
    for page in kit.glob("docs/*.md"):
        links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
        assert [link for link in links if not (page.parent / link).exists()] == []
    assert (kit / "docs/tutorial.md").is_file()
    assert upload == "python3 arena submit mine --to https://cup.example".split()


@pytest.mark.parametrize("place", ["folder", "frame", "stones/private"])
def test_nothing_private_is_given_wherever_it_lies(tmp_path, small_wheel, place):
    files = {
        "stones/game.py": STONES,
        "stones/words": "public",
        "stones/Private/list": SECRET,
        "stones/private/list": SECRET,
        "frame/main.py": PLAYS_AGENT,
        "frame/agent.py": AGENT,
        "folder/main.py": script(),
        f"{place}/class.csv": f"name\n{SECRET}\n",
        f"{place}/entries/stones/Ann.py": SECRET,
        f"{place}/league.yaml~": SECRET,
        f"{place}/reports/league/results.db": SECRET,
    }
    for folder in ("stones", "frame", "folder"):
        files |= {f"{folder}/{name}": SECRET for name in (f"{folder}.py", ".env", ".git/config")}
    files[f"{place}/league.yaml"] = f"""
        seed: {SECRET}
        signup: {{code: {SECRET}}}
        roster: class.csv
        submissions: entries
        game: {tmp_path}/stones/
        harness: {tmp_path}/frame
        hand_in: agent.py
        bots:
          - {{path: {tmp_path}/folder, share: true, env: {{KEY: {SECRET}}}}}
          - {tmp_path}/frame/agent.py
          - {tmp_path}/stones/stones.py
          - {tmp_path}/frame/frame.py
          - {{path: {tmp_path}/folder/folder.py, name: inner}}"""
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    targets = [f"{place}/{name}" for name in ("league.yaml", "class.csv", "entries")]
    for folder in ("stones", "frame", "folder"):
        for number, target in enumerate([*targets, "stones/private/list", "frame/frame.py"]):
            (tmp_path / folder / f"link{number}").symlink_to(tmp_path / target)
        os.link(tmp_path / place / "league.yaml", tmp_path / folder / "hard")
    (tmp_path / "stones/history").symlink_to(".git")
    save_kit(tmp_path / place / "league.yaml", tmp_path / "kit.zip", "http://site")
    with zipfile.ZipFile(tmp_path / "kit.zip") as kit:
        given = {name: kit.read(name) for name in kit.namelist()}
    for word in (SECRET, str(tmp_path)):
        assert [name for name, data in given.items() if word.encode() in data] == []
    assert {name.removeprefix("kit/") for name in given if name.count("/") > 1} == {
        *("games/stones/game.py", "games/stones/words", "bots/folder/main.py"),
        *("harnesses/frame/main.py", "harnesses/frame/agent.py", "mine/agent.py"),
    }


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("command: sh", "an installed program"),
        ("path: a.py, secrets: [KEY]", "`secrets`"),
        ("path: a.py, mounts: [stones/game.py]", "`mounts`"),
        ("path: entries/stones/b.py", "a submission"),
        ("path: link.py", "a submission"),
        ("path: stones/private/c.py", "`private`"),
        (f"path: a.py, args: [--net={RANDOM}]", "a path on this machine"),
        ("path: a.py, env: {KEY: abcdefgh}, args: [abcdefgh]", "a value of its `env`"),
    ],
)
def test_a_bot_that_cannot_be_shared_is_a_mistake_on_its_line(space, entry, cause):
    for name in ("a.py", "entries/stones/b.py", "stones/private/c.py", "stones/game.py"):
        space.write(name, STONES)
    (space.folder / "link.py").symlink_to("entries/stones/b.py")
    text = f"game: stones/\nsubmissions: entries\nbots:\n- {{{entry}, share: true}}\n"
    with pytest.raises(ArenaError, match=f"league.yaml:4: share: .*{cause}"):
        read_league(space.folder / space.write("league.yaml", text), playable=False)


ENGINE = {"protocol": "uci", "nodes": 9, "time": "40/60+0.5", "time_margin": "20ms", "cores": 2}
ADJUDICATE = {"resign": {"score": 5, "moves": 2}, "draw": {"score": 0, "after": 9}, "max_moves": 80}
GAMES = [
    ("", {"game": "prime-rummy", "players": 3, "time_bank": "2s", "memory": "100MB"}),
    ("", {"game": "anirac", "rules": {"ko": True}, "book": "book.txt", "book_plies": 1}),
    ("", {"game": str(EXAMPLES / "solo.py"), "startup": "3s", "time": "none"}),
    ("", {"game": str(EXAMPLES / "teams.py"), "openings": 1}),
    ("chess", {"game": "chess", "adjudicate": ADJUDICATE} | ENGINE),
    ("kaggle_environments", {"game": "kaggle:connectx", "rules": {"rows": 5}, "time_bank": "0s"}),
    ("pettingzoo", {"game": "pettingzoo:classic.rps_v2", "rules": {"max_cycles": 3}}),
    ("pyspiel", {"game": "openspiel:hex", "rules": {"board_size": 4}}),
]


@pytest.mark.parametrize(("library", "keys"), GAMES, ids=[Path(k["game"]).stem for _, k in GAMES])
def test_the_kit_has_the_contests_terms_and_an_opponent(space, small_wheel, library, keys):
    if library:
        pytest.importorskip(library)
    space.write("book.txt", "a1 b2\nc3 d4\n")
    kit = unpack(space, signup="open", **keys)
    (contest,) = read_league(space.folder / "league.yaml", playable=False).divisions
    league = read_league(kit / "league.yaml")
    (home,) = league.divisions
    assert (home.terms, home.engine, league.seed) == (contest.terms, contest.engine, None)
    assert {bot.name for bot in home.bots} == {"mine", "starter"}
    options = options_in_kit(kit, {}, "mine")
    (terms,) = options.candidates([bot := options.bot(str(kit / "mine"))])
    assert terms._replace(division="", common_deals=False) == home.terms._replace(
        division="", common_deals=False
    )
    assert bot.engine == home.engine
    extras = re.findall(r"`(\w+)` extra", (kit / "requirements.txt").read_text())
    assert extras == ([keys["game"].partition(":")[0]] if library else [])


def test_flags_replace_the_contests_settings_and_an_opponent_keeps_its_own(space, small_wheel):
    space.write("frame/main.py", PLAYS_AGENT)
    space.write("frame/agent.py", AGENT)
    keys = {"rules": {"ko": True}, "time": "70ms", "time_bank": "1s", "hand_in": "agent.py"}
    kit = unpack(space, [shared(RANDOM)], game="anirac", harness="frame", **keys)
    options = options_in_kit(kit, {"time": "5s+1s", "openings": 0, "game": "Anirac"}, "mine")
    (terms,) = options.candidates([])
    assert (str(terms.limits.time), terms.openings) == ("5s+1s", 0)
    assert dict(terms.game.rules)["ko"] is True
    assert options.bot(str(kit / "mine")).harness.hand_in == "agent.py"
    assert not options.with_flags().bot(str(kit / "bots/random_bot.py")).harness
    other = options_in_kit(kit, {"game": "go"}, "mine")
    assert (other.time, other.harness, other.rules) == (None, None, ())
    (kit / "league.yaml").write_text("divisions: [")
    with pytest.raises(ArenaError, match=r"league\.yaml cannot be read"):
        options_in_kit(kit, {}, "mine")


@needs("git")
def test_several_games_and_stages_with_bots_of_every_form(space, small_wheel):
    space.write("b/bot.py", "old")
    space.write("b/league.yaml.orig", SECRET)
    git(space.folder, "init")
    git(space.folder, "add", "b")
    git(space.folder, "commit", "-m", "First")
    space.write("b/bot.py", "new")
    (space.folder / space.write("tool", "#!/bin/sh")).chmod(0o755)
    settings = {"args": ["a b"], "options": {"depth": "007"}, "time": "1s+1s", "network": True}
    bots = [
        shared(space.write("a/bot.py", "a"), name="mine", **settings),
        *map(shared, ("b@HEAD", "tool")),
        shared(space.write("c/bot.py", "c")),
    ]
    divisions = [
        {"name": "Final", "from": {"Open": 2}, "time": "9s"},
        {"name": "Open", "bots": bots},
        {"name": "Same", "from": {"Open": 2}},
        {"name": "Past", "at": "2001-01-01 00:00", "time": "7s"},
        {"name": "Go", "game": "go"},
    ]
    kit = unpack(space, game="anirac", divisions=divisions)
    home = {one.terms.division: one for one in read_league(kit / "league.yaml").divisions}
    assert list(home) == ["Open", "Go", "Final"]
    assert home["Open"].against == home["Final"].against == ("mine", "b@HEAD", "tool", "bot")
    first, past, tool, namesake, own = home["Open"].bots
    assert (first.args, first.engine.options) == (("a b",), (("depth", "007"),))
    assert (str(first.time), first.network, tool.command) == ("1s+1s", True, ("./tool",))
    assert (first.path.read_text(), namesake.path.read_text()) == ("a", "c")
    assert [(file.name, file.read_text()) for file in past.path.iterdir()] == [("bot.py", "old")]
    assert own.name == "mine 2" and "A bot for go." in (kit / "mine/go/bot.py").read_text()


@pytest.mark.parametrize("is_public", [True, False])
def test_a_referee_and_a_book_are_given_only_by_a_league_that_shares(space, small_wheel, is_public):
    space.write("bids/game.yaml", "command: sh referee.sh {bots}\noptions: {size: '3'}\n")
    space.write("bids/referee.sh", "echo 1; echo 0")
    space.write("bids/private/maps", SECRET)
    divisions = [{"game": "bids/"}, {"game": "anirac", "book": space.write("book.txt", "a1\n")}]
    keys = {"signup": "open"} if is_public else {}
    kit = unpack(space, game="anirac", divisions=divisions, **keys)
    readme = (kit / "README.md").read_text()
    given = {name for name in names_in(kit) if name.startswith(("games", "books"))}
    assert "First put your bot in `mine/bids/`" in readme
    if is_public:
        assert given == {"games/bids/game.yaml", "games/bids/referee.sh", "books/book.txt"}
        contest = read_league(space.folder / "league.yaml", playable=False).divisions[0]
        home = read_league(kit / "league.yaml").divisions[0]
        assert home.terms.game.rules == contest.terms.game.rules == (("size", "3"),)
    else:
        assert not given and "Get the referee of bids" in readme and "opening book" in readme


def test_the_readme_says_what_some_systems_cannot_use(space, small_wheel):
    for name in ("main.py", "aux.py", "Net", "net", "what?/a", "x."):
        space.write(f"odd/{name}", "")
    (space.folder / space.write("engine", "\x7fELF")).chmod(0o755)
    space.league([shared("odd"), shared("engine")], submissions="entries")
    save_kit(space.folder / "league.yaml", space.folder / "kit.zip", "http://[::1]:80")
    with zipfile.ZipFile(space.folder / "kit.zip") as kit:
        readme = " ".join(kit.read("kit/README.md").decode().split())
        programs = {one.filename for one in kit.infolist() if one.external_attr >> 16 & 0o100}
    assert programs == {"kit/arena", "kit/bots/engine"}
    assert "Only Linux can run `bots/engine`." in readme and '--to "http://[::1]:80"' in readme
    assert "unpack `bots/odd/aux.py`, `bots/odd/net`, `bots/odd/what?/a` and 1 more." in readme


@pytest.mark.parametrize("book", ["private/a.txt", "Private/books/a.txt", "link.txt"])
def test_a_book_anywhere_in_a_private_folder_is_not_given(space, small_wheel, book):
    for name in ("private/a.txt", "Private/books/a.txt"):
        space.write(name, "a1\n")
    (space.folder / "link.txt").symlink_to("private/a.txt")
    assert not (unpack(space, game="anirac", signup="open", book=book) / "books").exists()


@needs("git")
def test_the_wheel_is_the_same_from_a_clone_and_from_an_installed_wheel(tmp_path, monkeypatch):
    packed = wheel.build_wheel(own := wheel.own_files())
    tracked = subprocess.check_output(["git", "ls-files", "arena"], cwd=ROOT, text=True).split()
    assert {name for name in own if not name.startswith("arena/docs/")} == set(tracked)
    needed = wheel.needs()

    zipfile.ZipFile(io.BytesIO(packed)).extractall(tmp_path)
    monkeypatch.setattr(wheel, "_PACKAGE", tmp_path / "arena")
    monkeypatch.setattr("arena.common.shipped._PACKAGE", tmp_path / "arena")
    monkeypatch.syspath_prepend(tmp_path)
    for stray in ("notes.py", "starters/mine.yaml", "docs/plan.md", "league.yaml"):
        (tmp_path / "arena" / stray).write_text(SECRET)
    assert wheel.needs() == needed and wheel.build_wheel(wheel.own_files()) == packed

    shutil.rmtree(next(tmp_path.glob("*.dist-info")))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    git(tmp_path, "init")
    git(tmp_path, "add", *own)
    assert wheel.build_wheel(wheel.own_files()) == packed
