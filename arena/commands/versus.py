"""`arena versus` finds out whether NEW is stronger than OLD."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from math import isnan
from pathlib import Path
from typing import NamedTuple

from arena.commands.arguments import GameOptions
from arena.commands.cached_output import out_or_cache
from arena.commands.check import cannot_play, choose_terms, copy_of
from arena.commands.versus_block import block_of
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import listed_briefly
from arena.config import ranges
from arena.config.flags import Flags
from arena.config.terms import with_allowances
from arena.config.units import parse_time
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.games.traits import traits_of
from arena.measures import MEASURES
from arena.records.bots import Bot, BotSource
from arena.records.games import Problem
from arena.records.terms import Terms
from arena.records.time_control import REFEREES_TIME, TimeControl
from arena.results.block import Block
from arena.results.dead_stones import dead_stones_caution
from arena.results.standings import LeagueResults
from arena.runner.copies import BotCopies, pin_warning, with_make_for_folders
from arena.runner.duel import games_in_a_round, open_duel
from arena.runner.harness_check import require_working_harnesses
from arena.runner.keep_check import check_keeps
from arena.runner.losses import losses_of
from arena.runner.runner import Runner, open_pool
from arena.runner.timeouts import MAX_TIMEOUTS
from arena.runner.versions import Versions, check_names_to_keep, names_of_bots
from arena.runner.versus import FaultTally, VersusRounds
from arena.stats.sequential import Details, Hypotheses
from arena.store.reader import Store
from arena.workers.jobs import Trial

MAX_ELO = 1000
MAX_NORMALISED_ELO = 200
_FILES_NAMED = 5


class VersusResult(NamedTuple):
    """How a test ended. The lead and its interval are NEW's over OLD, in `elo_unit`."""

    new: str
    old: str
    verdict: str
    games: int
    elo: float
    low: float
    high: float
    llr: float
    faults: Sequence[FaultTally] = ()
    details: Details = Details()
    elo_unit: str = "Elo"
    bounds_unit: str = "Elo"
    block: Block | None = None  # Only a game with two sides has one.
    has_fractions: bool = False  # Whether the two sides split some game unevenly.

    def public_fields(self) -> dict[str, object]:
        """Return what `--json` prints. A figure that this test lacks is None."""
        keys = ("new", "old", "verdict", "games", "elo", "low", "high", "llr")
        fields = {key: getattr(self, key) for key in keys} | {"pairs": self.details.pairs}
        return (
            fields | {"faults": [tally._asdict() for tally in self.faults]} | self.details._asdict()
        )


def with_limits(bot: BotSource, side: str, time: str | None, nodes: int | None) -> BotSource:
    """Return the bot with the limits that the flags of its `side`, "new" or "old", give it."""
    time_key, nodes_key = f"{side}_time", f"{side}_nodes"
    flags = Flags({time_key: time or None, nodes_key: nodes})
    nodes = flags.get(nodes_key, ranges.SEARCH_LIMIT.parse, bot.engine.nodes)
    return bot._replace(
        time=flags.get(time_key, parse_time, None), engine=bot.engine._replace(nodes=nodes)
    )


