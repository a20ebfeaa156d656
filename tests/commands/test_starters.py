"""A new harness, and a new class, work as they are written."""

import re
import shlex
import shutil

import pytest

from arena.commands import starters
from arena.commands.init import init
from arena.common.errors import ArenaError
from arena.config.league import read_league
from tests.support import EXAMPLES


def command_in(template):
    return shlex.split(re.search(r"Try it with: arena (.*)", template.read_text())[1])


def test_a_template_names_the_command_that_tries_it_in_a_game_of_the_users_own(space):
    shutil.copy(EXAMPLES / "orders.py", space.folder / "my orders.py")
    said = space.arena("new-harness", "course/kit", "--game", "my orders.py").stdout
    template = space.folder / "course/kit/agent.py"
    command = command_in(template)
    assert f"arena {shlex.join(command)}" in said
    assert "OK" in space.arena(*command, "--time", "5s", cwd=template.parent).stdout


@pytest.mark.parametrize("file", ["my bot v1.2.py", "agent.py"])
def test_a_new_harness_plays_the_entry_and_not_its_template_even_without_hand_in(space, file):
    starters.new_harness(space.folder / "kit", "anirac")
    mine = space.write(file, "def choose(turn):\n    print('mine')\n    return turn.legal[0]")
    bots = [{"path": mine, "name": "mine", "harness": "kit"}, space.bot("other")]
    played = space.play(bots, rounds=1)
    assert played.row("mine").faults == 0 and "mine" in played.logs_of("mine")[0]


@pytest.mark.parametrize("taken", ["main.py", "agent.py"])
def test_a_new_harness_overwrites_nothing_and_is_never_half_written(tmp_path, taken):
    (tmp_path / taken).write_text("mine")
    with pytest.raises(ArenaError, match=f"{taken} already exists"):
        starters.new_harness(tmp_path, "anirac")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(taken, "mine")]


@pytest.mark.parametrize(
    "game", [None, "prisoners-dilemma", str(EXAMPLES / "solo.py"), str(EXAMPLES / "hangman")]
)
def test_a_new_class_has_a_harness_a_template_and_a_mark_that_fits_its_game(tmp_path, game):
    league = read_league(init(tmp_path / "class", game, for_class=True), playable=False)
    harness = league.divisions[0].harness
    compile((harness.path / harness.hand_in).read_text(), harness.hand_in, "exec")
    assert harness.whole_programs and ("score" if game is None else "points") in str(league.mark)
