"""`arena check`: try a bot under league conditions, against random moves."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from random import Random
from textwrap import indent
from time import monotonic
from typing import NamedTuple

from arena.commands.arguments import GameOptions
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import shorten
from arena.config.book import Book
from arena.games.blame import blaming
from arena.games.settling import side_points
from arena.games.spec import load_game
from arena.players.bot import BotPlayer, retire
from arena.players.random_mover import RandomMover
from arena.players.starter import BotStarter
from arena.process.launcher import Launcher
from arena.records.games import BotError, Problem
from arena.records.terms import Bot, BotSource, GameSpec, Hosting, Terms
from arena.referee.deal import GamePlan, draw_deal
from arena.referee.referee import Referee
from arena.referee.vetting import vet
from arena.runner.copies import BotCopies
from arena.workers.cores import own_core

# Every seat gets a game. Then a quick bot plays on, since some mistakes need a rare position.
_MORE_SECONDS = 2.0
_MOST_ROUNDS = 100
_INPUT_LINES = 12


class CheckResult(NamedTuple):
    terms: Terms
    problem: Problem | None
    games: int = 0
    points: float = 0.0
    seat: int | None = None  # Where it failed, if that was in a game.
    startup: float = 0.0
    slowest: float = 0.0
    peak_memory: int = 0


def explain(problem: Problem) -> str:
    """The cause, the exchange, what the bot wrote, and the likely fix."""
    quote = "" if problem.quote in problem.output else f": {problem.quote}"
    parts = [problem.cause + quote]
    if problem.last_input:
        lines = [f"> {shorten(line, 200)}" for line in problem.last_input.splitlines()]
        exchange = "\n".join([*lines[-_INPUT_LINES:], f"< {problem.answer or '(no answer)'}"])
        parts.append(f"The last exchange (> to the bot, < from it):\n{indent(exchange, '  ')}")
    if problem.output.strip():
        parts.append(f"Its output:\n{indent(problem.output.rstrip(), '  ')}")
    if problem.hint:
        parts.append(f"Likely fix: {problem.hint}")
    return "\n\n".join(parts)


@contextmanager
def open_starter(hosting: Hosting, copies: BotCopies, observer: Observer) -> Iterator[BotStarter]:
    """A starter in this process, set up as a worker's is."""
    with Launcher(hosting) as launcher, own_core(hosting.pin):
        for warning in launcher.warnings:
            observer.warn(warning)
        yield BotStarter(launcher, copies.folder)


def check(source: BotSource, options: GameOptions, observer: Observer) -> list[CheckResult]:
    """One result for each game that the user may mean."""
    with BotCopies(observer) as copies:
        candidates = options.candidates([source := copies.on_disk(source)])
        try:
            bot = copies.take(source)
        except BotError as error:
            return [CheckResult(candidates[0], error.problem)]
        with open_starter(options.hosting, copies, observer) as starter:
            return examine_all(
                bot, candidates, starter, observer, options.seed or "", options.book_for
            )


def examine_all(
    bot: Bot,
    candidates: Sequence[Terms],
    starter: BotStarter,
    observer: Observer,
    seed: str = "",
    book_for: Callable[[GameSpec], Book | None] = lambda _: None,
) -> list[CheckResult]:
    results = []
    for terms in candidates:
        vet(terms.game, observer.warn)
        observer.note(f"checking {bot.name} at {terms.division}, {terms.limits.time} ...")
        results.append(examine(bot, terms, starter, seed, book=book_for(terms.game)))
        if (problem := results[-1].problem) and problem.kind in ("build", "start"):
            break  # That is the same in every game.
    return results


def examine(
    bot: Bot,
    terms: Terms,
    starter: BotStarter,
    seed: str,
    games: int | None = None,
    book: Book | None = None,
) -> CheckResult:
    try:
        player = starter.start(bot, terms)
    except BotError as error:
        return CheckResult(terms, error.problem)
    try:
        with blaming(terms.game.name, OSError):
            return _play_games(player, terms, seed, games, book)
    finally:
        retire([player])


def _play_games(
    player: BotPlayer, terms: Terms, seed: str, games: int | None, book: Book | None
) -> CheckResult:
    game, rng = load_game(terms.game), Random(seed)
    referee, deadline = Referee(game, adjudicate=terms.adjudicate), monotonic() + _MORE_SECONDS
    points = slowest = 0.0
    for number in count():
        rounds, seat = divmod(number, game.players)
        enough = rounds and not seat and (rounds == _MOST_ROUNDS or monotonic() > deadline)
        if enough or number == games:
            break
        deal = draw_deal(
            game,
            terms.openings,
            seed.encode(),
            number,
            book.line_for(seed.encode(), number) if book else None,
        )
        seats = range(game.players)
        players = [player if one == seat else RandomMover(rng) for one in seats]
        seeds = [rng.getrandbits(31) for _ in seats]
        player.log.take()
        record = referee.play(GamePlan(number, tuple(seats), seeds, *deal), players)
        if record.fault:
            return CheckResult(terms, record.fault.problem, number + 1, points, seat)
        side = next(side for side in terms.game.sides if seat in side)
        if record.points and terms.game.rank_by == "points":
            points += side_points(record.points, (side,))[0]
        else:
            points += sum(record.scores[one] for one in side)
        slowest = max(slowest, *record.seconds, 0)
        if player.has_ended:  # After the game was over.
            player.launch()
    player.measure()
    return CheckResult(
        terms, None, number, points, None, player.startup_seconds, slowest, player.peak_memory
    )


def choose_terms(
    options: GameOptions, sources: Sequence[BotSource], copies: BotCopies, observer: Observer
) -> Terms:
    """Of the games that the user may mean, the first that all the bots can play."""
    candidates, bots = options.candidates(sources), [copy_of(one, copies) for one in sources]
    if len(candidates) == 1:
        vet(candidates[0].game, observer.warn)
        return candidates[0]
    with open_starter(options.hosting, copies, Observer()) as starter:
        for terms in candidates:
            for bot in bots:
                result = examine(bot, terms, starter, "", games=1)
                if result.problem and result.seat is None:  # It cannot start, whatever the game.
                    raise cannot_play(bot.name, result.problem)
                if result.problem:
                    break
            else:
                observer.note(f"trying {terms.game.name}; choose another game with --game")
                return terms
    raise ArenaError(
        "no built-in game could be played without a fault. Name the game with --game, or find the"
        " fault with `arena check BOT`"
    )


def copy_of(source: BotSource, copies: BotCopies) -> Bot:
    try:
        return copies.take(source)
    except BotError as error:
        raise cannot_play(source.name, error.problem) from None


def cannot_play(name: str, problem: Problem) -> BotError:
    return BotError(problem._replace(cause=f"{name} cannot play: {problem.cause}"))
