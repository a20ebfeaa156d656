"""These stand-ins make arena fork from a server wherever it would start another Python.

Most functions return a context in which a stand-in is in place. `servers` is the folder that holds
the servers' sockets.
"""

import os
import subprocess
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace

from multiprocess import popen_spawn_posix, util

from arena.process.system import confinement
from arena.referee import repeatability
from tests.warm.client import Fork, ForkedPopen

REPEATER_SEEDS = [str(seed) for seed in range(repeatability._OTHER_PROCESSES)]


@contextmanager
def replaced(owner, name, stand_in):
    """Patch an attribute. Importing `unittest.mock` for this would add to every server."""
    original = getattr(owner, name)
    setattr(owner, name, stand_in)
    try:
        yield
    finally:
        setattr(owner, name, original)


def with_popen(module, popen):
    """Have one module start its processes with `popen`, and leave every other module alone."""
    return replaced(module, "subprocess", SimpleNamespace(**vars(subprocess) | {"Popen": popen}))


def forked_helpers(address):
    """Have a ladder take its helpers from the server at `address`."""
    from arena.server import helpers

    return with_popen(helpers, partial(ForkedPopen, address))


def forked_readers(servers):
    """Have hand-ins read by forks."""
    return with_popen(confinement, partial(ForkedPopen, servers / "readers"))


def forked_repeater(servers, command, **options):
    """Start a process that repeats a game, from the server with the hash seed that it asks for."""
    seed = options["env"]["PYTHONHASHSEED"]
    return ForkedPopen(servers / f"repeaters-{seed}", command, **options)


def forked_repeaters(servers):
    """Have a game's repetitions in other processes played by forks."""
    return with_popen(repeatability, partial(forked_repeater, servers))


@contextmanager
def forked_workers(servers):
    """Have `multiprocess` fork its workers, and its resource tracker."""
    forks = {}

    def spawn(_program, command, passed):
        words = command[command.index("-c") :]
        fork = Fork(servers / "workers", words, {number: number for number in passed})
        forks[fork.pid] = fork
        return fork.pid

    class Popen(popen_spawn_posix.Popen):
        def poll(self, flag=os.WNOHANG):
            self.returncode = forks[self.pid].status(0 if flag else None)
            return self.returncode

    with replaced(util, "spawnv_passfds", spawn), replaced(popen_spawn_posix, "Popen", Popen):
        yield
