"""This is the prisoner's dilemma in words, for a player who has never seen the game."""

from arena.games.base import Game


def paragraphs(game: Game) -> list[str]:
    """Return the rules that apply with this game's options."""
    rules = game.rules
    return [
        f"This is the repeated prisoner's dilemma, of {rules['turns']} turns. In each, both players"
        " choose at once to cooperate (c) or to defect (d).",
        f"If both cooperate, each gets {rules['reward']}. If both defect, each gets"
        f" {rules['punishment']}. Otherwise the defector gets {rules['temptation']}, and the"
        f" cooperator {rules['sucker']}. Your points are the sum of these payoffs.",
        f"With a probability of {rules['noise']}, a move is turned into the other one. Both players"
        " see only the changed move."
        if rules["noise"]
        else "",
        f"After each turn, the game ends early with a probability of {rules['stop']}."
        if rules["stop"]
        else "",
    ]
