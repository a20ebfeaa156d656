"""A task tells its user what is going on through an observer."""


class Observer:
    """An observer receives a task's messages and progress. This base class discards them."""

    def note(self, text: str) -> None:
        """Tell the user something that is worth knowing."""

    def warn(self, text: str) -> None:
        """Tell the user something that may need putting right."""

    def fall_short(self, text: str) -> None:
        """Tell the user why a task has ended with games unplayed, and what to do about it."""
        self.warn(text)

    def progress(self, label: str, done: int, total: int | None, remark: str = "") -> None:
        """Show that `done` of `total` games are played. A label's first call marks its start."""

    def finish(self) -> None:
        """End the display of progress, since no more games will be played."""
