"""The starters in C++, Java and Rust build under any name, and speak the whole protocol."""

import json
import time

import pytest

from arena.commands import starters
from arena.commands.languages import LANGUAGES
from arena.commands.marks import marked_games
from arena.common.observer import Observer
from arena.games.spec import GameChoice
from arena.handins.programs import unwrap
from arena.handins.projects import java_class
from arena.records.bots import BotSource
from arena.runner.copies import BotCopies
from tests.support import STONES, needs, needs_sandbox

# Each of these makes a starter log a value of its view, and its time.
LOGGING = {
    ".cpp": 'std::cerr << view.at("motto") << time_ms << std::endl;',
    ".java": 'System.err.println(view.get("motto") + timeMs);',
    ".rs": 'eprintln!("{}{}", view["motto"], time_ms);',
}
ODD_GAME = STONES.replace(
    '    name = "stones"',
    '    name = "stones"\n    move_help = "C:\\\\users, é */"\n    view_help = "\\\\u000a x \\\\"',
)
MOTTO = """
def view(self, seat, view=Pile.view):
    return {**view(self, seat), "motto": "1+1 = 100%20\\u00a0é"}
Pile.view = view
"""


def test_every_language_in_the_table_has_a_starter():
    assert set(starters.templates_of(None)) == {language.suffix for language in LANGUAGES}


@needs("c++", "javac", "rustc")
@needs_sandbox
def test_they_play_from_submissions_with_listed_and_with_free_moves(space):
    space.write("stones.py", ODD_GAME + MOTTO)
    spec = GameChoice("stones.py", space.folder).specify(None, {})
    for suffix, logging in LOGGING.items():
        file = space.folder / f"entries/stones/Zoë's {suffix[1:]}-1{suffix}"
        starters.new_for_game(file, spec)
        code = file.read_text().replace("// Your strategy goes here.", f"{logging} //")
        file.write_text(code)
        with BotCopies(Observer()) as copies:
            bot = copies.take(BotSource("bot", file, submitted=True))
            assert marked_games(bot, copies.folder / bot.files, ["go", "stones"]) == ["stones"]
    (space.folder / "entries/blotto").symlink_to("stones")
    space.example("orders", 'return {"', 'return {"motto": "", "')
    divisions = [{"game": "stones.py"}, {"game": "orders_game.py"}]
    played = space.play(
        [space.bot("plain")], game="stones.py", divisions=divisions, submissions="entries", rounds=1
    )
    assert [(row.status, row.faults) for row in played.rows] == [("ok", 0)] * 8
    for suffix in LOGGING:
        assert "1+1 = 100%20\xa0é5000" in "".join(played.logs_of(f"Zoë's {suffix[1:]}-1"))


@pytest.mark.parametrize("stem", ["bot", "Bot", "main", "test", "class", "-x", "@x", "a.b (2)"])
@pytest.mark.parametrize("suffix", [".java", ".rs"])
def test_the_files_name_does_not_matter(tmp_path, stem, suffix):
    starters.new(file := tmp_path / f"{stem}{suffix}", None)
    folder = unwrap(BotSource(stem, file, submitted=True), tmp_path).path
    commands = json.loads((folder / "bot.yaml").read_text())
    assert (folder / commands["build"][-1]).read_text() == file.read_text()
    assert suffix == ".rs" or commands["command"] == ["java", "Bot"]


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("class Help {} public class Mine { class In {} void main (String[] a) {} }", "Mine"),
        ("class Other { void main() {} } class File extends Other {}", "File"),
        (
            "/* class File { */ class Mine { char c = '}'; String s = \"}\"; void main() {} }",
            "Mine",
        ),
        ("class Help {} void main() {}", "File"),
        ("not Java", "File"),
    ],
)
def test_a_java_programs_class(tmp_path, code, name):
    (file := tmp_path / "File.java").write_text(code)
    assert java_class(file) == name


@pytest.mark.parametrize("part", ["/* ", '"""\\', "'\\", "class  ", "main "])
def test_no_java_is_slow_to_search(tmp_path, part):
    (file := tmp_path / "File.java").write_text(part * 30_000)
    started = time.process_time()
    assert java_class(file) == "File" and time.process_time() - started < 5
