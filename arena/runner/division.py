"""This module works out one division: its bots, its stored games and the games that it lacks.

It only reads the store, and starts no bot. `division_run.py` follows a division during play.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from arena.config.bot_paths import default_name
from arena.config.division import DivisionConfig
from arena.config.stock_bots import is_stock
from arena.formats.base import Bots, Format
from arena.records.bots import Bot, BotId, BotSource
from arena.records.games import BotError, Problem
from arena.records.identity import Context
from arena.records.manifest import Division, Entrant
from arena.records.tables import Table
from arena.records.terms import Terms
from arena.results.counted import counted_tables, stored_format
from arena.runner.copies import BotCopies, entrant_of
from arena.runner.timeouts import HANGS, TimeoutStreaks
from arena.runner.versions import Versions
from arena.store.reader import FRESH_DEALS, Store


class Workload(NamedTuple):
    """A workload says how many games a division calls for, and how many of them are stored."""

    format: Format  # The division's format, which has seen the stored results.
    planned: int
    stored: int


class DivisionPlan(NamedTuple):
    """A plan holds all that is needed to play a division, as it stood when it was worked out."""

    config: DivisionConfig
    division: Division  # What the manifest will say of it.
    context: Context
    bots: Mapping[BotId, Bot]  # The copy of each bot that could be copied.
    timeouts: Mapping[BotId, int]  # How many games in a row each bot has lost on time.
    workload: Workload
    is_played: bool = False  # True for a cup that is over. Its plan has no copies of bots.

    def table(self, bots: Bots) -> Table:
        """Return the table at which `bots` meet, in whichever order they are given."""
        return self.context.table(self.bots[bot] for bot in sorted(bots))

    def recounted(self, store: Store) -> "DivisionPlan":
        """Return this plan, brought up to date with the games that `store` holds."""
        division = _with_withdrawals(self.division, store)
        return self._replace(division=division, workload=workload_of(division, store))


def plan_division(
    config: DivisionConfig,
    seed: str,
    store: Store,
    copies: BotCopies,
    versions: Versions,
    *,
    waits_for: str = "",
    redo: Collection[str] = (),
) -> DivisionPlan:
    """Copy a division's bots, and work out which of its games are stored and which are missing.

    `waits_for` says what must happen before the division can start, if anything. A bot that has
    timed out too often is left out, unless `redo` names it.
    """
    terms = versions.counted_terms(config.terms)
    context = _context_of(terms, seed, store, is_cup=bool(config.at))
    entrants, bots = _copy_bots(config, copies, versions)
    division = Division(
        terms=context.terms,
        context=context.key,
        format=config.format,
        rounds=config.rounds,
        games=config.games,
        anchor=config.anchor.name,
        anchor_elo=config.anchor.elo,
        entrants=entrants,
        rank_by=config.rank_by if context.terms == terms else "elo",
        against=config.against,
        pairings=config.pairings,
        sources=config.sources,
        waits_for=waits_for,
        at=config.at,
    )
    streaks = TimeoutStreaks(store.timeout_streaks(context.key))
    if not waits_for:
        for bot in division.playing:
            if streaks.is_out(bot) and bot.name not in redo:
                division = division.leaving_out(bot.name, HANGS)
    division = _with_withdrawals(division, store)
    return DivisionPlan(
        config=config,
        division=division,
        context=context,
        bots=bots,
        timeouts=streaks.timeouts,
        workload=workload_of(division, store),
    )


def as_stored(terms: Terms, seed: str, store: Store) -> Terms:
    """Return the terms to play under: `terms`, or the same without the game's teams.

    A game may have had an attribute `teams` before arena gave that a meaning. If the store holds
    results of that kind, the game goes on without teams, so that those results still count.
    """
    without_teams = terms._replace(game=terms.game._replace(teams=(), rank_by="elo"))
    if terms.game.teams and store.has_context(Context(seed, without_teams).key):
        return without_teams
    return terms


def _context_of(terms: Terms, seed: str, store: Store, *, is_cup: bool) -> Context:
    """Return a division's context. A ladder's close draws fresh shared deals, but for a cup."""
    terms = as_stored(terms, seed, store)
    if terms.shares_deals and not is_cup and (salt := store.fact(FRESH_DEALS)):
        seed = f"{seed}\0{salt}"
    return Context(seed, terms)


def _copy_bots(
    config: DivisionConfig, copies: BotCopies, versions: Versions
) -> tuple[tuple[Entrant, ...], dict[BotId, Bot]]:
    """Return a division's entrants and their copies. A bot that cannot be copied is left out."""
    entrants: dict[str, Entrant] = {}
    bots: dict[BotId, Bot] = {}
    for seed, source in enumerate(config.bots, 1):
        name = source.name
        try:
            if name in entrants:
                name = f"{name} ({source.path.parent.name}/{source.path.name})"
                raise BotError(Problem("start", "another bot already has its name"))
            bot = versions.counted_bot(config.terms.division, copies.take(source))
        except BotError as error:
            unversioned = BotId(name=name, version="", time=source.time)
            entrant = Entrant(id=unversioned, left_out=error.problem)
        else:
            entrant = entrant_of(bot)
            bots[bot.id] = bot
        file = source.path.name if _is_renamed(source) else ""
        entrants[name] = entrant._replace(
            file=file, label=source.label, seed=seed, qualifies=source.qualifies
        )
    return tuple(entrants.values()), bots


def _is_renamed(source: BotSource) -> bool:
    """Return whether the league gives a bot another name than its path would."""
    usual_name = default_name(source.path, as_data=bool(source.harness or source.command))
    return source.name.removesuffix(f"@{source.revision}") != usual_name and not is_stock(source)


def _with_withdrawals(division: Division, store: Store) -> Division:
    """Return `division`, with each bot that is left out but has played marked as withdrawn."""
    if not any(entrant.left_out for entrant in division.entrants):
        return division
    have_played = {bot.name for table in store.tables(division.context) for bot in table.bots}
    entrants = tuple(
        entrant._replace(withdrew=bool(entrant.left_out) and entrant.id.name in have_played)
        for entrant in division.entrants
    )
    return division._replace(entrants=entrants)


def workload_of(division: Division, store: Store) -> Workload:
    """Return how many games a division calls for, and how many of them `store` holds."""
    format = stored_format(store, division)
    planned = format.planned_games()
    stored = sum(store.counts(counted_tables(store, format)))
    return Workload(format=format, planned=planned, stored=stored)
