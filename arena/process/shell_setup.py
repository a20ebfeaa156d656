"""A shell sets the kernel's limits, and fills a sandbox's folder, before it becomes the bot."""

from arena.process import sandbox
from arena.process.files import MAX_BYTES

# Runtimes reserve data that they never touch; the real limit is on resident memory.
_RESERVE_ALLOWANCE = 2**29


def setup_commands(memory: int, *, building: bool, sandboxed: bool) -> str:
    """Return the shell commands that run just before a bot or a build."""
    ulimits = _ulimit_commands(memory, building=building, sandboxed=sandboxed)
    limits = f"{{ {ulimits}; }} 2>/dev/null"
    if sandboxed and not building:
        return f"{sandbox.FILL_OWN_COPY} || exit; {limits}"
    return limits


def _ulimit_commands(memory: int, *, building: bool, sandboxed: bool) -> str:
    """Return the shell commands that set the kernel's limits for a bot or a build.

    They forbid core dumps, and cap the data that can be allocated between two checks of the
    resident memory. In a sandbox they also cap processes and the size of a file. A sandboxed
    bot's open files are capped too, but a build's are not.
    """
    commands = ["ulimit -c 0", f"ulimit -d {(2 * memory + _RESERVE_ALLOWANCE) // 1024}"]
    if sandboxed:
        commands += [f"ulimit -u {sandbox.MAX_TASKS}", f"ulimit -f {MAX_BYTES // 1024}"]
        if not building:
            commands.append(f"ulimit -n {sandbox.MAX_OPEN_FILES}")
    return "; ".join(commands)
