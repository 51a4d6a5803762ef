"""Real programs that live tests need: without one a test skips, but in CI it fails."""

import os
import shutil

import pytest


def cannot_run(why):
    if os.environ.get("CI"):
        pytest.fail(f"This test must run in CI, but {why}")
    pytest.skip(why)


def program(*names):
    """The path of the first of these programs that is installed."""
    for name in names:
        if path := shutil.which(name):
            return path
    return cannot_run(f"{names[0]} is not installed")
