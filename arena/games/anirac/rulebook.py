"""These are Anirac's rules in words, for a player who has never seen the game."""

from arena.games.base import Game


def paragraphs(game: Game) -> list[str]:
    """Return the rules that apply with this game's options."""
    rules = game.rules
    diagonal = "may" if rules["flips"] == "any" else "may not"
    return [
        f"Anirac is played on {rules['size']} by {rules['size']} squares, which start empty. Files"
        " run from a on the left, and ranks from 1 at the bottom. Black moves first.",
        "Black wins by joining the top and bottom edges with a chain of black discs (B), and White"
        " by joining the left and right edges with white ones (W). Diagonal neighbours are joined,"
        " and a corner belongs to both of its edges.",
        "On your turn, either place a disc of your colour on any empty square, or flip two"
        " neighbouring discs, one black and one white, so that each takes the other's colour."
        f" A flip {diagonal} be diagonal. Nobody may pass.",
        "You may not flip the pair that the last move flipped." if rules["ko"] else "",
        "White may answer the first move with swap. That replaces the black disc with a white one,"
        " mirrored in the diagonal through a1, and Black moves next."
        if rules["swap"]
        else "",
        "If your move gives both sides a chain, you win. If it gives only your opponent one, you"
        " lose. The game is drawn when a position occurs for the third time, or after"
        f" {rules['max_plies']} moves by both sides together.",
    ]
