"""Real bots play in harnesses here, and their games outlive a change of the harness."""

import re

from arena.commands.submit import submit
from arena.common.observer import Observer
from arena.records.bots import BotSource
from arena.runner.inputs import changes_since_last_run
from arena.store.reader import Store
from tests.support import script

MAIN = "from arena.sdk import run\nimport game_agent\nrun(game_agent.choose)\n"
FIRST = "def choose(turn):\n    return turn.legal[0]\n"
LAST = "def choose(turn):\n    return turn.legal[-1]\n"
LOADER = """\
import json, os
from arena.sdk import run
index = json.load(open(os.environ["ARENA_ENTRY"]))
run(lambda turn: turn.legal[index])
"""
CLASS = {"submissions": "entries", "harness": "course/", "hand_in": "game_agent.py"}


def test_a_league_of_entries_and_checkpoints_keeps_its_games_with_one_keep(space):
    space.write("course/main.py", MAIN)
    space.write("course/game_agent.py", FIRST)
    space.write("entries/anirac/ann.py", FIRST)
    space.write("entries/anirac/bob/Game_Agent.py", LAST)
    space.write("entries/anirac/cy/notes.txt", "")
    space.write("saved/last.json", "-1")
    checkpoints = {"path": "saved/*", "harness": space.write("loader.py", LOADER)}
    first = space.play([checkpoints, space.bot("house")], rounds=1, **CLASS)
    assert len(first.games) == 12 and not any(game["faults"] for game in first.games)
    assert "anirac: cy is left out: it has no game_agent.py" in first.said

    space.write("course/main.py", MAIN + "# tidied\n")
    space.write("entries/anirac/bob/Game_Agent.py", LAST + "# improved\n")
    with Store(first.out) as store:
        assert "the harness course has changed" in changes_since_last_run(store)
    said = space.arena("run", "league.yaml", "--out", "out", "--dry-run").stdout
    assert said.count("the harness course changed (main.py differs)") == 1
    assert "--keep course --keep bob\n" in said
    kept = space.play(keep=["course/"])
    assert "keeping the stored games of the harness course, from before it changed" in kept.said
    same = [game for game in kept.games if game in first.games]
    assert same == [game for game in first.games if "bob" not in game["bots"]]


def test_submit_stores_only_the_entry_in_the_form_that_each_game_needs(space):
    space.write("course/main.py", MAIN)
    divisions = [
        {"game": "anirac", "harness": "course", "hand_in": "game_agent.py", "whole_programs": True},
        {"game": "prisoners-dilemma", "harness": "course", "hand_in": "weights.json"},
    ]
    file = space.folder / space.league([], game=None, submissions="entries", divisions=divisions)
    space.write("ann/mine.py", LAST)
    space.write("ann/main.py", MAIN + "# changed")
    space.write("bob.py", script())
    for path in ("ann", "bob.py"):
        source = BotSource(path[:3], space.folder / path, is_exact=True)
        passed, refused = submit(source, file, None, None, Observer()).results
        assert not passed.problem and refused.problem.cause == "it has no weights.json"
    entries = space.folder / "entries"
    stored = [str(path.relative_to(entries)) for path in sorted(entries.rglob("*.*"))]
    assert stored == ["anirac/ann/game_agent.py", "anirac/bob.py"]


def test_a_file_of_data_among_the_submissions_is_noticed_and_replaced_as_any_entry_is(space):
    space.write("entries/anirac/ann.json", "0")
    keys = {"submissions": "entries", "harness": space.write("loader.py", LOADER), "rounds": 1}
    played = space.play([space.bot("house")], **keys)
    space.write("entries/anirac/bob.json", "0")
    with Store(played.out) as store:
        assert list(changes_since_last_run(store)) == ["the bot bob is new"]
    source = BotSource("ann", space.folder / space.write("better.json", "-1"), is_exact=True)
    [entry] = submit(source, space.folder / "league.yaml", None, None, Observer()).entries
    assert entry.replaced and not (space.folder / "entries/anirac/ann.json").exists()


def test_a_harness_at_a_revision_is_taken_from_git_and_kept_by_the_name_that_was_typed(space):
    def commit(text):
        space.write("loader.py", text)
        space.run("git", "add", "loader.py")
        space.run("git", "-c", "user.name=a", "-c", "user.email=a@b", "commit", "-m", "Load")
        space.write("loader.py", "broken(")

    space.run("git", "init")
    commit(LOADER)
    checkpoint = {"path": space.write("last.json", "-1"), "harness": "loader.py@HEAD"}
    first = space.play([checkpoint, space.bot("house")], rounds=1)
    assert len(first.games) == 2 and not any(game["faults"] for game in first.games)
    commit(LOADER + "# tidied\n")
    assert space.play(keep=["loader.py@HEAD"]).games == first.games


def test_an_author_checks_their_file_in_the_folder_that_was_handed_out(space):
    space.write("course/main.py", '"""A bot for anirac."""\n' + MAIN)
    space.write("course/game_agent.py", LAST)
    flags = ("--harness", ".", "--hand-in", "game_agent.py", "--rule", "size=4")
    said = space.arena("check", "game_agent.py", *flags, cwd=space.folder / "course").stdout
    assert said.startswith("OK: game_agent played") and said.count("OK") == 1


def a_gauntlet(space, main, entries, **keys):
    space.write("course/main.py", main)
    space.write("course/game_agent.py", FIRST)
    for name, code in entries.items():
        space.write(f"entries/anirac/{name}.py", code)
    keys |= {"format": "gauntlet", "deals": "common", "against": [space.bot("house")]}
    space.league(None, **CLASS, **keys)
    return space.play()


def test_copies_of_an_entry_that_trusts_to_luck_play_the_same_games(space):
    lucky = (
        "import numpy, random\n"
        "def choose(turn):\n"
        "    return random.choice([random.choice(turn.legal), numpy.random.choice(turn.legal)])\n"
    )
    played = a_gauntlet(space, MAIN, {"ann": lucky, "bob": lucky})
    ann, bob = ([game["moves"] for game in played.games_of(name)] for name in ("ann", "bob"))
    assert ann == bob and len(set(map(str, ann))) == 4


def test_a_harness_is_suspected_only_while_no_entry_finishes_a_game(space):
    misreads = MAIN.replace("run(game_agent.choose)", "run(lambda t: game_agent.choose(t)[0])")
    entries = dict.fromkeys(("ann", "bob", "cy"), LAST)
    [warning] = a_gauntlet(space, misreads, entries).warnings
    assert "the harness course may be to blame" in warning
    works = "def choose(turn):\n    return turn.legal\n"
    assert "to blame" not in str(a_gauntlet(space, misreads, {"dee": works}).warnings)


def test_the_command_on_a_feedback_page_tries_a_whole_program_too(space):
    a_gauntlet(space, MAIN, {"ann": script()}, whole_programs=True)
    space.arena("feedback", "out", "pages")
    [command] = re.findall(
        "arena (check YOUR_BOT[^<]*)", (space.folder / "pages/ann.html").read_text()
    )
    words = command.replace("YOUR_BOT", "entries/anirac/ann.py").split()
    assert "--harness" in words and space.arena(*words).stdout.startswith("OK")
