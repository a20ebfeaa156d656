"""This module decides under which version each bot's and each game's results are stored.

That is normally the hash of its files. After `--keep`, it is the version that played before.
"""

from collections.abc import Collection, Iterable
from time import time

from arena.common.errors import ArenaError
from arena.common.text import unknown
from arena.games.spec import load_game
from arena.records.bots import Bot, BotSource
from arena.records.history import BotHistory, DivisionHistory, History, Keep
from arena.records.manifest import Division, Manifest
from arena.records.terms import GameSpec, Terms, Value
from arena.runner.code_hashes import with_code_hashes
from arena.runner.copies import BotCopies
from arena.runner.parts import describe_difference, difference_of_harness, parts_of_bot
from arena.store.reader import FRESH_DEALS, Store
from arena.store.writer import Writer

_BotHistories = dict[tuple[str, str], BotHistory]  # By division and name.


def names_of_game(game: GameSpec) -> set[str]:
    """Return what `--keep` may call a game: its own name, or that of its file or folder."""
    return {game.name, game.reference, game.reference.rstrip("/")}


def names_of_bots(bots: Iterable[Bot | BotSource]) -> set[str]:
    """Return what `--keep` may call these bots and their harnesses."""
    names = set()
    for bot in bots:
        names.add(bot.name)
        if isinstance(bot, Bot) and bot.fitting:
            names |= _spellings(bot.fitting.harness)
        elif isinstance(bot, BotSource) and bot.harness:
            names |= _spellings(bot.harness.name)
    return names


def _spellings(harness: str) -> set[str]:
    return {f"{start}{harness}{end}" for start in ("", "./") for end in ("", "/")}


def check_names_to_keep(
    keep: Iterable[str], bots: Iterable[str], games: Iterable[GameSpec]
) -> None:
    """Raise ArenaError if `--keep` names something that is neither one of the bots nor a game."""
    known = {*bots, *(name for game in games for name in names_of_game(game))}
    for name in keep:
        if name not in known:
            raise ArenaError(f"--keep: {unknown('bot or game', name, sorted(known))}")