@contextmanager
def versus(
    new: BotSource,
    old: BotSource,
    options: GameOptions,
    hypotheses: Hypotheses,
    observer: Observer,
    *,
    max_games: int | None = None,
    workers: int | None = None,
    out: Path | None = None,
    keep: Sequence[str] = (),
    strict: bool = False,
) -> Iterator[tuple[VersusResult, LeagueResults]]:
    """Play the test, and give its results while no other run can change their folder.

    Raises BotError if either bot cannot play or, with `strict`, at the first fault.
    """
    _check_bounds(hypotheses)
    with BotCopies(observer) as copies, out_or_cache(out, "versus") as out:
        sources = _named_apart(copies.on_disk(new), copies.on_disk(old))
        terms, bots = prepare_duel(sources, options, copies, observer)
        check_names_to_keep(keep, names_of_bots(bots), [terms.game])
        if max_games is not None and max_games < (round_size := games_in_a_round(terms.game)):
            raise ArenaError(f"--max-games must allow one round, which is {round_size} games")
        _check_own_nodes(sources, bots, options)
        if _are_the_same(bots[0], bots[1], terms):
            observer.warn("NEW and OLD are the same bot")
        if note := MEASURES[terms.game.rank_by].bounds_note:
            observer.note(note)
        pool = open_pool(options.hosting, out, copies, observer, workers)
        with closing(Runner(out, pool, observer, strict=strict)) as runner:
            store, book = runner.store, options.book_for(terms.game)
            versions = Versions(store, copies, keep)
            setup = open_duel(store, terms, versions, observer, seed=options.seed, book=book)
            new_bot, old_bot = bots = [versions.counted_bot(terms.division, bot) for bot in bots]
            check_keeps(versions, store, observer)
            manifest = setup.manifest(f"{new_bot.name} versus {old_bot.name}", new_bot, old_bot)
            rounds = VersusRounds(
                setup, new_bot, old_bot, manifest, hypotheses=hypotheses, max_games=max_games
            )
            rounds.resume()
            for loss in losses_of(
                store, store.last_manifest(), rounds.manifest.divisions, versions
            ):
                observer.warn(str(loss))
            if rounds.watch.games:
                observer.note(f"reusing {rounds.watch.games:,} stored games")
            if not rounds.is_over:
                trials = [Trial(bot, setup.context.terms) for bot in bots]
                require_working_harnesses(trials, copies.folder, runner.try_bots)
                if any(bot.build for bot in bots):
                    observer.note("building the bots, unless their builds are cached ...")
                require_fit(bots, setup.context.terms, runner)
            versions.save(store, rounds.manifest)
            runner.play(rounds)
            result = conclude(rounds)
            if terms.game.places == 2:
                block = block_of(rounds, hypotheses, options.book)
                result = result._replace(block=block, has_fractions=rounds.pairs.has_fractions)
            observer.finish()
            yield result, results_of_duels(runner.store, observer)


def results_of_duels(store: Store, observer: Observer) -> LeagueResults:
    """Return the stored results of a test or a tuning, and warn if some may be wrongly scored."""
    results = LeagueResults(store)
    for standings in results.divisions:
        if caution := dead_stones_caution(standings.games):
            observer.warn(caution)
    return results


def _check_bounds(hypotheses: Hypotheses) -> None:
    elo0, elo1 = hypotheses.elo0, hypotheses.elo1
    if isnan(hypotheses.alpha + hypotheses.beta):  # Click's ranges let NaN through.
        raise ArenaError("--alpha and --beta must be numbers")
    if not -MAX_ELO <= elo0 < elo1 <= MAX_ELO:
        raise ArenaError(f"--elo1 must be above --elo0, and both within ±{MAX_ELO}")
    if hypotheses.is_normalised and max(abs(elo0), abs(elo1)) > MAX_NORMALISED_ELO:
        raise ArenaError(
            f"with --model normalized, the bounds must be within ±{MAX_NORMALISED_ELO}"
        )


def _check_own_nodes(
    sources: Sequence[BotSource], bots: Sequence[Bot], options: GameOptions
) -> None:
    """Refuse a limit of nodes for one side if that bot would never be told of it."""
    for side, source, bot in zip(("new", "old"), sources, bots, strict=True):
        # Only the copy knows of a protocol in bot.yaml, and it has dropped any useless limit.
        if bot.engine.protocol != "uci" and source.engine.nodes not in (None, options.nodes):
            raise ArenaError(f"--{side}-nodes: only a UCI engine has such a limit")


def _are_the_same(new: Bot, old: Bot, terms: Terms) -> bool:
    """Tell whether two bots have the same files, settings and limits."""
    usual = terms.limits.time
    return new.version == old.version and (new.time or usual) == (old.time or usual)


def _named_apart(new: BotSource, old: BotSource) -> list[BotSource]:
    """Return the two bots, with `(new)` and `(old)` added if their names are the same."""
    if new.name != old.name:
        return [new, old]
    return [new._replace(name=f"{new.name} (new)"), old._replace(name=f"{old.name} (old)")]


