import json
import re
import shutil
from contextlib import chdir
from pathlib import Path

import pytest

from arena.cli import versus as versus_cli
from arena.cli.options import PLAYING_OPTIONS
from arena.cli.verdicts import spell_verdict
from arena.commands.arguments import GameOptions
from arena.commands.versus import VersusResult
from arena.records.time_control import TimeControl
from arena.results.block import Block
from arena.stats.counts import Counts
from arena.stats.llr import Sprt
from arena.store.reader import Store
from tests.commands.in_process import without_report
from tests.players.engines import uci
from tests.support import BOTS, RANDOM, Played, needs

GREEDY, COUNTER = (str(BOTS / f"prime_rummy/{name}.py") for name in ("greedy", "counter"))
RUMMY = ("--game", "prime-rummy", "--seed", "1")
GOES_OUT = "move = legal[-1] if 'out' in legal[-1] else move"
NARROW_WINS = """\
from arena.games import Game, Outcome, State
class Dare(Game):
    name, seats, has_chance, openings, rank_by = "dare", (2,), True, 0, "{ranking}"
    def start(self, setup):
        return Choice()
class Choice(State):
    def legal_moves(self):
        return ["bold", "safe"]
    def view(self, seat):
        return {{}}
    def apply(self, move):
        # The bold side wins two games in three narrowly, and loses the third heavily.
        figures = (0.55, 0.45) if self.chance(range(3)) else (0.0, 1.0)
        self.outcome = {outcome}(figures if move == "bold" else figures[::-1], "end")
"""


def versus(space, *words, status):
    done = space.arena("versus", *words, "--workers", "1", "--json", status=status)
    result = json.loads(done.stdout)
    assert Path(result.pop("report")).is_file()
    return result


def verdict_of(space, *words, status):
    """Return the JSON of `arena versus`, for which no report is written."""
    result = json.loads(without_report(space, "versus", *words, "--json", status=status).stdout)
    del result["report"]
    return result


def test_the_best_house_bot_is_told_from_the_greedy_one(space):
    done = without_report(space, "versus", COUNTER, GREEDY, "--seed", "1")
    assert done.stdout.splitlines()[-2].endswith("counter is stronger than greedy.")
    block = done.stdout.splitlines()[1:7]
    assert block[0] == "Results of counter vs greedy (1s):"
    games, wins, losses, draws = map(int, re.findall(r"\d+", block[3])[:4])
    pairs = json.loads(re.search(r"\[.*]", block[4])[0])
    assert f"after {games:,} games" in done.stdout and games == 2 * sum(pairs)
    assert 2 * wins + draws == sum(halves * count for halves, count in enumerate(pairs))
    counts = Counts(wins, losses, draws, *pairs[:3], 0, *pairs[3:])
    usual = Block.of_counts("", "", [], counts, sprt=Sprt(0, 10, model="logistic"))
    assert block[1:4] == usual.lines()[2:5]
    assert float(block[5].split()[1]) == pytest.approx(usual.llr, abs=0.02)


def played(space, new, old, *words):
    """Return all that a short test says, without writing its report."""
    said, flags = Played(), [new, old, "--seed", "1", "--workers", "1", *words]
    arguments = versus_cli.versus.make_context("versus", list(map(str, flags))).params
    del arguments["as_json"]
    options = GameOptions(**{key: arguments.pop(key) for key in PLAYING_OPTIONS})
    said.progress = lambda label, done, total, remark="": said.note(remark)
    with (
        chdir(space.folder),
        space.servers.forked_workers(),
        versus_cli.play_versus(said, options=options, **arguments) as (result, _),
    ):
        return "\n".join([*said.said, spell_verdict(result, 0, 10, Path())]), result


