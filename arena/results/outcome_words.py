"""This module says who won a stored game, and why it ended, for pages and the terminal."""

from typing import NamedTuple

from arena.common.text import counted, listed, one_line, spell_points
from arena.games import Game, State
from arena.games.hooks import hooks_of
from arena.games.settling import side_points
from arena.records.games import ADJUDICATED, RESIGNED
from arena.results.dead_stones import dead_stones_note
from arena.store.reader import StoredGame


class ToldOutcome(NamedTuple):
    """A game's outcome, in whole sentences."""

    outcome: str  # Who won, and how.
    figures: str  # Each side's points or score, if they say more than that.
    caution: str  # Any reason to doubt the result.


def side_scores(stored: StoredGame) -> list[float]:
    """Return each side's score, rounded so that equal totals compare as equal."""
    scores = stored.record.scores
    return [round(sum(scores[seat] for seat in side), 12) for side in stored.terms.game.sides]


def tell_outcome(game: Game, stored: StoredGame, last_state: State) -> ToldOutcome:
    """Tell a stored game's outcome, given its last position."""
    record, scores = stored.record, side_scores(stored)
    sides = [_name(game, stored, seats) for seats in stored.terms.game.sides]
    winners = [side for side, score in zip(sides, scores, strict=True) if score == max(scores)]
    if len(sides) == 1:
        verdict = "The game ended"
    elif len(winners) == len(sides):
        verdict = "Nobody won" if record.faults else "A draw"
    else:
        verdict = f"{listed(winners)} {'won' if len(winners) == 1 else 'shared the win'}"

    if record.faults:
        offenders = listed(_name(game, stored, (fault.seat,)) for fault in record.faults)
        outcome = f"{verdict}, after a fault by {offenders}."
    elif record.ending == RESIGNED and not last_state.outcome and 0 in scores:
        outcome = f"{verdict} when {sides[scores.index(0)]} resigned."
    elif record.ending == ADJUDICATED and not last_state.outcome:
        reason = why_adjudicated(game, stored, is_draw=len(winners) == len(sides))
        outcome = f"{verdict} by adjudication{f': {reason}' if reason else ''}."
    else:
        outcome = f"{verdict} {hooks_of(game).tell_ending(last_state, record.ending)}."
    return ToldOutcome(outcome, _figures(stored, sides), dead_stones_note(stored))


def _name(game: Game, stored: StoredGame, seats: tuple[int, ...]) -> str:
    """Return the name of the bot that fills some seats, with their names in brackets."""
    return f"{one_line(stored.seated[seats[0]].name)} ({listed(map(game.seat_name, seats))})"


def why_adjudicated(game: Game, stored: StoredGame, *, is_draw: bool, winner: str = "it") -> str:
    """Say which of the league's rules ended a game early, or nothing if the league has none."""
    rules = stored.terms.adjudicate
    if not rules:
        return ""
    uncounted = stored.record.opening if rules.as_fastchess else 0
    plies = len(stored.record.moves) - uncounted
    if rules.max_moves and is_draw and plies >= rules.max_moves * game.players:
        limit = f"the game reached the limit of {counted(rules.max_moves, 'move')} a side"
        return f"{limit} after its opening" if uncounted else limit
    if is_draw and rules.draw and not rules.draw[1]:
        return f"the game went past move {rules.draw[2]:,}"
    rule = rules.draw if is_draw else rules.resign
    if not rule:
        return ""
    margin = f"{rule[0] / 100:.2f} {hooks_of(game).evaluation_unit}".rstrip()
    opinion = f"within {margin} of level" if is_draw else f"at least {margin} ahead"
    streak = f"for {rule[1]:,} moves in a row" if rule[1] > 1 else "at their last move"
    if is_draw or not rules.as_fastchess:
        return f"both bots rated {'the game' if is_draw else winner} {opinion} {streak}"
    # By fastchess's count, only the loser's last score is sure to favour the winner.
    if not all(rule):
        return f"the loser rated {winner} ahead at its last move"
    if rules.is_twosided:
        return f"both bots rated one side {opinion} {streak}, and the loser rated {winner} ahead"
    return f"the loser rated {winner} {opinion} {streak if rule[1] > 1 else 'at its last move'}"


def _figures(stored: StoredGame, sides: list[str]) -> str:
    """Give each side's points, or else its score if some side got only a part of the win."""
    scores = side_scores(stored)
    if stored.record.points:
        points = side_points(stored.record.points, stored.terms.game.sides)
        heading, figures = "Points", [spell_points(earned, 6) for earned in points]
    elif set(scores) <= {0, max(scores)}:
        return ""
    else:
        heading, figures = "Scores", [f"{score:.1%}" for score in scores]
    best_first = sorted(range(len(sides)), key=lambda side: -scores[side])
    return f"{heading}: {', '.join(f'{figures[side]} for {sides[side]}' for side in best_first)}."
