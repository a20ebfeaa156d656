"""This module plans a study of balance: what is searched to its end, and who plays whom."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.commands.arguments import GameOptions
from arena.commands.balance_players import (
    USUAL_GAMES,
    Lineup,
    Player,
    lineup_for,
    random_player,
)
from arena.common.observer import Observer
from arena.config.anchor import Anchor
from arena.config.division import DivisionConfig
from arena.formats.round_robin import RoundRobin
from arena.games import Game
from arena.games.blame import blaming
from arena.games.spec import load_game
from arena.records.bots import BotSource
from arena.records.study import Level, Variant
from arena.records.terms import Terms
from arena.records.time_control import TimeControl
from arena.referee.effort import Effort, effort_of
from arena.referee.solver import is_open, solve

# The players stop when their work is done, so their clock has only to end a game that is stuck.
_AMPLE_TIME = TimeControl(600_000)
_GAMES_FOR_ONE_TEST_GAME = 4  # A test of a level's strength needs fewer games than a verdict.
_SOLVING_SECONDS = 20
_SOLVERS_SECONDS_A_POSITION = 1e-5  # The solver takes this long, besides the game's own code.


class Plan(NamedTuple):
    """A plan has the variants of a study, and the divisions that they name, in order of play."""

    variants: list[Variant]
    divisions: list[DivisionConfig]


def plan_study(
    variants: Sequence[Terms],
    options: GameOptions,
    observer: Observer,
    *,
    rounds: int | None,
    work: int | None,
) -> Plan:
    """Search the variants that are small enough, and plan the house bots' games of them all."""
    spec = variants[0].game
    games = [load_game(terms.game) for terms in variants]
    with blaming(spec.name):
        efforts = list(map(effort_of, games))
    time = variants[0].limits.time if options.time else None
    lineup = lineup_for(spec, list(zip(games, efforts, strict=True)), work, time)
    if spec.has_one_side:  # There is no verdict for weaker players to confirm.
        lineup = lineup._replace(players=lineup.players[:1])
    plan = Plan([], [])
    for terms, game, effort in zip(variants, games, efforts, strict=True):
        terms = terms._replace(limits=terms.limits._replace(time=time or _AMPLE_TIME))
        if options.openings is None:  # Random moves can throw away a won position.
            terms = terms._replace(openings=0)
        levels, divisions = _plan_levels(terms, lineup, rounds, is_first=not plan.variants)
        with blaming(spec.name):
            is_open_game = is_open(game)
            if is_open_game and terms.game.places == 2:
                observer.note(f"{terms.division}: searching for perfect play")
            solution = _solution(game, effort)
        plan.variants.append(Variant(tuple(levels), is_open_game, solution, lineup.limit))
        plan.divisions.extend(divisions)
    # The strongest players go first, since their games matter most if the run is cut short.
    names = {terms.division for terms in variants}
    plan.divisions.sort(key=lambda division: division.terms.division not in names)
    return plan


def _solution(game: Game, effort: Effort) -> tuple[float, ...]:
    """Return the first side's shares with perfect play, if a search of fixed size finds them."""
    seconds = effort.copy_seconds + effort.step_seconds + _SOLVERS_SECONDS_A_POSITION
    return solve(game, most_positions=int(_SOLVING_SECONDS / seconds))


def _plan_levels(
    terms: Terms, lineup: Lineup, rounds: int | None, *, is_first: bool
) -> tuple[list[Level], list[DivisionConfig]]:
    """Return a variant's levels, and the divisions in which they are played and tested.

    A verdict rests on the two strongest levels, so only the first variant tests a third.
    """
    rounds = rounds or max(1, lineup.games // max(2, terms.game.places))
    test_rounds = max(1, rounds // _GAMES_FOR_ONE_TEST_GAME)
    levels: list[Level] = []
    divisions = []
    for player, weaker in zip(lineup.players, [*lineup.players[1:], random_player()], strict=True):
        name = f"{terms.division} ({player.bot.name})" if levels else terms.division
        divisions.append(self_play(terms._replace(division=name), player.bot, rounds))
        test = ""
        if (is_first or len(levels) < 2) and player != weaker and not terms.game.has_one_side:
            pairing = f"{player.bot.name} against {weaker.bot.name}"
            test = pairing if is_first else f"{terms.division} ({pairing})"
            divisions.append(_test(terms._replace(division=test), player, weaker, test_rounds))
        levels.append(Level(player.description, name, test, player.is_weak))
    return levels, divisions


def self_play(terms: Terms, bot: BotSource, rounds: int | None) -> DivisionConfig:
    """Return a division in which numbered copies of one bot fill the table."""
    copies = max(2, terms.game.places)
    return _division(terms, _copies(bot, copies), rounds or USUAL_GAMES // copies)


def _test(terms: Terms, player: Player, weaker: Player, rounds: int) -> DivisionConfig:
    """Return a division in which one player meets a table of weaker ones."""
    bots = _copies(player.bot, 1) + _copies(weaker.bot, terms.game.places - 1)
    return _division(terms, bots, rounds)


def _copies(bot: BotSource, count: int) -> tuple[BotSource, ...]:
    return tuple(bot._replace(name=f"{bot.name} {copy + 1}") for copy in range(count))


def _division(terms: Terms, bots: tuple[BotSource, ...], rounds: int) -> DivisionConfig:
    return DivisionConfig(
        terms=terms,
        format=RoundRobin.name,
        rounds=rounds,
        games=0,
        anchor=Anchor(),
        rank_by=terms.game.rank_by,
        bots=bots,
    )
