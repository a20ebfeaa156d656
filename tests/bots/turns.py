"""These helpers make the turns that the SDK would give a bot, without any process."""

from random import Random

from arena.games import lookup, steps
from arena.games.traits import traits_of
from arena.sdk.turn import GameSoFar, Turn


def game_of(name, players=None, **rules):
    return lookup.load_class(str(name))(players, rules)


def turns_of(game, most=1, time=60.0):
    """Yield the true state and each mover's turn, for the first steps of a random game."""
    rng = Random(0)
    state = game.start(game.deal(rng))
    history = []
    for _ in range(most):
        if state.outcome:
            return
        for seat in steps.movers(state):
            so_far = GameSoFar(lambda: game, seat, game.players, 0)
            so_far.history += [
                (mover, "?" if game.secret_moves and mover != seat else move)
                for mover, move in history
            ]
            so_far.example = steps.random_move(game, state, seat, rng)
            legal = steps.legal_moves(state, seat) if traits_of(game).lists_moves else []
            yield state, Turn(so_far, state.view(seat), legal, time, None)
        history += steps.play(state, steps.random_moves(game, state, rng)).items()


def first_turn(game, time=60.0):
    return next(turns_of(game, time=time))[1]
