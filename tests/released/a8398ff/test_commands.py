"""The release's commands and flags, their exit statuses, and the keys that they print."""

import json
import shlex
import sys
from importlib.metadata import entry_points
from pathlib import Path

import click
import pytest

from tests.released.a8398ff.kept import FILES, parsed, run_all, unpack
from tests.support import needs

RELEASED = json.loads((FILES / "commands.json").read_text())
KINDS = {"text": (str, Path), "whole number": int, "number": float}
DILEMMA = "--game prisoners-dilemma --rule turns=2 --time 10s"
ANIRAC = "--game anirac --rule size=3 --time 10s"


def lacking(found, keys):
    return [key for key in keys.split() if key not in found]


@pytest.mark.parametrize("name", RELEASED)
def test_a_command_takes_the_arguments_and_flags_that_it_took(name):
    main = entry_points(group="console_scripts")["arena"].load()
    command = main.get_command(click.Context(main), name)
    arguments = [one for one in command.params if isinstance(one, click.Argument)]
    flags = {word: one for one in command.params if one not in arguments for word in one.opts}
    released = RELEASED[name]
    assert len(arguments) >= len(released["arguments"])
    assert lacking(flags, " ".join(released["flags"])) == []

    pairs = list(zip(arguments, released["arguments"], strict=False))
    pairs += [(flags[word], was) for word, was in released["flags"].items()]
    for now, was in pairs:
        assert getattr(now, "is_flag", False) == (was["as"] == "switch"), now.opts
        assert (now.multiple or now.nargs == -1) >= was["repeats"], now.opts
        assert now.required <= was["required"], now.opts
        for text in was["takes"]:
            assert isinstance(now.type.convert(text, now, None), KINDS[was["as"]]), now.opts
        if "default" in was:
            assert now.default == was["default"], now.opts
    known = [now for now, _ in pairs]
    assert [one.opts for one in command.params if one.required and one not in known] == []


def test_starting_points_are_written_and_work(space):
    kinds = "turns dice simultaneous solo teams orders".split()
    commands = [f"new-game {kind}.py --kind {kind}" for kind in kinds]
    commands += [f"games {kind}.py" for kind in kinds]
    commands += [f"new bot.{suffix} --game anirac" for suffix in ("py", "js", "c")]
    commands += ["init house", "init course --class --game prisoners-dilemma"]
    commands += ["check bot.py --rule size=3 --time 10s", "--version", "--help", "-h", "games"]
    games = run_all(space, ".", commands)[-1]
    assert lacking(games, "anirac prime-rummy prisoners-dilemma light-cycles chess go") == []
    written = "bot.js bot.c house/league.yaml house/bots/random_bot.py house/bots/mcts.py"
    written += " course/league.yaml course/class.csv"
    assert [name for name in written.split() if not (space.folder / name).exists()] == []


def test_versus_tune_and_balance_print_their_keys(space):
    unpack(space)
    space.write("book.txt", "a1\nb2 a1\n")
    for words in ("init -q", "add bots", "-c user.name=A -c user.email=a@example.org commit -qm A"):
        space.run("git", *words.split())
    versus = (
        f"versus bots/plain.py bots/plain.py@HEAD {ANIRAC} --players 2 --seed 1 --new-option a=1"
        " --option b=2 --book book.txt --book-plies 1 --resign 600:3 --draw 10:8:40 --max-moves 4"
        " --model normalized --max-games 4 --startup 20s --memory 512MB --mount book.txt --network"
        f" --python {shlex.quote(sys.executable)} --protocol arena --workers 1 --json"
    )
    tune = (
        f"tune bots/plain.py --param a=1:0:3 --against bots/plain.py {ANIRAC} --openings 1"
        " --games 10 --workers 1 --json"
    )
    balance = (
        "balance anirac --bot bots/plain.py --rule size=3 --vary ko=false,true --time 10s"
        " --players 2 --seed 1 --openings 1 --rounds 12 --workers 1 --json"
    )
    printed = run_all(space, ".", [versus, tune, balance], statuses={versus: 1})
    versus, tune, balance = map(json.loads, printed)

    assert lacking(versus, "verdict games elo low high llr new old faults report pairs nelo") == []
    assert (versus["verdict"], versus["games"], sum(versus["pairs"])) == ("undecided", 4, 2)
    assert lacking(tune, "best games report test_games elo low high") == []
    assert (list(tune["best"]), tune["games"], tune["test_games"]) == (["a"], 10, 2)
    assert balance["game"] == "anirac"
    assert Path(balance["report"]).is_relative_to(space.folder / "reports/anirac-balance")
    assert all(Path(one["report"]).is_file() for one in (versus, tune, balance))
    for variant in balance["variants"]:
        assert lacking(variant, "name rules openings games verdict summary seats") == []
        assert variant["verdict"] in ("fair", "unfair", "too-few-games", "unknown")
        assert [lacking(one, "name score low high points") for one in variant["seats"]] == [[], []]
    difference = balance["variants"][1]["difference"]
    assert lacking(difference, "seat change low high differs summary") == []


