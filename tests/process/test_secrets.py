"""A secret reaches its own running bot alone, and no value is ever stored or shown."""

import psutil
import pytest

import arena
from arena.commands.arguments import GameOptions
from arena.commands.check import open_starter
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.config.league import read_league
from arena.players.bot import retire
from arena.process.staging import stage
from arena.runner.copies import BotCopies
from arena.store.reader import Store
from tests.players.engines import gtp, uci
from tests.support import RANDOM, needs_sandbox, script, with_and_without_sandbox

KEY = "ZQXJ-7Hq\\2'vWn KVBZ-81mT/pYc+RJWQ"
TOKEN = "GXZV-3kLd-JQWZ-90bN-XKVQ"
PIECES = ("ZQXJ", "KVBZ", "RJWQ", "GXZV", "JQWZ", "XKVQ")
GRANTS = {"secrets": ["API_KEY"], "env": {"TOKEN": TOKEN}}
BOTH = "import os; both = os.environ['API_KEY'] + ' ' + os.environ['TOKEN']"
CHAT = """\
from arena.games import Game, IllegalMove, Outcome, State
class Chat(Game):
    name = "chat"
    lists_moves = False
    openings = 0
    def start(self, setup):
        return Talk()
class Talk(State):
    said = 0
    def random_move(self, seat, rng):
        return "hello"
    def play(self, move):
        if move.startswith("bad"):
            raise IllegalMove(f"{move[:12]} is rude")
        self.said += 1
        self.seat = self.said % 2
        if self.said == 4:
            self.outcome = Outcome.from_points([1, 1], "done")
        return move
    def view(self, seat):
        return {"said": str(self.said)}
"""
CHATTER = """
print(both, repr(both), both.encode(), file=sys.stderr)
say(f"{both}\\ninfo {both} {'.' * 280}\\n")
for letter in both:
    say(letter)
    os.write(2, b".")
say("\\n")
print("." * 4070 + both * 300, file=sys.stderr)
move = "my key is " + os.environ["API_KEY"]
"""
SNOOP = "assert 'API_KEY' not in os.environ"


def assert_hidden(*texts):
    assert [piece for piece in PIECES for text in texts if piece in text] == []


def assert_not_stored(space, *folders):
    """Search every file, and every game once it is unpacked, and return the text of the games."""
    for folder in (*(space.folder / name for name in folders), space.folder / "cache"):
        files = [path for path in folder.rglob("*") if path.is_file()]
        assert_hidden(*(file.read_text("latin-1") for file in files))
    with Store(space.folder / "out") as store:
        games = [store.find_game(game["id"]).record for game in space.export()]
        text = repr([*games, store.manifest()])
    assert_hidden(text)
    return text


@pytest.fixture
def keyed(space, monkeypatch):
    for name, value in (("API_KEY", KEY), ("XDG_CACHE_HOME", str(space.folder / "cache"))):
        monkeypatch.setenv(name, value)
        space.env[name] = value
    return space


@with_and_without_sandbox
def test_a_bot_that_prints_its_key_in_every_way_gives_nothing_away(space, keyed, sandbox):
    space.write("built/main.py", script(start=f"{BOTH}; assert not open('seen').read()"))
    space.write("built/bot.yaml", 'build: printf %s "$API_KEY" > seen\ncommand: python3 main.py')
    bots = [
        space.bot("chatter", start=BOTH, go=CHATTER),
        space.bot("crasher", start=BOTH, go="{}[both]"),
        space.bot("rude", start=BOTH, go="move = 'bad ' + os.environ['TOKEN'] + ' ' + both"),
        space.bot("cut", start=BOTH, go="say(both[:20]); sys.exit(3)"),
        space.bot("unready", start=f"{BOTH}; sys.exit(both)"),
        "built",
    ]
    space.league(
        [{"path": path, **GRANTS} for path in bots],
        game=space.write("chat.py", CHAT),
        format="gauntlet",
        against=[space.bot("snoop", go=SNOOP)],
        rounds=1,
        sandbox=sandbox,
    )
    done = space.arena("run", "league.yaml", "--out", "out", status=1)
    assert_hidden(done.stdout, done.stderr)
    stored = assert_not_stored(space, "out")
    for words in ("my key is ***", "KeyError", "move bad *** *** ***", "bytes cut", "API_KEY=…"):
        assert words in stored
    games = space.export()
    at_fault = {game["bots"][fault["seat"]] for game in games for fault in game["faults"]}
    assert at_fault == {"crasher", "rude", "cut"} and len(games) == 10


@needs_sandbox
def test_no_command_line_holds_a_secret(space, keyed):
    options = GameOptions("anirac", secrets=["API_KEY"])
    path = space.folder / space.bot("bot", start=f"assert os.environ['API_KEY'] == {KEY!r}")
    with (
        BotCopies(Observer()) as copies,
        open_starter(options.hosting, copies, Observer()) as starter,
    ):
        player = starter.start(copies.take(options.bot(str(path))), options.terms("anirac"))
        children = psutil.Process().children(recursive=True)
        lines = repr([child.as_dict(["cmdline"]) for child in children])  # A zombie has none.
        retire([player])
    assert "bwrap" in lines
    assert_hidden(lines)


