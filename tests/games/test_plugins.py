"""A game may come from a file or an installed package."""

import shutil

import pytest

from arena.common.errors import ArenaError, GameError
from tests.support import RANDOM, SEARCHERS, STONES, with_and_without_sandbox


@with_and_without_sandbox
def test_bots_search_with_a_files_rules_and_editing_it_stops_old_games_from_counting(
    space, sandbox
):
    first = space.play(SEARCHERS, game=space.write("my game.py", STONES), sandbox=sandbox)
    assert [game["ending"] for game in first.games] == ["last-stone"] * 4
    space.write("my game.py", STONES.replace("(1, 2, 3)", "(1, 2)"))
    assert space.play().said[-1] == "stones: 4 games to play (the game's code changed)"
    (space.folder / "my game.py").unlink()
    assert "stones: 0" in space.arena("replay", "out", first.games[0]["id"]).stdout


def test_an_installed_package_offers_a_game(space):
    space.write("site/pebbles/__init__.py", "")
    space.write("site/pebbles/rules.py", STONES)
    space.write(
        "site/pebbles-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: pebbles\nVersion: 1\n"
    )
    space.write(
        "site/pebbles-1.dist-info/entry_points.txt",
        "[arena.games]\nstones = pebbles.rules:Stones\n",
    )
    space.env["PYTHONPATH"] = str(space.folder / "site")
    listing = space.arena("games").stdout
    assert all(
        text in listing
        for text in ("stones (2 players)", "pile=21", "prime-rummy (2, 3 or 4", "ko=false")
    )
    space.league(SEARCHERS, game="Stones")
    space.arena("run", "league.yaml", "--out", "out")
    assert [game["ending"] for game in space.export()] == ["last-stone"] * 4
    shutil.rmtree(space.folder / "site")
    space.arena("report", "out")  # Standings need no rules.


def test_versus_and_play_take_a_game_file(space):
    game = ("--game", space.write("stones.py", STONES), "--rule", "pile=9")
    perfect = space.bot(
        "perfect", line="if word == 'view': left = int(rest[0][7:])", go="move = left % 4 or 1"
    )
    assert "Accepted" in space.arena("versus", perfect, RANDOM, *game, "--elo1", "50").stdout
    assert "You lose" in space.arena("play", perfect, *game, input="2\n1\n").stdout


@pytest.mark.parametrize(
    ("flaw", "trace"),
    [
        (
            ("self.stones -= int(move)", "self.stones -= int(move) // (self.stones > 9)"),
            "ZeroDivisionError",
        ),
        (("self.stones -= int(move)", "open('/no/such/file')"), "FileNotFoundError"),
        (("self.stones -= int(move)", "raise SystemExit"), "SystemExit"),
        (("Outcome.win(self.seat, 2,", "Outcome((1, 1),"), "shares that sum to 1"),
        (
            ("self.stones -= int(move)", "from arena.games import IllegalMove; raise IllegalMove"),
            "own legal move",
        ),
    ],
)
def test_an_exception_in_a_game_stops_the_run_and_blames_no_bot(space, flaw, trace):
    with pytest.raises(GameError, match=f'(?s)no bot is to blame.*stones.py"?, line .*{trace}'):
        space.play(
            space.plain_bots(2), game=space.write("stones.py", STONES.replace(*flaw)), openings=0
        )
    assert space.stored() == 0


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("x = (", "SyntaxError"),
        ("x = 1", "must define one subclass"),
        (STONES.replace('"pile": O', '"seed": O'), "the protocol uses"),
    ],
)
def test_a_bad_game_file_is_explained(scripted, code, cause):
    with pytest.raises(ArenaError, match=f"(?s)league.yaml:\\d+: game: .*{cause}"):
        scripted.play(scripted.plain_bots(2), game=scripted.write("game.py", code))
