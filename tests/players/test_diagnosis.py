"""Each hint names the true cause, and each recipe can be followed."""

import re

from tests.support import ARENA, RANDOM, ROOT, script


def test_slow_work_on_a_result_is_shown_and_named(space):
    played = space.play(
        [space.bot("learner", line="word == 'result' and time.sleep(2)"), RANDOM],
        time="1s",
        rounds=1,
    )
    (game,) = [game for game in played.games if game["fault"]]
    assert "last game's `result` line" in game["fault"]["detail"]
    assert "> result " in space.arena("replay", "out", game["id"]).stdout


def test_a_move_that_follows_other_text_and_a_command_without_a_path_are_explained(space):
    space.write("folder/bot.yaml", "command: engine\n")
    space.write("folder/engine", f"#!/usr/bin/env python3\n{script()}")
    bots = [space.bot("thinker", go="say('thinking...')"), "folder", RANDOM]
    played = space.play(bots, time="300ms", rounds=1)
    assert "`move` must start its line" in played.row("thinker").problem
    assert "write ./engine" in played.row("folder").problem


def test_the_documented_recipe_repeats_a_bot_that_goes_through_a_set(space):
    played = space.play([space.bot("bot", go="move = next(iter(set(legal)))"), RANDOM], rounds=1)
    game = next(game for game in played.games if game["bots"][1] == "bot")
    space.write(
        "input.txt", space.run(*ARENA, "replay", "out", game["id"], "--transcript", "1").stdout
    )
    recipe = re.search(r"^.*python bot.py < input.txt", (ROOT / "docs/bots.md").read_text(), re.M)[
        0
    ]
    said = space.run("bash", "-c", recipe.replace("python", ARENA[0])).stdout
    assert re.findall(r"move (\S+)", said) == [move for seat, move in game["moves"][2:] if seat]