def test_engines_give_nothing_away(space, keyed):
    greeting = f"{BOTH}\nword == 'uci' and say(both + '\\nid name ' + both)"
    search = "say('info depth 1 score cp 5 pv ' + 'a' * 30 + both)"
    chess = [
        uci(space, "talker", line=greeting, go=search, **GRANTS),
        uci(space, "illegal", line=greeting, go="move = both", **GRANTS),
    ]
    remark = f"{BOTH}\nif word == 'genmove': reply = '= pass\\n' + both"
    go = [
        gtp(space, "passer", line=remark) | GRANTS | {"env": {"TOKEN": TOKEN, "PLAN": "pass"}},
        gtp(space, "wrong", line=f"{BOTH}\nif word == 'genmove': reply = '= ' + both") | GRANTS,
    ]
    divisions = [{"game": "chess", "bots": chess}, {"game": "go", "bots": go}]
    played = space.play(chess, game="chess", divisions=divisions, rounds=1)
    stored = assert_not_stored(space, "out")
    assert "bestmove ***" in stored and "= *** ***" in stored and " pv aaa" in stored
    assert played.faults_of("passer") == []  # A value from `env` may be a move.


def test_only_the_names_are_part_of_a_version(scripted, monkeypatch):
    first, second = scripted.plain_bots(2)
    scripted.play([first, second])
    for name in ("API_KEY", "OTHER"):
        monkeypatch.setenv(name, KEY)
    said = scripted.play([first, {"path": second, "secrets": ["API_KEY", "OTHER"]}]).said
    assert "the bot bot1 changed (`secrets` is new)" in " ".join(said)
    stored = scripted.stored()
    monkeypatch.setenv("API_KEY", "another key")
    scripted.play([first, {"path": second, "secrets": ["OTHER", "API_KEY"]}])
    assert scripted.stored() == stored
    said = scripted.play([first, {"path": second, **GRANTS, "secrets": "OTHER"}]).said
    assert "`secrets` differs" in " ".join(said)
    league = read_league(scripted.folder / "league.yaml")
    assert_hidden(repr(league), repr(stage(league.divisions[0].bots[1], scripted.temp)))


def test_an_unset_secret_stops_only_the_commands_that_would_play_its_bot(space, keyed, monkeypatch):
    first, second = space.plain_bots(2)
    space.play([first, {"path": second, "secrets": "API_KEY"}], submissions="entries", out="kept")
    space.arena("freeze", "kept")
    monkeypatch.delenv("API_KEY")
    with pytest.raises(ArenaError, match="bot1 needs the secret API_KEY, which is not set"):
        arena.run(space.folder / "league.yaml", space.folder / "out")
    space.env["API_KEY"] = ""
    flags = ("--game", "anirac", "--secret", "API_KEY")
    for words in (
        ("run", "league.yaml", "--out", "out"),
        ("run", "league.yaml", "--out", "out", "--dry-run"),
        ("check", second, *flags),
        ("play", second, *flags),
        ("versus", second, first, "--out", "out", *flags),
        ("tune", second, "--param", "a=1:0:2", "--out", "out", *flags),
    ):
        said = space.arena(*words, status=2).stderr
        assert "bot1 needs the secret API_KEY, which is empty" in said
    assert not (space.folder / "out").exists()
    del space.env["API_KEY"]
    done = space.arena("run", "league.yaml", "--out", "kept")
    assert "The league is as it was" in done.stdout + done.stderr
    space.arena("submit", RANDOM, "--to", "league.yaml")


def test_flags_grant_a_secret_and_a_bot_cannot(space, keyed):
    flags = ("--game", "anirac", "--rule", "size=4", "--time", "5s", "--secret", "API_KEY")
    crasher = space.bot("crasher", go="float(os.environ['API_KEY'])")
    said = space.arena("check", crasher, *flags, status=1).stdout
    assert "could not convert string to float" in said and "***" in said
    assert_hidden(said)
    bot = space.bot("bot", start="print(os.environ['API_KEY'], file=sys.stderr)")
    tuning = ("--param", "a=1:0:2", "--games", "10", "--workers", "1", "--out", "out")
    said = space.arena("tune", bot, *tuning, *flags).stdout
    assert "- {path: bot.py, secrets: [API_KEY], options: " in said
    assert_not_stored(space, "out")
    space.write("greedy/bot.yaml", "command: python3 main.py\nsecrets: [API_KEY]")
    said = space.arena("check", "greedy", "--game", "anirac", status=1).stdout
    assert "bot.yaml:2: a bot cannot grant itself `secrets`" in said


def test_a_cluster_uses_the_runners_value(space, keyed):
    from tests.workers.test_dask_pool import Cluster  # This skips the test without Dask.

    cluster = Cluster(space)
    cluster.add_worker(API_KEY="the worker's own")
    bots = [
        {"path": space.bot("keyed", start=BOTH, go="print(len(both), both)"), **GRANTS},
        space.bot("snoop", go=SNOOP),
    ]
    played = space.play(bots, cluster=cluster.address, rounds=1, sandbox=False)
    assert all(f"{len(KEY) + 1 + len(TOKEN)} *** ***" in log for log in played.logs_of("keyed"))
    assert len(played.games) == 2 and played.faults_of("snoop") == []
    assert_not_stored(space, "out")
