"""A rehearsal is one game against random moves, which is not stored."""

from contextlib import suppress
from random import Random

from arena.games.blame import blaming
from arena.games.hosted import NoRandomMove
from arena.games.spec import load_game
from arena.players.bot import retire
from arena.players.player import Player
from arena.players.random_mover import RandomMover
from arena.players.starter import BotStarter
from arena.records.games import BotError, Problem
from arena.referee.deal import GamePlan, draw_deal
from arena.referee.referee import Referee
from arena.workers.jobs import Trial


def try_apart(trial: Trial, starter: BotStarter) -> Problem | None:
    """Start a trial's bot, have it rehearse if the trial asks, and end it. Return what failed."""
    try:
        player = starter.start(trial.bot, trial.terms)
    except BotError as error:
        return error.problem
    try:
        if not trial.rehearses:
            return None
        game = load_game(trial.terms.game)
        seats = range(game.players)
        players: list[Player] = [player, *(RandomMover(Random(seat)) for seat in seats[1:])]
        with blaming(game.name, OSError), suppress(NoRandomMove):
            plan = GamePlan(0, tuple(seats), list(seats), *draw_deal(game, 0, b"", 0))
            faults = Referee(game, adjudicate=trial.terms.adjudicate).play(plan, players).faults
            # A hosted game may reject a random move, and that is no fault of the bot's.
            return next((fault.problem for fault in faults if fault.seat == 0), None)
        return None
    finally:
        retire([player])
