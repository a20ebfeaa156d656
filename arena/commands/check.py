"""`arena check` tries a bot under league conditions, against random moves."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from random import Random
from textwrap import indent
from time import perf_counter
from typing import NamedTuple

from arena.commands.arguments import GameOptions
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import shorten
from arena.config.book import Book
from arena.games.blame import blaming
from arena.games.hosted import NoRandomMove
from arena.games.spec import load_game
from arena.measures import MEASURES
from arena.players.bot import BotPlayer, ReadyBot, retire
from arena.players.code_lines import entrants_line
from arena.players.player import Player
from arena.players.random_mover import RandomMover
from arena.players.starter import BotStarter
from arena.process.cores import own_core
from arena.process.launcher import Launcher
from arena.records.bots import Bot, BotSource, Hosting
from arena.records.games import BotError, Problem
from arena.records.terms import GameSpec, Terms
from arena.referee.deal import GamePlan, draw_deal
from arena.referee.referee import Referee
from arena.referee.vetting import vet
from arena.runner.copies import BotCopies
from arena.runner.harness_check import require_working_harnesses
from arena.workers.jobs import Trial
from arena.workers.rehearsal import try_apart

# Every seat gets a game. Then a quick bot plays on, since some mistakes need a rare position.
_MORE_SECONDS = 2.0
_MOST_ROUNDS = 100
_INPUT_LINES = 12  # The lines of a bot's last input that an explanation shows.


class CheckResult(NamedTuple):
    """A result says how a bot fared in its check at one game."""

    terms: Terms
    problem: Problem | None  # What went wrong, or None if the bot passed.
    games: int = 0
    points: float = 0.0  # The bot's total over those games.
    seat: int | None = None  # The seat in which it failed, if that was in a game.
    startup: float = 0.0  # The seconds that it took to get ready.
    slowest: float = 0.0  # The seconds of its slowest move.
    peak_memory: int = 0  # The most bytes that it held.
    met_itself: bool = False  # True if the game offers no random moves to play against.
    counts: Sequence[tuple[str, float]] = ()  # Each counter's name, and its total over the games.
    waits: int = 0  # How often it was unavailable, and was asked again.


def explain(problem: Problem) -> str:
    """Describe a problem in full: its cause, the last exchange, the bot's output and the fix."""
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
def open_starter(
    hosting: Hosting, copies: BotCopies, observer: Observer, *, is_quiet: bool = False
) -> Iterator[BotStarter]:
    """Yield a starter that runs bots from this process, just as a worker would.

    A quiet one warns only of a bot that it is waiting for.
    """
    warn = (Observer() if is_quiet else observer).warn
    with Launcher(hosting) as launcher, own_core(hosting.pin, hosting.cores):
        for warning in launcher.warnings:
            warn(warning)
        yield BotStarter(
            launcher, copies.folder, warn=warn, retries_builds=True, announce_wait=observer.warn
        )


def check(source: BotSource, options: GameOptions, observer: Observer) -> list[CheckResult]:
    """Check a bot, and return one result for each game that the user may mean."""
    with BotCopies(observer) as copies:
        source = copies.on_disk(source)
        candidates = options.candidates([source])
        try:
            bot = copies.take(source)
        except BotError as error:
            return [CheckResult(terms=candidates[0], problem=error.problem)]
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
    """Check a bot under each of the candidate terms, unless it cannot be built or started."""
    results = []
    for terms in candidates:
        vet(terms.game, observer.warn)
        time = "with no clock" if terms.limits.time.is_unlimited else terms.limits.time
        observer.note(f"checking {bot.name} at {terms.division}, {time} ...")
        result = examine(bot, terms, starter, seed, book=book_for(terms.game))
        results.append(result)
        if result.problem and result.problem.kind in ("build", "start"):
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
    """Start a bot, play it against random moves, and end it. `games` caps the number of games.

    Raise HarnessError if the bot fails only because its harness is broken.
    """
    result = _start_and_play(bot, terms, starter, seed, games, book)
    starter.require_builds([bot])
    if bot.fitting and result.problem and not entrants_line(result.problem.output, bot.fitting):
        require_working_harness([bot], terms, starter)
    return result


def require_working_harness(bots: Sequence[Bot], terms: Terms, starter: BotStarter) -> None:
    """Raise HarnessError if any of these bots is in a harness that is broken."""
    require_working_harnesses(
        [Trial(bot, terms) for bot in bots],
        starter.copies,
        lambda trials: [try_apart(trial, starter) for trial in trials],
    )


