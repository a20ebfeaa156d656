"""These are the rules of chess in words, as far as they vary from one event to another."""

from arena.games.base import Game


def paragraphs(game: Game) -> list[str]:
    """Return the rules that apply with this game's options."""
    return [
        "This is chess, by the usual rules. Checkmate wins. Stalemate, threefold repetition, the"
        " fifty-move rule and insufficient material draw at once, without a claim. White's pieces"
        " are in capitals.",
        "It is Chess960: the first rank is shuffled, and the king castles by moving to its own"
        " rook's square."
        if game.rules["chess960"]
        else "",
    ]
