"""This module sets a match up, has the runner play it, and writes any report."""

import gc
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from arena.commands.fastchess.game_files import GameFiles
from arena.commands.fastchess.printer import Printer
from arena.commands.fastchess.rounds import MatchRounds
from arena.commands.fastchess.saved import SavedMatch
from arena.commands.fastchess.settings import Settings
from arena.commands.fastchess.terms import hosting_of, read_terms_and_book
from arena.common.errors import ArenaError
from arena.process import system
from arena.process.cores import favour_throughput
from arena.process.scratch import Scratch
from arena.process.staging import digest, stage
from arena.records.bots import Bot, BotSource
from arena.records.games import BotError
from arena.records.identity import Context
from arena.records.manifest import Division, Manifest
from arena.records.terms import Terms
from arena.runner.dispatch import job_numbers
from arena.runner.engine_sizes import stored_sizes
from arena.runner.runner import Runner, open_pool
from arena.store.writer import Writer
from arena.version import VERSION
from arena.workers.jobs import Batch, Pool, Trial

# This fact holds the context of the latest match, whose results this command may replace.
_MATCH_CONTEXT = "fastchess"


def play_match(settings: Settings, saved: SavedMatch, printer: Printer) -> None:
    """Play the games that a match lacks. Raise ArenaError, before any, for a bad setting."""
    _keep_to_cores(settings.cpus)
    if all(engine.time.is_unlimited for engine in settings.engines):
        favour_throughput()
    is_sandboxed = system.MAY_SANDBOX and settings.sandbox is not False
    sources = [engine.bot(is_sandboxed=is_sandboxed) for engine in settings.engines]
    with Scratch() as scratch:
        out = _output_folder(settings, scratch)
        pool = open_pool(hosting_of(settings), out, scratch, printer, settings.concurrency)
        runner = Runner(out, pool, printer, stores_games=bool(settings.report_dir))
        with closing(runner):
            store = runner.store
            earlier = store.last_manifest()
            if earlier and earlier.divisions[0].context != store.fact(_MATCH_CONTEXT):
                raise ArenaError(f"-report-dir: {out} holds other results; choose another folder")
            _start_workers(pool, min(settings.concurrency, printer.schedule.total))
            terms, lines = read_terms_and_book(settings, scratch.folder, printer.note)
            context = Context(saved.id, terms)
            bots = [_staged(source, scratch) for source in sources]
            problems = runner.try_bots([Trial(bot, terms) for bot in bots])
            for bot, problem in zip(bots, problems, strict=True):
                if problem:
                    raise ArenaError(f"{bot.name} cannot play: {problem.detail}")
            for engine, bot in zip(settings.engines, bots, strict=True):
                engine.sizes = stored_sizes(store, bot)
            _note_conditions(saved, bots, terms, printer)
            rounds = MatchRounds(context, bots, lines, printer)
            with GameFiles(settings, is_resumed=bool(saved.results)) as files:
                printer.begin(files)
                gc.freeze()  # Or every collection would go through all that start-up has made.
                try:
                    runner.play(rounds)
                finally:
                    printer.finish()
            if settings.report_dir:
                _write_report(store, _manifest(settings, context, bots, rounds), printer)


def _note_conditions(
    saved: SavedMatch, bots: Sequence[Bot], terms: Terms, printer: Printer
) -> None:
    """Save a hash of the engines and their limits, and warn if a resumed match had another."""
    engines = [(bot.installed, bot.args, bot.engine, bot.time) for bot in bots]
    conditions = digest(engines, terms.limits, terms.adjudicate)
    if saved.results and conditions != saved.conditions:
        printer.warn(
            "an engine, its limits or the adjudication have changed since the saved games, which"
            " the results go on counting; -config stats=false starts afresh"
        )
    saved.conditions = conditions


def _start_workers(pool: Pool, count: int) -> None:
    """Give workers empty batches, so that they start while the book is being read."""
    for _ in range(count):
        pool.submit(next(job_numbers), Batch(ranges=[]), pool.free_workers()[0])


def _keep_to_cores(cores: set[int]) -> None:
    """Keep this process, and so its workers and their engines, to the cores of `-use-affinity`."""
    if cores and not system.keep_to_cores(cores):
        raise ArenaError("-use-affinity names a core that arena cannot use")


def _output_folder(settings: Settings, scratch: Scratch) -> Path:
    """Return the output folder, which is temporary if no report is wanted."""
    if not settings.report_dir:
        return scratch.folder / "results"
    from arena.report.site import check_place  # A match without a report starts sooner.

    check_place(out := Path(settings.report_dir))
    return out


def _staged(source: BotSource, scratch: Scratch) -> Bot:
    try:
        return stage(source, scratch.folder)
    except BotError as error:
        raise ArenaError(f"{source.name} cannot play: {error}") from None


def _manifest(
    settings: Settings, context: Context, bots: Sequence[Bot], rounds: MatchRounds
) -> Manifest:
    """Return the manifest under which the match's finished games count."""
    from arena.runner.copies import entrant_of  # A match without a report starts sooner.

    is_gauntlet = settings.tournament == "gauntlet" and settings.seeds == 1
    division = Division(
        terms=context.terms,
        context=context.key,
        format="gauntlet" if is_gauntlet else "round-robin",
        rounds=rounds.rounds_played,
        games=0,
        anchor=None,
        entrants=tuple(map(entrant_of, bots)),
    )
    return Manifest(
        name=settings.event,
        arena_version=VERSION,
        seeded=False,
        publish_logs=True,
        pin=True,
        divisions=(division,),
    )


def _write_report(store: Writer, manifest: Manifest, printer: Printer) -> None:
    from arena.report.site import write_report
    from arena.results.standings import LeagueResults

    (division,) = manifest.divisions
    store.save_fact(_MATCH_CONTEXT, division.context)
    store.save_manifest(manifest)
    results = LeagueResults(store)
    if (stored := len(results.divisions[0].games)) < printer.board.finished:
        printer.note(
            f"The report has {stored:,} of the {printer.board.finished:,} games. It lacks any that"
            " had other engines or settings, or were not stored in its folder"
        )
    printer.note(f"Report: {write_report(results)}")
