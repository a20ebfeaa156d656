"""This module is the main process of `arena serve`. It plays the games, and alone stores them."""

import shutil
import socket
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from math import inf
from time import monotonic, sleep

from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.config.league import League
from arena.config.roster import Roster
from arena.process.launcher import Launcher
from arena.records.manifest import Person
from arena.runner.copies import BotCopies, stamp_of
from arena.runner.ladder import LadderRounds
from arena.runner.league import Tried
from arena.runner.runner import Runner, open_pool
from arena.server.helpers import Helpers
from arena.server.ladder import Ladder
from arena.server.publisher import PAGES
from arena.store.reader import FINAL, FRESH_DEALS
from arena.store.writer import Writer
from arena.workers.jobs import Pool

_IDLE_SECONDS = 0.2
_SECONDS_AFTER_TROUBLE = 30


class _NewWarningsOnly(Observer):
    """This observer passes on each warning once, and drops notes and progress.

    A ladder enters its league again at every upload, and would otherwise repeat itself.
    """

    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self._given: set[str] = set()

    def warn(self, text: str) -> None:
        if text not in self._given:
            self._given.add(text)
            self._observer.warn(text)


class _LeagueWatch:
    """This class notices changes to the league file, the entries, the accounts and the closing."""

    def __init__(self, ladder: Ladder, store: Writer, helpers: Helpers, observer: Observer) -> None:
        self._ladder = ladder
        self._store = store
        self._helpers = helpers
        self._observer = observer
        self._last_state: object = None
        self.is_closed = False  # True if the ladder had closed when the league was last read.

    def changed_league(self) -> League | None:
        """Return the league to play, or None if nothing has changed or its file has a mistake.

        This is called several times a second, so it is also where dead helpers are restarted.
        """
        self._helpers.restart_dead()
        ladder = self._ladder
        closed_at = ladder.closed_at()  # This is read first: once it is set, no entry changes.
        entry_stamps = {path: stamp_of(path) for path in ladder.entry_paths()}
        names = [account.name for account in ladder.accounts.all() if not account.is_organiser]
        state = (closed_at, entry_stamps, names, stamp_of(ladder.file))
        if state == self._last_state:
            return None
        self._last_state = state
        try:
            league = ladder.read_league()
        except ArenaError as error:
            self._observer.warn(f"nothing new is played until this is put right:\n{error}")
            return None
        self._record_closing(closed_at)
        guests = [Person(name=name) for name in names if not league.roster.named(name)]
        return league._replace(
            roster=Roster([*league.roster.people, *guests]), is_open=not self.is_closed
        )

    def _record_closing(self, closed_at: float | None) -> None:
        """Store whether the ladder has closed.

        Replays have shown the shared deals, so a closed ladder gets fresh ones, which are salted
        with the time of its closing. The standings of an open ladder are not final.
        """
        self.is_closed = closed_at is not None
        if self.is_closed:
            self._store.save_fact(FRESH_DEALS, str(closed_at))
        else:
            self._store.save_fact(FRESH_DEALS, "")
            self._store.save_fact(FINAL, "")

    def wait_for_league(self, retry_after: float = inf) -> League:
        """Wait for a change, and return the league. After `retry_after` seconds, need no change."""
        retry_at = monotonic() + retry_after
        while not (league := self.changed_league()):
            sleep(_IDLE_SECONDS)
            if monotonic() > retry_at:
                self._last_state = None
                retry_at = inf
        return league


def _require_sandbox(league: League) -> None:
    """Raise ArenaError if the league needs the sandbox, and this machine cannot give it."""
    # With None, a launcher tries the sandbox and explains a failure, where True would raise.
    hosting = league.hosting._replace(sandbox=None if league.hosting.sandbox else False)
    with Launcher(hosting) as launcher:
        if league.hosting.sandbox and not launcher.sandboxed:
            raise ArenaError(
                "a ladder runs whatever is uploaded, so it needs the sandbox, or `sandbox: false`"
                f" in the league file. Here, {launcher.warnings[-1]}"
            )


def _listen(host: str, port: int) -> socket.socket:
    """Open the socket on which the site will take requests."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise ArenaError(
            f"cannot listen on {host}:{port}: {error.strerror}; try another --port or --host"
        ) from None


def _start_helpers(ladder: Ladder, helpers: Helpers) -> None:
    """Start the checker and the publisher, and then the site once it has a first page to serve."""
    shutil.rmtree(ladder.published, ignore_errors=True)
    helpers.start("checker")
    publisher = helpers.start("publisher")
    while not (ladder.published / PAGES / "index.html").exists():
        if publisher.poll() is not None:
            raise ArenaError("the standings could not be written")
        sleep(0.05)
    helpers.start("site")


def _play(runner: Runner, rounds: LadderRounds, watch: _LeagueWatch) -> float:
    """Play the rounds, and return how many seconds to wait for a change before playing again."""
    runner.play(rounds)
    if rounds.is_over:  # The play ended early, to be rid of the copies of replaced bots.
        return 0
    runner.store.save_fact(FINAL, "yes" if watch.is_closed else "")
    return inf


def serve(
    ladder: Ladder,
    host: str,
    port: int,
    cluster: str | None,
    observer: Observer,
    say: Callable[[str], None],
    *,
    keep: Sequence[str] = (),
) -> None:
    """Serve a ladder and play its games, until the process is stopped.

    `say` is given a line with the site's address. Before that, trouble raises ArenaError. After
    it, trouble with the games is only a warning, and they are tried again later.
    """
    observer = _NewWarningsOnly(observer)
    tried = Tried()
    _require_sandbox(ladder.league)

    def pool_for(league: League, copies: BotCopies) -> Pool:
        return open_pool(league.hosting, ladder.out, copies, observer, league.workers, cluster)

    def rounds_of(league: League, copies: BotCopies) -> LadderRounds:
        """Copy and try the league's bots, store its manifest, and return its source of rounds."""
        rounds = LadderRounds(league, watch.changed_league, runner, copies, tried, observer)
        rounds.prepare()
        return rounds

    def play_with_new_workers(league: League) -> float:
        """Play as `_play` does, with workers and copies of bots that last only for this play."""
        with BotCopies(observer) as copies, closing(pool_for(league, copies)) as pool:
            runner.use(pool)
            return _play(runner, rounds_of(league, copies), watch)

    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        helpers = stack.enter_context(Helpers(ladder, listener))
        first_copies = stack.enter_context(BotCopies(observer))
        runner = Runner(ladder.out, pool_for(ladder.league, first_copies), observer)
        stack.enter_context(closing(runner))
        watch = _LeagueWatch(ladder, runner.store, helpers, observer)
        # This comes before the helpers, because the publisher needs a stored manifest.
        first_rounds = rounds_of(watch.wait_for_league(), first_copies)
        _start_helpers(ladder, helpers)
        url_host = f"[{host}]" if ":" in host else host
        say(f"Serving {ladder.league.name} at http://{url_host}:{listener.getsockname()[1]}/")

        next_play = partial(_play, runner, first_rounds, watch)
        while True:
            try:
                retry_after = next_play()
            except ArenaError as error:
                observer.warn(f"no games are played for now: {error}")
                retry_after = _SECONDS_AFTER_TROUBLE
            next_play = partial(play_with_new_workers, watch.wait_for_league(retry_after))
