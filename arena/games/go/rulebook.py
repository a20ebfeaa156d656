"""These are the rules of Go in words, as arena plays it."""

from arena.games.base import Game


def paragraphs(game: Game) -> list[str]:
    """Return the rules that apply with this game's options."""
    size = game.rules["size"]
    return [
        f"This is Go, on {size} by {size} points. Black (B) moves first, and White (W) second. On"
        " your turn, place a stone on an empty point, or pass. A group with no empty point beside"
        " it is captured. Suicide is forbidden, and so is repeating an earlier position.",
        "Two passes in a row end the game. A side's area is its stones, and the empty points that"
        f" only it surrounds. White adds a komi of {game.rules['komi']:g}, and the larger total"
        " wins. Every stone on the board counts as alive, so capture dead ones before you pass.",
    ]
