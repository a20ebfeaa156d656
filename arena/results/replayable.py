"""A stored game is compared here with what its moves give when they are played again."""

import random
from math import isclose

from arena.common.errors import GameError
from arena.common.text import spell_points
from arena.games import Game, IllegalMove, Outcome, steps
from arena.games.hooks import hooks_of
from arena.games.outcome import points_of
from arena.games.settling import settle
from arena.games.traits import traits_of
from arena.records.games import ADJUDICATED, RESIGNED, GameRecord
from arena.referee.repeatability import line_that_draws_luck, luck_complaint

_TRIES_WITH_LUCK = 20  # A single toss of a coin falls alike so often only once in a million.


def require_replayable(game: Game, record: GameRecord) -> None:
    """Raise GameError, with the cause, unless a record's moves give the game that was played."""
    generator_before = random.getstate()
    first_views: list[str] = []
    difference = first_difference(game, record, first_views)
    # A record holds no positions, so those can be compared only between replays.
    for _ in range(1 if random.getstate() == generator_before else _TRIES_WITH_LUCK):
        views: list[str] = []
        difference = difference or first_difference(game, record, views)
        if not difference and views != first_views:
            difference = "its positions differ each time that its moves are played"
    if difference:
        if line := line_that_draws_luck(lambda: first_difference(game, record)):
            difference = luck_complaint(f"{line} uses")
        raise GameError(f"this game cannot be replayed: {difference}")


def first_difference(game: Game, record: GameRecord, views: list[str] | None = None) -> str:
    """Play a record's moves, and describe the first thing that is not as the record has it.

    Return "" if all is as it was. What each mover sees on the way is added to `views`.
    """
    state = steps.start(game, record.setup, [value for _, value in record.chance])
    ply = 0
    while ply < len(record.moves):
        if state.outcome:
            return f"the game is already over before move {ply + 1}"
        seats = steps.movers(state)
        if not seats or seats != list(record.movers[ply : ply + len(seats)]):
            return f"move {ply + 1} falls to another seat"
        if views is not None:
            views += map(state.view_text, seats)
        try:
            steps.play(state, dict(zip(seats, record.moves[ply:], strict=False)))
        except IllegalMove as error:
            return f"move {ply + 1} is no longer legal: {error}"
        ply += len(seats)
    return _difference_at_the_end(game, record, state.outcome)


def _difference_at_the_end(game: Game, record: GameRecord, outcome: Outcome | None) -> str:
    """Compare the outcome after a record's last move with the one that is stored."""
    if not outcome:
        # A stand-in finishes the game of a seat at fault, unless every side has made one.
        offenders = {fault.seat for fault in record.faults}
        sides = traits_of(game).sides
        is_played_on = record.points or (
            traits_of(game).plays_on and any(offenders.isdisjoint(side) for side in sides)
        )
        is_cut_short = record.ending in (ADJUDICATED, RESIGNED) or (
            record.faults and not is_played_on
        )
        return "" if is_cut_short else "the game is not over after its last move"
    if hooks_of(game).asks_for_opinions:
        return ""  # The players' opinions settled the result, and they are not stored.
    offenders = {fault.seat for fault in record.faults}
    outcome = settle(game, outcome, offenders)
    for what, stored, replayed in (
        ("points", record.points or (), points_of(outcome) or ()),
        ("scores", record.scores, outcome.scores),
    ):
        if len(stored) != len(replayed) or not all(map(isclose, stored, replayed)):
            spelt = [
                " ".join(map(spell_points, figures)) or "none" for figures in (stored, replayed)
            ]
            return f"the {what} were {spelt[0]}, and would now be {spelt[1]}"
    return ""
