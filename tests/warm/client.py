"""This module asks a fork server for a process, and stands in for Popen while that runs."""

import os
import pickle
import signal
import socket
import subprocess
from multiprocessing.connection import Connection
from typing import NamedTuple

# A server starts with this variable, which each fork overwrites with its test's TMPDIR.
LABEL_VARIABLE = "FORK_LABEL"
LABEL_BYTES = 1000


class Request(NamedTuple):
    """A request describes the process that a server is to make."""

    words: list[str]  # Python's arguments.
    cwd: str
    env: dict[str, str]
    descriptor_numbers: list[int]  # The number that each descriptor sent is to have.
    blocked_signals: set[int]
    caller: int  # The id of the process that asks.


class Fork:
    """A fork is a process in a session of its own, which a server has made for this process."""

    def __init__(self, address, words, descriptors, cwd=None, env=None):
        """Start the process. `descriptors` maps its own numbers to those of this process."""
        descriptors = {0: 0, 1: 1, 2: 2} | descriptors
        request = Request(
            words=[os.fspath(word) for word in words],
            cwd=os.path.abspath(cwd or "."),
            env=dict(os.environ if env is None else env),
            descriptor_numbers=list(descriptors),
            blocked_signals=signal.pthread_sigmask(signal.SIG_BLOCK, ()),
            caller=os.getpid(),
        )
        with socket.socket(socket.AF_UNIX) as server:
            server.connect(os.fspath(address))
            socket.send_fds(server, [b"!"], list(descriptors.values()))
            self._connection = Connection(server.detach())
        self._connection.send_bytes(pickle.dumps(request))
        self.pid = self._connection.recv()
        self._status = None

    def status(self, seconds):
        """Wait up to `seconds`, or for ever with None, and return the exit status if it has one."""
        if self._status is None and self._connection.poll(seconds):
            self._status = self._connection.recv()
            self._connection.close()
        return self._status


class ForkedPopen(subprocess.Popen):
    """This is a Popen of Python, whose process comes from the fork server at `address`."""

    def __init__(self, address, command, **options):
        self._address = address
        super().__init__(command, **options)

    def _execute_child(self, command, _program, _preexec, _close, passed, cwd, env, *rest):
        pipe_ends = rest[3:9]  # These are the read and write ends for stdin, stdout and stderr.
        stdin, _, _, stdout, _, stderr = pipe_ends
        streams = {number: end for number, end in enumerate((stdin, stdout, stderr)) if end != -1}
        descriptors = streams | {number: number for number in passed}
        self._fork = Fork(self._address, command[1:], descriptors, cwd, env)
        self.pid = self._fork.pid
        self._close_pipe_fds(*pipe_ends)

    def poll(self):
        self.returncode = self._fork.status(0)
        return self.returncode

    def wait(self, timeout=None):
        if self._fork.status(timeout) is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()
