"""When a file last changed in any way. Copying tools set its other times, but not this."""

import os
import sys

if sys.platform != "win32":

    def change_time(path: os.PathLike[str], facts: os.stat_result) -> int:
        return facts.st_ctime_ns

else:
    import ctypes
    from ctypes import wintypes

    _READ_ATTRIBUTES, _SHARE_ALL, _EXISTING, _BASIC_INFO, _CHANGE_TIME = 0x80, 7, 3, 0, 3
    _TICKS_BEFORE_1970 = 116_444_736_000_000_000
    _system = ctypes.WinDLL("kernel32")
    _system.CreateFileW.restype = wintypes.HANDLE

    def change_time(path: os.PathLike[str], facts: os.stat_result) -> int:
        """Python's `st_ctime` is the time of creation here. It serves only where this fails."""
        times = (ctypes.c_int64 * 5)()
        # Asking only for attributes wakes no virus scanner, and fetches nothing from OneDrive.
        opened = _system.CreateFileW(
            os.fspath(path), _READ_ATTRIBUTES, _SHARE_ALL, None, _EXISTING, 0, None
        )
        file = wintypes.HANDLE(opened)
        _system.GetFileInformationByHandleEx(file, _BASIC_INFO, times, ctypes.sizeof(times))
        _system.CloseHandle(file)
        ticks: int = times[_CHANGE_TIME]
        return 100 * (ticks - _TICKS_BEFORE_1970) if ticks else facts.st_ctime_ns
