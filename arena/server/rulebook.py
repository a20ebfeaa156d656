"""This module puts a division's rules into an entrant's words."""

from collections.abc import Sequence

from arena.common.text import counted, listed, listed_briefly
from arena.protocol import spell
from arena.records.manifest import Division
from arena.records.terms import GameSpec, Terms
from arena.records.time_control import spell_milliseconds
from arena.results.visibility import without_paths

_MOST_NAMES = 8


def spell_limit(size: int) -> str:
    """Spell a limit in bytes without rounding it to a whole unit."""
    for unit, shift in (("GB", 30), ("MB", 20)):
        if size >= 1 << shift:
            return f"{size / (1 << shift):g} {unit}"
    return f"{size / 2**10:g} KB"


def limits_of(terms: Terms) -> dict[str, str]:
    """Return each of a bot's limits in words, by its name."""
    limits = terms.limits
    words = {"time": limits.time.in_words()}
    if limits.time.base_ms:  # A referee that keeps the clocks also times the start.
        words["time to start"] = spell_milliseconds(limits.startup_ms)
    return words | {"memory": spell_limit(limits.memory), "number of cores": str(limits.cores)}


def options_of(game: GameSpec) -> dict[str, str]:
    """Return the value of each of a game's options, without the organiser's paths."""
    return {name: without_paths(spell(value)) for name, value in game.rules}


def spell_sources(division: Division) -> str:
    """Return a phrase such as "the top 8 of Ladder", or "" if no bots qualify for the division."""
    tops = [f"the top {count} of {name}" for name, count in division.sources]
    return listed(tops) if tops else ""


def who_plays(division: Division, barred: Sequence[str], own_bots: Sequence[str]) -> str:
    """Say which bots a division has. The `barred` cannot qualify, and its `own_bots` need not."""
    if not division.sources:
        if own_bots:
            return (
                f"Every entrant's bot, and the organiser's {listed_briefly(own_bots, _MOST_NAMES)}."
            )
        return "Every entrant's bot, and any that the organiser has added."
    words = f"{spell_sources(division).replace('the', 'The', 1)}, or all if there are fewer."
    if barred:
        names = listed_briefly(barred, _MOST_NAMES)
        words += f" The organiser's {names} cannot qualify, so the next best bot takes the place."
    if own_bots:
        names, verb = listed_briefly(own_bots, _MOST_NAMES), "play" if own_bots[1:] else "plays"
        words += f" The organiser's {names} also {verb}, without having to qualify."
    return words


def how_it_is_played(division: Division) -> str:
    """Say whom a bot meets in a division, and for how many games."""
    terms = division.terms
    games = counted(division.rounds * terms.games_in_a_round, "game")
    if terms.game.has_one_side:
        return f"Bots do not meet. Each plays {games}, and all get the same deals."
    words = _meetings(division, games)
    if terms.repeat:
        seat = "side" if terms.game.teams else "seat"
        words += f" Each deal (a game's random start) is played from every {seat}."
    if terms.shares_deals:
        words += " All bots get the same deals."
    return words


def _meetings(division: Division, games: str) -> str:
    rivals = division.places - 1
    match division.format:
        case "adaptive":
            words = (
                f"On average a bot plays {counted(division.games, 'game')}, against the opponents"
                " that best settle its rank."
            )
            is_live = division.at is None and not division.sources
            return f"{words} A new version starts afresh." if is_live else words
        case "swiss":
            matches = "several matches (5 among 8 bots, and 7 among 32)"
            if division.pairings:
                matches = f"{division.pairings} match{'es' if division.pairings > 1 else ''}"
            return (
                f"This is a Swiss, and nobody is knocked out. A bot plays {matches} of"
                f" {games} each, against bots that have won as often as it has."
            )
        case "knockout":
            return (
                f"This is a knockout, in which the best seed meets the worst. A match has {games}."
                " A level match gets up to as many again, and then goes to the higher seed."
            )
        case "gauntlet" if division.against:
            names = listed_briefly(division.against, _MOST_NAMES)
            each = "each of " if len(division.against) > 1 else ""
            return f"A bot plays {games} against {each}the organiser's {names}, and nobody else."
        case "gauntlet":
            return f"A bot plays {games} at each table that it shares with one reference bot."
    others = "every other bot" if rivals == 1 else f"every set of {rivals} other bots"
    return f"A bot plays {games} against {others}."


def how_it_is_ranked(division: Division) -> str:
    """Say what decides a bot's rank in a division."""
    by_elo = division.rank_by == "elo"
    winner = f"A match goes to the bot with {'the higher score' if by_elo else 'more points'}."
    if division.format == "knockout":
        return f"By how far a bot gets. {winner}"
    if division.format == "swiss":
        return (
            "By match points: 1 for a win or a bye, and a half for a draw. Ties go by the"
            f" opponents' match points, and then by {'Elo' if by_elo else 'mean points'}. {winner}"
        )
    if by_elo:
        return "By an Elo rating, which is fitted to all the games of the present bots at once."
    return "By the mean points of a bot's games."
