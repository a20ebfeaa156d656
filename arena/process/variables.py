"""This module lists the environment variables that arena gives to bots."""

from arena.process import sandbox
from arena.process.watchdog import MARK_VARIABLE

ENTRY_VARIABLE = "ARENA_ENTRY"  # It tells a harness where the entry's file is.


def thread_variables(cores: int) -> dict[str, str]:
    """Return the variables that keep numerical libraries from starting more threads than this."""
    names = [f"{name}_NUM_THREADS" for name in ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA")]
    return dict.fromkeys([*names, "VECLIB_MAXIMUM_THREADS"], str(cores))


FOR_EVERY_BOT = {
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",  # The order of a set would otherwise make moves unrepeatable.
    **thread_variables(1),
}
# A sandboxed bot gets these in place of the organiser's variables, which may hold secrets.
IN_SANDBOX = {
    "PATH": sandbox.SYSTEM_PATH,
    "LANG": "C.UTF-8",
    "HOME": sandbox.HOME,
    "XDG_CACHE_HOME": sandbox.CACHE,
    **dict.fromkeys(("USER", "LOGNAME"), sandbox.USER_NAME),
}
# These get their values as a bot starts: from arena, or from the shell that it starts bots with.
_AT_LAUNCH = ("PYTHONPATH", "PYTHONSAFEPATH", "JAVA_TOOL_OPTIONS", "PWD", "OLDPWD", "SHLVL", "_")
OWN_NAMES = frozenset((*FOR_EVERY_BOT, *IN_SANDBOX, *_AT_LAUNCH, MARK_VARIABLE, ENTRY_VARIABLE))
