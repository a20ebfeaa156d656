"""These functions try a hosted game without bots, with only moves that it has offered itself."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from random import Random

from arena.games.blame import Breach
from arena.games.hosted import HostedGame, NoRandomMove, Request
from arena.players.player import Player, TimedAnswer
from arena.players.random_mover import RandomMover
from arena.records.games import GameRecord
from arena.referee.deal import GamePlan, draw_deal
from arena.referee.hosted import HostedPlay


class _Enough(BaseException):
    """The game has made its first request, and need not go on."""


class _Onlooker(Player):
    """An onlooker stops a game when it is asked for a move."""

    def choose(self) -> TimedAnswer:
        raise _Enough


def _play(game: HostedGame, number: int, players: Sequence[Player]) -> GameRecord:
    seats = tuple(range(game.players))
    plan = GamePlan(number, seats, seats, *draw_deal(game, 0, b"", number))
    return HostedPlay(game, plan, players).play()


@cache
def lists_first_moves(game: HostedGame) -> bool:
    """Start a game, and tell whether it lists the legal moves in its first request."""
    onlookers = [_Onlooker() for _ in range(game.players)]
    with suppress(_Enough, NoRandomMove):
        _play(game, 0, onlookers)
    requests = (onlooker.state for onlooker in onlookers)
    return any(isinstance(request, Request) and request.offer.listed for request in requests)


def examine_hosted(game: HostedGame, games: int, seed: int) -> list[str]:
    """Play each of so many random games twice. Return any cautions, or raise Breach."""
    for number in range(seed * games, (seed + 1) * games):
        try:
            first, second = (
                _play(game, number, [RandomMover(Random(number))] * game.players) for _ in range(2)
            )
        except NoRandomMove:
            return [f"{game.name} does not list its moves, so only bots can play it to its end"]
        if first.fault:
            raise Breach(game, "run", f"rejected a listed move: {first.fault.problem.quote}")
        if first.checksum != second.checksum:
            return [
                f"{game.name} draws luck from elsewhere than host.seed, so the games of a round"
                " have different deals"
            ]
    return []
