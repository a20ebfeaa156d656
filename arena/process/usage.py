"""A usage is what a bot's processes have taken: processor time, memory, and waits for a core."""

from typing import NamedTuple

NO_WAITS = (
    "this system does not say how long a bot waits for a core, so clocks are wall clocks, and a"
    " busy machine can cost a bot a game; keep it idle, or allow more `time`"
)


class Thread(NamedTuple):
    """The scheduler's counters for one thread."""

    ran: int  # The nanoseconds that it has spent on a core.
    waited: float  # The seconds that it has waited for a core. A wait is added only when it ends.
    runnable: bool  # True if it is running or waiting for a core.


class Usage(NamedTuple):
    """One measurement of a process and all its descendants."""

    cpu: float  # The seconds of processor time, including those of finished children.
    resident: int  # The bytes of resident memory. A shared page counts once for each process.
    threads: dict[int, Thread]  # The threads by id. It is empty where the system does not say.
    pids: list[int]
    clocks: float = 0.0  # The seconds that `read_clocks(pids)` would have given, or 0 if unknown.
    cpu_error: float = 0.0  # The seconds by which the system may overstate a short spell of `cpu`.


NOTHING = Usage(cpu=0.0, resident=0, threads={}, pids=[])
