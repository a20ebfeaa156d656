"""These are the rules of light cycles in words, for a player who has never seen the game."""

from arena.games.base import Game


def paragraphs(game: Game) -> list[str]:
    """Return the rules that apply with this game's options."""
    size = game.rules["size"]
    return [
        f"In light cycles, each player rides on a grid of {size} by {size} cells, and leaves a wall"
        " behind. In each turn, all move a cell at once: n (up), e (right), s (down) or w (left).",
        "A cycle that hits any wall, an obstacle or the edge is out, and so are cycles that enter"
        " the same cell together. Whoever survives longest wins.",
        "In the picture, . is a free cell and # is an obstacle. A cycle is the capital initial of"
        " its colour, and its wall is the small one. In the view, a wall is its seat's number, and"
        " x,y counts from 0,0 at the top left.",
    ]
