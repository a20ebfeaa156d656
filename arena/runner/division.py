"""One division during a run: its bots, what it still calls for, and who is left out."""

from collections.abc import Iterator

from arena.config.bot_paths import default_name
from arena.config.division import DivisionConfig
from arena.formats.base import Bots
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
        self.streaks = TimeoutStreaks(store.timeout_streaks(context.key))
        self._recount()

    def _recount(self) -> None:
        self._store.commit()
        self.format = stored_format(self._store, self.division)
        self.playing = {bot.name for bot in self.format.playing}
        self.planned = self.format.planned_games()
        self.stored = sum(
            self._store.count(*one) for one in counted_tables(self._store, self.format)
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

    def rounds(self) -> Iterator[tuple[Table, range] | None]:
        """Picks are stored before they are played, so that a stopped run goes on with the same."""
        at_hand = bots_at_hand(load_game(self.division.terms.game))
        while self.planned:
            format = self.format
            for bots, rounds in format.schedule(at_hand):
                if format is not self.format:  # A bot was left out, so other rounds now count.
                    break
                yield self.table(bots), rounds
            if format.is_staged or format is not self.format:
                yield None
            if format is self.format and not self.pick_more():
                return

    def pick_more(self) -> bool:
        """Once all that is scheduled is stored: whether a staged format calls for more."""
        if not (self.format.is_staged and self.planned):
            return False
        if picks := self.format.next_picks(Games(self._store, self.format).rounds):
            self._store.add_picks([(self.table(bots), rounds) for bots, rounds in picks])
        scheduled = list(self.format.schedule(1))
        self._recount()
        return list(self.format.schedule(1)) != scheduled
