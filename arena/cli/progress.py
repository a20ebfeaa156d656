"""Progress is shown on stderr, as live bars on a terminal and as plain lines anywhere else."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import perf_counter

from arena.cli.output import BOT_FAILED, complain
from arena.common.observer import Observer
from arena.common.text import duration, one_line, printable

_FIRST_LINE_SECONDS = 2.0
_LONGEST_SILENCE_SECONDS = 60.0


class _Pace:
    """This measures how fast one task's games are played, leaving out those already stored."""

    def __init__(self, done: int) -> None:
        self.started = perf_counter()
        self._done_before = done

    def describe(self, done: int, total: int | None, remark: str) -> str:
        """Say how many games are done, how fast they go and, given a total, how long is left."""
        parts = [f"{done:,} games" if total is None else f"{done:,}/{total:,} games"]
        seconds = perf_counter() - self.started
        if done > self._done_before and seconds:
            speed = (done - self._done_before) / seconds
            parts.append(f"{speed:,.0f}/s" if speed >= 9.95 else f"{speed:.2g}/s")
            if total is not None:
                left = max(1, (total - done) / speed)
                parts.append(
                    f"{duration(left)} left" if done < total else f"in {duration(seconds)}"
                )
        if remark:
            parts.append(remark)
        return ", ".join(parts)


class _Lines(Observer):
    """This observer prints progress as lines, which come less often as a task goes on."""

    def __init__(self) -> None:
        self._paces: dict[str, _Pace] = {}
        self._due: dict[str, float] = {}  # The age at which each task's next line is due.
        self.has_fallen_short = False

    def note(self, text: str) -> None:
        complain(text)

    def warn(self, text: str) -> None:
        self.note(f"warning: {text}")

    def fall_short(self, text: str) -> None:
        self.has_fallen_short = True
        self.note(f"stopped: {text}")

    def progress(self, label: str, done: int, total: int | None, remark: str = "") -> None:
        pace = self._paces.setdefault(label, _Pace(done))
        self._draw(label, done, total, pace.describe(done, total, remark))

    def _draw(self, label: str, done: int, total: int | None, text: str) -> None:
        """Show a task's progress if a line is due, or if the task has just finished."""
        age = perf_counter() - self._paces[label].started
        due = self._due.setdefault(label, _FIRST_LINE_SECONDS)
        if age > due or (done == total and due < inf):
            self.note(f"{one_line(label)}: {text}")
            wait = min(_LONGEST_SILENCE_SECONDS, _FIRST_LINE_SECONDS + age / 4)
            self._due[label] = inf if done == total else age + wait


class _Bars(_Lines):
    """This observer draws a live bar for each task, and prints notes above the bars."""

    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskID, TextColumn

        super().__init__()
        self._tasks: dict[str, TaskID] = {}
        self._bars = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=10),
            TextColumn("{task.fields[text]}", markup=False),
            console=Console(stderr=True),
            auto_refresh=False,
            redirect_stdout=False,
        )

    def note(self, text: str) -> None:
        self._bars.console.out(printable(text), highlight=False)

    def _draw(self, label: str, done: int, total: int | None, text: str) -> None:
        if label not in self._tasks:
            self._tasks[label] = self._bars.add_task(one_line(label), total=total, text=text)
            self._bars.start()
        self._bars.update(self._tasks[label], completed=done, total=total, text=text, refresh=True)

    def finish(self) -> None:
        if self._bars.live.is_started:
            self._bars.stop()


def _can_draw_bars() -> bool:
    """Tell whether stderr is a terminal on which a line can be drawn again."""
    if not sys.stderr.isatty():
        return False
    from rich.console import Console

    # On an old console of Windows, rich moves the cursor through stdout, even for stderr.
    return sys.stdout.isatty() or not Console(stderr=True).legacy_windows


@contextmanager
def watching() -> Iterator[Observer]:
    """Give an observer that shows progress in the way that suits stderr, and finish it after.

    If the task has fallen short, the command then exits with BOT_FAILED.
    """
    observer = _Bars() if _can_draw_bars() else _Lines()
    try:
        yield observer
    finally:
        observer.finish()
    if observer.has_fallen_short:
        sys.exit(BOT_FAILED)
