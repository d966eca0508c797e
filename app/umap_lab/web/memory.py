"""Hand freed memory back to the system."""

import ctypes
import platform

# glibc keeps what a large table has freed, for later use. The allocators of macOS and Windows give it back.
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def give_back() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
