"""These tests cover simultaneous moves, points, chance, teams, solo games and free-form moves."""

import json
import re
import shutil

import pandas as pd
import pytest

import arena
from arena.common.errors import ArenaError, GameError
from arena.games import steps
from arena.games.chance import dice_of
from arena.games.spec import GameChoice, load_game
from arena.sdk.turn import sample_state
from arena.testing import check_game
from tests.support import EXAMPLES, MCTS, RANDOM, STONES, needs_sandbox

KINDS = sorted(path.name for path in EXAMPLES.iterdir() if path.name[0] != "_")
# Vetting has tests of its own, and the examples get the whole conformance suite here.
trusting = pytest.mark.usefixtures("trusted_games")
PLACINGS = """
from arena.games import Game, Outcome, SimultaneousState

class Bids(Game):
    name, seats, openings, lists_moves = "bids", (1, 2, 3, 4), 0, False
    {more}

    def start(self, setup):
        return Round(self.players, float(setup or 1))

class Round(SimultaneousState):
    def __init__(self, players, worth):
        self.players, self.worth = players, worth

    def movers(self):
        return range(self.players)

    def random_move(self, seat, rng):
        return "1"

    def play(self, moves):
        points = [float(move[1:] or 0) if move[:1] == "=" else len(move) for move in moves.values()]
        self.outcome = Outcome.from_points([one * self.worth for one in points], "end")

    def view(self, seat):
        return {{}}
"""


def bids(space, more=""):
    """Write a game in which a move is worth its length, or the number after its `=`."""
    return space.write("bids.py", PLACINGS.format(more=more))


def bidders(space, *amounts):
    return [space.bot(f"b{n}", go=f"move = f'={{{amount}}}'") for n, amount in enumerate(amounts)]


@pytest.mark.filterwarnings("ignore:.*needs a sample")
@pytest.mark.parametrize("kind", KINDS)
def test_each_example_conforms(kind):
    check_game(EXAMPLES / kind, games=5)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "hosted.py"])
@trusting
def test_each_example_is_played_by_the_house_bots_and_a_raw_bot_gets_its_transcript(space, kind):
    game = str(EXAMPLES / kind)
    space.arena("new", "starter.py", "--game", game)
    raw = space.bot("raw", line="sys.stderr.write(line)")
    searcher = {"path": MCTS, "args": ["--think", "3"]}
    played = space.play([RANDOM, searcher, "starter.py", raw], game=game, rounds=2)
    assert [(row.problem, row.games > 0) for row in played.rows] == [("", True)] * 4
    # With dice, a game can be over before the bot's first turn.
    game, log = next(
        (game, log)
        for game, log in zip(played.games_of("raw"), played.logs_of("raw"), strict=True)
        if any(game["bots"][seat] == "raw" for seat, _ in game["moves"])
    )
    heard = played.transcript(game, game["bots"].index("raw"))
    assert heard[8 : heard.rindex("go time")] in log
    assert ("\npoints " in heard) == bool(game["points"]) and ("\nlegal " in heard) == (
        kind != "orders.py"
    )


@trusting
def test_nothing_that_the_second_mover_hears_depends_on_the_first_ones_choice(scripted):
    heard = set()
    for move in ("'heads'", "'tails'", "'nonsense'", "fail('crash')"):
        bots = [scripted.bot("first", go=f"move = {move}"), scripted.bot("second")]
        played = scripted.play(bots, game=scripted.example("simultaneous"))
        game = next(game for game in played.games if game["bots"][1] == "second")
        heard.add(re.sub(r"seed=\d+", "", played.transcript(game, 1).partition("go time")[0]))
    assert len(heard) == 1


