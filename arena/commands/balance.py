"""`arena balance` has one bot play itself under each variant of a game."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from math import prod
from pathlib import Path

from arena.commands.arguments import GameOptions, bot_at
from arena.commands.run import play_league
from arena.commands.starters import house_bots
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.out_folder import RESULTS
from arena.common.text import slug
from arena.config.division import DivisionConfig, read_rounds
from arena.config.flags import Flags
from arena.config.league import League, read_workers
from arena.formats.round_robin import RoundRobin
from arena.games.blame import blaming
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.records.terms import BotSource, GameSpec, Terms
from arena.referee.conformance import examine, no_sample
from arena.results.standings import LeagueResults
from arena.store.reader import Store

MAX_VARIANTS = 50
USUAL_GAMES = 400  # This many give a seat's score within 5 points.
_THINK_MS = "10"
_GAMES_CHECKED = 5


@contextmanager
def balance(
    options: GameOptions,
    bot: str | None,
    varied: Sequence[str],
    observer: Observer,
    *,
    rounds: int | None,
    workers: int | None,
    out: Path | None,
) -> Iterator[LeagueResults]:
    """Play a division for each variant, and give the results while their folder is still locked.

    `varied` holds the texts of `--vary`. Without a `bot`, the house bot mcts plays.
    """
    flags = Flags({"rounds": rounds, "workers": workers})
    variants = [_checked(terms, options, observer) for terms in _variants(options, varied)]
    source = bot_at(bot) if bot else _default_bot(options)
    game_name = variants[0].game.name
    out = out or Path("reports") / f"{slug(game_name)}-balance"
    _refuse_league_folder(out)
    league = League(
        name=f"Balance of {game_name}",
        seed=options.seed,
        workers=read_workers(flags),
        hosting=options.hosting,
        submissions=None,
        publish_logs=True,
        divisions=tuple(_self_play(terms, source, read_rounds(flags)) for terms in variants),
        is_balance=True,
    )
    with play_league(league, out, observer) as results:
        yield results


def _default_bot(options: GameOptions) -> BotSource:
    """Return the house bot mcts, which thinks only briefly unless `--time` is given."""
    args = () if options.time else ("--think", _THINK_MS)
    return BotSource(name="mcts", path=house_bots() / "mcts.py", args=args)


def _self_play(terms: Terms, source: BotSource, rounds: int | None) -> DivisionConfig:
    """Return a division in which numbered copies of one bot fill the table."""
    copies = max(2, terms.game.places)
    return DivisionConfig(
        terms=terms,
        format=RoundRobin.name,
        rounds=rounds or USUAL_GAMES // copies,
        games=0,
        anchor=None,
        rank_by=terms.game.rank_by,
        bots=tuple(source._replace(name=f"{source.name} {copy + 1}") for copy in range(copies)),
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
        if not (key and values):
            raise ArenaError(f"--vary takes KEY=A,B, not {text!r}")
        if key in choices:
            raise ArenaError(f"--vary names {key} twice; list its values once, as {key}=A,B")
        choices[key] = [f"{key}={value.strip()}" for value in values.split(",") if value.strip()]
    return list(choices.values())


def _checked(terms: Terms, options: GameOptions, observer: Observer) -> Terms:
    """Check that a variant keeps to the game interface, and return the terms to play it under.

    The game's default random openings are dropped if it says that they would distort its balance.
    """
    game = load_game(terms.game)
    with blaming(game.name):
        examine(game, terms.game, _GAMES_CHECKED, 0)  # A run gives its other warnings itself.
        if warning := no_sample(game):
            observer.warn(f"{terms.division}: {warning}; mcts then plays at random")
    if options.openings is None and hooks_of(game).balance_caveat(terms.openings):
        return terms._replace(openings=0)
    return terms
