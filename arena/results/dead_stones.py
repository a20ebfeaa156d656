"""This module tells of the games of Go whose dead stones were not agreed."""

from arena.common.text import counted, listed, listed_briefly
from arena.games.go.disputes import Dispute
from arena.records.games import game_id
from arena.results.games import Games
from arena.store.reader import StoredGame

_GO = "go"
_MOST_GAMES_NAMED = 3
_COLOURS = ("Black", "White")


def dead_stones_note(game: StoredGame) -> str:
    """Return what a reader of one game must know about its dead stones, or "" if nothing."""
    is_go = game.terms.game.reference == _GO
    if not (is_go and (dispute := Dispute.from_setup(game.record.setup))):
        return ""
    claims = "; ".join(map(_describe_claim, _COLOURS, dispute.claims))
    effect = "The result may be wrong" if dispute.is_decisive else "The result is not affected"
    return f"The dead stones were not agreed, so all were counted as alive ({claims}). {effect}."


def _describe_claim(colour: str, stones: tuple[str, ...] | None) -> str:
    if stones is None:
        return f"{colour} gave no list"
    return f"{colour} called {listed(stones) if stones else 'none'} dead"


def dead_stones_caution(games: Games) -> str:
    """Return a warning that counts a division's disputed games, or "" if it has none."""
    if games.division.terms.game.reference != _GO:
        return ""
    disputes = {
        game_id(table.key, number, games.places): dispute
        for table, rounds in games.tables
        for rows in games.store.chunks("setup", table, rounds)
        for number, setup in rows
        if (dispute := Dispute.from_setup(setup))
    }
    if not disputes:
        return ""
    effect = "no winner changes"
    if decisive := [name for name, dispute in disputes.items() if dispute.is_decisive]:
        ids = listed_briefly(decisive, _MOST_GAMES_NAMED)
        effect = f"{len(decisive):,} of them may have the wrong winner ({ids})"
    return (
        f"the dead stones were not agreed in {counted(len(disputes), 'game')}, so all were counted"
        f" as alive, and {effect}. Have each engine capture dead stones before it passes, as GNU Go"
        " does with `--capture-all-dead`"
    )