def test_one_file_at_two_times_is_two_bots_that_both_have_the_bank(space):
    bot = space.bot("plain")
    words = (bot, bot, *RUMMY, "--max-games", "4", "--time-bank", "9s", "--new-time")
    said, result = played(space, *words, "2s", "--out", "out")
    assert "are the same bot" not in said and "LLR -0." in said
    assert "(2s with a bank of 9s - 1s with a bank of 9s):" in said
    assert "too few or too alike" in said and result.public_fields()["nelo"] == 0
    with Store(space.folder / "out") as store:
        times = [entrant.id.time for entrant in store.manifest().divisions[0].entrants]
    assert times == [TimeControl(2000, bank_ms=9000), None]
    assert "are the same bot" in played(space, *words, "1s")[0]


def test_each_engine_is_sent_its_own_nodes(space):
    pytest.importorskip("chess", reason="needs the chess extra")
    engine = uci(space, "mock", go='assert rest[-2:] == ["nodes", "70"]')["path"]
    words = ("--protocol", "uci", "--nodes", "70", "--old-nodes", "35", "--max-moves", "9")
    said, _ = played(space, engine, engine, *words, "--max-games", "2", "--option", "Threads=1")
    assert "(70 nodes - 35 nodes, 1t, NULL):" in said and "are the same bot" not in said
    assert "mock (old) lost 2 games" in said and "Wins: 2, Losses: 0" in said


def test_the_block_names_a_game_clock_beside_nodes(space):
    pytest.importorskip("chess", reason="needs the chess extra")
    engine = uci(space, "mock")["path"]
    words = ("--protocol", "uci", "--nodes", "70", "--max-moves", "2", "--max-games", "2")
    said = without_report(
        space, "versus", engine, engine, *words, "--time", "80+0.8", "--old-time", "none", status=1
    )
    assert "at 80s+800ms for mock (new) and with no clock for mock (old)" in said.stderr
    assert "(80+0.8 and 70 nodes - no clock and 70 nodes, 1t, NULL):" in said.stdout


@pytest.mark.parametrize(
    ("outcome", "ranking"), [("Outcome", "elo"), ("Outcome.from_points", "points")]
)
def test_winning_often_but_narrowly_does_not_look_like_a_lead(space, outcome, ranking):
    game = space.write("game.py", NARROW_WINS.format(outcome=outcome, ranking=ranking))
    new, old = space.bot("new", go="move = 'bold'"), space.bot("old", go="move = 'safe'")
    said, result = played(space, new, old, "--game", game, "--max-games", "200", "--elo1", "1")
    block = result.block
    assert block.counts.wins > block.counts.losses and result.high < 0
    assert block.lead.los < 0.025 and block.lead.nelo == pytest.approx(result.details.nelo, abs=0.1)
    assert "The rest counts" in said and "nElo: -" in said
    assert ("\nElo: -" in said) == ("Points: " in said) == (ranking == "elo")


