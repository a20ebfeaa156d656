"""A verdict names the true cause, and gives only advice that an entrant can follow."""

import ast
import re
from pathlib import Path

import pytest

from arena.commands.submit import submit
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.handins.programs import unwrap
from arena.players.entrant_advice import _FLAG, _REWORDINGS, for_entrant
from arena.records.bots import BotSource
from arena.records.games import Problem
from arena.results.refused_uploads import _summary
from arena.server import verdicts
from tests.handins.test_projects import CRATE
from tests.server.test_checker import Queue
from tests.support import ROOT, needs_sandbox, zipped

KIT = ("install.py", "arena", "arena_tournament-1-py3-none-any.whl", "mine/agent.py")
RUST = "fn main() {}"
WITH_HINTS = (
    "players/diagnosis",
    "players/failure_output",
    "players/protocols",
    "process/makefiles",
)


def reason_for(queue, contents, name):
    upload = queue.add("Ann", contents, name)
    verdicts.check(queue.ladder, upload)
    return queue.now(upload).reason


@needs_sandbox
def test_a_refusal_names_the_game_the_file_that_ran_and_the_fix(space):
    queue = Queue(space, divisions=[{"name": "Ladder"}, {"name": "Final", "time": "9s"}])
    game = queue.ladder.league.divisions[0].terms.game.name
    reason = reason_for(queue, zipped(CRATE | {"server.py": "import no_such, subprocess"}), "a.zip")
    assert reason.startswith("Note: server.py runs, so the project with Cargo.toml is not built")
    assert re.findall(r"(?m)^In (.*?):", reason) == [game]
    assert "upload a zip" in reason and "league" not in reason
    assert _summary(reason).startswith(f"the upload was refused. In {game}: exited")


@pytest.mark.parametrize("keys", [{}, {"harness": "frame", "hand_in": "agent.py"}])
def test_a_kit_is_refused(space, keys):
    space.write("frame/main.py", "import agent")
    kit = zipped({f"kit/{name}": "import subprocess" for name in KIT})
    assert "Zip only your bot's folder" in reason_for(Queue(space, **keys), kit, "kit.zip")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"bot.py": "", "bot.rs": RUST}, "bot.py runs, and not bot.rs"),
        ({"main.py": "", "bot.py": ""}, "main.py runs, and not bot.py"),
        ({"bot.py": "", "Cargo.toml": ""}, "bot.py runs, and not Cargo.toml"),
        ({"bot.yaml": "command: ./bot.py", "bot.py": "", "bot.rs": RUST}, "runs bot.py"),
        ({"main.py": "import bot", "bot.py": ""}, ""),
    ],
)
def test_the_program_that_runs_is_named(space, files, words):
    for name, text in files.items():
        space.write(f"mine/{name}", text)
    notes = []
    unwrap(BotSource("mine", space.folder / "mine", is_exact=True), space.temp, notes.append)
    assert [words in note for note in notes] == [True] * bool(words)


def texts_in(module):
    """Return the strings in a module of arena. A value that one puts in becomes a plain word."""
    texts = []
    for node in ast.walk(ast.parse((ROOT / f"arena/{module}.py").read_text())):
        if isinstance(node, ast.Constant):
            texts.append(str(node.value))
        elif isinstance(node, ast.JoinedStr):
            parts = (part.value if isinstance(part, ast.Constant) else "x" for part in node.values)
            texts.append("".join(parts))
    return texts


def test_each_rewording_for_an_entrant_matches_a_real_hint():
    hints = [_FLAG.sub("", text) for module in WITH_HINTS for text in texts_in(module)]
    assert [old for old in _REWORDINGS if not any(re.search(old, hint) for hint in hints)] == []


@pytest.mark.parametrize("module", WITH_HINTS)
def test_no_hint_sends_an_entrant_to_the_league_file_or_a_flag(module):
    hints = [for_entrant(Problem("crash", "", hint=text)).hint for text in texts_in(module)]
    organisers = re.compile(r"\((or )?--.*\)|the league|`(startup|time|harness|mounts)`")
    assert list(filter(organisers.search, hints)) == []


@pytest.mark.parametrize("address", ["localhost:8929", "cup.example.org/me"])
def test_an_address_without_its_scheme_is_completed(address):
    with pytest.raises(ArenaError, match=f"--to http://{address}"):
        submit(BotSource("bot", Path("bot.py")), Path(address), None, None, Observer())
