"""Counts cards. It keeps the hand that is likeliest to go out next turn, and avoids discards
that would let the next seat out.

Its own odds are exact, since every unseen card is as likely as any other to be its next draw.
The next seat's are measured on hands that fit what that seat has shown.
"""

from collections import Counter
from functools import cache

from arena.games.prime_rummy import DECK, PrimeRummy, is_red, value
from arena.sdk import Turn, run

GUESSES = 120
# Cards of one colour and value are alike, so the first of each kind stands for the rest.
KIND = {
    card: next(
        other for other in DECK if (is_red(other), value(other)) == (is_red(card), value(card))
    )
    for card in DECK
}
KINDS = sorted(set(KIND.values()))


@cache
def completing(game: PrimeRummy, weight: int) -> frozenset[str]:
    """The kinds of card that make a prime hand of cards with this weight, one card short."""
    return frozenset(kind for kind in KINDS if game.is_prime(weight + game.weigh([kind])))


def winners(game: PrimeRummy, hand: list[str]) -> frozenset[str]:
    """The kinds of card that would let `hand` go out by discarding another."""
    weight = game.weigh(hand)
    return frozenset().union(*(completing(game, weight - game.weigh([card])) for card in hand))


def chance_to_go_out(game: PrimeRummy, hand: list[str], unseen: list[str]) -> float:
    """With a look at the next discard, and then a draw."""
    wanted = winners(game, hand)
    by_discard = sum(KIND[card] in wanted for card in unseen) / len(unseen)
    by_draw = 1.0 if game.is_prime(game.weigh(hand)) else by_discard
    return 1 - (1 - by_discard) * (1 - by_draw)


def next_seat_odds(turn: Turn, game: PrimeRummy, unseen: list[str]) -> dict[str, float]:
    """For each kind of discard, the chance that the next seat goes out on its turn."""
    prefix = f"{(turn.seat + 1) % turn.players}:"
    known = [entry[-2:] for entry in turn.view["shown"].split(",") if entry.startswith(prefix)]
    supply = Counter(KIND[card] for card in unseen)
    odds = dict.fromkeys(KINDS, 0.0)
    guesses = 0
    while guesses < GUESSES and (not guesses or turn.time_left() > 0):
        guesses += 1
        hand = known + turn.rng.sample(unseen, game.hand_size - len(known))
        wanted = winners(game, hand)
        by_draw = sum(supply[kind] for kind in wanted) / len(unseen)
        for kind in KINDS:
            odds[kind] += 1 if kind in wanted else by_draw
    return {kind: total / guesses for kind, total in odds.items()}


def choose(turn: Turn) -> str:
    game = turn.game
    assert isinstance(game, PrimeRummy)
    hand, pile = turn.view["hand"].split(","), turn.view["pile"].split(",")
    if turn.view["phase"] != "discard":
        if "take" in turn.legal and game.goes_out_with(hand, pile[-1]):
            return "take"
        return "draw" if "draw" in turn.legal else "pass"
    if outs := [move for move in turn.legal if move.startswith("out:")]:
        return outs[0]

    seen = {*hand, *pile, *(entry[-2:] for entry in turn.view["shown"].split(","))}
    unseen = [card for card in DECK if card not in seen]
    danger = next_seat_odds(turn, game, unseen)

    def prospects(move: str) -> tuple[float, float]:
        """The chances of getting another turn, and of going out in it."""
        kept = [card for card in hand if card != move[-2:]]
        return 1 - danger[KIND[move[-2:]]], chance_to_go_out(game, kept, unseen)

    def worth(move: str) -> float:
        survive, go_out = prospects(move)
        return survive * (go_out + (1 - go_out) * 0.5 / turn.players)

    best = max(turn.legal, key=worth)
    survive, go_out = prospects(best)
    turn.info(f"next seat goes out {1 - survive:.0%}; if not, I do {go_out:.0%}")
    return best


if __name__ == "__main__":
    run(choose)
