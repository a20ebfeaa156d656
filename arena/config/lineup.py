"""These readers say who plays in a division, and check that enough bots do."""

from pathlib import Path
from typing import NamedTuple

from arena.common.fields import Fields, parse_name
from arena.common.text import counted, unknown
from arena.config import bot_paths, ranges
from arena.config.bots import read_bots
from arena.config.engines import read_engine, usual_engine
from arena.config.harnesses import read_harness
from arena.formats.gauntlet import Gauntlet
from arena.process.model_bots import with_prompt_from
from arena.records.bots import BotSource, Engine, Harness
from arena.records.terms import GameSpec


class Lineup(NamedTuple):
    """This is who plays in a division, as far as the league file and the submissions say."""

    bots: tuple[BotSource, ...]  # The reference bots, the listed bots, and then the submissions.
    against: tuple[str, ...]  # The names of the reference bots.
    sources: tuple[tuple[str, int], ...]  # Each division in `from`, and how many bots it sends.
    engine: Engine  # How a submission is spoken to.
    harness: Harness | None  # What runs a submission, if it is only an entry.
    takes_submissions: bool
    is_complete: bool  # No bot is lost to a mistake, or is still to come from another division.

    @property
    def qualifiers(self) -> int:
        """Return how many bots come from other divisions."""
        return sum(count for _, count in self.sources)

    def known_size(self, *, playable: bool) -> int:
        """Return how many bots will play, or 0 if that is not known yet.

        Unless the league must be `playable` as it stands, more submissions may come.
        """
        if self.sources:
            return self.qualifiers
        may_grow = self.takes_submissions and not playable
        return len(self.bots) if self.is_complete and not may_grow else 0


def read_lineup(
    fields: Fields, folder: Path, submissions: Path | None, game: GameSpec | None, format_name: str
) -> Lineup:
    """Read a division's `bots`, `against` and `from`, and add the entries in `submissions`."""
    sources = _read_sources(fields)
    harness = read_harness(fields, folder)
    references, has_all_references = _read_references(
        fields, folder, game, format_name, submissions
    )
    bots: list[BotSource] = []
    has_all_bots = False
    if "from" in fields.nodes:
        submissions = None
    else:
        bots, has_all_bots = read_bots(fields, "bots", folder, game, submissions)
        if not submissions and "from" not in fields.misspelt:
            fields.require("bots", "a list of bot files or folders")
    bots = [*references, *_without_references(fields, bots, references)]
    bots = [with_prompt_from(folder, bot) for bot in bots]
    engine = read_engine(fields, usual_engine(game))
    if game and submissions:
        bots += submitted_bots(submissions, game.name, engine, harness)
    return Lineup(
        bots=tuple(bots),
        against=tuple(bot.name for bot in references),
        sources=sources,
        engine=engine,
        harness=harness if submissions else None,
        takes_submissions=bool(submissions),
        is_complete=has_all_bots and has_all_references,
    )


def submitted_bots(
    submissions: Path, game: str, engine: Engine, harness: Harness | None
) -> list[BotSource]:
    """Return a game's entries, as the bots of a division with this engine and harness."""
    return [
        BotSource(
            name=bot_paths.default_name(path, as_data=bool(harness)),
            path=path,
            submitted=True,
            engine=engine,
            harness=harness,
        )
        for path in bot_paths.submitted_paths(submissions, game, in_harness=bool(harness))
    ]


def _read_sources(fields: Fields) -> tuple[tuple[str, int], ...]:
    """Return each division that `from` names, with how many of its best bots it sends."""
    if "from" not in fields.nodes:
        return ()
    if "bots" in fields.given and not fields.given["bots"].is_empty:
        fields.complain_of_clash("from", "bots")
    divisions = fields.nodes["from"].value
    if not (isinstance(divisions, dict) and divisions):
        fields.complain("from", "name each division and how many it sends, as in {Open: 8}")
        return ()
    return fields.pairs("from", lambda name, text: (parse_name(name), ranges.POSITIVE.parse(text)))


def _read_references(
    fields: Fields, folder: Path, game: GameSpec | None, format_name: str, submissions: Path | None
) -> tuple[list[BotSource], bool]:
    """Return a gauntlet's reference bots, and whether none is lost to a mistake."""
    if "against" in fields.nodes and format_name != Gauntlet.name:
        # A division that chooses its own format may ignore an `against` that it inherits.
        if "against" in fields.given or "format" not in fields.given:
            fields.complain("against", f"reference bots need `format: gauntlet`, not {format_name}")
        return [], True
    return read_bots(fields, "against", folder, game, submissions)


def _without_references(
    fields: Fields, bots: list[BotSource], references: list[BotSource]
) -> list[BotSource]:
    """Return the listed bots that are not reference bots too, as a glob's matches may be."""
    reference_paths = {reference.name: reference.path for reference in references}
    for bot in bots:
        if (path := reference_paths.get(bot.name)) and path.resolve() != bot.path.resolve():
            fields.complain("against", f"another bot is named {bot.name!r} too; give one a `name`")
    return [bot for bot in bots if bot.name not in reference_paths]


def check_playable(
    fields: Fields, lineup: Lineup, game: GameSpec, anchor: str | None, *, may_play_itself: bool
) -> None:
    """Record a mistake if the division has too few bots to start, or lacks its anchor."""
    if not (lineup.is_complete and ("bots" in fields.nodes or lineup.takes_submissions)):
        return  # Another mistake says why bots are missing, or they are still to qualify.
    names = [bot.name for bot in lineup.bots]
    plays_itself = may_play_itself and len(names) == 1 and not lineup.takes_submissions
    if lineup.against and len(names) == len(lineup.against):
        advice = "list them under `bots`"
        if lineup.takes_submissions:
            advice = "`arena import` enters them"
        fields.complain("against", f"no bot is there to meet these; {advice}")
    elif len(names) < game.places and not (lineup.against or plays_itself):
        table = counted(game.places, "team" if game.teams else "seat")
        fields.complain("bots", f"{counted(len(names), 'bot')} cannot fill {table}; add more")
    elif anchor and anchor not in names:
        fields.complain("anchor", unknown("bot", anchor, names))


def check_qualifiers(fields: Fields, lineup: Lineup, game: GameSpec) -> None:
    """Record a mistake if `from` sends too few bots to fill a table."""
    if lineup.sources and lineup.qualifiers < game.places and not lineup.against:
        qualifiers = counted(lineup.qualifiers, "bot")
        fields.complain("from", f"{qualifiers} cannot fill a table of {game.places}")
