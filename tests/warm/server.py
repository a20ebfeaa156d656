"""A fork server imports arena once, and then forks a process for each request.

It runs as `python -m tests.warm.server KIND LISTENER`. KIND says what to import, and LISTENER is
its socket's descriptor. It ends when its input does.
"""

import atexit
import ctypes
import fcntl
import gc
import os
import pickle
import runpy
import select
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path

from tests.warm import client

PRELOADED = {
    "workers": """
        arena.games.anirac arena.workers.worker_process multiprocess.connection
        multiprocess.resource_tracker multiprocess.spawn pyseccomp
    """,
    "repeaters": "arena.referee.repeatability",
    "readers": "arena.handins.likeness arena.handins.programs",
    "commands": """
        arena.cli arena.cli.events arena.cli.progress arena.cli.tables arena.cli.verdicts
        arena.commands.balance arena.commands.check arena.commands.import_class arena.commands.run
        arena.commands.tune arena.commands.versus arena.games.anirac arena.report.contents
        arena.server.checker arena.server.inviting arena.server.publisher arena.server.serving
        arena.server.web.app matplotlib.backends.backend_agg matplotlib.backends.backend_svg
        matplotlib.style arena.report.plots numpy.random pyseccomp rich.cells tests.warm.stand_ins
    """,
}
MOST_DESCRIPTORS = 16


def preload(kind):
    for name in PRELOADED[kind].split():
        # An extra may be missing. A module that is broken fails again in the fork that needs it.
        with suppress(Exception):
            import_module(name)
    gc.freeze()  # A collection in a fork would otherwise copy most of the server's memory.


def serve(listener):
    """Fork for each request. Only a fork returns, with its request and the descriptors sent."""
    while listener in select.select([listener, sys.stdin], [], [])[0]:
        caller, _ = listener.accept()
        if os.fork() == 0:
            listener.close()
            return supervise(caller)
        caller.close()
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    os._exit(0)


def supervise(caller):
    """Fork the process that is wanted, and report its exit status. Only the fork returns."""
    _, descriptors, *_ = socket.recv_fds(caller, 1, MOST_DESCRIPTORS)
    with Connection(caller.detach()) as connection:
        try:
            request = pickle.loads(connection.recv_bytes())
        except (EOFError, OSError):  # The caller has been killed, and nobody reads a traceback.
            os._exit(0)
        if (pid := os.fork()) == 0:
            # The caller may signal the process as soon as it has the id, so this comes first.
            os.setsid()
            signal.pthread_sigmask(signal.SIG_SETMASK, request.blocked_signals)
            connection.send(os.getpid())
            return request, descriptors
        for descriptor in descriptors:
            os.close(descriptor)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        with suppress(OSError):  # The caller has been killed.
            connection.send(status)
    os._exit(0)


def renumber(descriptors, numbers):
    """Give each of the descriptors the number that the caller knows it by."""
    out_of_the_way = [fcntl.fcntl(old, fcntl.F_DUPFD, max(numbers) + 1) for old in descriptors]
    for old in descriptors:
        os.close(old)
    for old, number in zip(out_of_the_way, numbers, strict=True):
        os.dup2(old, number)
        os.close(old)


def take_environment(env):
    """Replace this process's variables, and let `Workspace.processes` see its TMPDIR."""
    # Other processes see only the memory that held the first variables, so TMPDIR goes there.
    getenv = ctypes.CDLL(None).getenv
    getenv.restype = ctypes.c_void_p
    folder = os.fsencode(env.get("TMPDIR", ""))[: client.LABEL_BYTES]
    ctypes.memmove(getenv(client.LABEL_VARIABLE.encode()), folder, len(folder))
    os.environ.clear()
    os.environ.update(env)
    tempfile.tempdir = None


def run_as_python(words):
    """Do what `python [-P] -m MODULE ...` or `python [-P] -c CODE ...` does."""
    if words[0] == "-Pc":
        words = ["-P", "-c", *words[1:]]
    del sys.path[0]
    if words[0] == "-P":
        words = words[1:]
    else:
        sys.path.insert(0, os.getcwd())
    option, target, *arguments = words
    sys.argv = [option, *arguments]
    if option == "-c":
        exec(target, {"__name__": "__main__"})
    else:
        if target != "arena":  # Python warns if a module, but not a package, is imported already.
            sys.modules.pop(target, None)
        runpy.run_module(target, run_name="__main__", alter_sys=True)


def run_command(words, address):
    """Run a command or a ladder's helper, which in turn forks all the Pythons that it needs."""
    from tests.warm import stand_ins

    servers = address.parent
    with (
        stand_ins.forked_helpers(address),
        stand_ins.forked_readers(servers),
        stand_ins.forked_repeaters(servers),
        stand_ins.forked_workers(servers),
    ):
        run_as_python(words)


class QuickExit:
    """This context ends a fork after its exit handlers, without taking every module apart.

    That would cost more than a short command does. An uncaught exception still ends it as usual.
    """

    def __init__(self):
        self._status = None
        atexit.register(self._end)  # The first handler to be registered is the last to run.

    def __enter__(self):
        pass

    def __exit__(self, _kind, error, _traceback):
        if error is None:
            self._status = 0
        elif isinstance(error, SystemExit) and isinstance(error.code, int):
            self._status = error.code

    def _end(self):
        if self._status is not None:
            with suppress(OSError, ValueError):  # Python's own exit then reports the failure.
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(self._status)


def main(kind, descriptor):
    listener = socket.socket(fileno=int(descriptor))
    address = Path(listener.getsockname())
    quick_exit = QuickExit()
    preload(kind)
    request, descriptors = serve(listener)
    renumber(descriptors, request.descriptor_numbers)
    take_environment(request.env)
    os.chdir(request.cwd)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()  # Unlike `random`, it would give every fork the same numbers.
    if kind == "readers":  # A reader refuses its jobs unless it is its caller's child.
        os.getppid = lambda: request.caller
    with quick_exit:
        if kind == "commands":
            run_command(request.words, address)
        else:
            run_as_python(request.words)


if __name__ == "__main__":
    main(*sys.argv[1:])