def test_an_organisers_commands_give_their_statuses_and_columns(space):
    unpack(space)
    space.write("broken.py", "1 / 0")
    space.write("essays/Sample Essay_1_assignsubmission_file/essay.txt", "This is no bot.")
    keys = {"game": "prisoners-dilemma", "rules": {"turns": 2}, "python": sys.executable}
    space.league(["bots/plain.py"], submissions="entries", **keys)
    statuses = {
        "submit bots/dilemma.py --to league.yaml --name mine --game prisoners-dilemma": 0,
        "submit broken.py --to league.yaml": 1,
        f"check broken.py {DILEMMA}": 1,
        f"play bots/plain.py {DILEMMA} --seat 1": 0,
        "run league.yaml --workers 1": 0,
        "report reports/league": 0,
        "standings reports/league --format table": 0,
        "grades reports/league --format table": 0,
        "import essays --to league.yaml": 1,
        "run absent.yaml": 2,
        "standings nowhere": 2,
        "run league.yaml --no-such-flag": 2,
        "grades reports/league --format csv": 0,
        "export reports/league --format jsonl": 0,
    }
    *_, grades, games = run_all(space, ".", list(statuses), typed="c\nd\n", statuses=statuses)
    (row,) = parsed("--format csv", grades)
    assert lacking(row, "name id alias division rank elo score games faults problem points") == []
    assert (row["name"], row["games"]) == ("mine", "4")

    replay = f"replay reports/league {parsed('export', games)[0]['id']}"
    positions, plain, _ = run_all(
        space, ".", [f"{replay} --positions", replay, f"{replay} --html game.html"]
    )
    assert len(positions) > len(plain) and "mine" in (space.folder / "game.html").read_text("utf-8")


def test_invite_prints_a_name_a_token_and_a_link(space):
    pytest.importorskip("flask", reason="needs the serve extra")
    unpack(space, "ladder")
    invite = "invite league.yaml --out out --url https://ladder.example.org"
    roster, one = run_all(space, "ladder", [invite, f"{invite} Sample --organiser --json"])
    rows = parsed("--format csv", roster) + json.loads(one)
    assert [row["name"] for row in rows] == ["Sample Script", "Sample Zip", "Sample Late", "Sample"]
    for row in rows:
        assert row["link"].startswith("https://ladder.example.org/")
        assert row["link"].endswith(row["token"])


@needs("node", "cc", "c++", "make")
def test_a_bot_in_each_language_passes_its_check(space):
    in_c = r"""
        #include <stdio.h>
        #include <string.h>
        int main(void) {
            char line[4096];
            while (fgets(line, sizeof line, stdin) && strncmp(line, "quit", 4)) {
                if (!strncmp(line, "arena ", 6)) puts("ready");
                if (!strncmp(line, "go ", 3)) puts("move c");
                fflush(stdout);
            }
        }
    """
    in_javascript = """
        require("readline").createInterface({input: process.stdin}).on("line", line => {
            if (line.startsWith("arena ")) console.log("ready");
            if (line.startsWith("go ")) console.log("move c");
        });
    """
    bots = [space.write(name, in_c) for name in ("bot.c", "bot.cpp")]
    bots += [space.write("bot.js", in_javascript), "made"]
    space.write("made/source.c", in_c)
    space.write("made/Makefile", "all:\n\tcc -o $(EXE) source.c\n")
    printed = run_all(space, ".", [f"check {bot} {DILEMMA}" for bot in bots])
    assert all("prisoners-dilemma" in text for text in printed)
