"""A lock keeps other runs away from a file or a folder, and dies with its process."""

import fcntl
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

assert sys.platform != "win32"


def lock(file: IO[Any], *, wait: bool = True, shared: bool = False) -> None:
    """Lock an open file until it is closed. Without `wait`, raise BlockingIOError if it is held."""
    kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    fcntl.flock(file, kind if wait else kind | fcntl.LOCK_NB)


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Keep others who call this out of a folder meanwhile, if it exists and can be locked."""
    with ExitStack() as stack:
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
