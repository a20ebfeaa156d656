"""This module is the main process of `arena serve`. It plays the games, and alone stores them."""

import shutil
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from time import sleep

from arena.commands.freeze import is_frozen, mark_submissions, write_frozen
from arena.commands.ladder_requests import Answer, Request
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import listed
from arena.config.league import League, read_league, require_secrets_of
from arena.process.launcher import Launcher
from arena.results.finality import describe_frozen
from arena.runner.copies import BotCopies
from arena.runner.extension import ExtensionRounds
from arena.runner.ladder import LadderRounds
from arena.runner.league import LeagueRounds, Tried
from arena.runner.runner import Runner, open_pool
from arena.runner.versions import check_names_to_keep, names_of_game
from arena.server.closing import may_freeze_itself
from arena.server.frozen import FrozenLadder
from arena.server.helpers import Helpers
from arena.server.ladder import Ladder
from arena.server.notices import forget_notices, keeping, report_losses
from arena.server.publisher import PAGES
from arena.server.status import StatusBoard
from arena.server.watching import LeagueWatch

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


class _CollectedWarnings(Observer):
    """This observer keeps the warnings, for the answer to a request."""

    def __init__(self) -> None:
        self.warnings: list[str] = []

    def warn(self, text: str) -> None:
        self.warnings.append(text)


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


class _Server:
    """This class does the runner's work: it answers requests, and plays whatever is due.

    `announce` is called once, when the site is up.
    """

    def __init__(
        self,
        ladder: Ladder,
        runner: Runner,
        helpers: Helpers,
        cluster: str | None,
        terminal: Observer,
        announce: Callable[[], None],
    ) -> None:
        self._ladder = ladder
        self._runner = runner
        self._store = runner.store
        self._helpers = helpers
        self._cluster = cluster
        self._terminal = terminal
        self._observer = _NewWarningsOnly(terminal)
        self._announce = announce
        self._is_site_up = False
        self._tried = Tried()
        self._status = StatusBoard(ladder, terminal)
        self._watch = LeagueWatch(ladder, self._store, self._status, self._observer)
        self._frozen = FrozenLadder(ladder, self._store, self._status, self._observer)

    def run(self, keep: Sequence[str]) -> None:
        """Keep the games that `keep` names, and then serve for ever."""
        if keep:
            self._keep(keep)
        while True:
            try:
                self._step()
            except ArenaError as error:
                if not self._is_site_up:
                    raise
                self._status.set_trouble(str(error))
                self._watch.read_again(after=_SECONDS_AFTER_TROUBLE)
            sleep(_IDLE_SECONDS)

    def _step(self) -> None:
        self._helpers.restart_dead()
        for file, request in self._ladder.requests.waiting().items():
            self._ladder.requests.answer(file, self._answer(request))
        if self._store.finality().is_frozen:
            self._serve_frozen()
        else:
            self._ladder.finish_removals()
            if league := self._watch.changed_league():
                self._play(league)

    def _open_site(self) -> None:
        """Start the helpers, unless that is done. The publisher needs a stored manifest."""
        if not self._is_site_up:
            _start_helpers(self._ladder, self._helpers)
            self._is_site_up = True
            self._announce()

    def _is_wanted(self) -> bool:
        """Tell whether a request is waiting, which ends any play.

        A play calls this several times a second, so it is also where dead helpers are restarted.
        """
        self._helpers.restart_dead()
        return bool(self._ladder.requests.waiting())

    @contextmanager
    def _new_workers(self, league: League) -> Iterator[BotCopies]:
        """Give the runner workers, and yield copies of bots, that last only for one play."""
        out, observer = self._ladder.out, self._observer
        with BotCopies(observer) as copies:
            pool = open_pool(league.hosting, out, copies, observer, league.workers, self._cluster)
            with closing(pool):
                self._runner.use(pool)
                yield copies

    def _rounds_of(
        self, league: League, copies: BotCopies, keep: Sequence[str] = ()
    ) -> LeagueRounds:
        return LeagueRounds(
            league,
            self._runner,
            copies,
            self._observer,
            tried=self._tried,
            keep=keep,
            report_losses=partial(report_losses, self._ladder, self._terminal, keep),
        )

    def _play(self, league: League) -> None:
        """Play what a league lacks, and freeze the results if that makes them final."""
        watch = self._watch
        with self._new_workers(league) as copies:
            edits = watch.file_edits()
            rounds = LadderRounds(
                league,
                rounds_of=partial(self._rounds_of, copies=copies),
                news=watch.changed_league,
                # An edited game or bot needs new copies and new trials, and so a new play.
                must_stop=lambda: self._is_wanted() or watch.file_edits() != edits,
                store=self._store,
                copies=copies,
            )
            rounds.prepare()
            self._status.set_trouble("")
            self._open_site()
            self._runner.play(rounds)
        if rounds.is_over:
            watch.read_again()
        elif may_freeze_itself(self._store, self._ladder.league):
            self._freeze_if_settled()

    def _freeze_if_settled(self) -> None:
        """Freeze a closed ladder whose games are all played, unless something has changed since."""
        last_upload = self._ladder.last_upload()  # This is read first, so that none is missed.
        if self._watch.is_settled():
            self._frozen.mark_extension()  # The results must not seem final even for a moment.
            self._store.freeze()
            mark_submissions(self._store)
            self._frozen.settle_uploads(last_upload)

    def _serve_frozen(self) -> None:
        """Play only the uploads that an extension let in, and say what else has changed."""
        self._frozen.take_stock()
        self._open_site()
        if not (league := self._watch.changed_league()):
            return
        try:
            self._admit_uploads(league)
        except ArenaError:
            self._frozen.report_differences(league)
            raise
        self._status.set_trouble("")
        # An entry that is about to be admitted is no difference.
        if not (self._ladder.uploads.queue() or self._frozen.late_versions()):
            self._frozen.report_differences(league)

    def _admit_uploads(self, league: League) -> None:
        """Play the games of the accepted uploads that came after the freezing, if there are any."""
        last_upload = self._ladder.last_upload()
        if self._ladder.uploads.queue() or not (versions := self._frozen.late_versions()):
            return
        with self._new_workers(league) as copies:
            rounds = ExtensionRounds(
                league, versions, self._runner, copies, self._observer, must_stop=self._is_wanted
            )
            self._runner.play(rounds)
        if rounds.is_over:
            self._watch.read_again()
        else:
            self._frozen.settle_uploads(last_upload)

    def _answer(self, request: Request) -> Answer:
        """Do what an organiser has asked, on the site or with `arena freeze`."""
        said, has_changed = _CollectedWarnings(), False
        try:
            if request.action == "keep":
                with keeping(self._ladder, self._store, request.notice) as names:
                    self._keep(names)
            elif request.action == "look":
                self._watch.read_again()
            else:
                is_freezing = request.action == "freeze"
                if is_freezing:
                    self._frozen.mark_extension()
                has_changed = write_frozen(self._store, said, frozen=is_freezing)
        except ArenaError as error:
            return Answer(error=str(error))
        finally:
            if self._store.finality().is_frozen:
                self._frozen.take_stock()
        return Answer(has_changed=has_changed, warnings=tuple(said.warnings))

    def _keep(self, names: Sequence[str]) -> None:
        """Let the stored games of changed bots and games go on counting, or raise ArenaError."""
        if self._store.finality().is_frozen:
            raise ArenaError(
                f"--keep can change nothing, since {describe_frozen(self._ladder.out)}"
            )
        self._watch.read_again()
        with BotCopies(self._observer) as copies:
            self._rounds_of(self._watch.read(), copies, names).prepare(with_trials=False)
        forget_notices(self._ladder, names)
        self._terminal.note(f"the stored games of {listed(names)} go on counting")


