"""A served ladder's runner is the only writer of its results, so others hand it requests.

A request and its answer are files in the ladder's folder.
"""

import json
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter, sleep, time_ns
from typing import Literal, NamedTuple

from arena.common import out_folder
from arena.process import system

_POLL_SECONDS = 0.05


class Request(NamedTuple):
    """A request asks the runner to do one thing. With "look", it only takes in what has changed."""

    action: Literal["freeze", "reopen", "keep", "look"]
    alert: str = ""  # The id of the alert whose games are to be kept.


class Answer(NamedTuple):
    """An answer says what came of a request."""

    has_changed: bool = False
    warnings: tuple[str, ...] = ()
    error: str = ""


def save_json(path: Path, value: object) -> None:
    """Replace a JSON file in one step, so that no other process reads half of it."""
    draft = path.with_name(f".{secrets.token_hex(8)}")
    try:
        draft.write_text(json.dumps(value), "utf-8")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class Requests:
    """This class holds both ends of the exchange, for the ladder whose results are in `out`."""

    def __init__(self, out: Path) -> None:
        self._folder = out / out_folder.LADDER / "requests"
        self._lock = self._folder / "lock"  # The runner holds a lock on this while it serves.

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Let others know that this process takes requests. Those to an earlier one are dropped."""
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir()
        with self._lock.open("w") as lock:
            system.lock(lock)
            yield

    def are_taken(self) -> bool:
        """Tell whether the ladder is being served."""
        try:
            with self._lock.open() as lock:
                system.lock(lock, wait=False, shared=True)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    def ask(self, request: Request, seconds: float) -> Answer | None:
        """Hand over a request, and return its answer.

        Return None if the server stops first, or if `seconds` pass. The request then stands.
        """
        file = self._folder / f"{time_ns()}-{secrets.token_hex(4)}.request"
        answer_file = file.with_suffix(".answer")
        deadline = perf_counter() + seconds
        save_json(file, request)
        try:
            while not answer_file.exists():
                if perf_counter() > deadline or not self.are_taken():
                    return None
                sleep(_POLL_SECONDS)
        except KeyboardInterrupt:
            file.unlink(missing_ok=True)
            raise
        has_changed, warnings, error = json.loads(answer_file.read_bytes())
        file.unlink(missing_ok=True)
        answer_file.unlink()
        return Answer(has_changed=has_changed, warnings=tuple(warnings), error=error)

    def waiting(self) -> dict[Path, Request]:
        """Return the requests that have no answer yet, by their files and with the oldest first."""
        requests = {}
        for file in sorted(self._folder.glob("*.request")):
            with suppress(FileNotFoundError):  # It has just been answered or withdrawn.
                requests[file] = Request._make(json.loads(file.read_bytes()))
        return requests

    def answer(self, file: Path, answer: Answer) -> None:
        """Answer the request in `file`. If the answer cannot be saved, the request stands."""
        save_json(file.with_suffix(".answer"), answer)
        file.unlink(missing_ok=True)
