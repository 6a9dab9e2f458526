"""Starts a worker, so that on every system it gives way to the window and ends with it."""

import ctypes
import os
import signal
import struct
import sys
from contextlib import suppress
from functools import cache
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess

if sys.platform == "win32":
    BELOW_NORMAL, EXTENDED_LIMITS, KILL_ON_CLOSE = 0x4000, 9, 0x2000
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = ctypes.c_void_p

    def start(process: BaseProcess) -> None:
        _kernel.SetConsoleCtrlHandler(None, True)  # a child inherits this deafness to Ctrl+C
        try:
            process.start()
        finally:
            _kernel.SetConsoleCtrlHandler(None, False)
        handle = ctypes.c_void_p(process.sentinel)
        _kernel.AssignProcessToJobObject(_job(), handle)
        _kernel.SetPriorityClass(handle, BELOW_NORMAL)

    @cache
    def _job() -> ctypes.c_void_p:
        """Windows ends its members when we end. One still loading would print a traceback."""
        job = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
        limits = struct.pack("16xI124x", KILL_ON_CLOSE)  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
        _kernel.SetInformationJobObject(job, EXTENDED_LIMITS, limits, len(limits))
        return job

else:
    POLITENESS = 5

    def start(process: BaseProcess) -> None:
        resource_tracker.ensure_running()  # which would let Ctrl+C through again
        # A child inherits this, and so is deaf to Ctrl+C even while it loads.
        usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual)
        if process.pid:
            with suppress(OSError):  # when cores are short, the window comes first
                os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + POLITENESS)
