"""Marks for tests of what only some operating systems have."""

import ctypes
import sys

import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.cdll.ntdll, "wine_get_version")


def posix_only(feature):
    return pytest.mark.skipif(WINDOWS, reason=f"Windows has no {feature}")


def not_under_wine(limit):
    return pytest.mark.skipif(WINE, reason=f"Under Wine, {limit}")
