"""A lock keeps other runs away from a file or a folder, and dies with its process."""

import _winapi
import hashlib
import msvcrt
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import Structure, byref, c_void_p
from ctypes.wintypes import DWORD, HANDLE
from pathlib import Path
from time import sleep
from typing import IO, Any

from arena.process.system.windows import kernel

assert sys.platform == "win32"

_FAIL_IMMEDIATELY, _EXCLUSIVE = 1, 2
_ERROR_LOCK_VIOLATION = 33
_FAR_BYTE = 2**30  # Nobody can read a locked byte, so the one that is locked lies past the end.
_RETRY_MS = 2  # Waiting in short spells lets Ctrl-C through.


class _Overlapped(Structure):
    """This is OVERLAPPED, which here only says where a lock begins."""

    _fields_ = (
        ("Internal", c_void_p),
        ("InternalHigh", c_void_p),
        ("Offset", DWORD),
        ("OffsetHigh", DWORD),
        ("hEvent", HANDLE),
    )


def lock(file: IO[Any], *, wait: bool = True, shared: bool = False) -> None:
    """Lock an open file until it is closed. Without `wait`, raise BlockingIOError if it is held."""
    handle = msvcrt.get_osfhandle(file.fileno())
    flags = _FAIL_IMMEDIATELY | (0 if shared else _EXCLUSIVE)
    while True:
        try:
            kernel.LockFileEx(handle, flags, 0, 1, 0, byref(_Overlapped(Offset=_FAR_BYTE)))
            return
        except OSError as error:
            if error.winerror != _ERROR_LOCK_VIOLATION:
                raise
            if not wait:
                raise BlockingIOError from None
        sleep(_RETRY_MS / 1000)


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Keep others who call this out of a folder meanwhile.

    Windows cannot lock a folder, so a mutex is named after it.
    """
    path = os.fsencode(os.path.normcase(folder.resolve()))
    mutex = kernel.CreateMutex(None, False, f"arena-{hashlib.sha256(path).hexdigest()}")
    try:
        while _winapi.WaitForSingleObject(mutex, _RETRY_MS) == _winapi.WAIT_TIMEOUT:
            pass
        try:
            yield
        finally:
            kernel.ReleaseMutex(mutex)
    finally:
        _winapi.CloseHandle(mutex)
