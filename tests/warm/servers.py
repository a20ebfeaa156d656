"""These are the fork servers of one pytest process, and the rule for what they may start.

Most of a short command's time goes into imports, which a server has already done. A fork is a real
process, with its own folder, variables, streams, signals and exit status. But it is not its
caller's child, nor in its caller's process group. It has the server's umask and limits, and `ps`
shows the server's command line. A test that depends on any of those is marked `cold`.
"""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, nullcontext
from itertools import cycle
from pathlib import Path

from multiprocess import resource_tracker

from arena.referee import repeatability
from tests.warm import client, stand_ins

ROOT = Path(__file__).parents[2]
# No import reads these variables, so a fork may have other values than its server.
READ_LATER = {
    "TMPDIR",
    "PATH",
    "PYTEST_CURRENT_TEST",
    "ARENA_TOKEN",
    "ARENA_OUTAGE_SECONDS",
    "no_proxy",
}
PLAIN_OPTIONS = {"cwd", "env", "stdin", "stdout", "stderr", "text", "start_new_session"}


def read_at_start(env):
    """Return the variables that may affect Python's start, or an import."""
    variables = {"PYTHONHASHSEED": "random"} | dict(env)
    return {name: value for name, value in variables.items() if name not in READ_LATER}


class ForkServers:
    """This class starts each server when it is first needed, and ends them all when it closes."""

    def __init__(self):
        self._is_on = sys.platform == "linux"
        self._owner = os.getpid()
        self._env = dict(os.environ)
        self._started = set()
        self._resources = ExitStack()
        # A socket's path must be short, and pytest's own folders are not.
        self._folder = Path(self._resources.enter_context(tempfile.TemporaryDirectory()))
        # All forks of a server share its hash seed. With two servers in turn, a test that compares
        # two commands still notices an answer that depends on the order of a set.
        self._turns = cycle(("commands-a", "commands-b"))
        self._resources.enter_context(stand_ins.with_popen(repeatability, self._popen_repeater))

    def close(self):
        self._resources.close()

    @contextmanager
    def turned_off(self):
        """Give every process a cold start within this context."""
        was_on, self._is_on = self._is_on, False
        try:
            yield
        finally:
            self._is_on = was_on

    def popen(self, command, **options):
        """Start a command as Popen does, but fork `python -m arena` if a fork can stand in."""
        is_arena = [word for word in command if word != "-P"][:3] == [sys.executable, "-m", "arena"]
        is_plain = options.keys() <= PLAIN_OPTIONS and self._suits(options["env"])
        if is_arena and is_plain and not hides_a_module(options["cwd"]):
            self._start_for_commands(name := next(self._turns))
            return client.ForkedPopen(self._folder / name, command, **options)
        return subprocess.Popen(command, **options)

    def forked_workers(self):
        """Return a context in which this process forks its workers, if forks can stand in."""
        if self._suits(os.environ):
            self._start("workers", hash_seed="0")
            resource_tracker.ensure_running()  # As a fork, it would seem left over from one test.
            return stand_ins.forked_workers(self._folder)
        return nullcontext()

    def _popen_repeater(self, command, **options):
        """Start a process that repeats a game for this one, as a fork if that can stand in."""
        if self._suits(os.environ):
            self._start_repeaters()
            return stand_ins.forked_repeater(self._folder, command, **options)
        return subprocess.Popen(command, **options)

    def _suits(self, env):
        """Tell whether a fork can stand in for a process with the variables `env`."""
        if os.getpid() != self._owner:  # A test's own fork would start servers unknown to pytest.
            return False
        return self._is_on and read_at_start(env) == read_at_start(self._env)

    def _start_for_commands(self, name):
        """Start a server of commands, and all the servers that a command may call."""
        self._start(name)
        self._start("readers")
        self._start("workers", hash_seed="0")
        self._start_repeaters()

    def _start_repeaters(self):
        for seed in stand_ins.REPEATER_SEEDS:
            self._start(f"repeaters-{seed}", hash_seed=seed)

    def _start(self, name, hash_seed="random"):
        """Start a server unless it runs. Callers can queue at its socket while it imports."""
        if name in self._started:
            return
        self._started.add(name)
        kind = name.partition("-")[0]
        variables = {"PYTHONHASHSEED": hash_seed, client.LABEL_VARIABLE: " " * client.LABEL_BYTES}
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(self._folder / name))
            listener.listen()
            process = subprocess.Popen(
                [sys.executable, "-m", "tests.warm.server", kind, str(listener.fileno())],
                cwd=ROOT,
                env=self._env | variables,
                pass_fds=[listener.fileno()],
                start_new_session=True,
                # A fork keeps the server's stream objects, which must not take a pipe for a file.
                **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
            )
        self._resources.enter_context(process)


def hides_a_module(folder):
    """Tell whether a command in `folder` would import one of its files in place of a library."""
    return any(file.stem in sys.modules for file in Path(folder).glob("*.py"))