def _names_to_keep(league: League, keep: Sequence[str]) -> list[str]:
    """Return the names in `keep` as a notice knows them. Raise ArenaError for a wrong one.

    A notice knows a game by its own name, where the user may have given its file's.
    """
    games = [division.terms.game for division in league.divisions]
    bots = {bot.name for division in league.divisions for bot in division.bots}
    check_names_to_keep(keep, bots, games)
    own_names = {name: game.name for game in games for name in names_of_game(game) - bots}
    return [own_names.get(name, name) for name in keep]


def serve(
    file: Path,
    out: Path,
    host: str,
    port: int,
    cluster: str | None,
    observer: Observer,
    say: Callable[[str], None],
    *,
    keep: Sequence[str] = (),
    proxy: str | None = None,
) -> None:
    """Serve a ladder and play its games, until the process is stopped.

    `say` is given a line with the site's address. Before that, trouble raises ArenaError. After
    it, trouble with the games is only a warning, and they are tried again later. `keep` names the
    bots and games that have changed since the last run, and whose stored games go on counting.
    `proxy` is the address of a reverse proxy whose headers the site may trust.
    """
    # These checks come before the ladder, which makes its folder, so a mistake changes nothing.
    as_written = read_league(file, playable=False)
    keep = _names_to_keep(as_written, keep)
    if not is_frozen(out):
        require_secrets_of(as_written)
    ladder = Ladder(file, out)
    league = ladder.league
    _require_sandbox(league)
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        helpers = stack.enter_context(Helpers(ladder, listener, proxy))
        # Each play brings its own workers, so this first pool never starts any.
        idle_pool = open_pool(league.hosting, ladder.out, helpers, observer, workers=1)
        runner = stack.enter_context(closing(Runner(ladder.out, idle_pool, observer)))
        stack.enter_context(ladder.requests.taken())
        url_host = f"[{host}]" if ":" in host else host
        address = f"http://{url_host}:{listener.getsockname()[1]}/"
        announce = partial(say, f"Serving {league.name} at {address}")
        _Server(ladder, runner, helpers, cluster, observer, announce).run(keep)
