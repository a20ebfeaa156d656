"""A hosted game runs its own loop, and its host keeps the clocks, the faults and the record."""

import random
import time
from random import Random
from types import SimpleNamespace

import pytest

from arena.common.errors import GameError, MachineError
from arena.games import BotFault, HostedGame, Outcome, blame
from arena.games.blame import blaming
from arena.records.terms import Limits, Terms
from arena.records.time_control import TimeControl
from arena.referee.deal import GamePlan, draw_deal
from arena.referee.referee import Referee
from arena.store.encoding import decode_game, encode_game
from arena.testing import check_game
from arena.workers import rehearsal
from arena.workers.jobs import Trial
from tests.scripted import ScriptedPlayer

DIGITS = list("0123456789")


def game_of(run, players=2, **attributes):
    return type(
        "Mine", (HostedGame,), {"name": "mine", "seats": (players,), "run": run, **attributes}
    )()


def nearest(game, host):
    target = Random(host.seed).randrange(10)
    guesses = [int(host.ask(seat, {"hint": target % 2}, DIGITS)) for seat in range(game.players)]
    host.show(f"The target was {target}.")
    return Outcome.from_points([-abs(guess - target) for guess in guesses], "finished")


def highest(game, host):
    points = [0] * game.players
    for _ in range(2):
        for seat, move in host.ask_all(
            {seat: ({}, DIGITS) for seat in range(game.players)}
        ).items():
            points[seat] += int(move)
    return Outcome.from_points(points, "finished")


def play(game, *players, openings=0, round_number=0):
    players = [ScriptedPlayer(code) if isinstance(code, str) else code for code in players]
    seats = tuple(range(game.players))
    plan = GamePlan(0, seats, seats, *draw_deal(game, openings, b"secret", round_number))
    with blaming(game.name):
        return Referee(game).play(plan, players)


def test_a_bot_gets_its_view_and_moves_but_neither_the_seed_nor_others_moves():
    second = ScriptedPlayer("move = '7'")
    record = play(game_of(nearest), "move = '3'", second)
    target = Random(int(record.setup)).randrange(10)
    assert 0 <= int(record.setup) < 2**63
    assert (record.moves, record.movers) == (["3", "7"], [0, 1])
    assert record.points == (-abs(3 - target), -abs(7 - target))
    assert second.heard.splitlines() == [
        "game mine seat=1 players=2 seed=1",
        f"view hint={target % 2}",
        f"legal {' '.join(DIGITS)}",
        "go time=1000",
    ]


def test_without_legal_moves_any_line_is_a_move():
    def run(game, host):
        assert host.ask(0, {"text": "a b\nc"}) == "Hello,  World"
        assert host.ask(1, {}, ["North"]) == "North"
        return Outcome.draw(2, "done")

    first = ScriptedPlayer("move = 'Hello,  World'")
    assert not play(game_of(run), first, "move = 'NORTH'").faults
    assert first.heard.splitlines()[1:] == ["view text=a%20b%0Ac", "go time=1000"]


@pytest.mark.parametrize(("code", "kind"), [("fail('crash')", "crash"), ("move = 'x'", "illegal")])
def test_a_fault_that_the_game_does_not_catch_ends_it(code, kind):
    record = play(game_of(nearest, 3), "", code, "")
    assert (record.scores, record.ending, len(record.moves)) == ((0.5, 0, 0.5), "fault", 1)
    assert [(fault.seat, fault.problem.kind, fault.ply) for fault in record.faults] == [
        (1, kind, 1)
    ]


def test_the_others_play_on_and_the_offender_comes_last():
    record = play(
        game_of(highest, 3), "move = '9'\nif turn == 2: fail('timeout')", "move = '0'", "move = '1'"
    )
    assert record.movers == [0, 1, 2, 1, 2]
    assert record.scores == pytest.approx((0, 1 / 3, 2 / 3))
    assert (record.ending, record.fault.ply) == ("fault", 3)


def test_a_seat_that_is_asked_after_its_fault_raises_it_again():
    seen = []

    def run(game, host):
        for _ in range(2):
            try:
                host.ask(1, {}, DIGITS)
            except BotFault as fault:
                seen.append((fault.seat, fault.kind))
        return Outcome.win(1, 2, "won")

    offender = ScriptedPlayer("fail('memory')")
    assert play(game_of(run), "", offender).scores == (1, 0)
    assert seen == [(1, "memory")] * 2
    assert offender.heard.count("go ") == 1


def test_looking_up_the_move_of_a_seat_at_fault_is_no_error_of_the_games():
    def run(game, host):
        moves = host.ask_all({seat: ({}, DIGITS) for seat in (0, 1)})
        return Outcome.from_points([int(moves[0]), int(moves[1])], "done")

    assert play(game_of(run), "fail('crash')", "").scores == (0, 1)


def test_a_rejected_move_leaves_the_record():
    def run(game, host):
        host.ask_all({seat: ({}, None) for seat in (0, 1)})
        host.reject(0, "it is rude")

    record = play(game_of(run), "move = 'boo'", "move = 'hi'; info = 'polite'")
    assert (record.moves, record.infos, record.scores) == (["hi"], {0: "polite"}, (0, 1))
    assert (record.fault.ply, record.fault.problem.quote) == (0, "'boo': it is rude")


