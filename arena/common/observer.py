"""How a task tells its user what is going on."""


class Observer:
    """This one says nothing."""

    def note(self, text: str) -> None:
        """Something worth knowing."""

    def warn(self, text: str) -> None:
        """Something that may need putting right."""

    def progress(self, label: str, done: int, total: int | None, remark: str = "") -> None:
        """`done` games of `total` are played. The first call for a label marks its start."""

    def finish(self) -> None:
        """No more games will be played."""
