"""Flags go through the league file's readers."""

import json
import os
import sys
from pathlib import Path
from random import Random

import click
import pytest

from arena.cli import main
from arena.cli.options import PLAYING_OPTIONS, plays_games
from arena.common.errors import ArenaError
from arena.config.adjudication import ADJUDICATION_KEYS
from arena.config.bots import BOT_KEYS
from arena.config.division import DIVISION_KEYS
from arena.config.harnesses import HARNESS_KEYS
from arena.config.league import LEAGUE_KEYS, read_league
from arena.players.protocols import PROTOCOLS
from arena.records.terms import Limits
from tests.support import RANDOM, STONES

# Each setting has good values and bad ones, as a league file writes them.
VALUES = {
    "players": ([2, 2, 3], [0, 7]),
    "rules": ([{"size": 5}, {"size": 4, "swap": "yes"}], [{"size": 20}, {"sise": 5}]),
    "time": (["100 ms", "10s+0.1s", "40/1m", "8+0.08", "none", ""], ["100", "0ms", "2h", "~"]),
    "teams": ([[]], [["a,b"]]),
    "time_bank": (["60s", "0s", ""], ["60", "2h"]),
    "time_margin": (["100ms", "0s", ""], ["100", "2h"]),
    "cores": ([1, 2], [0, 1025]),
    "make": ([{"B": "1.10", "A": "x=~ y"}, {"EMPTY": ""}], [{"-j": "2"}, {"A": "1\n2"}]),
    "startup": (["2s", ""], ["0s", "null"]),
    "memory": (["512MB", "1g", ""], ["1MB", "lots"]),
    "python": ([sys.executable, ""], ["nowhere", "null"]),
    "seed": (["1", "null"], []),
    "openings": ([1, 1000], [-1, 1001]),
    "book": (["book.txt"], ["absent.txt", "a.py"]),
    "book_plies": ([0, 1], [-1]),
    "book_order": (["random", "sequential"], ["sorted"]),
    "book_start": ([1, 5], [0]),
    "adjudicate_as": (["arena"], ["fastchess", "cutechess"]),
    "twosided": ([], [True]),
    "resign": ([{"score": 600, "moves": 3}], [{"score": 0, "moves": 1}, {"score": 1, "moves": 0}]),
    "draw": ([{"score": 0, "moves": 8, "after": 0}], [{"score": 1, "moves": 0, "after": 1}]),
    "max_moves": ([1, 200], [0, 10**15 + 1]),
    "protocol": (["arena", "arena", "gtp"], ["uci", "xboard"]),
    "nodes": ([1, 10**15], [0, 10**15 + 1]),
    "depth": ([3], [0, 10**15 + 1]),
    "options": ([{"a": "~", " b ": " x=1 "}, {"empty": ""}], [{"": "1"}, {"a": "1\n2"}]),
    "mounts": ([["data"], ["data", "", "./data", "null"]], [["absent"], ["/"]]),
    "network": ([True], []),
    "harness": (["data", "stones.py"], ["absent"]),
    "hand_in": (["agent.py"], ["../agent.py"]),
    "whole_programs": ([True], []),
    "secrets": ([["KEY"], ["KEY", "KEY"]], [["KEY=1"], ["PATH"], [""]]),
}
GAMES = ["anirac"] * 5 + ["Prime Rummy", "go", "stones.py", "anirak"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KEY", "hush")
    Path("data").mkdir()
    Path("null").touch()
    Path("a.py").write_text("pass")
    Path("book.txt").write_text("a1 b2\nb1 c2\n")
    Path("stones.py").write_text(STONES)


def options_of(*words):
    """Return the `GameOptions` that a command gets from these words."""
    received = []
    command = click.command("play")(plays_games(lambda options: received.append(options)))
    command.main(list(words), standalone_mode=False)
    return received[0]


def from_flags(*words):
    options = options_of(*words)
    bot = options.bot("a.py")
    (terms,) = options.candidates([bot])
    return terms, bot, options.hosting.python, options.seed


def as_flags(settings):
    for key, value in settings.items():
        flag = "--" + key.replace("_", "-")
        if key in ("resign", "draw"):
            yield f"{flag}={':'.join(map(str, value.values()))}"
        elif key in ("rules", "options"):
            yield from (f"{flag[:-1]}={name}={text}" for name, text in value.items())
        elif key == "make":
            yield from (f"{flag}={name}={text}" for name, text in value.items())
        elif key in ("mounts", "secrets", "teams"):
            yield from (f"{flag[:-1]}={item}" for item in value)
        else:
            yield flag if value is True else f"{flag}={value}"


def from_file(settings):
    keys = dict(settings)
    own_keys = ("options", "make", "mounts", "network", "secrets", *HARNESS_KEYS)
    bot = {key: keys.pop(key) for key in own_keys if key in keys}
    adjudicate = {key: keys.pop(key) for key in ADJUDICATION_KEYS if key in keys}
    adjudicate["as"] = keys.pop("adjudicate_as", None)
    if keys.pop("twosided", None):
        adjudicate["resign"] = adjudicate.get("resign", {}) | {"twosided": True}
    top = {key: keys.pop(key) for key in (*LEAGUE_KEYS, "book_plies") if key in keys}
    division = {**keys, "adjudicate": adjudicate, "bots": [{"path": "a.py", **bot}]}
    Path("league.yaml").write_text(json.dumps({**top, "divisions": [division]}))
    league = read_league(Path("league.yaml"), playable=False)
    (division,) = league.divisions
    bot = division.bots[0]._replace(withheld=None)
    if bot.harness:
        bot = bot._replace(harness=bot.harness._replace(place="--harness"))
    return division.terms, bot, league.hosting.python, league.seed


def random_settings(rng):
    settings = {"game": rng.choice(GAMES)}
    for key in rng.sample(list(VALUES), rng.randrange(6)):
        good, bad = VALUES[key]
        settings[key] = rng.choice(bad if bad and (rng.random() < 0.2 or not good) else good)
    if settings.keys() & set(HARNESS_KEYS) and rng.random() < 0.7:
        settings.setdefault("harness", "data")
    if settings.keys() & {"book_order", "book_start"} and rng.random() < 0.7:
        settings.setdefault("book", "book.txt")
    return settings


def unless_refused(read, *arguments):
    try:
        return read(*arguments)
    except (ArenaError, click.UsageError):
        return None


def test_flags_and_a_league_file_agree_or_are_both_refused():
    rng = Random(1)
    accepted_keys = set()
    refusals = 0
    for _ in range(600):
        settings = random_settings(rng)
        expected = unless_refused(from_file, settings)
        assert unless_refused(from_flags, *as_flags(settings)) == expected, settings
        if expected:
            accepted_keys |= settings.keys()
        else:
            refusals += 1
    assert accepted_keys == {"game", *VALUES} - {"twosided"}  # It needs chess.
    assert refusals > 150


def test_every_flag_is_a_key_and_is_compared_above():
    keys = {"options" if name == "bot_options" else name for name in PLAYING_OPTIONS}
    assert keys <= {
        *LEAGUE_KEYS,
        *DIVISION_KEYS,
        *BOT_KEYS,
        *ADJUDICATION_KEYS,
        "adjudicate_as",
        "twosided",
    }
    assert keys == {"game", *VALUES}


def test_the_flag_offers_every_protocol():
    (flag,) = [flag for flag in main.commands["check"].params if flag.name == "protocol"]
    assert list(flag.type.choices) == list(PROTOCOLS)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--resign 0:1", "--resign: SCORE must be at least 1, not 0"),
        ("--draw 0:0:0", "--draw: MOVES must be at least 1, not 0"),
        ("--resign 600", "--resign takes whole numbers, as in 600:3, not '600'"),
        ("--draw=", "--draw takes whole numbers, as in 10:8:40, not ''"),
        (f"--nodes {10**16}", "--nodes: must be at most 1,000,000,000,000,000, not 10,"),
        ("--book book.txt --openings 2", "--book takes the place of --openings; keep one of"),
        ("--book absent.txt", "cannot read the book absent.txt"),
        ("--time ~", "--time: expected something like 100ms or 2s, not '~'"),
        ("--players 3", "--players: anirac is for 2 players, not 3"),
        ("--rule size", "--rule takes KEY=VALUE, not 'size'"),
        ("--rule size=", "size: expected a whole number, not ''"),
        ("--option =1", "--option takes NAME=VALUE: an option needs a name"),
        ("--mount absent", "--mount: there is no file or folder"),
        ("--protocol uci", "--protocol uci is for the built-in game chess, not anirac"),
        ("--game anirak", "unknown game 'anirak'; did you mean 'anirac'?"),
        ("--game ../lost/", "there is no game at ../lost/"),
        ("--game prime-rummy --players 3 --resign 1:1", "--resign and --draw need a game of two"),
    ],
)
def test_a_mistake_is_told_in_terms_of_flags(words, message):
    with pytest.raises(ArenaError) as caught:
        from_flags("--game", "anirac", *words.split())
    assert str(caught.value).startswith(message)


