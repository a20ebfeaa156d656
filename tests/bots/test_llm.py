"""The house bot that asks a language model, against an endpoint on loopback."""

import runpy
import shutil
import socket
import sys
from contextlib import ExitStack
from functools import cache

import pytest

from arena.commands.init import init, init_models
from arena.config.bot_paths import expand
from arena.config.bots import with_bot_file
from arena.config.league import read_league
from arena.players.failure_output import add_output
from arena.process.staging import stage
from arena.protocol import GREETING, SDK_MARK
from arena.records.games import FAULT_KINDS, BotError, Problem
from arena.records.terms import Limits
from arena.sdk import Unavailable
from tests import endpoint as replies
from tests.bots.turns import first_turn, game_of
from tests.endpoint import MODEL, TOKENS, Endpoint, Reply, says
from tests.support import BOTS, RANDOM

LLM = BOTS / "llm.py"
KEY = "sk-test-0123456789abcdefWXYZ"


@cache
def code():
    pytest.importorskip("openai", reason="needs the llm extra")
    return runpy.run_path(str(LLM))


@pytest.fixture
def endpoint():
    with Endpoint() as endpoint:
        yield endpoint


@pytest.fixture
def model(endpoint, monkeypatch):
    """Give a function that makes the bot's model, with more options."""
    monkeypatch.setenv("OPENAI_API_KEY", KEY)

    def make(*words):
        options = code()["parse_options"](["--url", endpoint.url, "--model", MODEL, *words])
        made = code()["Model"](options)
        ending.callback(made.loop.close)
        ending.callback(lambda: made.loop.run(made.client.close()))
        return made

    with ExitStack() as ending:
        yield make


@pytest.fixture
def turn():
    return first_turn(game_of("anirac", size=3))


def remarks(capsys):
    """Return the note and the counters that the bot has sent."""
    note, counts = [], {}
    for line in capsys.readouterr().out.split("\n"):
        word, _, rest = line.removeprefix(SDK_MARK).partition(" ")
        if word == "note":
            note.append(rest)
        elif word == "count":
            name, amount = rest.split()
            counts[name] = counts.get(name, 0) + float(amount)
    return "\n".join(note), counts


def test_it_tries_again_with_the_reason_and_keeps_the_reasoning(model, endpoint, turn, capsys):
    endpoint.script += [
        says("Move: z9", reasoning_content="Far away."),
        says(f"Move: B2\n{KEY}", reasoning="The centre.", usage=False),
    ]
    assert model("--temperature", "0").choose(turn) == "b2"
    first, second = endpoint.requests
    assert first["temperature"] == 0 and "You are Black" in first["messages"][0]["content"]
    assert "refused: 'z9'" in second["messages"][-1]["content"]
    note, counts = remarks(capsys)
    assert "Far away." in note and "The centre." in note and KEY not in note
    assert counts == {"tokens": TOKENS, "illegal": 1}


def test_an_outage_brings_no_further_attempts(model, endpoint, turn, capsys):
    endpoint.script += [replies.EMPTY, replies.NULL, replies.OVERLOADED]
    endpoint.script += [replies.REFUSAL, replies.CUT_OFF]
    bot = model("--retries", "3")
    with pytest.raises(Unavailable):
        bot.choose(turn)
    assert bot.choose(turn) == "no-legal-move"
    note, counts = remarks(capsys)
    assert note.count("was refused") == 4 and "cannot help" in note and "cut off" in note
    assert counts == {"tokens": 4 * TOKENS, "illegal": 4}
    assert "temperature" not in endpoint.requests[0]


