from functools import partial
from pathlib import Path

import pytest

from tests.live.rig import Rig


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Only one JACK server may run at a time, so one worker takes them all and no other waits."""
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.xdist_group("jack"))


@pytest.fixture
def rig(tmp_path, monkeypatch):
    """A JACK server for this test alone. Commands started by `run` find it too."""
    with Rig(tmp_path) as rig:
        for name, value in rig.variables.items():
            monkeypatch.setenv(name, value)
        yield rig


@pytest.fixture
def run(run):
    """In a process of its own: RtMidi would deadlock with the receivers in this one."""
    return partial(run, own_process=True)
