from functools import partial

import pytest

from tests.live.rig import Rig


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