def test_no_failure_in_a_game_is_the_models_fault(model, endpoint, turn):
    bot = model()
    for reply, words, pause in [
        (replies.rate_limit(7), "429: Rate limit", 7),
        (replies.rate_limit(1.5), "429", 1.5),
        (replies.rate_limit("Wed, 21 Oct 2015 07:28:00 GMT"), "429", 0),
        (replies.NO_QUOTA, "quota", 0),
        (replies.SERVER_ERROR, "500", 0),
        (replies.TOO_LONG, "context length", 0),
        (replies.wrong_key(KEY), r"401: Incorrect API key provided: \*\*\*$", 0),
        (replies.DROPPED, "no answer", 0),
        (Reply(502, "<h1>Bad gateway</h1>"), "Bad gateway", 0),
        (Reply(200, {"error": {"message": "upstream failed"}}), "upstream failed", 0),
    ]:
        endpoint.script.append(reply)
        with pytest.raises(Unavailable, match=words) as raised:
            bot.choose(turn)
        assert (raised.value.retry_after or 0) == pause
    endpoint.delay = 600
    with pytest.raises(Unavailable, match="more `time`"):
        bot.choose(first_turn(turn.game, time=0.15))


def test_only_a_wrong_setting_ends_it_at_the_start(model, endpoint):
    bot = model()
    for reply, outcome, words in [
        (replies.wrong_key(KEY), SystemExit, r"key provided: \*\*\*$"),
        (replies.FORBIDDEN, SystemExit, "not supported"),
        (replies.no_model("big"), SystemExit, "`big` does not exist"),
        (replies.NO_QUOTA, SystemExit, "quota"),
        (replies.BAD_TEMPERATURE, SystemExit, "temperature"),
        (Reply(200, "<h1>Welcome</h1>"), SystemExit, "no completion"),
        (replies.rate_limit(), Unavailable, "Rate limit"),
        (replies.OVERLOADED, Unavailable, "overloaded"),
        (replies.DROPPED, Unavailable, "no answer"),
    ]:
        endpoint.script.append(reply)
        with pytest.raises(outcome, match=words):
            bot.check()
    bot.key = "token-abc123"  # Masking this key takes the word `max_completion_tokens` with it.
    endpoint.script.append(replies.error(400, "max_completion_tokens is unknown", None))
    bot.check()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(SystemExit, match="no answer from its `url`"):
            model("--url", f"http://127.0.0.1:{deaf.getsockname()[1]}/v1").check()


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(SystemExit, match=r'pip install "\.\[llm\]"'):
        runpy.run_path(str(LLM))


@pytest.mark.parametrize(
    ("template", "cause"),
    [("$board", "cannot use .board"), ("$moves for 5$", "starts no field"), ("{moves}", "uses no")],
)
def test_a_bad_template_is_refused(model, tmp_path, template, cause):
    (tmp_path / "prompt.txt").write_text(template)
    with pytest.raises(ValueError, match=rf"{cause}.*may use any of .*\$position"):
        model("--prompt", str(tmp_path / "prompt.txt"))


def staged(folder, options):
    """Return the bot that a league in `folder` makes of llm.py with these options."""
    (folder / "copies").mkdir(parents=True, exist_ok=True)
    bots = f"[{{path: {LLM}, network: true, options: {options}}}, {RANDOM}]"
    (folder / "league.yaml").write_text(f"game: anirac\nbots: {bots}")
    source = read_league(folder / "league.yaml").divisions[0].bots[0]
    return stage(with_bot_file(source), folder / "copies")


def test_a_prompt_is_part_of_the_version_and_its_folder_is_not(tmp_path):
    versions = []
    for folder, text in [("a", "$moves"), ("b", "$moves"), ("c", "$moves!")]:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "short.txt").write_text(text)
        versions.append(staged(tmp_path / folder, "{prompt: short.txt}").version)
    assert versions[0] == versions[1] != versions[2]
    with pytest.raises(BotError, match="names no file"):
        staged(tmp_path, "{prompt: short.txt}")


@pytest.mark.parametrize(
    "option",
    [
        "url: 'http://me:hush@127.0.0.1/v1'",
        "url: 'http://127.0.0.1/v1?key=hush'",
        "url: 'http://127.0.0.1/sk-hush/v1'",
        "api_key: hush",
    ],
)
def test_a_key_among_the_options_is_refused_and_not_quoted(tmp_path, option):
    with pytest.raises(BotError, match="hold a key") as raised:
        staged(tmp_path, f"{{{option}}}")
    assert "hush" not in repr(raised.value.problem)


