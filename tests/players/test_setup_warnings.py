import pytest

from arena.players.setup_warnings import Surroundings, path_warnings, time_warnings
from arena.process import sandbox
from arena.records.bots import Bot, Engine
from arena.records.time_control import TimeControl
from tests.players.engines import gtp, uci
from tests.support import needs_sandbox

HIDDEN = "which is not mounted"


def engine(protocol="uci", options=(), args=(), command=("./engine",)):
    return Bot("it", "", "", command, None, args, (), None, None, engine=Engine(protocol, options))


@pytest.fixture
def home(tmp_path):
    for name in ("copy/own.nnue", "mounted/net.bin", "my tables/KQvK.rtbw", "net.nnue", "fast/x"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "link").symlink_to(tmp_path / "mounted")
    return tmp_path


def warned(bot, home, is_sandboxed=True):
    def can_see(path):
        return sandbox.shows(path, [home / "mounted"], [str(home)])

    return list(path_warnings(bot, Surroundings(home / "copy", [str(home)], is_sandboxed, can_see)))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("HOME/my tables", f"HOME/my tables, {HIDDEN}"),
        ("HOME/mounted:HOME/my tables", f"HOME/my tables, {HIDDEN}"),
        ("HOME/net.nnue;HOME/mounted", f"HOME/net.nnue, {HIDDEN}"),
        ("HOME/link/net.bin", f"HOME/link/net.bin, {HIDDEN}"),
        ("HOME/typo", "HOME/typo, which does not exist"),
        ("net.nnue", "write HOME/net.nnue instead, and list it in `mounts`"),
        ("fast", "write HOME/fast"),
        ("mounted/net.bin", "write HOME/mounted/net.bin"),
    ],
)
def test_a_path_that_the_engine_will_not_find_is_named(home, value, expected):
    value, expected = (text.replace("HOME", str(home)) for text in (value, expected))
    for bot in (
        engine(options=(("SyzygyPath", value),)),
        engine("gtp", args=("-model", value)),
        engine("gtp", args=(f"--weights={value}",)),
        engine("gtp", command=f"./engine --book '{value}'"),
    ):
        (warning,) = warned(bot, home)
        assert expected in warning


def test_what_the_engine_will_find_or_is_no_path_gets_no_warning(home):
    values = ["own.nnue", "/bot/own.nnue", f"{home}/mounted/net.bin", "/usr/bin", "/tmp/debug.log"]
    values += ["fast", "<empty>", "nn-built-in.nnue", "https://example.org/a", "1/2", "/", "a\0b"]
    assert warned(engine(args=tuple(values)), home) == []
    assert warned(engine("arena", args=("--route", "/v1/chat")), home) == []
    assert warned(engine(args=(f"{home}/net.nnue", f"{home}/new.log")), home, False) == []


@pytest.mark.parametrize(
    ("protocol", "time", "effect"),
    [
        ("gtp", TimeControl(500), "1s, and may lose on time"),
        ("gtp", TimeControl(800, 100), "1s, and may lose on time"),
        ("gtp", TimeControl(2500), "2s, and leaves the rest unused"),
        ("gtp", TimeControl(10_000, 100), None),
        ("uci", TimeControl(500), None),
    ],
)
def test_gtp_counts_whole_seconds(protocol, time, effect):
    warnings = list(time_warnings(engine(protocol), time))
    assert [effect in warning for warning in warnings] == ([True] if effect else [])


@needs_sandbox
def test_a_league_warns_once_and_a_mount_is_the_cure(space):
    model = str(space.folder / space.write("nets/model.bin", "weights"))
    read = "open(sys.argv[2])"
    bots = [
        gtp(space, "blind", line=read) | {"options": {"model": model}},
        gtp(space, "seeing", line=read) | {"args": ["-m", model], "mounts": ["nets"]},
        gtp(space, "plain"),
    ]
    played = space.play(bots, game="go", rounds=1, time="30500ms", sandbox=True)
    (about_paths,) = (text for text in played.said if "the path" in text)
    assert about_paths.startswith(f"blind is given the path {model}, {HIDDEN}")
    assert sum("whole seconds" in text for text in played.said) == 1
    assert [played.row(name).games for name in ("blind", "seeing")] == [0, 2]


def test_an_engine_that_ignores_its_node_limit_is_named(space):
    pytest.importorskip("chess", reason="needs the chess extra")
    search = 'say("info depth 9 pv e2e4 score cp 5 nodes 900000")'
    bots = [
        uci(space, "deaf", go=search, nodes=1000),
        uci(space, "allowed", go=search, nodes=500_000),
    ]
    played = space.play(bots, game="chess", rounds=1, adjudicate={"max_moves": 2})
    assert [text.split()[0] for text in played.said if "`go nodes`" in text] == ["deaf"]