class Versions:
    """This gives each bot and game of one run the version that its results are stored under.

    It applies the keeps that are stored, and makes a new one for each changed bot or game that
    `keep` names. For a bot that has not changed since the last run, it keeps the change before
    that, unless `just_changed` says that the bot has changed in another division. A harness's name
    stands for those of its bots in which nothing else changed. Nothing is written until `save`.
    """

    def __init__(
        self,
        store: Store,
        copies: BotCopies,
        keep: Collection[str] = (),
        just_changed: Collection[str] = (),
    ) -> None:
        self._store, self._copies = store, copies
        self._keep, self._just_changed = keep, just_changed
        history = _with_manifest(store.history(), store.last_manifest())
        self._stored_keeps = history.keeps
        self._last_bots = {(bot.division, bot.name): bot for bot in history.bots}
        self._last_divisions = {division.name: division for division in history.divisions}
        self._latest_keeps = {(keep.kind, keep.name, keep.version): keep for keep in history.keeps}
        self.new_keeps: list[Keep] = []
        self.kept_games: list[GameSpec] = []  # The games of the new keeps.
        self.kept_with_harness: dict[str, str] = {}  # A kept harness's name, by each bot's.
        # This run's bots with the versions of their own files, by division and name.
        self._bots: dict[tuple[str, str], Bot] = {}

    def counted_bot(self, division: str, bot: Bot) -> Bot:
        """Return a division's bot with the version that its games are stored under."""
        self._bots[division, bot.name] = bot
        is_due = self._keep and not self._is_newly_kept("bot", bot.name, bot.version)
        if is_due and (before := self._version_before_change(division, bot)):
            if bot.name not in self._keep and bot.fitting and self._is_kept_by_harness(bot, before):
                self.kept_with_harness[bot.name] = bot.fitting.harness
            if self._is_named(bot):
                self._add(Keep("bot", bot.name, bot.version, before, time()))
        return bot._replace(version=self._counted_version(bot))

    def _version_before_change(self, division: str, bot: Bot) -> str:
        """Return the version that a bot counted as before its latest change, if that is known."""
        if not (last := self._last_bots.get((division, bot.name))):
            return ""
        if last.version != self._counted_version(bot):
            return last.version
        return "" if bot.name in self._just_changed else last.earlier_version

    def _is_named(self, bot: Bot) -> bool:
        """Tell whether `keep` covers a bot, by its own name or by its harness's."""
        return bot.name in self._keep or bot.name in self.kept_with_harness

    def _is_kept_by_harness(self, bot: Bot, before: str) -> bool:
        """Tell whether `keep` names a bot's harness, and only that has changed since `before`."""
        if not bot.fitting or _spellings(bot.fitting.harness).isdisjoint(self._keep):
            return False
        stand_ins = [keep.version for keep in self._stored_keeps if keep.counts_as == before]
        return any(self._harness_difference(bot, version) for version in (before, *stand_ins))

    def _harness_difference(self, bot: Bot, version: str) -> str:
        """Name the parts of its harness in which a bot differs from `version`, if that is all."""
        if not (before := self._store.parts_of(bot.name, version)):
            return ""
        return difference_of_harness(before, parts_of_bot(bot, self._copies.folder))

    def changed_harness(self, division: str, name: str) -> tuple[str, str] | None:
        """Return a bot's harness and its changed parts, if nothing else in the bot has changed."""
        bot, last = self._bots.get((division, name)), self._last_bots.get((division, name))
        if not (bot and bot.fitting and last):
            return None
        parts = self._harness_difference(bot, last.own_version)
        return (bot.fitting.harness, parts) if parts else None

    def _counted_version(self, bot: Bot) -> str:
        keep = self._latest_keeps.get(("bot", bot.name, bot.version))
        return keep.counts_as if keep else bot.version

    def counted_terms(self, terms: Terms) -> Terms:
        """Return a division's terms, with the game's revision that its results are stored under."""
        game = terms.game
        is_named = not names_of_game(game).isdisjoint(self._keep)
        is_due = is_named and not self._is_newly_kept("game", game.name, game.revision)
        if is_due and (before := self._game_before_change(terms)):
            self._add(_keep_of_game(before, game))
            self.kept_games.append(self._with_kept_game(terms).game)
        return self._with_kept_game(terms)

    def _with_kept_game(self, terms: Terms) -> Terms:
        if not (keep := self._latest_keeps.get(("game", terms.game.name, terms.game.revision))):
            return terms
        game = terms.game._replace(kept_revision=keep.counts_as, added_rules=keep.added_rules)
        return terms._replace(game=game)

    def _game_before_change(self, terms: Terms) -> GameSpec | None:
        """Return a division's game as it was before it last changed.

        A change that an earlier run has kept does not count, so this may give None.
        """
        if not (last := self._last_divisions.get(terms.division)):
            return None
        game = terms.game
        revision = game.revision
        for keep in self._stored_keeps:
            if (keep.kind, keep.name, keep.version) == ("game", game.name, game.revision):
                revision = keep.counts_as
        for context in (last.context, last.earlier_context):
            before = self._store.terms_of(context)
            if (
                before
                and before.game.name == game.name
                and before.game.counted_revision != revision
            ):
                return before.game
        return None

    def _is_newly_kept(self, kind: str, name: str, version: str) -> bool:
        """Tell whether this run has already kept a version, for another of its divisions."""
        return any(
            (kind, name, version) == (keep.kind, keep.name, keep.version) for keep in self.new_keeps
        )

    def _add(self, keep: Keep) -> None:
        self.new_keeps.append(keep)
        self._latest_keeps[keep.kind, keep.name, keep.version] = keep

    def is_being_kept(self, kind: str, name: str) -> bool:
        """Tell whether this run keeps a change of the bot or the game that has this name."""
        return any((keep.kind, keep.name) == (kind, name) for keep in self.new_keeps)

    def unchanged_names(self) -> list[str]:
        """Return the names in `keep` for which there was no change to keep."""
        kept = {keep.name for keep in self.new_keeps if keep.kind == "bot"}
        kept = kept.union(*map(_spellings, self.kept_with_harness.values()))
        kept.update(name for game in self.kept_games for name in names_of_game(game))
        return [name for name in dict.fromkeys(self._keep) if name not in kept]

    def changed_parts(self, division: str, name: str) -> str:
        """Name a bot's files and settings that differ from the last run's, if that is known."""
        bot, last = self._bots.get((division, name)), self._last_bots.get((division, name))
        if not (bot and last):
            return ""
        if (before := self._store.parts_of(name, last.own_version)) is None:
            return ""
        return describe_difference(before, parts_of_bot(bot, self._copies.folder))

    def changed_bots(self, division: str) -> list[str]:
        """Return the names of a division's bots that count as another version than last time."""
        return [
            name
            for (bots_division, name), bot in self._bots.items()
            if bots_division == division
            and (last := self._last_bots.get((division, name)))
            and last.version != self._counted_version(bot)
        ]

    def ladder_moment(self, division: str) -> str:
        """Return "closed" or "opened again" if a ladder has done that since a division last ran."""
        last, fresh_deals = self._last_divisions.get(division), self._store.fact(FRESH_DEALS) or ""
        if not last or last.fresh_deals == fresh_deals:
            return ""
        return "closed" if fresh_deals else "opened again"

    def save(self, store: Writer, manifest: Manifest) -> None:
        """Store a manifest, together with the keeps and the versions that it relies on."""
        unstored = {
            bot.id: parts_of_bot(bot, self._copies.folder)
            for bot in self._bots.values()
            if store.parts_of(bot.name, bot.version) is None
        }
        store.save_parts(unstored)
        # A version that cannot play has no games, so `--keep` must still find the one before it.
        left_out = {
            (division.name, entrant.id.name)
            for division in manifest.divisions
            for entrant in division.entrants
            if entrant.left_out
        }
        playing = [key for key in self._bots if key not in left_out]
        bots = _without_older_changes(
            self._last_bots, {key: self._bot_history(key) for key in playing}
        )
        divisions = self._last_divisions | {
            division.name: self._division_history(division) for division in manifest.divisions
        }
        history = History(
            keeps=(*self._stored_keeps, *self.new_keeps),
            bots=tuple(bots.values()),
            divisions=tuple(divisions.values()),
        )
        manifest = with_code_hashes(manifest, store.last_manifest(), self._bots, self._copies)
        store.save_manifest(manifest, history)

    def _bot_history(self, key: tuple[str, str]) -> BotHistory:
        """Return what the next run must know of one of this run's bots."""
        bot, last = self._bots[key], self._last_bots.get(key)
        version, earlier_version = self._counted_version(bot), ""
        if last and not self._is_named(bot):
            if last.version == version:
                earlier_version = last.earlier_version
            elif last.earlier_version != version:  # A change that is undone leaves none to keep.
                earlier_version = last.version
        return BotHistory(*key, version, own_version=bot.version, earlier_version=earlier_version)

    def _division_history(self, division: Division) -> DivisionHistory:
        """Return what the next run must know of one of this run's divisions."""
        game, earlier_context = division.terms.game, ""
        last = self._last_divisions.get(division.name)
        if last and names_of_game(game).isdisjoint(self._keep):
            if self._revision_in(last.context) == game.counted_revision:
                earlier_context = last.earlier_context
            elif self._revision_in(last.earlier_context) != game.counted_revision:
                earlier_context = last.context
        return DivisionHistory(
            name=division.name,
            context=division.context,
            earlier_context=earlier_context,
            fresh_deals=self._store.fact(FRESH_DEALS) or "",
        )

    def _revision_in(self, context: str) -> str | None:
        """Return the revision of the game that a context's results are stored under."""
        terms = self._store.terms_of(context)
        return terms.game.counted_revision if terms else None


