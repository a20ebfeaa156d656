"""From nothing to "is my game fair?", and every command on every kind of game."""

import json

import pytest

from arena.commands.guess_game import meant_for
from arena.games import lookup
from arena.records.bots import BotSource
from tests.commands.in_process import without_report
from tests.support import BOTS, EXAMPLES, RANDOM, needs


@pytest.mark.parametrize("kind", ["turns", "dice", "simultaneous", "solo"])
def test_two_commands_lead_to_a_verdict(space, kind):
    space.arena("new-game", "my game.py", "--kind", kind)
    levels = () if kind == "turns" else ("--work", "4")  # Each level has pages and plots to write.
    said = space.arena("balance", "my game.py", "--rounds", "3", "--workers", "1", *levels).stdout
    assert "my-game (6 games)" in said and "index.html" in said
    assert "already exists" in space.arena("new-game", "my game.py", status=2).stderr


def test_balance_finds_an_edge_and_a_variant_that_differs(space):
    perfect = space.bot(
        "perfect", line="if word == 'view': left = int(rest[0][7:])", go="move = left % 4 or move"
    )
    words = (
        "--bot",
        perfect,
        "--vary",
        "pile=15,16",
        "--openings",
        "0",
        "--rounds",
        "20",
        "--json",
    )
    first, second = json.loads(
        without_report(space, "balance", EXAMPLES / "turns.py", *words).stdout
    )["variants"]
    assert (first["verdict"], first["seats"][0]["score"], first["difference"]) == (
        "unfair",
        1,
        None,
    )
    assert second["difference"]["differs"] and second["seats"][0]["score"] == 0


def test_under_swap_black_chooses_the_first_move(space):
    words = (
        "--bot",
        RANDOM,
        "--vary",
        "swap=false,true",
        "--rule",
        "size=4",
        "--rounds",
        "2",
        "--json",
    )
    variants = json.loads(without_report(space, "balance", "anirac", *words).stdout)["variants"]
    assert [variant["openings"] for variant in variants] == [2, 0]


@pytest.mark.parametrize(
    "game", ["light-cycles", str(EXAMPLES / "teams.py"), str(EXAMPLES / "hangman")]
)
def test_init_makes_a_league_for_any_game(space, game):
    space.arena("init", "mine", "--game", game)
    league = space.folder / "mine/league.yaml"
    league.write_text(league.read_text().replace("rounds: 10", "rounds: 1"))
    assert "random_bot" in without_report(space, "run", league, "--out", "out").stdout


@needs("node", "cc")
@pytest.mark.parametrize("starter", ["bot.js", "bot.c"])
def test_starters_play_a_game_that_lists_no_moves(space, starter):
    game = ("--game", str(EXAMPLES / "orders.py"))
    space.arena("new", starter, *game)
    assert "OK" in space.arena("check", starter, *game).stdout


def test_only_a_starters_mark_leads_to_a_newer_game(scripted):
    def meant(text):
        return meant_for(BotSource("", scripted.folder / scripted.write("bot.py", text)))

    assert meant("# light cycles, the prisoners dilemma") is None
    assert meant((BOTS / "light_cycles/voronoi.py").read_text()) == "light-cycles"


def test_an_installed_game_beats_a_newer_built_in_and_any_game_a_folder(scripted, monkeypatch):
    scripted.write("anirac/game.py", "")
    installed = dict.fromkeys(("light-cycles", "anirac"), "theirs:Game")
    monkeypatch.setattr(lookup, "installed_games", lambda: installed)
    found = [lookup.resolve(name, str(scripted.folder)) for name in (*installed, "./anirac")]
    assert found == ["theirs:Game", "anirac", "./anirac/"]


def test_versus_on_points_explains_its_units_and_resumes(space):
    words = (
        "versus",
        space.bot("first", go="move = legal[0]"),
        RANDOM,
        "--game",
        EXAMPLES / "solo.py",
        "--out",
        "out",
        "--seed",
        "1",
    )
    done = without_report(space, *words, "--max-games", "40", status=1)
    assert "normalised Elo: 10 is" in done.stderr and "points a game" in done.stdout
    verdict = json.loads(
        without_report(space, *words, "--max-games", "60", "--json", status=1).stdout
    )
    new, old = (
        [game["points"][0] for game in space.export() if game["bots"] == [bot]]
        for bot in ("first", "random_bot")
    )
    assert verdict["points"] == pytest.approx((sum(new) - sum(old)) / 30) and verdict["games"] == 60


@pytest.mark.parametrize(
    "game",
    [
        ("light-cycles", "--players", "3"),
        (str(EXAMPLES / "teams.py"),),
        (str(EXAMPLES / "solo.py"),),
    ],
)
def test_versus_agrees_with_the_standings_of_its_games(space, game):
    words = (
        "--game",
        *game,
        "--seed",
        "1",
        "--out",
        "out",
        "--max-games",
        "60",
        "--json",
    )
    verdict = json.loads(
        without_report(space, "versus", space.bot("raw"), RANDOM, *words, status=None).stdout
    )
    rows = {
        row["bot"]: row
        for row in json.loads(space.arena("standings", "out", "--format", "json").stdout)
    }
    measure = "points" if "points" in verdict else "elo"
    lead = rows["raw"][measure] - rows["random_bot"][measure]
    assert verdict[measure] == pytest.approx(lead, rel=0.03, abs=0.2)


@pytest.mark.parametrize(
    ("kind", "typed", "said"),
    [
        ("simultaneous.py", "h\n" * 7, "Points: you"),
        ("dice.py", "roll\n" * 300, "Chance gives"),
        ("orders.py", "1 2\n20 20 20 20 20\n", "add up to 100"),
        ("solo.py", "".join(f"{n}\n" for n in range(12)), "random_bot"),
        ("teams.py", "".join(f"{n}\n" for n in range(1, 13)), "(last-trick)"),
    ],
)
def test_a_person_can_play_each_kind(space, kind, typed, said):
    output = without_report(space, "play", RANDOM, "--game", EXAMPLES / kind, input=typed).stdout
    assert said in output and "resigned" not in output


def test_balance_never_replaces_a_league_whatever_it_is_called(space):
    played = space.play(space.plain_bots(2), name="Balance of anirac")
    refusal = space.arena("balance", "anirac", "--out", "out", status=2).stderr
    assert "holds a league's results" in refusal and space.export() == played.games
