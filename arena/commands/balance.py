"""`arena balance` has bots play themselves under each variant of a game."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import product
from math import inf, prod
from pathlib import Path
from time import perf_counter

from arena.commands.arguments import GameOptions
from arena.commands.balance_study import Plan, plan_study, self_play
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.out_folder import RESULTS
from arena.common.text import counted, slug
from arena.config.division import read_rounds
from arena.config.flags import Flags
from arena.config.league import League, read_workers
from arena.games.blame import blaming
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.games.traits import traits_of
from arena.records.terms import GameSpec, Terms
from arena.referee.conformance import examine, no_sample
from arena.report.site import check_place
from arena.results.finality import describe_frozen
from arena.results.standings import LeagueResults
from arena.runner.copies import BotCopies
from arena.runner.forecast import Forecast
from arena.runner.league import LeagueRounds
from arena.runner.runner import Runner, open_pool
from arena.store.reader import Store

MAX_VARIANTS = 50
# Where the user has not said how much to play, a run stops after this long for each variant.
MOST_SECONDS = 300.0
_GAMES_CHECKED = 5


class _RoundsUntil(LeagueRounds):
    """This source gives out a league's rounds until a deadline."""

    deadline = inf

    def refresh(self, is_busy: Callable[[str], bool]) -> bool:
        self.is_over = perf_counter() > self.deadline
        return super().refresh(is_busy)


@contextmanager
def balance(
    options: GameOptions,
    bot: str | None,
    varied: Sequence[str],
    observer: Observer,
    *,
    rounds: int | None,
    work: int | None,
    workers: int | None,
    out: Path | None,
) -> Iterator[LeagueResults]:
    """Play each variant, and give the results while their folder is still locked.

    `varied` holds the texts of `--vary`. Without a `bot`, house bots play at several strengths.
    """
    if work and (bot or options.time):
        raise ArenaError("--work takes the place of --time, and is only for the house bots")
    flags = Flags({"rounds": rounds, "workers": workers})
    rounds, workers = read_rounds(flags), read_workers(flags)
    source = options.bot(bot) if bot else None
    variants = [_checked(terms, options, observer) for terms in _variants(options, varied)]
    game_name = variants[0].game.name
    if not bot and traits_of(load_game(variants[0].game)).is_hosted:
        raise ArenaError(
            f"{game_name} is a hosted game, which the house bots cannot search; name the bot that"
            " plays it with --bot"
        )
    out = out or Path("reports") / f"{slug(game_name)}-balance"
    _refuse_league_folder(out)
    check_place(out)
    if source:
        plan = Plan([], [self_play(terms, source, rounds) for terms in variants])
    else:
        plan = plan_study(variants, options, observer, rounds=rounds, work=work)
    league = League(
        name=f"Balance of {game_name}",
        seed=options.seed,
        workers=workers,
        hosting=options.hosting,
        submissions=None,
        publish_logs=True,
        divisions=tuple(plan.divisions),
        is_balance=True,
        study=tuple(plan.variants),
    )
    seconds = inf if bot or rounds or work or options.time else MOST_SECONDS * len(variants)
    with _play(league, out, observer, seconds) as results:
        yield results


@contextmanager
def _play(league: League, out: Path, observer: Observer, seconds: float) -> Iterator[LeagueResults]:
    """Play the games that `out` lacks for at most `seconds`, and yield the results."""
    with BotCopies(observer) as copies:
        pool = open_pool(league.hosting, out, copies, observer, league.workers)
        with closing(Runner(out, pool, observer)) as runner:
            if runner.store.finality().is_frozen:
                raise ArenaError(f"nothing can be played, since {describe_frozen(out)}")
            source = _RoundsUntil(
                league, runner, copies, observer, report_losses=partial(_warn_of_losses, observer)
            )
            source.deadline = perf_counter() + seconds
            runner.play(source)
            observer.finish()
            yield LeagueResults(runner.store)


def _warn_of_losses(observer: Observer, planned: Forecast) -> None:
    """Give one warning of the games that stop counting, since a study has many divisions."""
    if games := sum(loss.games for loss in planned.losses()):
        observer.warn(
            f"this run leaves out {counted(games, 'stored game')} of the last one in its folder."
            " They stay stored, and count again if that run is repeated"
        )


def _refuse_league_folder(out: Path) -> None:
    """Raise ArenaError if `out` holds results that did not come from `arena balance`."""
    if (out / RESULTS).exists():
        with Store(out) as store:
            if (earlier := store.last_manifest()) and not earlier.is_balance:
                raise ArenaError(
                    f"{out} holds a league's results; choose another folder with --out"
                )


def _variants(options: GameOptions, varied: Sequence[str]) -> list[Terms]:
    """Return the terms of each distinct combination of the varied values, named after them."""
    choices = _read_varied(varied)
    if prod(map(len, choices)) > MAX_VARIANTS:
        raise ArenaError(f"--vary gives more than the limit of {MAX_VARIANTS} variants")
    variants: dict[GameSpec, Terms] = {}
    for rules in product(*choices):
        terms = options.with_flags(rules=(*options.rules, *rules)).terms(str(options.game))
        variants.setdefault(terms.game, terms._replace(division=", ".join(rules) or terms.division))
    return list(variants.values())


def _read_varied(texts: Sequence[str]) -> list[list[str]]:
    """Turn each `KEY=A,B` into the rules to choose from, `KEY=A` and `KEY=B`."""
    choices: dict[str, list[str]] = {}
    for text in texts:
        key, _, values = (part.strip() for part in text.partition("="))
        rules = [f"{key}={value.strip()}" for value in values.split(",") if value.strip()]
        if not (key and rules):
            raise ArenaError(f"--vary takes KEY=A,B, not {text!r}")
        if key in choices:
            raise ArenaError(f"--vary names {key} twice; list its values once, as {key}=A,B")
        choices[key] = rules
    return list(choices.values())


def _checked(terms: Terms, options: GameOptions, observer: Observer) -> Terms:
    """Check that a variant keeps to the game interface, and return the terms to play it under.

    The game's default random openings are dropped if it says that they would distort its balance.
    """
    game = load_game(terms.game)
    if traits_of(game).is_hosted:  # Each of its calls is checked as it is made.
        return terms
    with blaming(game.name):
        examine(game, terms.game, _GAMES_CHECKED, 0)  # A run gives its other warnings itself.
        if warning := no_sample(game):
            observer.warn(f"{terms.division}: {warning}")
    if options.openings is None and hooks_of(game).balance_caveat(terms.openings):
        return terms._replace(openings=0)
    return terms
