"""These checks cover `from`, by which a division takes the best bots of earlier ones."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from arena.common.fields import Fields
from arena.common.text import counted, unknown
from arena.config.division import DivisionConfig
from arena.records.bots import BotSource, Engine

_Divisions = Mapping[str, DivisionConfig]


def check_stages(divisions: _Divisions, fields: Mapping[str, Fields], *, may_grow: bool) -> None:
    """Record each mistake in the divisions' `from`. Both mappings are by the division's name.

    With `may_grow`, submissions may yet give a division more bots than it has.
    """
    for name, division in divisions.items():
        if division.sources:
            _check_bot_names(fields[name], name, divisions)
            _check_sources(fields[name], division, divisions, may_grow=may_grow)
    waits_for = {name: dict(division.sources) for name, division in divisions.items()}
    try:
        TopologicalSorter(waits_for).prepare()
    except CycleError as error:
        circle = error.args[1]
        cause = f"{' waits for '.join(reversed(circle))}, so it could never start"
        fields[circle[0]].complain("from", cause)


def _check_bot_names(fields: Fields, name: str, divisions: _Divisions) -> None:
    """Record a mistake if two different bots of one name could reach the division `name`."""
    bots_by_name: dict[str, BotSource] = {}
    for bot in _possible_bots(name, divisions):
        if bots_by_name.setdefault(bot.name, bot) != bot:
            fields.complain("from", f"two different bots are named {bot.name!r}; give one a `name`")


def _possible_bots(name: str, divisions: _Divisions) -> Iterator[BotSource]:
    """Yield the listed bots that could reach a division, through any number of stages.

    Whatever may differ from division to division is cleared, so that equal bots compare equal.
    """
    names = [name]
    for division_name in names:  # The list grows as earlier stages are found.
        if not (division := divisions.get(division_name)):
            continue
        names += [source for source, _ in division.sources if source not in names]
        for bot in division.bots:
            if not bot.submitted and (bot.qualifies or division_name == name):
                engine = Engine(options=bot.engine.options)
                yield bot._replace(
                    engine=engine, label="", is_exact=False, qualifies=True, is_shared=False
                )


def _check_sources(
    fields: Fields, division: DivisionConfig, divisions: _Divisions, *, may_grow: bool
) -> None:
    """Record a mistake for each source that is unknown, plays another game or has too few bots."""
    game = division.terms.game.name
    for name, count in division.sources:
        if not (source := divisions.get(name)):
            fields.complain("from", unknown("division", name, divisions))
            continue
        if (source_game := source.terms.game.name) != game:
            fields.complain("from", f"the bots of {name} play {source_game}, not {game}")
        size = len(source.bots) + sum(qualifiers for _, qualifiers in source.sources)
        passed_over = sum(not bot.qualifies for bot in source.bots)
        if size and size - passed_over < count and (source.sources or not may_grow):
            bots = counted(size - passed_over, "bot") + (" that may qualify" if passed_over else "")
            fields.complain("from", f"{name} has only {bots}, so it has no top {count}")