def prepare_duel(
    sources: Sequence[BotSource], options: GameOptions, copies: BotCopies, observer: Observer
) -> tuple[Terms, list[Bot]]:
    """Settle the game and its limits, copy the bots, and tell the user what will be played."""
    sources = with_make_for_folders(sources)
    terms = choose_terms(options, sources, copies, observer)._replace(seeds_by_seat=True)
    bots = [copy_of(source, copies) for source in sources]
    try:
        bots = [with_allowances(bot, terms) for bot in bots]
    except ValueError as error:
        raise ArenaError(f"{error}, so neither --new-time nor --old-time can apply") from None
    observer.note(f"playing {terms.game.name} {_describe_times(bots, terms)}")
    if options.openings is None and (plies := hooks_of(load_game(terms.game)).duel_openings()):
        terms = terms._replace(openings=plies)
        observer.note(f"each round starts with {plies} random moves; --openings changes that")
    for warning in filter(None, (pin_warning(bot, terms.limits.cores) for bot in bots)):
        observer.warn(warning)
    return terms, bots


def _describe_times(bots: Sequence[Bot], terms: Terms) -> str:
    """Say how much time the bots of a duel have, in words that follow the game's name."""
    usual = terms.limits.time
    if any(bot.time for bot in bots):
        return " and ".join(f"{_at(bot.time or usual)} for {bot.name}" for bot in bots)
    return _at(usual) if usual == REFEREES_TIME else f"{_at(usual)}; --time changes that"


def _at(time: TimeControl) -> str:
    return "with no clock" if time.is_unlimited else f"at {time}"


def require_fit(bots: Sequence[Bot], terms: Terms, runner: Runner) -> None:
    """Build and start each bot once, and raise BotError for the first that fails."""
    problems = runner.try_bots([Trial(bot, terms) for bot in bots])
    for bot, problem in zip(bots, problems, strict=True):
        if problem:
            raise cannot_play(bot.name, problem)


def conclude(played: VersusRounds) -> VersusResult:
    """Return the result of a finished test, and warn of anything that makes it suspect.

    Raises BotError if the test stopped because a bot kept timing out.
    """
    watch, test = played.watch, played.test
    for tally in watch.faults:
        if (tally.bot, tally.kind) == (watch.hanging, "timeout"):
            cause = f"it timed out in {MAX_TIMEOUTS} games in a row"
            raise cannot_play(tally.bot, Problem("timeout", cause, quote=tally.detail))
    _warn_if_suspect(played)
    (elo, margin), details = test.estimate(), test.details()
    if played.setup.game.places != 2:  # Only two sides play their games in pairs.
        details = details._replace(pairs=None)
    return VersusResult(
        new=played.duel.new.name,
        old=played.duel.old.name,
        verdict=test.verdict,
        games=watch.games,
        elo=round(elo, 1) + 0.0,  # Adding zero turns -0.0 into 0.0.
        low=round(elo - margin, 1),
        high=round(elo + margin, 1),
        llr=round(test.llr, 3),
        faults=watch.faults,
        details=details,
        elo_unit=test.elo_unit,
        bounds_unit=test.bounds_unit,
    )


def _warn_if_suspect(played: VersusRounds) -> None:
    watch, new, old = played.watch, played.duel.new, played.duel.old
    warn = played.setup.observer.warn
    if watch.is_mirrored and not _are_the_same(new, old, played.setup.context.terms):
        warn(f"{new.name} and {old.name} made the same moves in every game")
    if old.not_in_git and played.test.verdict == "accepted":
        warn(
            f"{old.name} played without {listed_briefly(old.not_in_git, _FILES_NAMED)}, which git"
            " does not hold. If it uses any of that, the result is wrong"
        )
    if 2 * watch.repeats > watch.games and played.setup.measure.repeats_mislead:
        is_hosted = traits_of(load_game(played.setup.game)).is_hosted
        remedy = "more --openings" if is_hosted else "more --openings or a larger --book"
        warn(
            f"{watch.repeats:,} games repeat an earlier one move for move, so the result is less"
            f" sure than it looks; use {remedy} to vary the games"
        )
