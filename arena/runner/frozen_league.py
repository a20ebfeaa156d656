"""This module gives a league the divisions that its frozen results have, whatever its files say."""

from arena.config.bot_paths import default_name, submitted_paths
from arena.config.division import DivisionConfig
from arena.config.league import League
from arena.records.manifest import Division, Manifest
from arena.records.terms import BotSource, Engine


def as_frozen(league: League, manifest: Manifest) -> League:
    """Return `league` with the terms and formats in `manifest`.

    A manifest does not say where bots and books lie, so those are still the league's.
    """
    divisions = tuple(_config_of(division, league) for division in manifest.divisions)
    return league._replace(divisions=divisions, anonymous=manifest.anonymous)


def _config_of(division: Division, league: League) -> DivisionConfig:
    game = division.terms.game.name
    # If the division has been renamed, another of its game may still list its bots.
    relatives = [config for config in league.divisions if config.terms.division == division.name]
    relatives += [config for config in league.divisions if config.terms.game.name == game]
    engine = relatives[0].engine if relatives else Engine()
    bots = [bot for bot in relatives[0].bots if not bot.submitted] if relatives else []
    if league.submissions and not division.sources:
        entries = {
            bot.path: bot for config in reversed(relatives) for bot in config.bots if bot.submitted
        }
        bots += [
            entries.get(path)
            or BotSource(name=default_name(path), path=path, submitted=True, engine=engine)
            for path in submitted_paths(league.submissions, game)
        ]
    books = [config.book for config in league.divisions if config.book]
    return DivisionConfig(
        terms=division.terms,
        format=division.format,
        rounds=division.rounds,
        games=division.games,
        anchor=division.anchor,
        rank_by=division.rank_by,
        bots=tuple(bots),
        against=division.against,
        book=next((book for book in books if book.id == division.terms.book), None),
        engine=engine,
        pairings=division.pairings,
        sources=division.sources,
    )