def raise_own_fault(game, host):
    raise BotFault(0)


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (lambda game, host: None, "must return an Outcome, not None"),
        (lambda game, host: Outcome.from_points([1], "x"), "not one for each of 2 seats"),
        (lambda game, host: Outcome((1, 1), "x"), "sum"),
        (lambda game, host: host.ask(2, {}), "the seats are 0 to 1"),
        (lambda game, host: host.ask(0, "text"), "no mapping"),
        (lambda game, host: host.ask(0, {"a b": 1}), "a key is one word"),
        (lambda game, host: host.ask(0, {}, []), "no legal moves"),
        (lambda game, host: host.ask(0, {}, "abc"), "no list"),
        (lambda game, host: host.ask(0, {}, range(3)), "each is one word of text"),
        (lambda game, host: host.ask_all({0: {}}), "{seat: \\(view, legal\\)}"),
        (lambda game, host: host.reject(0, "no"), "was never asked for"),
        (lambda game, host: 1 / 0, "ZeroDivisionError"),
        (raise_own_fault, "use host.reject"),
    ],
)
def test_a_games_mistake_is_its_own_error(run, message):
    with pytest.raises(GameError, match=f"(?s)no bot is to blame.*{message}"):
        play(game_of(run), "", "")


def test_a_game_cannot_swallow_the_machines_trouble():
    def run(game, host):
        try:
            host.ask(0, {}, DIGITS)
        except BaseException:
            return Outcome.win(1, 2, "won")

    with pytest.raises(MachineError, match="paused"):
        play(game_of(run), ScriptedPlayer("raise trouble", trouble=MachineError("paused")), "")


def test_only_the_games_own_time_counts_towards_being_stuck(monkeypatch):
    monkeypatch.setattr(blame, "STUCK_SECONDS", 0.5)
    slow = ScriptedPlayer("sleep(2.2)", sleep=time.sleep)
    assert not play(game_of(nearest), slow, "").faults
    with pytest.raises(GameError, match="It is stuck"):
        play(game_of(lambda self, host: time.sleep(60)), "", "")


def test_openings_are_random_whole_steps_that_follow_from_the_deal():
    records = [
        play(game_of(highest), code, code, openings=1, round_number=number)
        for number in range(5)
        for code in ("move = '0'", "move = '1'")
    ]
    openings = [tuple(record.moves[: record.opening]) for record in records]
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) > 1
    assert (records[1].opening, records[1].moves[2:]) == (2, ["1", "1"])


def test_an_engine_that_uses_the_shared_generator_gets_the_same_deal_again():
    game = game_of(lambda game, host: Outcome.from_points([random.random(), 0], "drawn"))
    before = random.getstate()
    points = [play(game, "", "", round_number=number).points for number in (0, 0, 1)]
    assert points[0] == points[1] != points[2]
    assert random.getstate() == before


def test_games_that_go_alike_on_different_seeds_are_repeats():
    first, second, other = (
        play(game_of(highest), "move = '1'", code, round_number=number)
        for number, code in enumerate(["move = '2'", "move = '2'", "move = '3'"])
    )
    assert first.setup != second.setup
    assert first.fingerprint == second.fingerprint != other.fingerprint
    number, kind, (_, fingerprint, points), details = encode_game(first)[:4]
    assert decode_game((number, *kind, points, *details)).fingerprint == fingerprint


@pytest.mark.parametrize("rng_of", [lambda host: Random(host.seed), lambda host: random])
def test_games_with_luck_that_no_bot_sees_are_no_repeats(rng_of):
    def run(game, host):
        host.ask(0, {}, DIGITS)
        return Outcome.win(rng_of(host).randrange(2), 2, "won")

    records = [play(game_of(run), "move = '1'", "", round_number=number) for number in range(3)]
    assert len({record.fingerprint for record in records}) == 3


def test_a_rehearsal_does_not_blame_its_bot_for_a_random_move(monkeypatch):
    def run(game, host):
        host.ask(1, {}, DIGITS)
        host.reject(1, "no digit will do")

    monkeypatch.setattr(rehearsal, "load_game", lambda spec: game_of(run))
    trial = Trial(None, Terms("mine", None, 0, Limits()), is_kept=False, rehearses=True)
    starter = SimpleNamespace(start=lambda bot, terms: ScriptedPlayer(""))
    assert rehearsal.try_apart(trial, starter) is None


def test_a_bank_shrinks_by_what_moves_run_over_and_never_grows():
    def run(game, host):
        for _ in range(4):
            host.ask(0, {}, DIGITS)
        return Outcome.from_points([0], "done")

    limits = []
    code = "limits.append(limit); seconds = [3, 0.25, 1.5, 0][turn - 1]"
    player = ScriptedPlayer(code, TimeControl(1000, bank_ms=60_000), limits=limits)
    for _ in range(2):
        play(game_of(run, 1), player)
    assert limits == [61, 59, 59, 58.5] * 2
    banks = [
        line.removeprefix("go time=1000 bank=")
        for line in player.heard.splitlines()
        if "go" in line
    ]
    assert banks == ["60000", "58000", "58000", "57500"] * 2


def test_check_game_plays_a_hosted_game_at_random():
    check_game(game_of(nearest))
    with pytest.raises(AssertionError, match="must return an Outcome"):
        check_game(game_of(lambda game, host: None))
    with pytest.warns(match="draws luck from elsewhere"):
        check_game(game_of(lambda game, host: Outcome.from_points([Random().random(), 0], "x")))
    with pytest.warns(match="does not list its moves"):
        check_game(game_of(lambda game, host: host.ask(0, {})))
