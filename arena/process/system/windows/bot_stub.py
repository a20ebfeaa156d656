"""This script is what a referee runs in place of a bot, as the `__main__.py` of a stub's .exe.

It tells the worker where its stdin and stdout are, and the worker starts the real bot on them. The
worker then ends this process with the bot's status, or ends the bot if this is killed first.
"""

import _winapi
import ctypes
import os
import sys
import time

assert sys.platform == "win32"

_WAIT_MS = 1000


def _maker_of(handle: int) -> int:
    """Return the id of the process that has made a pipe, or 0 for any other file.

    This waits for any write to the pipe, so the worker, which may be its reader, cannot ask.
    """
    pid = ctypes.c_ulong()
    ctypes.WinDLL("kernel32").GetNamedPipeServerProcessId(
        ctypes.c_void_p(handle), ctypes.byref(pid)
    )
    return pid.value


def _connect(address: str) -> int:
    """Open the worker's pipe, which serves one stub at a time."""
    while True:
        try:
            return _winapi.CreateFile(
                address, _winapi.GENERIC_WRITE, 0, _winapi.NULL, _winapi.OPEN_EXISTING, 0, 0
            )
        except OSError as error:
            if error.winerror != _winapi.ERROR_PIPE_BUSY:
                sys.exit(1)  # The game is over.
        try:  # noqa: SIM105  Importing `contextlib` would delay the bot.
            _winapi.WaitNamedPipe(address, _WAIT_MS)
        except OSError:
            pass


def main(address: str, seat: int) -> None:
    """Have the worker start a bot, and wait to be ended."""
    stdin = _winapi.GetStdHandle(_winapi.STD_INPUT_HANDLE) or 0
    stdout = _winapi.GetStdHandle(_winapi.STD_OUTPUT_HANDLE) or 0
    words = (os.getpid(), stdin, stdout, _maker_of(stdout), seat, *sys.argv[1:])
    request = "\0".join(map(str, words)).encode("utf-16-le", "surrogatepass")
    _winapi.WriteFile(_connect(address), request)
    while True:
        time.sleep(3600)
