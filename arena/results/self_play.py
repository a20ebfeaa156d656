"""A bot that plays itself has no rating, so its results are told seat by seat."""

from arena.common.text import counted, listed, one_line
from arena.results.game_facts import facts_of
from arena.results.games import Games


def tell_self_play(games: Games) -> str:
    """Say how often each side won, or nothing unless the division's one bot has played itself."""
    if not (games.division.is_self_play and len(games)):
        return ""
    seats = facts_of(games.division.terms).seats
    has_won = games.results > 0
    wins = has_won.sum(axis=0).tolist()
    tallies = [f"{counted(won, 'win')} for {seat}" for seat, won in zip(seats, wins, strict=True)]
    tallies.append(counted(games.count_draws(), "draw"))
    sentences = [f"{one_line(games.names[0])} played itself: {listed(tallies)}."]
    if shared := int((has_won.sum(axis=1) > 1).sum()):
        sentences.append(f"{counted(shared, 'game')} had more than one winner.")
    if faulty := int((~games.is_clean).sum()):
        sentences.append(f"{counted(faulty, 'game')} had a fault.")
    return " ".join(sentences)
