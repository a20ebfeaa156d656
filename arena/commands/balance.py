"""`arena balance`: one bot plays itself under each variant of a game."""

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
from arena.config.division import DivisionConfig
from arena.config.league import League
from arena.formats.round_robin import RoundRobin
from arena.games.blame import blaming
from arena.games.hooks import hooks_of
from arena.games.spec import load_game
from arena.records.terms import BotSource, GameSpec, Terms
from arena.referee.conformance import examine, no_sample
from arena.results.standings import LeagueResults
from arena.store.reader import Store

MAX_VARIANTS = 50
USUAL_GAMES = 400  # Enough to know a seat's score within 5 points.
_THINK_MS = "10"
_GAMES_CHECKED = 5
_TITLE = "Balance of "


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
    variants = [_checked(terms, options, observer) for terms in _variants(options, varied)]
    source = bot_at(bot) if bot else BotSource("mcts", house_bots() / "mcts.py")
    if not bot and not options.time:
        source = source._replace(args=("--think", _THINK_MS))
    divisions = []
    for terms in variants:
        places = max(2, terms.game.places)
        bots = tuple(source._replace(name=f"{source.name} {n + 1}") for n in range(places))
        size = rounds or USUAL_GAMES // places
        divisions.append(
            DivisionConfig(terms, RoundRobin.name, size, 0, None, terms.game.rank_by, bots)
        )
    name = variants[0].game.name
    out = out or Path("reports") / f"{slug(name)}-balance"
    if (out / RESULTS).exists():
        with Store(out) as store:
            if (earlier := store.last_manifest()) and not earlier.name.startswith(_TITLE):
                raise ArenaError(
                    f"{out} holds a league's results; choose another folder with --out"
                )
    league = League(
        _TITLE + name, options.seed, workers, options.hosting, None, True, tuple(divisions)
    )
    with play_league(league, out, observer) as results:
        yield results


def _variants(options: GameOptions, varied: Sequence[str]) -> list[Terms]:
    settings: list[list[str]] = []
    for text in varied:
        key, _, values = (part.strip() for part in text.partition("="))
        if not (key and values):
            raise ArenaError(f"--vary takes KEY=A,B, not {text!r}")
        if any(earlier[0].startswith(f"{key}=") for earlier in settings):
            raise ArenaError(f"--vary names {key} twice; list its values once, as {key}=A,B")
        settings.append([f"{key}={value.strip()}" for value in values.split(",") if value.strip()])
    if prod(map(len, settings)) > MAX_VARIANTS:
        raise ArenaError(f"--vary gives more than the limit of {MAX_VARIANTS} variants")
    variants: dict[GameSpec, Terms] = {}
    for rules in product(*settings):
        terms = options._replace(rules=(*options.rules, *rules)).terms(str(options.game))
        variants.setdefault(terms.game, terms._replace(division=", ".join(rules) or terms.division))
    return list(variants.values())


def _checked(terms: Terms, options: GameOptions, observer: Observer) -> Terms:
    game = load_game(terms.game)
    with blaming(game.name):
        examine(game, terms.game, _GAMES_CHECKED, 0)  # A run gives its other warnings itself.
        if warning := no_sample(game):
            observer.warn(f"{terms.division}: {warning}; mcts then plays at random")
    if options.openings is None and hooks_of(game).balance_caveat(terms.openings):
        return terms._replace(openings=0)
    return terms