def test_without_a_game_the_cause_is_that_of_the_game_that_fits():
    with pytest.raises(ArenaError, match="cannot read the book"):
        from_flags("--players", "3", "--book", "absent.txt")


def test_a_refused_flag_gives_status_2_before_any_game(space):
    words = ("--game", "anirac", "--resign", "0:1", "--out", "out")
    done = space.arena("versus", RANDOM, RANDOM, *words, status=2)
    assert "--resign: SCORE must be at least 1" in done.stderr
    assert not (space.folder / "out/results.db").exists()


def test_no_random_openings_go_with_a_book():
    options = options_of("--book", "book.txt", "--openings", "0")
    terms = options.terms("anirac")
    assert (terms.openings, terms.book) == (0, options.book_for(terms.game).id)


def test_empty_flags_leave_the_defaults():
    terms, bot, python, _ = from_flags("--game=anirac", "--time=", "--mount=", "--python=")
    assert (terms.limits, bot.mounts, python) == (Limits(), (), None)


def test_a_repeated_option_is_passed_twice_and_the_last_rule_wins():
    words = "--game anirac --option a=1 --option b --option a=2 --rule size=99 --rule size=5"
    terms, bot, _, _ = from_flags(*words.split())
    assert bot.engine.options == (("a", "1"), ("b", ""), ("a", "2"))
    assert dict(terms.game.rules)["size"] == 5


@pytest.mark.parametrize("name", ["~", "null"])
def test_yamls_words_for_nothing_are_plain_file_names(name):
    os.replace("book.txt", f"./{name}")
    assert options_of("--book", name).terms("anirac").book.lines == 2


def test_a_game_folder_may_contain_the_current_folder(monkeypatch):
    os.renames("stones.py", "stones/game.py")
    monkeypatch.chdir("stones")
    assert options_of().terms("./").game.reference == "stones/"
