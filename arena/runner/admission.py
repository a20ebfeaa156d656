"""This module works out what frozen results look like with a late upload in them.

It only reads the store, and starts no bot. `extension.py` has the games played.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import listed
from arena.config.division import DivisionConfig
from arena.config.groups import key_of
from arena.config.league import League
from arena.config.roster import Roster
from arena.config.variables import require_secrets
from arena.formats import format_of
from arena.records.bots import Bot, BotId, BotSource
from arena.records.games import BotError
from arena.records.identity import Context
from arena.records.manifest import Division, Entrant, Manifest, Person
from arena.runner.copies import BotCopies, entrant_of
from arena.runner.division import DivisionPlan, Workload
from arena.runner.frozen_league import as_frozen, has_place_for
from arena.runner.late_meetings import seeded_in_order, with_fixed_meetings
from arena.runner.people import people_of
from arena.runner.qualifiers import with_qualifiers
from arena.runner.versions import Versions
from arena.store.reader import FRESH_DEALS, SECRET_SEED, Store

_NOWHERE = Path("/dev/null")  # The path of a frozen bot that the league no longer has.


class Admission:
    """An admission puts some entrants' new bots into the frozen divisions, and changes no other.

    `uploads` has the versions that were accepted from each of those entrants, by name.
    """

    def __init__(
        self,
        league: League,
        uploads: Mapping[str, Collection[str]],
        store: Store,
        copies: BotCopies,
        observer: Observer,
    ) -> None:
        self.frozen = store.manifest()
        self.league = as_frozen(league, self.frozen)
        self._uploads = {name.casefold(): versions for name, versions in uploads.items()}
        self._names = listed(list(uploads))
        self._store = store
        self._copies = copies
        self._observer = observer
        self._configs = {config.terms.division: config for config in self.league.divisions}
        self._opponents = Versions(store, copies)
        self.versions = Versions(store, copies)  # This knows only the bots that are admitted.
        self.late: dict[str, set[BotId]] = {}  # The bots that are admitted, by division.
        self.entries: list[BotSource] = []  # Their entries in the submissions folder.
        self.plans: dict[str, DivisionPlan] = {}  # The divisions that have been worked out so far.

    def obstacle(self, cause: str, cure: str) -> ArenaError:
        """Return the error that says why the late games cannot be played, and what to do."""
        return ArenaError(
            f"the late upload by {self._names} must wait, because {cause}. {cure}, and its games"
            " are played at once. Or reopen the results, so that every change counts"
        )

    def check_entries(self) -> None:
        """Raise ArenaError unless each entrant's upload is still their entry in some division."""
        uploaded = {
            source.name.casefold()
            for config in self.league.divisions
            for source in self._uploaded_in(config)
        }
        if self._uploads.keys() - uploaded:
            raise self.obstacle(
                "the entry is no longer what was uploaded", "Have it uploaded again"
            )

    def _uploaded_in(self, config: DivisionConfig) -> list[BotSource]:
        """Return those of a division's entries that are a late upload."""
        uploaded = []
        for source in config.bots:
            if source.submitted and (versions := self._uploads.get(source.name.casefold())):
                with suppress(BotError):
                    if self._copies.take(source).version in versions:
                        uploaded.append(source)
        return uploaded

    def plan(self, frozen: Division) -> DivisionPlan:
        """Work out a division. Those in its `from` must be worked out and played first."""
        config = self._configs[frozen.name]
        self.late[frozen.name] = set()
        if frozen.waits_for or frozen.at:  # A cup keeps the entries of its time.
            division = frozen
        elif frozen.sources:
            references = self._with_sources(config, frozen.against).bots
            config = config._replace(bots=references)
            config = with_qualifiers(config, self.league, self.plans, self._store)
            division = self._later_stage(frozen, config)
        else:
            division = frozen
            for source in self._uploaded_in(config):
                division = self._with_upload(division, config, source)
        if set(division.playing) != set(frozen.playing):
            division = with_fixed_meetings(division, frozen, self._store)
        plan = DivisionPlan(
            config=self._with_sources(config, [bot.id.name for bot in division.entrants]),
            division=division,
            context=self._context_of(division, is_needed=division != frozen),
            bots={},
            timeouts={},
            workload=Workload(format=format_of(division), planned=0, stored=0),
        )
        self.plans[frozen.name] = plan
        return plan

    def _with_sources(self, config: DivisionConfig, names: Collection[str]) -> DivisionConfig:
        """Return `config` with one bot for each of `names`, whether or not its files are there."""
        by_name = {bot.name: bot for bot in reversed(config.bots)}
        bots = (by_name.get(name) or BotSource(name=name, path=_NOWHERE) for name in names)
        return config._replace(bots=tuple(bots))

    def _context_of(self, division: Division, *, is_needed: bool) -> Context:
        """Return the context that a division was frozen under. A manifest has only its key."""
        salt = self._store.fact(FRESH_DEALS) or ""
        seeds = [self.league.seed or "", self._store.fact(SECRET_SEED) or ""]
        for seed in (*seeds, *(f"{seed}\0{salt}" for seed in seeds)):
            if (context := Context(seed, division.terms)).key == division.context:
                return context
        if is_needed:
            raise self.obstacle("`seed` is no longer the one that was frozen", "Change it back")
        return context

    def _admitted(self, division: str, source: BotSource) -> Entrant:
        """Copy a late bot, and return it as an entrant."""
        bot = self.versions.counted_bot(division, self._copies.take(source))
        self.late[division].add(bot.id)
        entrant = entrant_of(bot)
        for frozen in self.frozen.divisions:
            for old in frozen.entrants if frozen.name == division else ():
                if old.id == bot.id:  # These are added as a manifest is saved, and are no change.
                    return entrant._replace(
                        code=old.code, code_version=old.code_version, is_template=old.is_template
                    )
        return entrant

    def _with_upload(
        self, division: Division, config: DivisionConfig, source: BotSource
    ) -> Division:
        """Return a division with a late bot in its entrant's place, or else in a new one."""
        entrants = list(division.entrants)
        names = [entrant.id.name.casefold() for entrant in entrants]
        name = source.name.casefold()
        old = entrants[names.index(name)] if name in names else None
        if not has_place_for(name, division):
            self._observer.warn(
                f"{division.name}: {source.name} cannot join while the results are frozen, since"
                " everybody's pairings would change"
            )
            return division
        self.entries.append(source)
        new = self._admitted(division.name, source)
        if old:
            entrants[names.index(name)] = new._replace(label=old.label, seed=old.seed)
            return division._replace(entrants=tuple(entrants))
        # A newcomer goes where a run would put it, but never first: that may be a reference.
        later = {bot.name.casefold() for bot in config.bots[config.bots.index(source) :]}
        place = next((n for n, other in enumerate(names) if n and other in later), len(names))
        entrants.insert(place, new)
        return seeded_in_order(division._replace(entrants=tuple(entrants)))

    def _later_stage(self, frozen: Division, config: DivisionConfig) -> Division:
        """Return a later stage. It keeps its draw unless the late games change who qualifies."""
        earlier = [self.plans[name] for name, _ in frozen.sources]
        late_names = {bot.name for plan in earlier for bot in self.late[plan.division.name]}
        # A place that was won in a cup goes to its entrant's latest bot.
        if any(plan.division.at for plan in earlier):
            late_names |= {source.name for source in self._uploaded_in(config)}
        if not late_names and all(plan.division in self.frozen.divisions for plan in earlier):
            return frozen
        old = {entrant.id.name: entrant for entrant in frozen.entrants}
        new = {}
        for source in config.bots:
            if source.name in late_names:
                entrant = self._admitted(frozen.name, source)._replace(label=source.label)
            else:
                entrant = old.get(source.name) or self._qualifier(frozen.name, source, earlier)
            new[source.name] = entrant
        if new.keys() != old.keys():
            return seeded_in_order(frozen._replace(entrants=tuple(new.values())))
        entrants = (new[name]._replace(seed=entrant.seed) for name, entrant in old.items())
        return frozen._replace(entrants=tuple(entrants))

    def _qualifier(self, stage: str, source: BotSource, earlier: list[DivisionPlan]) -> Entrant:
        """Return a bot that qualifies only now, as an entrant of a later stage."""
        plan, entrant = next(
            (plan, entrant)
            for plan in earlier
            for entrant in plan.division.entrants
            if entrant.id.name == source.name
        )
        if not plan.division.at:
            self.copies_of(plan, [entrant.id])
        bot = self.versions.counted_bot(stage, self._copies.take(source))
        return entrant_of(bot)._replace(label=entrant.label, file=entrant.file)

    def copies_of(self, plan: DivisionPlan, bots: Collection[BotId]) -> dict[BotId, Bot]:
        """Copy some of a division's bots. Raise ArenaError if any is not what was frozen."""
        name, copied = plan.division.name, {}
        wanted = {bot.name: bot for bot in bots}
        require_secrets(source for source in plan.config.bots if source.name in wanted)
        for source in plan.config.bots:
            if frozen := wanted.get(source.name):
                with suppress(BotError):
                    bot = self._opponents.counted_bot(name, self._copies.take(source))
                    if bot.version == frozen.version:
                        copied[frozen] = bot._replace(time=frozen.time)
        if changed := sorted(bot.name for bot in bots if bot not in copied):
            raise self.obstacle(
                f"in {name}, the files or settings of {listed(changed)} are no longer those that"
                " were frozen",
                "Put them back",
            )
        return copied

    def manifest(self) -> Manifest:
        """Return the frozen manifest with the late bots, once every division is worked out."""
        divisions = tuple(self.plans[frozen.name].division for frozen in self.frozen.divisions)
        return self.frozen._replace(divisions=divisions, people=self._people())

    def _people(self) -> tuple[Person, ...] | None:
        """Return the frozen people, with each late bot given to its owner."""
        if self.frozen.people is None:
            return None
        people = list(self.frozen.people)
        for source in self.entries:
            name = source.name
            games = {
                config.terms.game.name for config in self.league.divisions if source in config.bots
            }
            if not (owners := self._owners_of(name, people)):
                people += (owners := [Person(name=name)])
            for owner in owners:
                # A group's entry counts before any that a member has of their own.
                bots = (name, *owner.bots) if owner.group else (*owner.bots, name)
                people[people.index(owner)] = owner._replace(
                    bots=tuple(dict.fromkeys(bots)),
                    problems=tuple(one for one in owner.problems if one[0] not in games),
                )
        # With no bots to share out, this only gives a newcomer an alias.
        league = self.league._replace(divisions=(), roster=Roster(people), imported=())
        seed = self.league.seed or self._store.fact(SECRET_SEED) or ""
        return people_of(league, (), seed, self.frozen)

    def _owners_of(self, entry: str, people: list[Person]) -> list[Person]:
        """Return those of the frozen people whose entry this is."""
        if owners := [person for person in people if entry in person.bots]:
            return owners
        if group := self.league.groups.with_entry(entry):
            members = set(map(key_of, group.members))
            return [person for person in people if key_of(person) in members]
        return [owner] if (owner := Roster(people).find(entry)) else []
