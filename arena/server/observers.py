"""These observers decide which of its runner's messages a ladder passes on."""

from arena.common.observer import Observer


class NewWarningsOnly(Observer):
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


class CollectedWarnings(Observer):
    """This observer keeps the warnings, for the answer to a request."""

    def __init__(self) -> None:
        self.warnings: list[str] = []

    def warn(self, text: str) -> None:
        self.warnings.append(text)
