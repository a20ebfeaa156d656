"""This bot counts cards, to choose the discard that gives it the best chance of winning.

It goes out whenever it can, and takes from the pile only to do so. Otherwise it keeps the hand that
is likeliest to go out next turn, and avoids discards that would let the next seat out.

Its own odds are exact, since every unseen card is as likely as any other to be its next draw.
The next seat's are measured on random hands that fit what that seat has shown.
"""

from collections import Counter
from functools import cache

from arena.games.prime_rummy import DECK, PrimeRummy, is_red, value
from arena.sdk import Turn, run

GUESSES = 120  # How many hands are guessed for the next seat.
# Cards of one colour and value are alike, so the first of each kind stands for the rest.
KIND = {
    card: next(twin for twin in DECK if (is_red(twin), value(twin)) == (is_red(card), value(card)))
    for card in DECK
}
KINDS = sorted(set(KIND.values()))


@cache
def completing_kinds(game: PrimeRummy, weight: int) -> frozenset[str]:
    """Return the kinds of card that would make a hand prime, when it is one card short.

    `weight` is what `game.weigh` gives for that hand: one number that holds both colours' totals.
    """
    return frozenset(kind for kind in KINDS if game.is_prime(weight + game.weigh([kind])))


def winning_kinds(game: PrimeRummy, hand: list[str]) -> frozenset[str]:
    """Return the kinds of card that would let `hand` go out by discarding another."""
    weight = game.weigh(hand)
    by_discard = (completing_kinds(game, weight - game.weigh([card])) for card in hand)
    return frozenset().union(*by_discard)


def chance_to_go_out(game: PrimeRummy, hand: list[str], unseen: list[str]) -> float:
    """Return the chance that `hand` goes out next turn, with the top discard or else by a draw."""
    wanted = winning_kinds(game, hand)
    by_discard = sum(KIND[card] in wanted for card in unseen) / len(unseen)
    # A hand that is already prime can throw away whatever it draws.
    by_draw = 1.0 if game.is_prime(game.weigh(hand)) else by_discard
    return 1 - (1 - by_discard) * (1 - by_draw)


def next_seat_odds(turn: Turn, game: PrimeRummy, unseen: list[str]) -> dict[str, float]:
    """Return, for each kind of discard, the chance that the next seat then goes out on its turn."""
    # The view lists the cards that were taken from the pile as SEAT:CARD.
    prefix = f"{(turn.seat + 1) % turn.players}:"
    known = [entry[-2:] for entry in turn.view["shown"].split(",") if entry.startswith(prefix)]
    supply = Counter(KIND[card] for card in unseen)
    odds = dict.fromkeys(KINDS, 0.0)
    guesses = 0
    while guesses < GUESSES and (not guesses or turn.time_left() > 0):
        guesses += 1
        hand = known + turn.rng.sample(unseen, game.hand_size - len(known))
        wanted = winning_kinds(game, hand)
        by_draw = sum(supply[kind] for kind in wanted) / len(unseen)
        for kind in KINDS:
            odds[kind] += 1 if kind in wanted else by_draw
    return {kind: total / guesses for kind, total in odds.items()}


def choose(turn: Turn) -> str:
    """Go out if possible, or else draw, and make the discard that is likeliest to win."""
    game = turn.game
    assert isinstance(game, PrimeRummy)
    hand = turn.view["hand"].split(",")
    pile = turn.view["pile"].split(",")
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
        """Return the chances of getting another turn after this discard, and of going out in it."""
        discard = move.removeprefix("discard:")
        kept = [card for card in hand if card != discard]
        return 1 - danger[KIND[discard]], chance_to_go_out(game, kept, unseen)

    def chance_to_win(move: str) -> float:
        """Estimate the chance of winning. A miss next turn leaves half of an even chance."""
        survive, go_out = prospects(move)
        return survive * (go_out + (1 - go_out) * 0.5 / turn.players)

    best = max(turn.legal, key=chance_to_win)
    survive, go_out = prospects(best)
    turn.info(f"next seat goes out {1 - survive:.0%}; if not, I do {go_out:.0%}")
    return best


if __name__ == "__main__":
    run(choose)
