"""Every kind of game works in every command, and no bot is blamed for the kind."""

import json

import pytest
from click.testing import CliRunner

from arena.cli import main
from tests.commands.in_process import scripted_tuning
from tests.support import EXAMPLES, MCTS, RANDOM

SECRET = ('name = "stones"', 'name = "stones"\n    secret_moves = True')
RETURNS_SELF = (
    "def view",
    "def play(self, move):\n        super().play(move); return self\n\n    def view",
)
KINDS = {path.stem: (path.stem,) for path in sorted(EXAMPLES.glob("*.py"))} | {
    "secret moves": ("turns", *SECRET, *RETURNS_SELF),
    "folder": None,
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_command_takes_it(space, monkeypatch, trusted_games, kind):
    monkeypatch.chdir(space.folder)
    monkeypatch.setattr("arena.cli._set_up_process", lambda: None)
    # Vetting has tests of its own, and would take most of the time here.
    monkeypatch.setattr("arena.commands.check.vet", lambda *_, **__: None)
    game = space.example(*KINDS[kind]) if KINDS[kind] else str(EXAMPLES / "hangman")

    def arena(*words, statuses=(0,)):
        with space.servers.forked_workers():
            done = CliRunner().invoke(main, words, catch_exceptions=False)
        assert done.exit_code in statuses, done.output
        return done.stdout

    arena("new", "entries/starter.py", "--game", game)
    assert "OK" in arena("check", "entries/starter.py", "--game", game)
    is_hosted = kind == "hosted"  # Such a game allows no search, no person and no transcript.
    searcher = space.bot("other") if is_hosted else {"path": MCTS, "args": ["--think", "2"]}
    space.league([RANDOM, searcher, "entries/starter.py"], game=game, rounds=1, workers=1)
    arena("run", "league.yaml", "--out", "out")
    rows = json.loads(arena("standings", "out", "--format", "json"))
    assert [(row["faults"], row["games"] > 0) for row in rows] == [(0, True)] * 3
    assert "starter" in arena("export", "out")
    stored = space.export()[0]
    assert stored["moves"][-1][1] in arena("replay", "out", stored["id"])
    arena("replay", "out", stored["id"], "--html", "replay.html")
    for seat in range(0 if is_hosted else len(stored["bots"])):
        assert f"seat={seat}" in arena("replay", "out", stored["id"], "--transcript", str(seat))
    duel = ("--game", game, "--workers", "1", "--json")
    verdict = arena(
        "versus", "entries/starter.py", RANDOM, "--max-games", "4", *duel, statuses=(1,)
    )
    assert json.loads(verdict)["games"] == 4
    with scripted_tuning():
        tuned = arena(
            "tune", space.write("plain.py", ""), "--param", "x=1:0:5", "--games", "12", *duel
        )
    assert json.loads(tuned)["games"] == 12
    assert is_hosted or "resigned" in arena("play", RANDOM, "--game", game)  # Nothing is typed.


def test_a_starter_for_ones_own_game_is_not_checked_at_another(space):
    space.arena("new", "bot.py", "--game", space.example("turns"))
    refusal = space.arena("check", "bot.py", status=2).stderr
    assert "is a bot for stones" in refusal and "--game turns_game.py" in refusal
