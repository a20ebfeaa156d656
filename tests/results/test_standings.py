"""What follows from the games that count."""

import pytest

from arena.results.history import rating_history
from arena.results.standings import LeagueResults
from arena.store.reader import Store
from tests.support import STONES


def test_deterministic_bots_get_a_warning_that_names_openings(scripted):
    bots = [scripted.bot(name, go="move = legal[0]") for name in ("a", "b")]
    assert "`openings`" in scripted.play(bots, openings=0, rounds=5).warnings[0]
    assert scripted.play(bots, openings=2, rounds=5).warnings == []


def test_equal_results_share_a_rank_and_faults_are_a_problem(scripted):
    crashing = [scripted.bot(f"crash{n}", go="fail('crash')") for n in range(3)]
    played = scripted.play([*crashing, scripted.bot("plain")])
    assert [row.rank for row in played.rows] == [1, 2, 2, 2]
    assert played.row("plain").problem == "" and played.row("crash0").status == "ok"
    assert played.row("crash0").problem == "crash in 8 games: it was scripted to crash"


def test_shares_that_barely_differ_get_a_warning(scripted):
    code = STONES.replace("Outcome.win(self.seat, 2,", "Outcome((0.5002, 0.4998),")
    played = scripted.play(scripted.plain_bots(2), game=scripted.write("game.py", code))
    assert "all but equal" in played.warnings[0]


def test_an_anchor_takes_any_rating_and_changing_it_keeps_the_games(scripted):
    bots = scripted.plain_bots(3)
    usual = scripted.play(bots, anchor="bot1")
    moved = scripted.play(bots, anchor={"bot1": 2800})
    assert moved.games == usual.games and moved.row("bot1").elo == 2800
    assert moved.row("bot2").low == pytest.approx(usual.row("bot2").low + 1300)
    with Store(moved.out) as store:
        (standings,) = LeagueResults(store).divisions
        _, history = rating_history(standings)
    assert history[-1, standings.games.names.index("bot1")] == 2800
