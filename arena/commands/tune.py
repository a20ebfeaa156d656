"""`arena tune`: search for a bot's best values, and then test them on fresh deals."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from arena.commands.arguments import GameOptions, with_options
from arena.commands.cached_output import out_or_cache
from arena.commands.check import cannot_play, copy_of, explain
from arena.commands.versus import VersusResult, conclude, prepare_duel, require_fit
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import counted, listed
from arena.records.games import BotError
from arena.records.terms import Bot, BotSource, Terms
from arena.records.tuning import Parameter, spell_values
from arena.results.standings import LeagueResults
from arena.runner.copies import BotCopies
from arena.runner.duel import games_in_a_round
from arena.runner.runner import Runner, open_pool
from arena.runner.tuning import TunedBot, TuningRounds
from arena.runner.versus import VersusRounds, context_in
from arena.workers.jobs import Trial

GAMES_FOR_A_PARAMETER = 2000
_TEST_PART = 5
_PROCESSES_KEPT = 32  # A try never plays again once its match is over.


class Tuned(NamedTuple):
    best: dict[str, str]
    games: int  # Of the search and the test together.
    test: VersusResult
    failures: list[str]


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
) -> Iterator[tuple[Tuned, LeagueResults]]:
    """Gives the results while their folder is still its own."""
    with BotCopies(observer) as copies, out_or_cache(out, "tune") as out:
        source = copies.on_disk(options.bot(bot))
        starts = spell_values(parameters, tuple(one.start for one in parameters))
        fixed = tuple(option for option in source.engine.options if option[0] not in starts)
        source = source._replace(engine=source.engine._replace(options=fixed))
        rivals = [copies.on_disk(options._replace(bot_options=()).bot(against))] if against else []
        terms, others = _prepare(source, starts, rivals, options, copies, observer)
        tuned = TunedBot(copy_of(source, copies), parameters)
        size = games_in_a_round(terms.game)
        if (rounds := (games or GAMES_FOR_A_PARAMETER * len(parameters)) // size) < _TEST_PART:
            raise ArenaError(
                f"--games must be at least {_TEST_PART * size}, and should be hundreds"
            )
        if others and terms.game.places == 1:
            raise ArenaError(f"in {terms.game.name} bots do not meet; leave out --against")
        test_rounds, book = rounds // _TEST_PART, options.book_for(terms.game)
        hosting = options.hosting._replace(most_kept=_PROCESSES_KEPT)
        pool = open_pool(hosting, out, copies, observer, workers)
        with closing(Runner(out, pool, observer)) as runner:
            store = runner.store
            context = context_in(store, terms, options.seed, is_tuning=True)
            _check_arguments(tuned, context.terms, runner)
            require_fit(others, context.terms, runner)
            search = TuningRounds(
                store, tuned, next(iter(others), None), context, rounds - test_rounds,
                bool(options.seed), observer, book,
            )  # fmt: skip
            runner.play(search)
            bots, manifest = (search.tuned, tuned.start), search.manifest
            test = VersusRounds(
                store, bots, context, manifest, None, test_rounds * size, observer, book
            )
            runner.use(open_pool(hosting, out, copies, observer, workers))
            runner.play(test)
            verdict = conclude(test, observer)
            observer.finish()
            best = spell_values(parameters, search.search.best)
            failures = _spell_failures(parameters, search)
            yield Tuned(best, search.games + test.games, verdict, failures), LeagueResults(store)


def _prepare(
    source: BotSource,
    starts: dict[str, str],
    rivals: list[BotSource],
    options: GameOptions,
    copies: BotCopies,
    observer: Observer,
) -> tuple[Terms, list[Bot]]:
    """The terms, and the copies of `rivals`."""
    started = with_options(source, list(starts.items()))
    try:
        terms, bots = prepare_duel([started, *rivals], options, copies, observer)
    except BotError:  # If only its arguments are to blame, its trial will say so.
        terms, bots = prepare_duel([source, *rivals], options, copies, observer)
    return terms, bots[1:]


def _check_arguments(bot: TunedBot, terms: Terms, runner: Runner) -> None:
    parameters, tried = bot.parameters, [bot.start]
    if bot.plain.engine.protocol == "uci":  # An engine says what it takes, so its trial checks.
        tried.append(bot.with_values(tuple(one.low for one in parameters), "LOW"))
        tried.append(bot.with_values(tuple(one.high for one in parameters), "HIGH"))
    if not (unfit := runner.try_bots([Trial(one, terms) for one in tried])[0]):
        return
    if (
        runner.try_bots([Trial(bot.plain, terms)])[0]
        and "unrecognized arguments" not in unfit.output
    ):
        raise cannot_play(bot.plain.name, unfit)
    starts = spell_values(parameters, tuple(one.start for one in parameters))
    words = " ".join(f"--{name} {value}" for name, value in starts.items())
    hint = "Each --param reaches the bot as the arguments --NAME VALUE, so it must take those."
    problem = unfit._replace(hint=hint, last_input="")
    raise ArenaError(f"{bot.plain.name} does not start with {words}: it {explain(problem)}")


def _spell_failures(parameters: Sequence[Parameter], search: TuningRounds) -> list[str]:
    if not (failures := search.failures):
        return []
    places = []
    for axis, (low, high), _ in search.search.hazards:
        name, spell = parameters[axis].name, parameters[axis].spell
        places.append(
            f"{name}={spell(low)}" if low == high else f"{name} from {spell(low)} to {spell(high)}"
        )
    values, problem = failures[0]
    example = " ".join(
        f"{name}={value}" for name, value in spell_values(parameters, values).items()
    )
    where = f", which have {listed(places[:5], 'or')}" if places else ""
    return [
        f"FAULTS: the bot failed with {counted(len(failures), 'set')} of values{where}",
        f"  With {example}, it {problem.detail}",
    ]