def _without_older_changes(last: _BotHistories, present: _BotHistories) -> _BotHistories:
    """Return the `last` histories brought up to date, with only each name's latest change to keep.

    Divisions may have different bots of one name. `--keep` must not undo an old change of one
    because of a new change of another.
    """
    changed = [
        bot for key, bot in present.items() if key in last and last[key].version != bot.version
    ]
    names = {bot.name for bot in changed}
    latest = {(bot.name, bot.own_version) for bot in changed}
    return {
        key: bot._replace(earlier_version="")
        if bot.name in names and (bot.name, bot.own_version) not in latest
        else bot
        for key, bot in (last | present).items()
    }


def _keep_of_game(before: GameSpec, after: GameSpec) -> Keep:
    """Return the keep under which `after` counts as `before`, even if it has gained options."""
    added = gained_rules(before, after)
    return Keep("game", after.name, after.revision, before.counted_revision, time(), added)


def gained_rules(before: GameSpec, after: GameSpec) -> tuple[tuple[str, Value], ...]:
    """Return the options that a game has gained and that have their defaults, with those values."""
    known = {key for key, _ in before.counted_rules}
    options = load_game(after).options
    return tuple(
        (key, value)
        for key, value in after.rules
        if key not in known and key in options and value == options[key].default
    )


def _with_manifest(history: History, manifest: Manifest | None) -> History:
    """Return `history` or, for results that have none, what their manifest shows of it."""
    if history.divisions or not manifest:
        return history
    divisions = manifest.divisions
    return History(
        bots=tuple(
            BotHistory(division.name, bot.name, bot.version, own_version=bot.version)
            for division in divisions
            for bot in (entrant.id for entrant in division.entrants)
            if bot.version
        ),
        divisions=tuple(DivisionHistory(division.name, division.context) for division in divisions),
    )
