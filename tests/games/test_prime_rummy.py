import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.games import IllegalMove
from arena.games.prime_rummy import DECK, PRIMES, PrimeRummy, totals
from arena.referee.deal import GamePlan
from arena.referee.referee import Referee
from tests.scripted import ScriptedPlayer

games = st.builds(
    PrimeRummy,
    st.sampled_from([2, 3, 4]),
    st.fixed_dictionaries({"upcard_offer": st.booleans(), "ignore_faces": st.booleans()}),
)


def is_prime(hand, **rules):
    game = PrimeRummy(2 if len(hand.split()) == 10 else 3, rules)
    return game.is_prime(game.weigh(hand.split()))


def test_the_rule_sheets_example():
    hand = "AD 4S 9H 8D QH 4D KC TH 3H JS"
    assert totals(hand.split()) == (35, 4)
    assert not is_prime(hand)


@pytest.mark.parametrize(
    ("hand", "as_written", "ignoring_faces"),
    [
        ("2H JH QH KH 3S JS QS", True, True),
        ("2H 3H 6D JH QH KH JD", True, True),
        ("AH JH QH KH 3S JS QS", False, False),
        ("2H 3H JH QH JS QS KS", False, True),
        ("JH QH KH JD JS QS KS", False, False),
    ],
)
def test_which_hands_go_out(hand, as_written, ignoring_faces):
    assert (is_prime(hand), is_prime(hand, ignore_faces=True)) == (as_written, ignoring_faces)


@given(games, st.permutations(DECK))
def test_weights_agree_with_adding_up(game, deck):
    hand = deck[: game.hand_size]
    held = [
        total
        for total in totals(hand)
        if total is not None and (total or not game.rules["ignore_faces"])
    ]
    assert game.is_prime(game.weigh(hand)) == (bool(held) and set(held) <= PRIMES)


def test_the_deal_and_a_turn():
    state = PrimeRummy(4).start(",".join(DECK))
    assert state.view_text(0) == (
        "phase=draw hand=AC,5C,9C,KC,4D,8D,QD new= pile=3H stock=23 shown= turns=0"
    )
    state.play("TAKE")
    assert (state.view(0)["new"], state.view(1)["shown"]) == ("3H", "0:3H")
    for move in ("discard:3H", "out:3H"):
        with pytest.raises(IllegalMove, match="just taken"):
            state.play(move)
    with pytest.raises(IllegalMove, match="not prime: red 15, black 14"):
        state.play("out:AC")
    state.play("discard:ac")
    state.play("draw")
    assert state.play("discard:10c") == "discard:TC"


def test_after_everyone_passes_seat_zero_must_draw():
    state = PrimeRummy(2, {"upcard_offer": True}).start(",".join(DECK))
    state.play("pass")
    state.play("pass")
    assert (state.seat, state.legal_moves(), state.view(0)["turns"]) == (0, ["draw"], "0")


@pytest.mark.parametrize(("max_turns", "ending"), [(20, "max-turns"), (21, "stock")])
def test_an_empty_stock_outranks_the_limit_on_turns(max_turns, ending):
    state = PrimeRummy(4, {"max_turns": max_turns}).start(",".join(DECK))
    while not state.outcome:
        state.play(state.legal_moves()[0])
    assert state.outcome == ((0.25,) * 4, ending)


@given(games, st.integers())
def test_changing_cards_that_a_seat_cannot_see_never_changes_what_it_is_sent(game, seed):
    rng = Random(seed)
    deck = game.deal(rng).split(",")
    seat = rng.randrange(game.players)
    game.max_turns = rng.randint(1, 8)

    def heard_by_seat(cards, choose):
        """Play the deck `cards`, and return all that the seat was sent, and the moves."""
        players = [
            ScriptedPlayer("move = choose(legal)", choose=choose) for _ in range(game.players)
        ]
        plan = GamePlan(0, (), [7] * game.players, ",".join(cards), ())
        record = Referee(game).play(plan, players)
        assert not record.fault
        return players[seat].heard + players[seat].farewell(), record.moves

    # Whether another seat may go out does depend on its cards, so nobody does.
    heard, moves = heard_by_seat(
        deck, lambda legal: rng.choice([move for move in legal if "out" not in move])
    )
    hand = deck[seat : game.players * game.hand_size : game.players]
    unseen = [card for card in deck if card not in heard and card not in hand]
    assert len(unseen) > 15
    swaps = dict(zip(unseen, rng.sample(unseen, len(unseen)), strict=True))
    same_moves = iter(moves)
    assert (
        heard_by_seat([swaps.get(card, card) for card in deck], lambda _: next(same_moves))[0]
        == heard
    )


@given(games, st.integers())
def test_a_view_and_its_pictures_name_exactly_the_cards_that_the_seat_has_seen(game, seed):
    rng = Random(seed)
    state = game.start(game.deal(rng))
    seen = [set() for _ in range(game.players)]
    while not state.outcome:
        for seat in range(game.players):
            seen[seat] |= {*state.hands[seat], *state.pile}
            for text in (state.view_text(seat), state.describe(seat)):
                assert set(re.findall(r"\b[2-9ATJQK][CDHS]\b", text)) == seen[seat]
        guess = game.sample(state.seat, state.view(state.seat), [], rng)
        assert guess.draw(state.seat).shapes == state.draw(state.seat).shapes
        assert sorted(
            guess.stock + guess.pile + [card for hand in guess.hands for card in hand]
        ) == sorted(DECK)
        state.play(rng.choice(state.legal_moves()))
