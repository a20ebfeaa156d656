"""This module tells a ladder's runner when its league has changed, and what it now is."""

from contextlib import suppress
from math import inf
from time import monotonic, time
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.config.league import League, require_secrets_of
from arena.config.roster import Roster
from arena.records.manifest import Person
from arena.runner.copies import stamp_of
from arena.runner.frozen_league import with_present_entries
from arena.server.closing import has_closed, record_closing
from arena.server.cup_entries import gather_entries, gathered_times
from arena.server.file_watch import FileWatch, files_named_in, files_of_listed_bots
from arena.server.frozen import Checked
from arena.server.ladder import Ladder
from arena.server.status import StatusBoard
from arena.store.writer import Writer

_SECONDS_AFTER_A_MISTAKE = 5  # The cure may lie in a file that is not watched.


class _State(NamedTuple):
    """This is all that calls for the league to be read again when it changes."""

    is_frozen: bool
    is_closed: bool
    # A ladder that is closed or frozen also waits for checks. An open one sees only their entries.
    checked: Checked | None
    entrants: list[str]
    cup_times: dict[float, bool]  # Those that have come, with whether their entries are gathered.
    stamps: object  # Those of the league file and the entries.
    file_edits: int


class LeagueWatch:
    """This class notices changes to a league's files, entries, accounts and closing."""

    def __init__(
        self, ladder: Ladder, store: Writer, status: StatusBoard, observer: Observer
    ) -> None:
        self._ladder = ladder
        self._store = store
        self._status = status
        self._observer = observer
        self._files = FileWatch()
        self._listed_bots = files_of_listed_bots(ladder.league)
        self._last_state: _State | None = None
        self._read_again_at = inf
        self._retry_at = inf  # When to look whether a mistake has been put right.
        self._last_good: League | None = None
        self._is_halted = False  # True while a mistake leaves no league to play.
        self.entered = Checked.now(ladder)  # The uploads that the latest league has taken in.
        self._is_anonymous = ladder.league.anonymous or (
            store.finality().is_frozen and store.manifest().anonymous
        )

    def file_edits(self) -> int:
        """Return a number that grows when a game, a listed bot, a book or the roster is edited."""
        return self._files.edits()

    def _state(self) -> _State:
        ladder = self._ladder
        is_frozen = self._store.finality().is_frozen
        # The entries are read last, so that they include those of every upload that is checked.
        is_closed = has_closed(ladder, self._store)
        return _State(
            is_frozen=is_frozen,
            is_closed=is_closed,
            checked=Checked.now(ladder) if is_frozen or is_closed else None,
            entrants=[person.name for person in ladder.accounts.all() if not person.is_organiser],
            cup_times=gathered_times(ladder),
            stamps={path: stamp_of(path) for path in (ladder.file, *ladder.entry_paths())},
            file_edits=self.file_edits(),
        )

    def is_settled(self) -> bool:
        """Tell whether no upload waits, and the league was read whole and has not changed since."""
        state = self._state()
        has_queue = state.checked and state.checked.queued
        is_due = min(self._read_again_at, self._retry_at) < inf
        return state == self._last_state and not (has_queue or is_due)

    def read_again(self, after: float = 0) -> None:
        """Have `changed_league` return the league after so many seconds, even with no change."""
        self._read_again_at = monotonic() + after

    def changed_league(self) -> League | None:
        """Return the league to play, or None if nothing has changed or nothing can be played.

        While the files have a mistake, the last good league goes on, with the present entries.
        """
        gather_entries(self._ladder)
        checked = Checked.now(self._ladder)  # This comes first, so that their entries are seen.
        state = self._state()
        has_changed = state != self._last_state or monotonic() >= self._read_again_at
        league = None
        if has_changed or monotonic() >= self._retry_at:
            league = self._read_or_fall_back(state)
            if not has_changed and self._retry_at < inf:
                league = None
            # A check that ended between the two looks must count as a change at the next one.
            self._last_state = state._replace(checked=checked) if state.checked else state
            self._read_again_at = inf
        if not self._is_halted:
            self.entered = checked
        return self._as_played(league, state) if league else None

    def read(self) -> League:
        """Return the league to play, or raise ArenaError if its files have a mistake."""
        state = self._state()
        return self._as_played(self._read_file(state), state)

    def _read_or_fall_back(self, state: _State) -> League | None:
        """Return the file's league or else the last good one, and show any mistake."""
        league: League | None
        try:
            league, mistake = self._read_file(state), ""
        except ArenaError as error:
            league, mistake = self._fallback(), str(error)
        self._retry_at = monotonic() + _SECONDS_AFTER_A_MISTAKE if mistake else inf
        self._is_halted = not league
        self._status.set_mistake(mistake, is_halted=self._is_halted)
        return league

    def _read_file(self, state: _State) -> League:
        # A file is watched before it is read, so that no edit falls between the two.
        named_files = files_named_in(self._ladder.file)
        self._files.follow([*named_files, *self._listed_bots])
        league = self._ladder.read_file()
        self._listed_bots = files_of_listed_bots(league)
        self._files.follow([*named_files, *self._listed_bots])
        if not state.is_frozen:
            require_secrets_of(league)
        self._last_good = league
        return league

    def _fallback(self) -> League | None:
        """Return the last good league, unless it could not be played as it was.

        A listed bot whose file is missing would be left out, and its games would stop counting.
        """
        league = self._last_good
        if league and all(path.exists() for path in files_of_listed_bots(league)):
            with suppress(ArenaError):
                require_secrets_of(league)
                return with_present_entries(league)
        return None

    def _as_played(self, league: League, state: _State) -> League:
        """Record whether a league has closed, and return it with the ladder's own people."""
        # The file may have got a later `closes` since the state was taken.
        closes = league.uploads.closes
        is_closed = state.is_closed and (closes or inf) <= time()
        if not state.is_frozen:
            record_closing(self._store, closes, is_closed=is_closed)
        guests = [
            Person(name=name)
            for name in state.entrants
            if not (league.roster.spelling(name) or league.groups.shared_by(name))
        ]
        return league._replace(
            roster=Roster([*league.roster.people, *guests]),
            is_open=not is_closed,
            anonymous=self._stays_anonymous(league, state),
        )

    def _stays_anonymous(self, league: League, state: _State) -> bool:
        """Tell whether to hide names. A file that has merely lost its key must not publish them."""
        if league.sets_anonymous:
            self._is_anonymous = league.anonymous
        elif self._is_anonymous:
            until = "it says `anonymous: false`, or the server is started again"
            if state.is_frozen:
                until = "the results are reopened and it says `anonymous: false`"
            self._observer.warn(
                f"{self._ladder.file} no longer says `anonymous: true`. Names stay hidden until"
                f" {until}"
            )
        return self._is_anonymous
