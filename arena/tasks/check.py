"""`arena check`: try a bot under league conditions, against random moves."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from random import Random
from time import monotonic
from typing import NamedTuple

from arena.errors import ArenaError
from arena.games import State
from arena.games.lookup import game_error
from arena.games.spec import load_game
from arena.process.launcher import Launcher
from arena.process.scratch import Scratch
from arena.records.played import BotError, Problem
from arena.records.terms import Bot, BotSource, Hosting, Terms, TimeControl
from arena.referee.deal import draw_deal
from arena.referee.lobby import Lobby
from arena.referee.match import Referee
from arena.referee.player import BotPlayer, retire
from arena.referee.seat import Answer, Player
from arena.tasks.entries import Depot
from arena.tasks.observer import Observer
from arena.tasks.options import GameOptions, usual_hosting
from arena.workers.cores import own_core

# Every seat gets a game. Then a quick bot plays on, since some mistakes need a rare position.
_MORE_SECONDS = 2.0
_MOST_ROUNDS = 100


class Checkup(NamedTuple):
    terms: Terms
    problem: Problem | None
    games: int = 0
    points: float = 0.0
    seat: int | None = None  # Where it failed, if that was in a game.
    startup: float = 0.0
    slowest: float = 0.0
    peak_memory: int = 0


class _RandomMover(Player):
    def __init__(self, state: State, rng: Random) -> None:
        super().__init__(TimeControl(1000))
        self._state = state
        self._rng = rng

    def ask(self, prompt: str, limit: float) -> Answer:
        return self._rng.choice(self._state.legal_moves()), 0.0, ""


@contextmanager
def open_lobby(hosting: Hosting, depot: Depot, observer: Observer) -> Iterator[Lobby]:
    """A lobby in this process, set up as a worker's is."""
    with Launcher(hosting) as launcher, own_core(hosting.pin):
        if launcher.warning:
            observer.warn(launcher.warning)
        yield Lobby(launcher, depot.folder)


def check(source: BotSource, options: GameOptions, observer: Observer) -> list[Checkup]:
    """One checkup for each game that the user may mean."""
    candidates = options.candidates([source])
    with Scratch() as scratch:
        depot = Depot(scratch.folder)
        try:
            bot = depot.take(source)
        except BotError as error:
            return [Checkup(candidates[0], error.problem)]
        with open_lobby(usual_hosting(), depot, observer) as lobby:
            return examine_all(bot, candidates, lobby, observer, options.seed or "")


def examine_all(
    bot: Bot, candidates: Sequence[Terms], lobby: Lobby, observer: Observer, seed: str = ""
) -> list[Checkup]:
    checkups = []
    for terms in candidates:
        observer.note(f"checking {bot.name} at {terms.division}, {terms.limits.time} ...")
        checkups.append(examine(bot, terms, lobby, seed))
        if (problem := checkups[-1].problem) and problem.kind in ("build", "start"):
            break  # That is the same in every game.
    return checkups


def examine(bot: Bot, terms: Terms, lobby: Lobby, seed: str, games: int | None = None) -> Checkup:
    try:
        player = lobby.admit(bot, terms)
    except BotError as error:
        return Checkup(terms, error.problem)
    try:
        return _play_games(player, terms, seed, games)
    except ArenaError:
        raise
    except Exception as error:
        raise game_error(terms.game.name, error) from None
    finally:
        retire([player])


def _play_games(player: BotPlayer, terms: Terms, seed: str, games: int | None) -> Checkup:
    game, rng = load_game(terms.game), Random(seed)
    referee, deadline = Referee(game), monotonic() + _MORE_SECONDS
    points = slowest = 0.0
    for number in count():
        rounds, seat = divmod(number, game.players)
        enough = rounds and not seat and (rounds == _MOST_ROUNDS or monotonic() > deadline)
        if enough or number == games:
            break
        deal = draw_deal(game, terms.openings, seed.encode(), number)
        state = game.start(deal.setup)
        players: list[Player] = [_RandomMover(state, rng)] * game.players
        players[seat] = player
        player.log.take()
        match = referee.play(deal, players, [rng.getrandbits(31) for _ in players], state)
        if match.problem:
            return Checkup(terms, match.problem, number + 1, points, seat)
        points += match.outcome.scores[seat]
        slowest = max(slowest, *match.seconds, 0)
    minder = player.connection.minder
    minder.inspect()
    return Checkup(terms, None, number, points, None, player.startup, slowest, minder.peak_memory)


def choose_terms(
    candidates: Sequence[Terms], bots: Sequence[Bot], depot: Depot, observer: Observer
) -> Terms:
    """Of the games that the user may mean, the first that all `bots` can play."""
    if len(candidates) == 1:
        return candidates[0]
    with open_lobby(usual_hosting(), depot, Observer()) as lobby:
        for terms in candidates:
            for bot in bots:
                checkup = examine(bot, terms, lobby, "", games=1)
                if checkup.problem and checkup.seat is None:  # It cannot start, whatever the game.
                    raise cannot_play(bot.name, checkup.problem)
                if checkup.problem:
                    break
            else:
                observer.note(f"trying {terms.game.name}; choose another game with --game")
                return terms
    raise ArenaError(
        "no built-in game could be played without a fault. Name the game with --game, or find the"
        " fault with `arena check BOT`"
    )


def cannot_play(name: str, problem: Problem) -> BotError:
    return BotError(problem._replace(cause=f"{name} cannot play: {problem.cause}"))
