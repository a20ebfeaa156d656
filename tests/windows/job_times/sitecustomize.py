"""Wine reports no processor time for a job. With this on PYTHONPATH, its threads stand in."""

import os
from contextlib import suppress

if "ARENA_RUN" not in os.environ:  # Bots have no need of it.
    import psutil

    from arena.process.system.windows.jobs import Job

    def cpu_seconds(job):
        seconds = 0
        for pid in job.pids():
            with suppress(psutil.Error, OSError):
                threads = psutil.Process(pid).threads()
                seconds += sum(thread.user_time + thread.system_time for thread in threads)
        return seconds

    Job.cpu_seconds = cpu_seconds
