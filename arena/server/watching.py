"""This module tells a ladder's runner when its league has changed, and what it now is."""

from math import inf
from time import monotonic, time
from typing import NamedTuple

from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.config.league import League, require_secrets_of
from arena.config.roster import Roster
from arena.records.manifest import Person
from arena.runner.copies import stamp_of
from arena.server.closing import has_closed, record_closing
from arena.server.file_watch import FileWatch, files_named_in, files_of_listed_bots
from arena.server.ladder import Ladder
from arena.server.status import StatusBoard
from arena.store.writer import Writer

_SECONDS_AFTER_A_MISTAKE = 5  # The cure may lie in a file that is not watched.


class _State(NamedTuple):
    """This is all that calls for the league to be read again when it changes."""

    is_frozen: bool
    is_closed: bool
    # A ladder that is closed or frozen also waits for checks. An open one sees only their entries.
    last_upload: int
    has_queue: bool
    entrants: list[str]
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
        follows_checks = is_frozen or is_closed
        return _State(
            is_frozen=is_frozen,
            is_closed=is_closed,
            last_upload=ladder.last_upload() if follows_checks else 0,
            has_queue=follows_checks and bool(ladder.uploads.queue()),
            entrants=[person.name for person in ladder.accounts.all() if not person.is_organiser],
            stamps={path: stamp_of(path) for path in (ladder.file, *ladder.entry_paths())},
            file_edits=self.file_edits(),
        )

    def is_settled(self) -> bool:
        """Tell whether no upload waits, and the league was read whole and has not changed since."""
        state = self._state()
        return state == self._last_state and not state.has_queue and self._read_again_at == inf

    def read_again(self, after: float = 0) -> None:
        """Have `changed_league` return the league after so many seconds, even with no change."""
        self._read_again_at = monotonic() + after

    def changed_league(self) -> League | None:
        """Return the league to play, or None if nothing has changed or its files have a mistake."""
        state = self._state()
        if state == self._last_state and monotonic() < self._read_again_at:
            return None
        self._last_state = state
        self._read_again_at = inf
        try:
            league = self._read(state)
        except ArenaError as error:
            self._status.set_mistake(str(error))
            self.read_again(after=_SECONDS_AFTER_A_MISTAKE)
            return None
        self._status.set_mistake("")
        return league

    def read(self) -> League:
        """Return the league to play, or raise ArenaError if its files have a mistake."""
        return self._read(self._state())

    def _read(self, state: _State) -> League:
        # A file is watched before it is read, so that no edit falls between the two.
        named_files = files_named_in(self._ladder.file)
        self._files.follow([*named_files, *self._listed_bots])
        league = self._ladder.read_file()
        self._listed_bots = files_of_listed_bots(league)
        self._files.follow([*named_files, *self._listed_bots])
        # The file may have got a later `closes` since the state was taken.
        is_closed = state.is_closed and (league.uploads.closes or inf) <= time()
        if not state.is_frozen:
            require_secrets_of(league)
            record_closing(self._store, is_closed=is_closed)
        guests = [Person(name=name) for name in state.entrants if not league.roster.named(name)]
        return league._replace(
            roster=Roster([*league.roster.people, *guests]),
            is_open=not is_closed,
            anonymous=self._stays_anonymous(league),
        )

    def _stays_anonymous(self, league: League) -> bool:
        """Tell whether to hide names. A file that has merely lost its key must not publish them."""
        if league.sets_anonymous:
            self._is_anonymous = league.anonymous
        elif self._is_anonymous:
            self._observer.warn(
                f"{self._ladder.file} no longer says `anonymous: true`. Names stay hidden until it"
                " says `anonymous: false`, or the server is started again"
            )
        return self._is_anonymous