@pytest.mark.parametrize("example", ["simultaneous", "orders"])
@trusting
def test_both_movers_fault_in_one_step_and_neither_wins(scripted, example):
    bots = [scripted.bot("wrong", go="move = 'no'"), scripted.bot("late", go="fail('timeout')")]
    played = scripted.play(bots, game=scripted.example(example))
    assert {tuple(game["scores"]) for game in played.games} == {(0.5, 0.5)}
    assert [(row.faults, row.wins) for row in played.rows] == [(4, 0)] * 2
    assert {fault["kind"] for fault in played.faults_of("wrong")} == {"illegal"}


@trusting
def test_only_the_seat_whose_free_form_move_is_refused_is_blamed(scripted):
    bots = [scripted.bot("wrong", go="move = '1 2 3'"), scripted.bot("right")]
    played = scripted.play(bots, game=scripted.example("orders"))
    assert played.row("right").wins == 4 and "add up to 100" in played.row("wrong").problem


@pytest.mark.parametrize(
    ("amounts", "ranks"),
    [((-5, -1, -3), [3, 1, 2]), ((2, 2, 2), [1, 1, 1]), ((10**15, 10**15 + 1, -1), [2, 1, 3])],
)
@trusting
def test_points_of_any_size_give_right_ranks_and_finite_intervals(scripted, amounts, ranks):
    played = scripted.play(
        bidders(scripted, *amounts), game=bids(scripted, "rank_by = 'points'"), players=2, rounds=10
    )
    rows = [played.row(f"b{n}") for n in range(3)]
    assert [(row.rank, row.points) for row in rows] == list(zip(ranks, amounts, strict=True))
    json.dumps(rows, allow_nan=False)


@pytest.mark.parametrize("points", ["[float('nan'), 1]", "[float('inf'), 1]", "[1]"])
def test_bad_points_are_the_games_error(scripted, points):
    game = scripted.example("simultaneous", "from_points(self.points", f"from_points({points}")
    with pytest.raises(GameError, match=r"(?s)no bot is to blame.*line \d+.*points"):
        scripted.play(scripted.plain_bots(2), game=game)


def test_a_play_that_crashes_on_odd_text_is_found_before_any_game(scripted):
    game = scripted.example("orders", ' if re.fullmatch("[0-9]{1,3}", word)', "")
    with pytest.raises(GameError, match=r"(?s)line \d+, in troops_in.*only IllegalMove"):
        scripted.play(scripted.plain_bots(2), game=game)


@trusting
def test_solo_bots_are_compared_deal_by_deal(scripted):
    game = bids(scripted, "deal = lambda self, rng: str(100 ** rng.random())")
    played = scripted.play(bidders(scripted, 1, 1.01), game=game, rounds=30)
    best, other = played.rows
    assert (best.bot, best.separated, best.wins, best.elo) == ("b1", True, 30, None)
    assert best.points_low < other.points and len({game["deal"] for game in played.games}) == 30


