"""`arena tune` searches for a bot's best values, and then tests them on fresh deals."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from arena.commands.arguments import GameOptions, with_options
from arena.commands.cached_output import out_or_cache
from arena.commands.check import cannot_play, copy_of, explain
from arena.commands.versus import (
    VersusResult,
    conclude,
    prepare_duel,
    require_fit,
    results_of_duels,
)
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import counted, listed, shorten
from arena.records.bots import Bot
from arena.records.games import BotError
from arena.records.terms import Terms
from arena.records.tuning import Parameter, is_large, spell_values
from arena.results.standings import LeagueResults
from arena.runner.copies import BotCopies
from arena.runner.duel import games_in_a_round, open_duel
from arena.runner.harness_check import require_working_harnesses
from arena.runner.keep_check import check_keeps
from arena.runner.losses import loss_of_tuning, opponents_of
from arena.runner.runner import Runner, open_pool
from arena.runner.tuning import TunedBot, TuningRounds
from arena.runner.versions import Versions, check_names_to_keep, names_of_bots
from arena.runner.versus import VersusRounds
from arena.workers.jobs import Trial

GAMES_FOR_A_PARAMETER = 2000
_TEST_PART = 5  # One in so many rounds is kept for the final test.
_PROCESSES_KEPT = 32  # A set of values never plays again once its match is over.
_MOST_HAZARDS_NAMED = 5
_LONGEST_QUOTE = 80  # The characters of a large tuning's values that a message shows.


class TuningResult(NamedTuple):
    """The values that a tuning chose, and how they did against the starting ones."""

    best: dict[str, str]
    games: int  # The games of the search and of the test together.
    test: VersusResult
    failures: list[str]  # Lines that name the values with which the bot could not play.


@contextmanager
def tune(
    bot: str,
    parameters: Sequence[Parameter],
    options: GameOptions,
    observer: Observer,
    *,
    against: str | None = None,
    games: int | None = None,
    workers: int | None = None,
    out: Path | None = None,
    keep: Sequence[str] = (),
    strict: bool = False,
) -> Iterator[tuple[TuningResult, LeagueResults]]:
    """Tune `bot`, and give the results while no other run can change their folder."""
    with BotCopies(observer) as copies, out_or_cache(out, "tune") as out:
        terms, bots = _prepare(bot, against, parameters, options, copies, observer)
        check_names_to_keep(keep, names_of_bots(bots), [terms.game])
        round_size = games_in_a_round(terms.game)
        rounds = (games or GAMES_FOR_A_PARAMETER * len(parameters)) // round_size
        if rounds < _TEST_PART:
            raise ArenaError(
                f"--games must be at least {_TEST_PART * round_size}, and should be hundreds"
            )
        if against and terms.game.has_one_side:
            raise ArenaError(f"in {terms.game.name} bots do not meet; leave out --against")
        test_rounds, book = rounds // _TEST_PART, options.book_for(terms.game)
        hosting = options.hosting._replace(most_kept=_PROCESSES_KEPT)
        pool = open_pool(hosting, out, copies, observer, workers)
        with closing(Runner(out, pool, observer, strict=strict)) as runner:
            store, versions = runner.store, Versions(runner.store, copies, keep)
            setup = open_duel(
                store, terms, versions, observer, seed=options.seed, book=book, is_tuning=True
            )
            tuned = TunedBot(versions.counted_bot(terms.division, bots[0]), parameters)
            opponent = None
            if against:
                opponent = versions.counted_bot(opponents_of(terms.division), bots[1])
            check_keeps(versions, store, observer)
            starting = filter(None, (tuned.start, opponent))
            trials = [Trial(copy, setup.context.terms) for copy in starting]
            require_working_harnesses(trials, copies.folder, runner.try_bots)
            _require_that_it_takes_values(tuned, setup.context.terms, runner)
            if opponent:
                require_fit([opponent], setup.context.terms, runner)
            search = TuningRounds(setup, tuned, opponent, rounds - test_rounds)
            search.resume()
            if loss := loss_of_tuning(store, store.last_manifest(), search.manifest, versions):
                observer.warn(str(loss))
            versions.save(store, search.manifest)
            runner.play(search)
            test = VersusRounds(
                setup,
                search.tuned,
                tuned.start,
                search.manifest,
                hypotheses=None,
                max_games=test_rounds * round_size,
            )
            test.resume()
            runner.use(open_pool(hosting, out, copies, observer, workers))
            runner.play(test)
            result = TuningResult(
                best=spell_values(parameters, search.search.best),
                games=search.history.games + test.watch.games,
                test=conclude(test),
                failures=_describe_failures(parameters, search),
            )
            observer.finish()
            yield result, results_of_duels(runner.store, observer)


def _starting_values(parameters: Sequence[Parameter]) -> dict[str, str]:
    return spell_values(parameters, tuple(parameter.start for parameter in parameters))


def _prepare(
    bot: str,
    against: str | None,
    parameters: Sequence[Parameter],
    options: GameOptions,
    copies: BotCopies,
    observer: Observer,
) -> tuple[Terms, list[Bot]]:
    """Settle the game, and return it with copies of the bot to tune and of any fixed opponent."""
    source, starts = copies.on_disk(options.bot(bot)), _starting_values(parameters)
    untuned = tuple((name, value) for name, value in source.engine.options if name not in starts)
    source = source._replace(engine=source.engine._replace(options=untuned))
    rivals = [copies.on_disk(options.with_flags(bot_options=()).bot(against))] if against else []
    started = with_options(source, list(starts.items()))
    try:
        terms, bots = prepare_duel([started, *rivals], options, copies, observer)
    except BotError:  # If only its arguments are to blame, its trial will say so.
        terms, bots = prepare_duel([source, *rivals], options, copies, observer)
    return terms, [copy_of(source, copies), *bots[1:]]


def _require_that_it_takes_values(bot: TunedBot, terms: Terms, runner: Runner) -> None:
    """Start the bot with its starting values, and explain why if that fails."""
    parameters, variants = bot.parameters, [bot.start]
    if bot.plain.engine.protocol == "uci":  # An engine says what it takes, so its trial checks.
        variants.append(bot.with_values(tuple(parameter.low for parameter in parameters), "LOW"))
        variants.append(bot.with_values(tuple(parameter.high for parameter in parameters), "HIGH"))
    problem = runner.try_bots([Trial(variant, terms) for variant in variants])[0]
    if not problem:
        return
    fails_without_values = runner.try_bots([Trial(bot.plain, terms)])[0]
    if fails_without_values and "unrecognized arguments" not in problem.output:
        raise cannot_play(bot.plain.name, problem)
    words = " ".join(f"--{name} {value}" for name, value in _starting_values(parameters).items())
    if is_large(parameters):
        words = shorten(words, _LONGEST_QUOTE)
    hint = "Each --param reaches the bot as the arguments --NAME VALUE, so it must take those."
    problem = problem._replace(hint=hint, last_input="")
    raise ArenaError(f"{bot.plain.name} does not start with {words}: it {explain(problem)}")


def _describe_failures(parameters: Sequence[Parameter], search: TuningRounds) -> list[str]:
    """Return lines that say which values made the bot fail, with one example."""
    if not (failures := search.history.failures):
        return []
    stretches = []
    for axis, (low, high), _ in search.search.hazards[:_MOST_HAZARDS_NAMED]:
        name, spell = parameters[axis].name, parameters[axis].spell
        stretches.append(
            f"{name}={spell(low)}" if low == high else f"{name} from {spell(low)} to {spell(high)}"
        )
    values, problem = failures[0]
    example = " ".join(
        f"{name}={value}" for name, value in spell_values(parameters, values).items()
    )
    if is_large(parameters):
        example = "one of them"
    where = f", which have {listed(stretches, 'or')}" if stretches else ""
    return [
        f"FAULTS: the bot failed with {counted(len(failures), 'set')} of values{where}",
        f"  With {example}, it {problem.detail}",
    ]
