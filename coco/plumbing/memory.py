"""Handing freed memory back to the system, between the stages of a large job."""

import ctypes
import sys

import pyarrow as pa


def release_memory() -> None:
    """Arrow and glibc keep freed pieces for reuse, but the next stage's large arrays cannot use those."""
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
