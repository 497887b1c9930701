"""A job object, which is how Windows finds the children of a process that has ended."""

import ctypes
import sys
from ctypes import c_int64, c_size_t, c_uint32, c_void_p

from shoecert_drivers.closable import Closable

assert sys.platform == "win32"

_EXTENDED_LIMIT_INFORMATION, _KILL_ON_JOB_CLOSE = 9, 0x2000
_PROCESS_SET_QUOTA_AND_TERMINATE = 0x101
_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = c_void_p


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (
        ("times", c_int64 * 2),
        ("flags", c_uint32),
        ("working_set", c_size_t * 2),
        ("processes", c_uint32),
        ("affinity", c_size_t),
        ("classes", c_uint32 * 2),
        ("io", c_int64 * 6),
        ("memory", c_size_t * 4),
    )


class WindowsJob(Closable):
    """The process and all that it starts are killed when this is closed, or when shoecert dies."""

    def __init__(self, pid: int) -> None:
        self._job, limits = c_void_p(_kernel.CreateJobObjectW(None, None)), _Limits(flags=_KILL_ON_JOB_CLOSE)
        _kernel.SetInformationJobObject(
            self._job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
        )
        process = c_void_p(_kernel.OpenProcess(_PROCESS_SET_QUOTA_AND_TERMINATE, False, pid))
        # This fails if the process has ended already, which the link then reports.
        _kernel.AssignProcessToJobObject(self._job, process)
        _kernel.CloseHandle(process)

    def close(self) -> None:
        _kernel.CloseHandle(self._job)
