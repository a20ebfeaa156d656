"""One division during a run: its bots, what it still calls for, and who is left out."""

from collections.abc import Iterator

from arena.config.bot_paths import default_name
from arena.config.division import DivisionConfig
from arena.formats.base import Bots, Format
from arena.games.spec import load_game
from arena.records.games import BotError, Problem
from arena.records.identity import Context
from arena.records.manifest import Division, Entrant
from arena.records.terms import Bot, BotId, Table, Terms
from arena.results.counted import counted_tables, stored_format
from arena.results.games import Games
from arena.runner.copies import BotCopies, entrant_of
from arena.runner.timeouts import TimeoutStreaks
from arena.store.reader import FRESH_DEALS
from arena.store.writer import Writer
from arena.workers.process_cache import bots_at_hand


def as_stored(terms: Terms, seed: str, store: Writer) -> Terms:
    """A game whose `teams` meant nothing to arena when its results were stored goes on without."""
    without = terms._replace(game=terms.game._replace(teams=(), rank_by="elo"))
    return without if terms.game.teams and store.has_context(Context(seed, without).key) else terms


class DivisionRun:
    def __init__(
        self, config: DivisionConfig, seed: str, store: Writer, copies: BotCopies, waits_for: str
    ) -> None:
        self._store, self.config = store, config
        terms = as_stored(config.terms, seed, store)
        if terms.shares_deals and (salt := store.fact(FRESH_DEALS)):
            seed = f"{seed}\0{salt}"
        self._context = context = Context(seed, terms)
        self.bots: dict[BotId, Bot] = {}
        entrants: dict[str, Entrant] = {}
        for number, source in enumerate(config.bots, 1):
            name = source.name
            try:
                if name in entrants:
                    name = f"{name} ({source.path.parent.name}/{source.path.name})"
                    raise BotError(Problem("start", "another bot already has its name"))
                bot = copies.take(source)
            except BotError as error:
                entrants[name] = Entrant(BotId(name, "", source.time), left_out=error.problem)
            else:
                entrants[name], self.bots[bot.id] = entrant_of(bot), bot
            is_renamed = source.name.removesuffix(f"@{source.revision}") != default_name(
                source.path
            )
            entrants[name] = entrants[name]._replace(
                file=source.path.name * is_renamed, label=source.label, seed=number
            )
        rank_by = config.rank_by if terms == config.terms else "elo"
        settings = (config.format, config.rounds, config.games, config.anchor)
        self.division = Division(
            terms,
            context.key,
            *settings,
            tuple(entrants.values()),
            rank_by,
            config.against,
            config.pairings,
            config.sources,
            waits_for,
        )
        self._given_out: Format | None = None
        self.streaks = TimeoutStreaks(store.timeout_streaks(context.key))
        self._recount()

    def _recount(self) -> None:
        self._store.commit()
        self._mark_withdrawn()
        self.format = stored_format(self._store, self.division)
        self.playing = {bot.name for bot in self.format.playing}
        self.planned = self.format.planned_games()
        self.stored = sum(
            self._store.count(*one) for one in counted_tables(self._store, self.format)
        )

    def _mark_withdrawn(self) -> None:
        entrants = self.division.entrants
        if any(one.left_out for one in entrants):
            tables = self._store.tables(self.division.context)
            played = {bot.name for table in tables for bot in table.bots}
            self.division = self.division._replace(
                entrants=tuple(
                    one._replace(withdrew=bool(one.left_out) and one.id.name in played)
                    for one in entrants
                )
            )

    @property
    def is_finished(self) -> bool:
        return not self.division.waits_for and self.stored >= self.planned

    def leave_out(self, bot: BotId, problem: Problem) -> None:
        self.division = self.division.leaving_out(bot.name, problem)
        self._recount()

    def forget(self, bot: BotId) -> None:
        self._store.forget(self.division.context, bot)
        self.streaks.timeouts.pop(bot, None)
        self._recount()

    def table(self, bots: Bots) -> Table:
        """Its identity does not depend on the order in which its bots are listed."""
        return self._context.table(self.bots[bot] for bot in sorted(bots))

    def rounds(self) -> Iterator[tuple[Table, range]]:
        """Those that are called for so far."""
        at_hand, format = bots_at_hand(load_game(self.division.terms.game)), self.format
        self._given_out = format
        for bots, rounds in format.schedule(at_hand) if self.planned else ():
            if format is not self.format:  # A bot was left out, so other rounds now count.
                return
            yield self.table(bots), rounds

    def goes_on(self) -> bool:
        """Once all of `rounds` are taken: whether there are more."""
        if self._given_out is self.format:
            return self.pick_more()
        self._recount()
        return not self.is_finished

    def pick_more(self) -> bool:
        """Once all that is scheduled is stored: whether a staged format calls for more. Picks are
        stored before they are played, so that a stopped run goes on with the same."""
        if not (self.format.is_staged and self.planned):
            return False
        self._store.commit()
        if picks := self.format.next_picks(Games(self._store, self.format).rounds):
            self._store.add_picks([(self.table(bots), rounds) for bots, rounds in picks])
        scheduled = list(self.format.schedule(1))
        self._recount()
        return list(self.format.schedule(1)) != scheduled
