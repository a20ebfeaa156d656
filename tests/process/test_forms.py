"""Every form of bot is copied, given a version, built and played."""

import os
import shutil

import pytest

from arena.commands.starters import new
from arena.config.bots import with_bot_file
from arena.process.staging import stage
from arena.records.bots import BotSource
from arena.records.games import BotError
from tests.support import BOTS, RANDOM, needs, script, with_and_without_sandbox

SHELL = """#!/bin/bash
while read -r word first rest; do
  case $word in arena) echo ready;; legal) move=$first;; go) echo "move $move" >/dev/stdout;; esac
done
"""
CPP = """#include <iostream>
int main() {
  std::string word, rest, move;
  while (std::cin >> word) {
    if (word == "legal") std::cin >> move;
    if (word == "arena") std::cout << "ready" << std::endl;
    if (word == "go") std::cout << "move " << move << std::endl;
    std::getline(std::cin, rest);
  }
}"""
RUST = """
fn main() {
    let mut first = String::new();
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let words: Vec<&str> = line.split(' ').collect();
        match words[0] {
            "arena" => std::thread::spawn(|| println!("ready")).join().unwrap(),
            "legal" => first = words[1].to_string(),
            "go" => println!("move {}", first),
            _ => {}
        }
    }
}
"""
GO = """package main
import ("bufio"; "fmt"; "os"; "strings")
func main() {
  move, lines := "", bufio.NewScanner(os.Stdin)
  for lines.Scan() {
    switch words := strings.Fields(lines.Text()); words[0] {
    case "arena": fmt.Println("ready")
    case "legal": move = words[1]
    case "go": fmt.Println("move", move)
    }
  }
}"""


def assert_all_play(played):
    troubled = [row for row in played.rows if row.status != "ok" or row.faults]
    assert [(row.bot, row.status, row.faults) for row in troubled] == []


@needs("cc", "c++", "node", "javac", "go", "rustc")
@with_and_without_sandbox
def test_every_language_plays_within_a_small_memory_limit(space, sandbox):
    for name in ("c.c", "js.js"):
        new(space.folder / name, "anirac")
    space.write("gopher/main.go", GO)
    space.write("gopher/bot.yaml", "build: go build -o bot main.go\ncommand: [./bot]")
    space.write("crab/main.rs", RUST)
    space.write("crab/bot.yaml", "build: rustc -o bot main.rs\ncommand: [./bot]")
    bots = [
        RANDOM,
        "crab",
        "c.c",
        "js.js",
        space.write("cpp.cpp", CPP),
        "gopher",
        str(BOTS / "java_bot"),
    ]
    assert_all_play(space.play(bots, format="gauntlet", memory="256MB", sandbox=sandbox))


@with_and_without_sandbox
def test_scripts_folders_and_mappings(space, sandbox):
    (space.folder / space.write("executable", SHELL)).chmod(0o755)
    space.write("folder/main.py", script(start="import helper; open('data/book')"))
    space.write("folder/helper.py", "")
    space.write("folder/data/book", "")
    checks = "assert sys.argv[1:] == ['a b', '$(x); *'] and os.environ['STYLE'] == 'wild'"
    mapping = {
        "path": space.bot("mapped", start=checks),
        "args": ["a b", "$(x); *"],
        "env": {"STYLE": "wild"},
    }
    bots = [
        RANDOM,
        space.write("shell.sh", SHELL),
        "executable",
        "folder",
        space.bot("random"),
        space.bot("-dash"),
    ]
    bots += [mapping, mapping | {"name": "by_command", "command": "python3 mapped.py"}]
    assert_all_play(space.play(bots, format="gauntlet", sandbox=sandbox))


@needs("cc")
def test_c_mistakes_are_explained(space):
    new(space.folder / "unflushed.c", "anirac")
    source = (space.folder / "unflushed.c").read_text()
    space.write("unflushed.c", source.replace("fflush(stdout);", ""))
    space.write(
        "unflushed_move.c", source.replace("fflush(stdout);", "if (!count) fflush(stdout);")
    )
    space.write("broken.c", "int main() { return nowhere; }")
    played = space.play(
        [RANDOM, "unflushed.c", "unflushed_move.c", "broken.c"], startup="1s", time="200ms"
    )
    assert "fflush(stdout)" in played.row("unflushed").status
    assert "fflush(stdout)" in played.faults_of("unflushed_move")[0]["detail"]
    assert "its build exited with status 1" in played.row("broken").status
    assert "nowhere" in played.row("broken").status


