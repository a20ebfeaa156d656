"""A job object holds a process and all that it starts. Windows ends them when its owner dies."""

import _winapi
import sys
from ctypes import Structure, byref, c_int64, c_size_t, c_uint64, sizeof
from ctypes.wintypes import DWORD

from arena.process.system.windows import kernel

assert sys.platform == "win32"

_MOST_PROCESSES = 1024
_ACCOUNTING, _PROCESS_ID_LIST, _EXTENDED_LIMITS = 1, 3, 9  # The classes of a job's information.
_TICKS_IN_A_SECOND = 10_000_000
_LIMIT_ACTIVE_PROCESS = 0x8
_LIMIT_JOB_MEMORY = 0x200
_DIE_ON_UNHANDLED_EXCEPTION = 0x400  # A crash would otherwise wait behind a dialog.
_KILL_ON_JOB_CLOSE = 0x2000
_SET_QUOTA_AND_TERMINATE = 0x101  # The rights that are needed to put a process in a job.


class _BasicLimits(Structure):
    """This is JOBOBJECT_BASIC_LIMIT_INFORMATION."""

    _fields_ = (
        ("PerProcessUserTimeLimit", c_int64),
        ("PerJobUserTimeLimit", c_int64),
        ("LimitFlags", DWORD),
        ("MinimumWorkingSetSize", c_size_t),
        ("MaximumWorkingSetSize", c_size_t),
        ("ActiveProcessLimit", DWORD),
        ("Affinity", c_size_t),
        ("PriorityClass", DWORD),
        ("SchedulingClass", DWORD),
    )


class _Limits(Structure):
    """This is JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (
        ("Basic", _BasicLimits),
        ("IoInfo", c_uint64 * 6),
        ("ProcessMemoryLimit", c_size_t),
        ("JobMemoryLimit", c_size_t),
        ("PeakProcessMemoryUsed", c_size_t),
        ("PeakJobMemoryUsed", c_size_t),
    )


class _Accounting(Structure):
    """This is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION."""

    _fields_ = (
        ("TotalUserTime", c_int64),
        ("TotalKernelTime", c_int64),
        ("ThisPeriodTotalUserTime", c_int64),
        ("ThisPeriodTotalKernelTime", c_int64),
        ("TotalPageFaultCount", DWORD),
        ("TotalProcesses", DWORD),
        ("ActiveProcesses", DWORD),
        ("TotalTerminatedProcesses", DWORD),
    )


class _Members(Structure):
    """This is JOBOBJECT_BASIC_PROCESS_ID_LIST, with room for a full job and its consoles."""

    _fields_ = (
        ("NumberOfAssignedProcesses", DWORD),
        ("NumberOfProcessIdsInList", DWORD),
        ("ProcessIdList", c_size_t * (2 * _MOST_PROCESSES)),
    )


class Job:
    """No process can leave a job. Together they may commit `most_bytes`, if that is given."""

    def __init__(self, most_bytes: int | None) -> None:
        limits = _Limits(JobMemoryLimit=most_bytes or 0)
        limits.Basic.ActiveProcessLimit = _MOST_PROCESSES
        limits.Basic.LimitFlags = (
            _KILL_ON_JOB_CLOSE
            | _DIE_ON_UNHANDLED_EXCEPTION
            | _LIMIT_ACTIVE_PROCESS
            | (_LIMIT_JOB_MEMORY if most_bytes else 0)
        )
        self._handle = kernel.CreateJobObject(None, None)  # No child inherits the handle.
        kernel.SetInformationJobObject(
            self._handle, _EXTENDED_LIMITS, byref(limits), sizeof(limits)
        )

    def add(self, pid: int) -> None:
        """Put a process in the job. Any children that it has started already stay outside."""
        process = _winapi.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid)
        try:
            kernel.AssignProcessToJobObject(self._handle, process)
        finally:
            _winapi.CloseHandle(process)

    def _query(self, kind: int, answer: Structure) -> Structure:
        kernel.QueryInformationJobObject(self._handle, kind, byref(answer), sizeof(answer), None)
        return answer

    def pids(self) -> list[int]:
        """Return the ids of the job's living processes."""
        members = self._query(_PROCESS_ID_LIST, _Members())
        return list(members.ProcessIdList[: members.NumberOfProcessIdsInList])

    def cpu_seconds(self) -> float:
        """Return the processor time of the job's processes, including those that have ended."""
        totals = self._query(_ACCOUNTING, _Accounting())
        return float(totals.TotalUserTime + totals.TotalKernelTime) / _TICKS_IN_A_SECOND

    def kill(self, status: int) -> None:
        """Begin to end all the job's processes, which will exit with `status`."""
        kernel.TerminateJobObject(self._handle, status)

    def close(self) -> None:
        """Let go of the job, which ends any process that is left in it."""
        _winapi.CloseHandle(self._handle)
