"""A new harness, and a new class, work as they are written."""

import re
import shlex
import shutil
from time import time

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


@pytest.mark.parametrize(
    ("game", "formats"),
    [
        (None, ["adaptive", "swiss", "knockout"]),
        (str(EXAMPLES / "solo.py"), ["round-robin"] * 3),
        ("crowd.py", ["adaptive"] * 3),
    ],
)
def test_a_new_contest_suits_any_number_of_sides(tmp_path, monkeypatch, game, formats):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "crowd.py").write_text(
        "from arena.games.prime_rummy import PrimeRummy\n"
        "class Crowd(PrimeRummy):\n    name = 'crowd'\n    seats = (4,)\n"
    )
    league = read_league(init(tmp_path / "contest", game, for_contest=True))
    ladder, cup, final = league.divisions
    assert [division.format for division in league.divisions] == formats
    assert league.signup.team_size == 3 and league.hosting.sandbox
    assert time() < cup.at < league.uploads.closes < time() + 15 * 86400
    assert final.sources == (("Ladder", 8),) and not any(bot.qualifies for bot in ladder.bots)
    assert ladder.bots[0].is_shared


def test_a_league_is_for_a_class_or_for_a_contest(space):
    refused = space.arena("init", "both", "--class", "--contest", status=2)
    assert "either --class or --contest" in refused.stderr and not (space.folder / "both").exists()
