"""Loads the native module so that OpenMP's idle threads spin only briefly.

libgomp reads GOMP_SPINCOUNT once, as it loads. core/spinning.c says why that matters, and covers
the case in which another package has loaded libgomp first.
"""

import ctypes
import importlib
import os


def _has_libgomp() -> bool:
    try:
        ctypes.CDLL("libgomp.so.1", os.RTLD_NOLOAD)
    except OSError:
        return False
    return True


if not (os.environ.keys() & {"GOMP_SPINCOUNT", "OMP_WAIT_POLICY"} or _has_libgomp()):
    os.environ["GOMP_SPINCOUNT"] = "1000"
    try:
        importlib.import_module("._native", __package__)
    finally:
        del os.environ["GOMP_SPINCOUNT"]