def _start_and_play(
    bot: Bot, terms: Terms, starter: BotStarter, seed: str, games: int | None, book: Book | None
) -> CheckResult:
    """Play a bot against random moves or, in a hosted game that offers none, against itself."""
    try:
        with _running(bot, terms, starter, 1) as players, suppress(NoRandomMove):
            return _play_games(players, terms, seed, games, book)
        with _running(bot, terms, starter, terms.game.players) as players:
            return _play_games(players, terms, seed, games, book)
    except BotError as error:
        return CheckResult(terms=terms, problem=error.problem)


@contextmanager
def _running(bot: Bot, terms: Terms, starter: BotStarter, copies: int) -> Iterator[list[ReadyBot]]:
    """Yield so many processes of a bot for a block that plays the game, and end them after it."""
    players: list[ReadyBot] = []
    try:
        for _ in range(copies):
            players.append(starter.start(bot, terms))
        with blaming(terms.game.name, OSError, BotError):
            yield players
    finally:
        retire(players)


def _play_games(
    copies: list[ReadyBot], terms: Terms, seed: str, games: int | None, book: Book | None
) -> CheckResult:
    """Play a running bot in each seat in turn, until it makes a fault or has played enough.

    Its opponents are its other `copies` or, if there are none, random movers.
    """
    player, *opponents = copies
    game = load_game(terms.game)
    seats = range(game.players)
    rng = Random(seed)
    referee = Referee(game, adjudicate=terms.adjudicate)
    deadline = perf_counter() + _MORE_SECONDS
    points = slowest = 0.0
    counts: dict[str, float] = defaultdict(float)
    waits = 0
    for number in count():
        rounds, seat = divmod(number, game.players)
        is_between_rounds = rounds > 0 and seat == 0
        may_cost_money = player.bot.network and bool(counts)
        is_enough = may_cost_money or rounds == _MOST_ROUNDS or perf_counter() > deadline
        if number == games or (is_between_rounds and is_enough):
            break
        line = book.line_for(seed.encode(), number) if book else None
        deal = draw_deal(game, terms.openings, seed.encode(), number, line)
        players: list[Player] = [*opponents] or [RandomMover(rng) for _ in seats[1:]]
        players.insert(seat, player)
        seeds = [rng.getrandbits(31) for _ in seats]
        for copy in copies:
            copy.log.take()  # A fault is to show only its own game's output.
        record = referee.play(GamePlan(number, tuple(seats), seeds, *deal), players)
        if remarks := player.remarks:
            waits += remarks.waits
            for name, amount in remarks.counts.items():
                counts[name] += amount
        # A hosted game may reject a random move, and that is no fault of the bot's.
        if fault := next((fault for fault in record.faults if players[fault.seat] in copies), None):
            return CheckResult(
                terms=terms,
                problem=fault.problem,
                games=number + 1,
                points=points,
                seat=fault.seat,
            )
        side = next(side for side in terms.game.sides if seat in side)
        points += MEASURES[terms.game.rank_by].side_result(record, side)
        slowest = max(slowest, *record.seconds, 0)
        if isinstance(player, BotPlayer) and player.has_ended:
            player.launch()  # An engine may fail when it is asked for its final opinion.
    if isinstance(player, BotPlayer):
        player.measure()
    return CheckResult(
        terms=terms,
        problem=None,
        games=number,
        points=points,
        startup=player.startup_seconds,
        slowest=slowest,
        peak_memory=player.peak_memory,
        met_itself=bool(opponents),
        counts=sorted(counts.items()),
        waits=waits,
    )


def choose_terms(
    options: GameOptions, sources: Sequence[BotSource], copies: BotCopies, observer: Observer
) -> Terms:
    """Return the terms of the first game that the user may mean and all the bots can play."""
    candidates = options.candidates(sources)
    bots = [copy_of(source, copies) for source in sources]
    if len(candidates) == 1:
        vet(candidates[0].game, observer.warn)
        return candidates[0]
    with open_starter(options.hosting, copies, observer, is_quiet=True) as starter:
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
    """Copy a bot so that it can be run, or raise a BotError that names it."""
    try:
        return copies.take(source)
    except BotError as error:
        raise cannot_play(source.name, error.problem) from None


def cannot_play(name: str, problem: Problem) -> BotError:
    """Return the error to raise when `problem` keeps the bot called `name` from playing."""
    return BotError(problem._replace(cause=f"{name} cannot play: {problem.cause}"))