@pytest.mark.parametrize("players", ["2", "4"])
def test_a_bot_is_not_accepted_against_itself(space, players):
    result = verdict_of(space, GREEDY, GREEDY, *RUMMY, "--players", players, status=1)
    assert (result["verdict"], result["elo"]) == ("rejected", 0)
    assert result["low"] < 0 < result["high"] and result["llr"] <= -2.94
    assert result.get("pairs") == ([0, 0, result["games"] // 2, 0, 0] if players == "2" else None)


def test_a_bot_that_wins_fast_and_loses_slowly_gets_one_verdict_for_any_workers(space):
    bot = space.bot("moody", go=f"{GOES_OUT}\nturn > 2 and time.sleep(0.003)")
    alone, together = (
        verdict_of(space, bot, RANDOM, *RUMMY, "--elo1", "30", "--workers", workers, status=0)
        for workers in ("1", "4")
    )
    assert alone == together and alone["verdict"] == "accepted"
    assert 2 * sum(alone["pairs"]) == alone["games"]


def test_a_stored_test_is_resumed_and_replayed(space):
    words = (GREEDY, RANDOM, *RUMMY, "--players", "3")
    short = versus(space, *words, "--out", "out", "--max-games", "31", status=1)
    assert (short["verdict"], short["games"]) == ("undecided", 30)
    page = space.folder / "out/index.html"
    assert "Undecided: the test needs more games" in page.read_text("utf-8")
    resumed = verdict_of(space, *words, "--out", "out", status=0)
    assert resumed == verdict_of(space, *words, status=0)
    games = space.export()
    assert len(games) == resumed["games"]
    assert {game["bots"].index("greedy") for game in games[:3]} == {0, 1, 2}
    assert "Result (out)" in space.arena("replay", "out", games[0]["id"]).stdout
    page.unlink()
    space.arena("report", "out")
    top = page.read_text("utf-8").partition("95% interval")[0]
    assert "Accepted: greedy is stronger than random_bot" in top
    assert f"between 0 and 10 Elo ended after {len(games)} games" in top


def test_a_leagues_folder_is_not_overwritten(space):
    games = space.play(space.plain_bots(2)).games
    assert (
        "holds a league" in space.arena("versus", GREEDY, RANDOM, "--out", "out", status=2).stderr
    )
    assert space.export() == games


def test_a_syntax_error_is_shown_even_when_the_game_is_not_named(space):
    broken = space.write("broken.py", "def (")
    assert "SyntaxError" in space.arena("versus", broken, RANDOM, status=1).stderr


def test_faults_are_prominent(space):
    bot = space.bot("shaky", go="assert random.random() > 0.1, 'oops'")
    said = space.arena(
        "versus", bot, RANDOM, *RUMMY, "--max-games", "20", "--workers", "1", status=1
    ).stdout
    assert said.startswith("FAULTS: shaky lost") and "AssertionError: oops" in said
    assert "Faults decided some of these games" in said.splitlines()[-2]


@pytest.mark.parametrize(
    ("code", "cause"),
    [({"start": "1 / 0"}, "ZeroDivision"), ({"go": "continue"}, "20 games in a row")],
)
def test_an_opponent_that_cannot_play_is_no_victory(space, code, cause):
    done = space.arena(
        "versus", RANDOM, space.bot("old", **code), *RUMMY, "--time", "20ms", status=1
    )
    assert "old cannot play" in done.stderr and cause in done.stderr


@needs("git")
@pytest.mark.parametrize(("path", "file"), [("my bot.py", "my bot.py"), ("a@b", "a@b/main.py")])
def test_an_edit_is_tested_against_the_last_commit(space, path, file):
    space.write(file, (BOTS / "random_bot.py").read_text())
    space.run("git", "init")
    space.run("git", "add", file)
    space.run(
        "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Add"
    )
    shutil.copy(GREEDY, space.folder / file)
    done = without_report(space, "versus", path, f"{path}@HEAD", "--elo1", "50")
    assert "playing prime-rummy" in done.stderr and "@HEAD." in done.stdout
    assert "cannot get" in space.arena("versus", path, f"{path}@nowhere", status=2).stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--elo1", "0"], "--elo1 must be above"),
        (["--time", "100"], "needs a unit"),
        (["--old-time", "soon"], "--old-time: "),
        (["--new-nodes", "0"], "--new-nodes: "),
        (["--game", "anirac", "--new-nodes", "9"], "only a UCI engine"),
        (["--rule", "ko"], "KEY=VALUE"),
        (["--game", "anirac", "--rule", "sise=3"], "did you mean 'size'"),
        (["--game", "anirac", "--max-games", "1"], "one round"),
    ],
)
def test_bad_usage(space, words, cause):
    assert cause in space.arena("versus", RANDOM, RANDOM, *words, status=2).stderr


def test_an_undecided_test_still_says_what_is_clear():
    verdict = VersusResult("new", "old", "undecided", 300, 144, 105, 184, 2.0)
    said = spell_verdict(verdict, 0, 10, Path())
    assert "new is clearly stronger than old" in said and "--elo1 140" in said