@trusting
def test_a_gap_means_the_same_at_any_table_size_and_in_arena_rate(scripted):
    noise = "random.gammavariate(1, 1) ** -1"  # Placings then follow Elo's model.
    gaps = []
    for players in (2, 4):
        bots = bidders(scripted, *(f"{strength} * {noise}" for strength in (1, 1, 3, 3)))
        played = scripted.play(bots, game=bids(scripted), players=players, rounds=600 // players)
        elo = {row.bot: row.elo for row in played.rows}
        rated = arena.rate(pd.DataFrame(played.games)).set_index("bot")
        assert dict(rated.elo) == pytest.approx(elo, abs=0.1)
        assert dict(rated.low) == pytest.approx({row.bot: row.low for row in played.rows}, abs=0.1)
        gaps.append((elo["b2"] + elo["b3"] - elo["b0"] - elo["b1"]) / 2)
    assert gaps == pytest.approx([191, 191], abs=25)


@trusting
def test_free_form_moves_are_stored_and_told_as_sent(space):
    texts = ["", "100% 'Of'  \"it\"", "é" * 4000]
    bots = [space.bot(f"b{n}", go=f"move = {text!r}") for n, text in enumerate(texts)]
    bots.append(space.bot("sly", go=r"move = 'x\rquit'"))
    played = space.play(bots, game=bids(space), players=2, rounds=1)
    for game in (game for game in played.games if "sly" not in game["bots"]):
        assert [move for _, move in game["moves"]] == [texts[int(bot[1])] for bot in game["bots"]]
        assert f"played 0 {game['moves'][0][1]}\n" in played.transcript(game, 1)
    assert "control character" in played.row("sly").problem


@needs_sandbox
@trusting
def test_partners_are_two_processes_that_share_nothing(space):
    mark = "fresh = not os.path.exists('/tmp/mark'); open('/tmp/mark', 'w').close(); seen = set()"
    check = "assert fresh; word == 'game' and seen.add(rest[1]); assert len(seen) < 2"
    bots = [space.bot(name, start=mark, line=check) for name in "ab"]
    played = space.play(bots, game=space.example("teams"), sandbox=True, rounds=3)
    assert {"".join(game["bots"]) for game in played.games} == {"abab", "baba"}
    assert [(row.games, row.faults) for row in played.rows] == [(6, 0)] * 2
    assert sum(row.score for row in played.rows) == pytest.approx(1)


@trusting
def test_one_partners_fault_costs_the_team(scripted):
    bots = [scripted.bot("weak", go="seat > 1 and fail('crash')"), scripted.bot("other")]
    played = scripted.play(bots, game=scripted.example("teams"))
    assert [(row.bot, row.score, row.faults) for row in played.rows] == [
        ("other", 1, 0),
        ("weak", 0, 4),
    ]


@pytest.mark.parametrize(
    "teams",
    [
        "teams = 'red and blue'",
        "def __init__(self, *given):\n        super().__init__(*given); self.teams = ((0, 1),)",
    ],
)
def test_a_games_own_attribute_called_teams_changes_nothing(scripted, teams):
    game = scripted.write("g.py", STONES.replace("def start", f"{teams}\n\n    def start"))
    assert {
        len(set(game["bots"])) for game in scripted.play(scripted.plain_bots(2), game=game).games
    } == {2}


def test_results_stored_before_teams_meant_anything_still_count(scripted, monkeypatch):
    game = scripted.example("teams")
    with monkeypatch.context() as patch:
        patch.setattr("arena.games.traits.declared_teams", lambda _: ())
        before = scripted.play(scripted.plain_bots(4), game=game)
    after = scripted.play()
    assert (after.games, after.rows) == (before.games, before.rows) and len(after.games) == 8


@trusting
def test_a_round_shares_its_dice_and_no_process_meets_them_twice(space):
    bots = [
        space.bot(name, start="me = os.urandom(4).hex()", go="print(me, flush=True); move = 'roll'")
        for name in "ab"
    ]
    played = space.play(bots, game=space.example("dice"), rounds=3)
    rolls = [re.findall(r"chance (\d)", played.transcript(game, 0)) for game in played.games]
    assert rolls[::2] == rolls[1::2] and rolls[0] != rolls[2]
    processes = [log.split()[0] for log in played.logs_of("a") if log]
    assert len(set(processes)) == 2
    assert "chance: " in space.arena("replay", "out", played.games[0]["id"]).stdout


@pytest.mark.parametrize(
    "copying", ["", "def copy(self):\n        return __import__('copy').copy(self)\n\n    "]
)
def test_copies_and_samples_know_past_rolls_but_not_coming_ones(scripted, copying):
    file = scripted.example(
        "dice",
        "def view",
        f"{copying}def view",
        "die == 1",
        "False",
        "die < 2",
        "False",
        "Option(20",
        "Option(200",
    )
    game = load_game(GameChoice(file, scripted.folder).specify(None, {}))

    def future(state):
        return tuple(state.play("roll") and state.at_stake for _ in range(12))

    real = steps.start(game, "", b"secret")
    past = future(real)
    samples = [
        sample_state(game, 0, {}, ["roll"] * 12, dice_of(real).rolled, None) for _ in range(2)
    ]
    assert {state.at_stake for state in samples} == {past[-1]}
    futures = [future(state) for state in (real.copy(), real.copy(), *samples, real)]
    assert len(set(futures)) == 5
    assert futures[-1] == future(steps.position(game, "", b"secret", ["roll"] * 12))


def folder_game(space, name, most):
    code = "import rules\n" + STONES.replace("(1, 2, 3)", "rules.counts()")
    space.write(f"{name}/game.py", code)
    space.write(
        f"{name}/rules.py",
        "import pathlib\nfrom parts import first\n"
        "most = int(pathlib.Path(__file__).with_name('most.txt').read_text())\n"
        "def counts():\n    return range(first.ONE, most + 1)",
    )
    space.write(f"{name}/parts/first.py", "ONE = 1")
    space.write(f"{name}/most.txt", str(most))
    return {"name": name, "game": name}


def test_helpers_of_one_name_in_two_games_and_a_bot_stay_apart(space):
    space.write("mine/rules.py", "WHOSE = 'mine'")
    space.write(
        "mine/main.py",
        "import rules\nfrom arena.sdk import run\n"
        "run(lambda turn: rules.WHOSE and turn.state.legal_moves()[-1])",
    )
    divisions = [folder_game(space, "two", 2), folder_game(space, "five", 5)]
    played = space.play(["mine", RANDOM], game="two", divisions=divisions)
    for name, most in (("two", "2"), ("five", "5")):
        assert (
            max(
                move
                for game in played.games
                if game["division"] == name
                for _, move in game["moves"]
            )
            == most
        )
    assert [row.problem for row in played.rows] == [""] * 4
    space.write("two/most.txt", "3")
    assert "the game stones changed (most.txt differs)" in space.play().said[0]
    shutil.rmtree(space.folder / "five")
    assert "stones: 0" in space.arena("replay", "out", played.games[-1]["id"]).stdout


@needs_sandbox
def test_private_files_reach_neither_a_bot_nor_the_downloads(space):
    shutil.copytree(EXAMPLES / "hangman", space.folder / "hangman")
    code = (space.folder / "hangman/game.py").read_text()
    space.write("hangman/game.py", f"{code}\nfrom private import key\n")
    space.write("hangman/private/key.py", "")
    spy = space.bot("spy", go="print(*os.listdir(os.environ['ARENA_GAME']), flush=True)")
    played = space.play([spy, RANDOM, MCTS], game="hangman", sandbox=True, rounds=1)
    assert set(played.logs_of("spy")[0].split()) == {"game.py"}
    assert [row.problem for row in played.rows] == [""] * 3
    space.arena("report", "out")
    assert played.games[0]["setup"] not in (played.out / "report/games.csv").read_text()


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"game": "anirac", "rank_by": "points"}, "rank_by: anirac has no points"),
        ({"game": str(EXAMPLES / "solo.py"), "rank_by": "elo"}, "ranks by points"),
        ({"game": str(EXAMPLES / "solo.py"), "format": "adaptive"}, "format: .*do not meet"),
        ({"game": "./"}, "league must lie outside"),
    ],
)
def test_what_cannot_work_is_an_error_by_line(scripted, keys, cause):
    scripted.write("game.py", STONES)
    with pytest.raises(ArenaError, match=rf"league.yaml:\d+: .*{cause}"):
        scripted.play(scripted.plain_bots(2), **keys)


@trusting
def test_a_bot_that_cannot_start_again_gets_a_stand_in(space):
    (starts := space.temp / "starts").mkdir()
    once = f"os.chdir({str(starts)!r}); assert len(os.listdir()) < 2; os.mkdir(str(os.getpid()))"
    bots = [space.bot("frail", start=once, go="1 / 0"), RANDOM]
    played = space.play(bots, game=space.example("simultaneous"), sandbox=False)
    assert (played.row("frail").faults, played.row("frail").points) == (4, 0)
    assert {len(game["moves"]) for game in played.games} == {14}