def test_a_later_process_that_gives_up_makes_no_fault(model, endpoint, tmp_path):
    crash = Problem(kind="crash", cause="exited", last_input=GREETING)
    bot, copy = model(), staged(tmp_path, "{}")
    for reply, lacks_key in [(replies.wrong_key(KEY), True), (replies.no_model("HTTP 401"), False)]:
        endpoint.script.append(reply)
        with pytest.raises(SystemExit) as raised:
            bot.check()
        problem = add_output(crash, str(raised.value), copy, Limits())
        assert problem.kind not in FAULT_KINDS and ("`secrets" in problem.hint) == lacks_key


def test_globs_and_other_leagues_do_without_it_but_not_without_a_users_own(tmp_path):
    assert [name for name, _ in expand("*.py", BOTS)] == ["mcts", "random_bot"]
    init(tmp_path)
    assert not (tmp_path / "bots/llm.py").exists()
    shutil.copy(RANDOM, tmp_path / "bots/llm.py")
    assert "llm" in dict(expand("bots/*.py", tmp_path))


@pytest.mark.parametrize("game", [None, "prime-rummy", "go", "light-cycles", "prisoners-dilemma"])
def test_init_makes_a_league_of_two_models_and_a_house_bot(tmp_path, monkeypatch, game):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    bots = read_league(init_models(tmp_path, game)).divisions[0].bots
    assert [(bot.path.name, bot.network) for bot in bots] == [
        *[("llm.py", True)] * 2,
        ("random_bot.py", False),
    ]


def test_a_league_loses_no_game_to_an_outage_and_keeps_no_key(space, endpoint):
    code()
    endpoint.key = KEY
    endpoint.script += [says("OK"), replies.rate_limit(0), replies.wrong_key(KEY), replies.DROPPED]
    endpoint.script += [says(f"My key is {KEY}.")]
    space.env |= {"OPENAI_API_KEY": KEY, "ARENA_OUTAGE_SECONDS": "30"}
    space.write("short.txt", "For $$1: $moves")
    options = {"model": MODEL, "url": endpoint.url, "prompt": "short.txt"}
    bot = {"path": str(LLM), "options": options, "network": True, "secrets": ["OPENAI_API_KEY"]}
    space.league([bot, RANDOM], rounds=1, time="60s", startup="120s")
    done = space.arena("run", "league.yaml", "--out", "out")

    games = space.export()
    assert len(games) == 2 and not any(game["faults"] for game in games)
    counts = [game["counts"][game["bots"].index("llm")] for game in games]
    assert sum(count["illegal"] for count in counts) == 1
    assert sum(count["tokens"] for count in counts) == TOKENS * (len(endpoint.requests) - 4)
    assert endpoint.requests[-1]["messages"][0]["content"].startswith("For $1: Your legal moves")
    files = [file.read_bytes() for file in (space.folder / "out").rglob("*") if file.is_file()]
    moves = space.arena("export", "out", "--moves").stdout
    assert "My key is ***" in moves
    for text in (*files, (done.stdout + done.stderr + moves).encode()):
        assert KEY[:7].encode() not in text and b"fWXYZ" not in text and b"*WXYZ" not in text


def test_slips_in_the_url_and_the_prompt_are_forgiven_or_named(model, endpoint, turn, tmp_path):
    endpoint.script += [says("Move: b2"), replies.no_model("big")]
    bot = model("--url", f"{endpoint.url}/chat/completions/")
    assert bot.choose(turn) == "b2" and not bot.client.base_url.path.endswith("completions/")
    with pytest.raises(SystemExit, match=endpoint.url):
        bot.check()
    (tmp_path / "prompt.txt").write_text("$rules $board")
    with pytest.raises(ValueError, match=r"cannot use \$board;"):
        model("--prompt", str(tmp_path / "prompt.txt"))
