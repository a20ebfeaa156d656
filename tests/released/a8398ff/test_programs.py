"""Games, bots and scripts that were written against the release."""

import json
import sys

import pytest

from tests.released.a8398ff.kept import (
    assert_same,
    assert_same_input,
    expected_of,
    parsed,
    run_all,
    unpack,
)


def test_a_script_that_uses_the_python_api_prints_the_same(space):
    unpack(space, "api", "kinds")
    done = space.run(sys.executable, "script.py", cwd=space.folder / "api")
    assert_same(json.loads(done.stdout), expected_of("api"))


def test_an_sdk_bot_finds_the_same_in_every_kind_of_game(space):
    unpack(space, "kinds")
    expected = expected_of("kinds")
    for division, case in expected["by hand"].items():
        done = space.run(
            *(sys.executable, "../bots/sdk_bot.py"),
            cwd=space.folder / "kinds",
            env=space.env | ({"ARENA_GAME": case["game"]} if case["game"] else {}),
            input="".join(f"{line}\n" for line in expected["reading"][case["input"]]),
        )
        assert parsed("", done.stdout) == case["output"], division


@pytest.mark.parametrize("form", ["method", "value", "field"])
def test_a_game_may_have_attributes_of_any_plain_name(space, form):
    unpack(space, "own_names")
    game, expected = space.folder / "own_names/climb.py", expected_of("own_names")[form]
    game.write_text(game.read_text().replace('FORM = "method"', f'FORM = "{form}"'))
    bot = "../bots/plain.py"
    others = [
        "run league.yaml --out out",
        f"balance climb.py --bot {bot} --time 10s --rounds 2 --workers 1 --json",
        f"play {bot} --game climb.py --time 10s --openings 0",
        "games climb.py",
        f"replay out {expected['export out'][0]['id']} --html game.html",
    ]
    typed = "no move\n" + "2\n" * 12
    printed = run_all(space, "own_names", [*others, *expected], typed=typed)
    assert json.loads(printed[1])["variants"][0]["games"] > 0
    for (command, released), text in zip(expected.items(), printed[len(others) :], strict=True):
        found = parsed(command, text)
        if command.startswith("export"):
            assert_same(found, released)
        elif "--transcript" in command:
            assert_same_input(found, released)
        else:  # Its times differ from the release's.
            assert found[-1] == released[-1] and "mine" not in text


def test_a_package_offers_its_game_through_an_entry_point(space):
    unpack(space, "kinds")
    space.write("site/sample_games.py", (space.folder / "kinds/dice.py").read_text())
    space.write("site/sample_games-1.dist-info/METADATA", "Name: sample-games\nVersion: 1\n")
    points = "[arena.games]\npig = sample_games:Pig\n"
    space.write("site/sample_games-1.dist-info/entry_points.txt", points)
    space.env["PYTHONPATH"] = str(space.folder / "site")
    games = run_all(space, ".", ["games pig", "check bots/plain.py --game pig --time 10s"])[0]
    assert "target" in games


def test_the_house_bots_that_arena_init_copied_still_play(space):
    unpack(space, "house")
    space.arena("run", "house/league.yaml", "--out", "out")
    rows = json.loads(space.arena("standings", "out", "--format", "json").stdout)
    assert len(rows) == 11
    assert [row["bot"] for row in rows if row["faults"] or not row["games"]] == []
