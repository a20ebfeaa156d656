"""These are Prime Rummy's rules in words, for a player who has never seen the game."""

from arena.games.base import Game


def paragraphs(game: Game, hand_size: int) -> list[str]:
    """Return the rules that apply with this game's options."""
    rules = game.rules
    faces = "counts as not held" if rules["ignore_faces"] else "totals 0, and stops you going out"
    return [
        f"Prime Rummy is played with 52 cards. Each player has {hand_size}, which the others cannot"
        " see. The rest are the stock, face down, and the discard pile, face up. A card is a rank"
        " from A23456789TJQK and a suit from CDHS. D and H are red, and C and S are black.",
        "Aces are worth 1, number cards their number (T is 10), and J, Q and K nothing. Your red"
        " cards have one total, and your black cards another.",
        "A turn is two moves. First `draw` the top card of the stock, or `take` the top discard."
        " Then discard a card, but not one that you have just taken from the pile.",
        "You win by going out: discard with `out:` when both totals of the remaining hand are"
        " prime. Neither 0 nor 1 is prime. If the hand is all one colour, that total is enough. A"
        f" colour that you hold only in J, Q and K {faces}.",
        "At the start, each seat in turn may `take` the first upcard or `pass`. If all pass, seat 0"
        " must `draw`."
        if rules["upcard_offer"]
        else "",
        "The game is drawn if a turn ends with two cards in the stock, or after"
        f" {rules['max_turns']} turns.",
    ]
