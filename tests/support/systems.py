"""Marks for tests of what only some operating systems have."""

import sys

import pytest

WINDOWS = sys.platform == "win32"


def posix_only(feature):
    return pytest.mark.skipif(WINDOWS, reason=f"Windows has no {feature}")
