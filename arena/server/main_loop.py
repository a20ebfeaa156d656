"""The main loop of `arena serve` plays the games, and alone stores them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from time import monotonic, sleep

from arena.commands.freeze import mark_submissions, write_frozen
from arena.commands.ladder_requests import Answer, Request
from arena.common.errors import ArenaError
from arena.common.observer import Observer
from arena.common.text import listed
from arena.config.league import League
from arena.results.finality import describe_frozen
from arena.runner.copies import BotCopies
from arena.runner.cup_rounds import RoundsWithCups
from arena.runner.extension import ExtensionRounds
from arena.runner.ladder import LadderRounds
from arena.runner.runner import Runner, open_pool
from arena.runner.trials import BackgroundTrials
from arena.server.alerts import forget_alerts, keeping, report_losses
from arena.server.closing import may_freeze_itself
from arena.server.differences import report_differences
from arena.server.frozen import Checked, FrozenLadder
from arena.server.helpers import Helpers
from arena.server.ladder import Ladder
from arena.server.observers import CollectedWarnings, NewWarningsOnly
from arena.server.rule_changes import announce_changes
from arena.server.status import StatusBoard, explain_trouble
from arena.server.watching import LeagueWatch

_IDLE_SECONDS = 0.2
_SECONDS_AFTER_TROUBLE = 10
_SECONDS_BETWEEN_MARKS = 1
_SECONDS_BETWEEN_LOOKS_AT_CUPS = 2


class MainLoop:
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
        self._observer = NewWarningsOnly(terminal)
        self._announce = announce
        self._is_site_up = False
        self._extension_marked_at = 0.0
        self._rounds: RoundsWithCups | None = None  # The latest plan of the league.
        self._cups_looked_at = 0.0
        self._trials = BackgroundTrials(
            lambda hosting, copies, size: open_pool(hosting, ladder.out, copies, terminal, size),
            self._observer,
            runner.allowances.pause,
        )
        self._status = StatusBoard(ladder, terminal)
        self._watch = LeagueWatch(ladder, self._store, self._status, self._observer)
        self._frozen = FrozenLadder(ladder, self._store, self._observer)

    def run(self, keep: Sequence[str]) -> None:
        """Keep the games that `keep` names, and then serve for ever."""
        try:
            if keep:
                self._keep(keep)
            while True:
                self._step_despite_trouble()
                sleep(_IDLE_SECONDS)
        finally:
            self._trials.close()
            with suppress(ArenaError, OSError):  # The stopped ladder may be frozen next.
                self._mark_extension()

    def _step_despite_trouble(self) -> None:
        """Take a step. Once the site is up, an error is only shown, and the step is taken again."""
        try:
            self._step()
        except (ArenaError, OSError) as error:
            if not self._is_site_up:
                raise
            self._status.set_trouble(explain_trouble(error))
            self._watch.read_again(after=_SECONDS_AFTER_TROUBLE)

    def _step(self) -> None:
        for file, request in self._ladder.requests.waiting().items():
            self._ladder.requests.answer(file, self._answer(request))
        self._do_chores()
        if self._store.finality().is_frozen:
            self._serve_frozen()
            return
        try:
            self._ladder.finish_removals()
        except OSError as error:  # The others' games need not wait for that.
            self._observer.warn(
                f"a removed entrant's bot cannot be deleted, and still plays: {error}"
            )
        if league := self._watch.changed_league():
            self._play(league)

    def _do_chores(self) -> None:
        """Do what cannot wait for the end of a play."""
        self._helpers.restart_dead()
        self._status.save()
        self._trials.advance()
        self._status.set_slow_bots(self._trials.slow_bots)
        allowances = self._runner.allowances
        if allowances.end_pauses() or self._trials.has_news():
            self._watch.read_again()
        self._status.set_stopped_bots([*map(allowances.why_barred, sorted(allowances.barred))])
        if monotonic() > self._extension_marked_at + _SECONDS_BETWEEN_MARKS:
            self._mark_extension()

    def _mark_extension(self) -> None:
        self._extension_marked_at = monotonic()
        self._frozen.mark_extension(self._watch.entered)

    def _open_site(self) -> None:
        """Start the helpers, unless that is done. The publisher needs a stored manifest."""
        if not self._is_site_up:
            self._helpers.start_all()
            self._is_site_up = True
            self._announce()

    def _is_wanted(self) -> bool:
        """Tell whether a request is waiting, which ends any play.

        A play calls this several times a second, so it is also where the chores get done.
        """
        self._do_chores()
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
    ) -> RoundsWithCups:
        self._rounds = RoundsWithCups(
            league,
            self._runner,
            copies,
            self._observer,
            background=self._trials,
            keep=keep,
            report_losses=partial(report_losses, self._ladder, self._terminal, keep),
            on_prepared=partial(announce_changes, self._ladder.database, league, copies),
        )
        return self._rounds

    def _news(self) -> League | None:
        """Return the league during a play, if it has changed or one of its cups can move on."""
        if self._rounds and monotonic() > self._cups_looked_at + _SECONDS_BETWEEN_LOOKS_AT_CUPS:
            if self._rounds.has_cup_to_move_on():
                self._watch.read_again()
            self._cups_looked_at = monotonic()
        return self._watch.changed_league()

    def _play(self, league: League) -> None:
        """Play what a league lacks, and freeze the results if that makes them final."""
        watch = self._watch
        with self._new_workers(league) as copies:
            edits = watch.file_edits()
            rounds = LadderRounds(
                league,
                rounds_of=partial(self._rounds_of, copies=copies),
                news=self._news,
                # An edited game or bot needs new copies and new trials, and so a new play.
                must_stop=lambda: self._is_wanted() or watch.file_edits() != edits,
                store=self._store,
                copies=copies,
            )
            rounds.prepare()
            self._status.set_trouble("")
            self._trials.advance()
            self._open_site()
            self._runner.play(rounds)
        if rounds.is_over:
            watch.read_again()
        elif may_freeze_itself(self._store, league) and not (
            self._trials.are_awaited or rounds.is_held_back
        ):
            self._freeze_if_settled()

    def _freeze_if_settled(self) -> None:
        """Freeze a closed ladder whose games are all played, unless something has changed since."""
        checked = Checked.now(self._ladder)  # This is read first, so that none is missed.
        if self._watch.is_settled():
            self._frozen.mark_extension(checked)  # The results must not seem final too soon.
            self._store.freeze()
            mark_submissions(self._store)
            self._frozen.take_stock(checked)

    def _serve_frozen(self) -> None:
        """Play only the late uploads, and say what else has changed."""
        self._trials.start_plan()  # No bot awaits a trial now.
        self._frozen.take_stock(self._watch.entered)
        league = self._watch.changed_league()
        self._open_site()
        if not league:
            return
        try:
            self._admit_uploads(league)
        except ArenaError:
            report_differences(league, self._ladder, self._store, self._status)
            raise
        self._status.set_trouble("")
        # An entry that is about to be admitted is no difference.
        if not (self._ladder.uploads.queue() or self._frozen.late_versions()):
            report_differences(league, self._ladder, self._store, self._status)

    def _admit_uploads(self, league: League) -> None:
        """Play the games of the accepted uploads that the frozen results lack, if there are any."""
        checked = self._watch.entered  # The league has the entries of these, and perhaps of more.
        if not (versions := self._frozen.late_versions()):
            return
        try:
            with self._new_workers(league) as copies:
                rounds = ExtensionRounds(
                    league, versions, self._runner, copies, self._observer, self._is_wanted
                )
                self._runner.play(rounds)
        except ArenaError:
            # A check that ends replaces an entry, and the league is then read again.
            if checked.queued or checked != Checked.now(self._ladder):
                return
            raise
        if rounds.is_over:
            self._watch.read_again()
        else:
            self._frozen.settle_uploads(checked)

    def _answer(self, request: Request) -> Answer:
        """Do what an organiser has asked, on the site or with `arena freeze`."""
        said, has_changed = CollectedWarnings(), False
        try:
            if request.action == "keep":
                with keeping(self._ladder, self._store, request.alert) as names:
                    self._keep(names)
            elif request.action == "look":
                self._watch.read_again()
                self._mark_extension()
            else:
                is_freezing = request.action == "freeze"
                if is_freezing:
                    self._mark_extension()
                has_changed = write_frozen(self._store, said, frozen=is_freezing)
            if self._store.finality().is_frozen:
                self._frozen.take_stock(self._watch.entered)
        except (ArenaError, OSError) as error:
            return Answer(error=str(error))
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
        forget_alerts(self._ladder, names)
        self._terminal.note(f"the stored games of {listed(names)} go on counting")
