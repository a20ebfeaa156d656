"""These are the calls of kernel32 that Python's modules lack. Each raises OSError on failure."""

import ctypes
import sys
from collections.abc import Callable
from ctypes import c_int, c_void_p
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPCWSTR, UINT
from typing import Any

assert sys.platform == "win32"

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)


def _raise_on_failure(result: Any, *_: object) -> Any:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def _call(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    """Return a function of kernel32, with its types. Untyped, a handle would be cut to 32 bits."""
    function = _kernel32[name]
    function.restype, function.argtypes, function.errcheck = result, arguments, _raise_on_failure
    return function


AssignProcessToJobObject = _call("AssignProcessToJobObject", BOOL, HANDLE, HANDLE)
CreateJobObject = _call("CreateJobObjectW", HANDLE, c_void_p, LPCWSTR)
CreateMutex = _call("CreateMutexW", HANDLE, c_void_p, BOOL, LPCWSTR)
DisconnectNamedPipe = _call("DisconnectNamedPipe", BOOL, HANDLE)
GetShortPathName = _call("GetShortPathNameW", DWORD, LPCWSTR, c_void_p, DWORD)
LockFileEx = _call("LockFileEx", BOOL, HANDLE, DWORD, DWORD, DWORD, DWORD, c_void_p)
QueryInformationJobObject = _call(
    "QueryInformationJobObject", BOOL, HANDLE, c_int, c_void_p, DWORD, c_void_p
)
ReleaseMutex = _call("ReleaseMutex", BOOL, HANDLE)
SetConsoleCtrlHandler = _call("SetConsoleCtrlHandler", BOOL, c_void_p, BOOL)
SetInformationJobObject = _call("SetInformationJobObject", BOOL, HANDLE, c_int, c_void_p, DWORD)
TerminateJobObject = _call("TerminateJobObject", BOOL, HANDLE, UINT)