def test_a_missing_compiler_and_a_bad_bot_file_are_named(space):
    space.write("exotic/bot.yaml", "build: [no-such-compiler, x]\ncommand: ./x")
    space.write("typo/bot.yaml", "comand: ./x")
    played = space.play([RANDOM, space.bot("good"), "exotic", "typo"])
    assert "needs the program no-such-compiler" in played.row("exotic").status
    assert "bot.yaml:1: unknown key 'comand'; did you mean 'command'?" in played.row("typo").status


def test_a_build_is_cached_by_content_until_redo(space):
    tally = space.folder / "builds"  # Each build adds one character.
    space.write("built/main.py", script())
    space.write("built/bot.yaml", f"build: echo >> '{tally}'\ncommand: python3 main.py")
    shutil.copytree(space.folder / "built", space.folder / "moved")
    for folder, redo, builds in (("built", (), 1), ("moved", (), 1), ("moved", ["moved"], 2)):
        assert_all_play(space.play([folder, RANDOM], sandbox=False, redo=redo))
        assert len(tally.read_text()) == builds


@pytest.fixture
def staged(space):
    """Return a function that stages the bot at a path in the workspace."""

    def stage_path(path, **fields):
        return stage(with_bot_file(BotSource("x", space.folder / path, **fields)), space.temp)

    return stage_path


def test_a_version_is_content_and_not_place(space, staged):
    version = staged(space.write("a/one.py", "pass")).version
    assert staged(space.write("b/two.py", "pass")).version == version
    others = [
        staged(space.write("c.py", "pass ")),
        staged("a/one.py", args=("1",)),
        staged("a/one.py", env=(("A", "1"),)),
    ]
    assert len({version, *(bot.version for bot in others)}) == 4


def test_a_copy_holds_no_litter_results_or_special_files(space, staged):
    space.write("bot/main.py", "")
    clean = staged("bot")
    for name in ("__pycache__/main.pyc", ".git/HEAD", "reports/x/results.db"):
        space.write(f"bot/{name}", "")
    os.mkfifo(space.folder / "bot/pipe")
    assert staged("bot") == clean


def test_a_link_cannot_bring_in_the_organisers_files(space, staged):
    space.write("bot/main.py", "")
    (space.folder / "bot/loot").symlink_to(space.folder / space.write("secret.py", ""))
    with pytest.raises(BotError, match="link that leads out"):
        staged("bot")
    with pytest.raises(BotError, match="may not be a link"):
        staged("bot/loot", submitted=True)


def test_a_bot_in_several_divisions_can_be_built_again(space):
    space.write("built/main.py", script())
    space.write("built/bot.yaml", "build: sleep 0.$RANDOM\ncommand: python3 main.py")
    divisions = [{"name": name} for name in "abcd"]
    first = space.play(["built", RANDOM], divisions=divisions)
    assert space.play(redo=["built"], workers=3).games == first.games


@pytest.mark.parametrize(
    ("bot_file", "limit"),
    [
        ("command: " + "x" * 140_000, "100 kB"),
        ("command: [sh" + ",x" * 9500 + "]", "8,000 words"),
        (
            f"command: x\nbuild: for n in {{1..30}}; do mkdir {'d' * 200}; cd d*; done",
            "500 letters",
        ),
        ("command: x\nbuild: mkdir -p " + "d/" * 1500, "40 deep"),
    ],
    ids=["command", "words", "long path", "deep path"],
)
def test_a_bot_past_a_limit_is_left_out_and_the_league_goes_on(space, bot_file, limit):
    space.write("odd/bot.yaml", bot_file)
    played = space.play(["odd", *space.plain_bots(2)])
    assert limit in played.row("odd").status and len(played.games) == 4
