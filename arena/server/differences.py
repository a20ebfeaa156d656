"""This module tells an organiser what would change if a ladder's frozen results were reopened."""

from math import inf
from time import time

from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import counted, listed
from arena.config.league import League
from arena.runner.copies import BotCopies
from arena.runner.forecast import differences_from_frozen, forecast
from arena.runner.losses import counted_games
from arena.server.ladder import Ladder
from arena.server.status import StatusBoard
from arena.store.reader import FRESH_DEALS, SECRET_SEED, Store


def report_differences(league: League, ladder: Ladder, store: Store, status: StatusBoard) -> None:
    """Say how `league` differs from the frozen results, and which games a reopening would lose."""
    seed = league.seed or store.fact(SECRET_SEED) or ""
    removed = ladder.waiting_removals()
    try:
        lines = differences_from_frozen(league._replace(is_open=False), seed, store)
        cost = _cost_of_reopening(_without(removed, league), seed, store)
    except ArenaError as error:
        lines, cost = [str(error)], []
    if store.fact(FRESH_DEALS) and (league.uploads.closes or inf) > time():
        lines.append("`closes` is later now, but uploads stay closed")
    status.set_differences([*lines, *(f"{name} has been removed" for name in removed)], cost)


def _without(entrants: list[str], league: League) -> League:
    """Return a league without these entrants' entries."""
    names = {name.casefold() for name in entrants}
    divisions = []
    for config in league.divisions:
        bots = [bot for bot in config.bots if not (bot.submitted and bot.name.casefold() in names)]
        divisions.append(config._replace(bots=tuple(bots)))
    return league._replace(divisions=tuple(divisions))


def _cost_of_reopening(league: League, seed: str, store: Store) -> list[str]:
    """Return a sentence for each division that would lose games, and one on how to keep them."""
    lost_finals = {}
    if league.is_open and store.fact(FRESH_DEALS):
        lost_finals = {
            division.name: games
            for division in store.manifest().divisions
            if division.terms.shares_deals
            and not division.at
            and (games := sum(counted_games(store, division).values()))
        }
    with BotCopies(Observer()) as copies:
        losses = forecast(league, seed, store, copies, Observer()).losses()
    losses = [loss for loss in losses if loss.division not in lost_finals]
    lines = [
        f"{name}: {counted(games, 'stored game')} will stop counting, because `closes` no longer"
        " closes the ladder, and they were played on its final deals."
        for name, games in lost_finals.items()
    ]
    lines += [f"{loss.told_with('will stop')}." for loss in losses]
    if names := list(dict.fromkeys(name for loss in losses for name in loss.names_to_keep)):
        lines.append(
            f"If the change to {listed(names)} does not affect play, this page lets you keep those"
            " games once the results are reopened."
        )
    return lines or ["No stored game will stop counting."]
