"""Having glibc give back the memory that a server has freed, which it would else hold for good."""

import ctypes
import platform

_M_ARENA_MAX = -8


def share_memory_between_threads() -> None:
    """Keep it from holding a sound's working memory for each thread that has served one."""
    if _is_glibc():
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def give_memory_back() -> None:
    """Call it after slow work. Engraving a long song frees 60 MB that Python cannot use again."""
    if _is_glibc():
        ctypes.CDLL(None).malloc_trim(0)


def _is_glibc() -> bool:
    return platform.libc_ver()[0] == "glibc"
