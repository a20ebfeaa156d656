"""This module opens a file, a pipe or stdin, gzipped or not, for a reader that has to seek."""

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from shutil import copyfileobj
from stat import S_ISFIFO
from tempfile import TemporaryFile
from typing import BinaryIO, cast

STDIN = Path("-")
_GZIP_START = b"\x1f\x8b"


@contextmanager
def open_unpacked(path: Path) -> Iterator[BinaryIO]:
    """Give the contents of `path` as a file that can seek. Raise OSError if they cannot be read.

    What cannot be read in place goes through a temporary file, so that it takes no memory.
    """
    is_stdin = path == STDIN
    with open(0 if is_stdin else path, "rb", closefd=not is_stdin) as given, ExitStack() as files:

        def new_file() -> BinaryIO:
            return cast(BinaryIO, files.enter_context(TemporaryFile()))

        file: BinaryIO = given
        is_pipe = S_ISFIFO(os.fstat(file.fileno()).st_mode)  # Windows says that one can seek.
        if is_pipe or not file.seekable() or file.tell():
            packed, file = file, new_file()
            copyfileobj(packed, file)
            file.seek(0)
        is_gzipped = file.read(len(_GZIP_START)) == _GZIP_START
        file.seek(0)
        if is_gzipped:
            packed, file = file, new_file()
            try:
                copyfileobj(gzip.GzipFile(fileobj=packed, mode="rb"), file)
            except (EOFError, zlib.error, gzip.BadGzipFile):
                raise OSError("it is gzipped, but damaged or cut short") from None
            file.seek(0)
        yield file
