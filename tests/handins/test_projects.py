"""Projects in Java, Rust and Go build and play as their authors laid them out."""

import json

import pytest

from arena.handins.programs import find_bot
from arena.records.games import BotError
from tests.process.test_forms import GO, RUST
from tests.support import BOTS, RANDOM, needs, needs_sandbox, script, zipped

JAVA = "/* Mine. */\npackage my.bot;\n" + (BOTS / "java_bot/Bot.java").read_text()
CRATE = {
    "Cargo.toml": '[package]\nname = "my-bot"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/main.rs": f"mod part;\n{RUST}",
    "src/part.rs": "",
}
PROJECTS = {
    "java": {
        "src/my/bot/Bot.java": JAVA + "class Part extends util.Timer {}",
        "src/my/bot/BotTest.java": "import org.junit.Test;",
        "src/util/Timer.java": "package util; public class Timer { void main() {} }",
    },
    "crate": CRATE | {"build.rs": "fn main() {}", "plot.py": "print(1)", "target/old": ""},
    "made": CRATE | {"Makefile": "all:\n\tcargo build --release\n"},
}


@needs("javac", "rustc", "cargo", "make", "go")
@needs_sandbox
def test_each_project_builds_and_plays_in_the_sandbox(space):
    bots = [space.write(f"{name}.zip", zipped(files)) for name, files in PROJECTS.items()]
    bots += [space.write(*file) for file in (("main.rs", RUST), ("Bot.java", JAVA), ("g.go", GO))]
    played = space.play(bots, against=[RANDOM], rounds=1, sandbox=True, startup="60s")
    assert [(row.bot, row.problem) for row in played.rows if row.problem or not row.games] == []


def found_in(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    bot = find_bot(folder)
    return bot.folder.relative_to(folder), json.loads((bot.folder / "bot.yaml").read_text())


@pytest.mark.parametrize(
    ("files", "folder", "words"),
    [
        ({"p/src/main/java/my/bot/Bot.java": JAVA, "p/pom.xml": ""}, "p", "my.bot.Bot"),
        ({"a/b/c/d/src/main/java/my/bot/Bot.java": JAVA}, "a/b/c/d", "my.bot.Bot"),
        ({"p/my/bot/Bot.java": JAVA, "p/my/bot/Tool.java": "main()"}, "p", "my.bot.Bot"),
        ({"p/main.rs": RUST, "p/part.rs": ""}, "p", "./main.rs"),
        ({f"p/{name}": text for name, text in CRATE.items()}, "p", "--bin my-bot"),
        (CRATE | {"src/bin/tool.rs": RUST}, ".", "--bin my-bot"),
        (
            {"Cargo.toml": "[workspace]"} | {f"a/{name}": text for name, text in CRATE.items()},
            ".",
            "--bin my-bot",
        ),
        (CRATE | {"run_game.sh": "#!/bin/bash\nset -e\ncargo build 2>&1\n"}, ".", "--bin my-bot"),
        (CRATE | {"try.sh": "cargo build && arena check ."}, ".", "--bin my-bot"),
        ({"src/my/bot/Bot.java": JAVA, "build.sh": "mvn -q package"}, ".", "my.bot.Bot"),
        # These played before projects were looked for, and keep their versions.
        (CRATE | {"go.sh": "cargo build && target/debug/my-bot"}, ".", "./go.sh"),
        ({"src/my/bot/Bot.java": JAVA, "go.sh": "mvn -q exec:java"}, ".", "./go.sh"),
        (CRATE | {"agent.py": script()}, ".", "./agent.py"),
        (CRATE | {"Makefile": "all:\n\tcargo build && cp x $(EXE)"}, ".", "EXE=engine"),
        ({"src/Bot.java": "// package a;\nmain()"}, "src", "['javac', './Bot.java']"),
    ],
)
def test_a_projects_top_folder_and_program_are_found(tmp_path, files, folder, words):
    found, keys = found_in(tmp_path, files)
    assert str(found) == folder and words in str(keys)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"one.rs": RUST, "two.rs": RUST}, "several programs"),
        ({"Cargo.toml": "", "src/bin/a.rs": RUST, "src/bin/b.rs": RUST}, "default-run"),
        (CRATE | {"Cargo.toml": "[package"}, "Cargo.toml cannot be read"),
        ({"a/bot.py": script(), "b/bot.py": script(), "c/main.rs": RUST}, "several bots"),
    ],
)
def test_an_unclear_project_is_refused(tmp_path, files, cause):
    with pytest.raises(BotError, match=cause):
        found_in(tmp_path, files)
