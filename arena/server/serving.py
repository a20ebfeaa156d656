"""`arena serve`: the process that plays the games, and is the only writer of results."""

import shutil
import socket
from collections.abc import Callable
from contextlib import ExitStack, closing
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

_IDLE = 0.2
_AFTER_TROUBLE = 30


class _Warnings(Observer):
    """A ladder reads its league again at every upload, so each warning is given once."""

    def __init__(self, observer: Observer) -> None:
        self._observer, self._given = observer, set[str]()

    def warn(self, text: str) -> None:
        if text not in self._given:
            self._given.add(text)
            self._observer.warn(text)


class _Watch:
    """Notices a change in anything that decides what is played."""

    def __init__(self, ladder: Ladder, store: Writer, helpers: Helpers, observer: Observer) -> None:
        self._ladder, self._store, self._helpers, self._observer = ladder, store, helpers, observer
        self._seen: object = None
        self.closed_at: float | None = None

    def news(self) -> League | None:
        self._helpers.revive()
        ladder = self._ladder
        closed_at = ladder.closed_at()  # First: once it is set, no entry changes.
        entries = {path: stamp_of(path) for some in ladder.entries().values() for path in some}
        names = [one.name for one in ladder.accounts.all() if not one.is_organiser]
        if (state := (closed_at, entries, names, stamp_of(ladder.file))) == self._seen:
            return None
        self._seen = state
        try:
            league = ladder.read()
        except ArenaError as error:
            self._observer.warn(f"nothing new is played until this is put right:\n{error}")
            return None
        self.closed_at = closed_at
        self._store.save_fact(FRESH_DEALS, "" if closed_at is None else str(closed_at))
        if closed_at is None:
            self._store.save_fact(FINAL, "")
        guests = [Person(name) for name in names if not league.roster.named(name)]
        return league._replace(
            roster=Roster([*league.roster.people, *guests]), is_open=closed_at is None
        )

    def next_league(self, patience: float = inf) -> League:
        retry_at = monotonic() + patience
        while not (league := self.news()):
            sleep(_IDLE)
            if monotonic() > retry_at:
                self._seen, retry_at = None, inf
        return league


def _require_sandbox(league: League) -> None:
    with Launcher(league.hosting._replace(sandbox=league.hosting.sandbox and None)) as launcher:
        if league.hosting.sandbox and not launcher.sandboxed:
            raise ArenaError(
                "a ladder runs whatever is uploaded, so it needs the sandbox, or `sandbox: false`"
                f" in the league file. Here, {launcher.warnings[-1]}"
            )


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise ArenaError(
            f"cannot listen on {host}:{port}: {error.strerror}; try another --port or --host"
        ) from None


def _start_helpers(ladder: Ladder, helpers: Helpers) -> None:
    """Requests wait until there is a first page to give."""
    shutil.rmtree(ladder.published, ignore_errors=True)
    helpers.start("checker")
    publisher = helpers.start("publisher")
    while not (ladder.published / PAGES / "index.html").exists():
        if publisher.poll() is not None:
            raise ArenaError("the standings could not be written")
        sleep(0.05)
    helpers.start("site")


def serve(
    ladder: Ladder,
    host: str,
    port: int,
    cluster: str | None,
    observer: Observer,
    say: Callable[[str], None],
) -> None:
    """Workers and copies of bots last only while there are games to play."""
    observer, tried = _Warnings(observer), Tried()
    _require_sandbox(ladder.league)

    def pool_for(league: League, copies: BotCopies) -> Pool:
        return open_pool(league.hosting, ladder.out, copies, observer, league.workers, cluster)

    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        helpers = stack.enter_context(Helpers(ladder, listener))
        copies = stack.enter_context(BotCopies(observer))
        runner = stack.enter_context(
            closing(Runner(ladder.out, pool_for(ladder.league, copies), observer))
        )
        watch = _Watch(ladder, runner.store, helpers, observer)
        rounds = LadderRounds(watch.next_league(), watch.news, runner, copies, tried, observer)
        _start_helpers(ladder, helpers)
        place = f"[{host}]" if ":" in host else host
        say(f"Serving {ladder.league.name} at http://{place}:{listener.getsockname()[1]}/")
        patience = _play(runner, rounds, watch, observer)
        while True:
            league = watch.next_league(patience)
            with BotCopies(observer) as copies:
                try:
                    with closing(pool := pool_for(league, copies)):
                        runner.use(pool)
                        rounds = LadderRounds(league, watch.news, runner, copies, tried, observer)
                        patience = _play(runner, rounds, watch, observer)
                except ArenaError as error:
                    observer.warn(f"no games are played for now: {error}")
                    patience = _AFTER_TROUBLE


def _play(runner: Runner, rounds: LadderRounds, watch: _Watch, observer: Observer) -> float:
    """Returns how long to wait for news before playing again without."""
    try:
        runner.play(rounds)
    except ArenaError as error:
        observer.warn(f"no games are played for now: {error}")
        return _AFTER_TROUBLE
    if rounds.is_over:
        return 0
    runner.store.save_fact(FINAL, "" if watch.closed_at is None else "yes")
    return inf
